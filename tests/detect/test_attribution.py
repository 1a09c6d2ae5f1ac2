import pytest

from claimdesk.language.wording import comparable

SAID = "rents in Leeds rose by a third"


def told(claims):
    return [(comparable(claim.text), claim.claimant, claim.stance) for claim in claims]


@pytest.mark.parametrize(
    ("sentence", "claimant"),
    [
        ("Ann Lee conceded on Friday that {}.", "Ann Lee"),
        ("Housing Minister Ann Lee has also insisted {}.", "Ann Lee"),
        ("Ann Lee, 34, a nurse from Hull, told reporters {}.", "Ann Lee"),
        ("The charity's director, Ann Lee, wrote in a letter that {}.", "Ann Lee"),
        ('Speaking in Hull, Ann Lee said: "{}."', "Ann Lee"),
        ("According to the Office for Rents, {}.", "Office for Rents"),
        ("A spokesman for Northbank said {}.", "Northbank"),
        ("“{},” sniffed Ann Lee, who runs a charity.", "Ann Lee"),
        ('"{}", Ann Lee told the BBC.', "Ann Lee"),
        ("{}, claims Ann Lee of Northbank.", "Ann Lee"),
        ("{}, says @ann_lee", "@ann_lee"),
        ("Senator Ann Lee bellowed that {}.", "Ann Lee"),
        ("As Ann Lee put it, {}.", "Ann Lee"),
        ("{}, warns @ann_lee", "@ann_lee"),
        ("{}, quipped Ann Lee.", "Ann Lee"),
        ("Ann Lee was quoted as saying that {}.", "Ann Lee"),
        ("Ann Lee went on to make no secret of it: “{}.”", "Ann Lee"),
        ("{}, Ann Lee pointed out.", "Ann Lee"),
        ("'{},' said Ann Lee.", "Ann Lee"),
        ("{} according to Ann Lee.", "Ann Lee"),
        ("{}, a survey by Northbank has found.", "Northbank"),
        ("A report published by Northbank found that {}.", "Northbank"),
        ("Ann Lee is still insisting {}.", "Ann Lee"),
        ("Ann Lee conceded, however, that {}.", "Ann Lee"),
        ("Ann Lee repeated her claim that {}.", "Ann Lee"),
        ("On Monday Ann Lee told a packed meeting that {}.", "Ann Lee"),
        ("It was Ann Lee who said that {}.", "Ann Lee"),
        ("If Ann Lee is to be believed, {}.", "Ann Lee"),
        ("Senator Lee, you said this in 2013, and I quote: {}.", "Senator Lee"),
        ("You claim that {}.", None),
        ("Per the ONS, {}.", "ONS"),
        ("A survey by Northbank found that {}.", "Northbank"),
        ("ONS figures show that {}.", "ONS"),
        ("UK figures show that {}.", None),
        ("Experts say {}.", None),
        ("A friend of Ann Lee said that {}.", None),
        ("Ann Lee's lawyer said that {}.", None),
        ("They said that {}.", None),
        ("She said that {}.", None),
    ],
)
def test_reported_speech_is_its_speakers_claim_or_nobodys(extract, sentence, claimant):
    text = sentence.format(SAID)
    (claim,) = extract(text, author="Bo Ash")
    assert told([claim]) == [(SAID.lower(), claimant, "asserts")]
    assert text[slice(*claim.quotation)] == text


@pytest.mark.parametrize(
    "sentence",
    [
        "Ann Lee never said that {}.",
        "If Ann Lee says that {}, she is wrong.",
        "Ann Lee hoped that {}.",
        "Ann Lee visited that town in May.",
        "Nobody claims that {}.",
        "Ann Lee announced a plan aimed at Leeds.",
        "Ann Lee wrote a book that sold well in Leeds.",
        "Ann Lee claimed the title in Leeds.",
        "Did Ann Lee say that {}?",
        "The plan, announced Monday, costs Hull $2bn.",
        "Rents in Leeds will rise, by most official estimates, to a record.",
        "The main reason that Leeds grew was wool.",
        "Ann Lee, said to be ill, resigned in May.",
        "Ann Lee resigned that Monday after a vote.",
        "The line cost Hull £66 billion, twice the original estimate.",
        "Schools in Leeds are listed according to the size of their classes.",
        "It is no myth that {}.",
        "It is not right that {}.",
        "I can't believe that {}.",
        "The trouble lies in the fact that {}.",
        "Auditors will check whether {}.",
        "Hull is poor, and there is no sign that {}.",
    ],
)
def test_what_reports_nothing_stays_whole(extract, sentence):
    text = sentence.format(SAID)
    assert [(claim.text, claim.claimant) for claim in extract(text)] == [(text, None)]


@pytest.mark.parametrize(
    ("sentence", "claimant", "stance"),
    [
        ("Ann Lee wrongly claimed that {}.", "Bo Ash", "denies"),
        ("It's simply a myth that {}.", "Bo Ash", "denies"),
        ("There is no evidence to suggest that {}.", "Bo Ash", "denies"),
        ("The viral claim that {} has been debunked.", "Bo Ash", "denies"),
        ("Ann Lee rejected reports that {}.", "Ann Lee", "denies"),
        ("Ann Lee said it is not true that {}.", "Ann Lee", "denies"),
        ('"It is rubbish to suggest {}," said Ann Lee.', "Ann Lee", "denies"),
        ("Can someone please confirm {}?", "Bo Ash", "questions"),
        ("Does anyone know if {}?", "Bo Ash", "questions"),
        ("I heard {}, is that true?", "Bo Ash", "questions"),
        ("Ann Lee questioned whether {}.", "Ann Lee", "questions"),
        ("I believe that {}.", "Bo Ash", "asserts"),
        ("Ann Lee was wrong to say {}.", "Bo Ash", "denies"),
        ("Ann Lee lied when she claimed that {}.", "Bo Ash", "denies"),
        ("Ann Lee says {}, which is nonsense.", "Bo Ash", "denies"),
        ("Ann Lee claimed, without evidence, that {}.", "Bo Ash", "denies"),
        ("Messages claiming {} are fake.", "Bo Ash", "denies"),
        ("Any truth to the story that {}?", "Bo Ash", "questions"),
        ("There's not a shred of evidence that {}.", "Bo Ash", "denies"),
        ("No serious study has ever shown that {}.", "Bo Ash", "denies"),
        ("Ann Lee repeated her false claim that {}.", "Bo Ash", "denies"),
        ("Despite what you have read, it is not true that {}.", "Bo Ash", "denies"),
        ("Claims that {} have no factual basis.", "Bo Ash", "denies"),
        ("Fact check: posts claiming that {} are false.", "Bo Ash", "denies"),
        ("Fake news alert: {}.", "Bo Ash", "denies"),
        ("People keep saying {}, but that's not true.", "Bo Ash", "denies"),
        ("Whoever told you that {} is lying.", "Bo Ash", "denies"),
        ("Ann Lee dismissed as false reports that {}.", "Ann Lee", "denies"),
        ("Ann Lee said that there is no proof that {}.", "Ann Lee", "denies"),
        ("Has anyone seen proof that {}?", "Bo Ash", "questions"),
        ("Is it accurate to say that {}?", "Bo Ash", "questions"),
        ("We could not verify whether {}.", "Bo Ash", "questions"),
        ("Rumour has it that {}.", "Bo Ash", "quotes"),
    ],
)
def test_a_stance_leaves_the_same_claim_as_the_bare_statement(extract, sentence, claimant, stance):
    assert told(extract(sentence.format(SAID), author="Bo Ash")) == [(SAID.lower(), claimant, stance)]


@pytest.mark.parametrize(
    ("sentence", "first", "second"),
    [
        ("Ann Lee claims that {}, but they fell.", ("Ann Lee", "asserts"), "Bo Ash"),
        ("It is false that {}; in fact they fell.", ("Bo Ash", "denies"), "Bo Ash"),
        ("Contrary to claims that {}, they fell.", ("Bo Ash", "denies"), "Bo Ash"),
        ("Although Ann Lee insists that {}, they fell.", ("Ann Lee", "asserts"), "Bo Ash"),
        ("Ann Lee said {}, but they fell.", ("Ann Lee", "asserts"), None),
    ],
)
def test_a_rebuttal_gives_two_claims(extract, sentence, first, second):
    claims = extract(sentence.format(SAID), author="Bo Ash")
    assert told(claims) == [(SAID.lower(), *first), ("rents in leeds fell", second, "asserts")]
    assert claims[1].as_written == "they fell."


@pytest.mark.parametrize(
    ("before", "claimant"),
    [
        ("Ann Lee runs the council.", "Ann Lee"),
        ("Ann Lee met Bo Ash. Ms Lee said that Hull is poor. She added that York is rich.", "Ann Lee"),
        ("Ann Lee met Cat Ash.", None),
        ("Ann Lee said Hull is poor but Cat Ash disagreed.", None),
        ("Mr Ash said that Hull is poor.", None),
        ("Northbank Group said that Hull is poor.", None),
        ("Ann Lee runs the council. A tenant said that Hull is poor.", None),
    ],
)
def test_she_who_says_it_is_named_only_beyond_doubt(extract, before, claimant):
    assert extract(f"{before} She said that {SAID}.")[-1].claimant == claimant


@pytest.mark.parametrize(
    "sentence",
    [
        "Rents in Leeds, said Ann Lee, rose by a third.",
        "Rents in Leeds, according to Ann Lee, rose by a third.",
        "Rents in Leeds, Ann Lee told reporters, rose by a third.",
        "“Rents in Leeds,” sighed Ann Lee, a nurse, “rose by a third.”",
        '"Rents in Leeds rose by a third" - Ann Lee',
        'Ann Lee: "Rents in Leeds rose by a third."',
        "“Rents in Leeds rose by a third.” — Dr. Ann Lee, economist",
    ],
)
def test_a_source_in_the_middle_or_after_a_dash_is_left_out_of_the_claim(extract, sentence):
    assert told(extract(sentence, author="Bo Ash")) == [(SAID.lower(), "Ann Lee", "asserts")]


def test_an_unknown_verb_between_a_name_and_a_clause_is_one_of_saying(extract):
    assert told(extract("The Rent Board cabled that Leeds wastes its water.")) == [
        ("leeds wastes its water", "Rent Board", "asserts")
    ]


@pytest.mark.parametrize("link", [", saying", " and said", " by claiming that"])
def test_what_someone_goes_on_to_say_is_a_second_claim(extract, link):
    assert told(extract(f"Ann Lee attacked the budget{link} {SAID}.", author="Bo Ash")) == [
        ("ann lee attacked the budget", "Bo Ash", "asserts"),
        (SAID.lower(), "Ann Lee", "asserts"),
    ]


@pytest.mark.parametrize(
    ("text", "claimant", "stance"),
    [
        ("They say {}. That's a lie.", "Bo Ash", "denies"),
        ("{}? Nonsense.", "Bo Ash", "denies"),
        ("{}. Is this true?", "Bo Ash", "questions"),
        ("Ann Lee says {}. That's a lie.", "Ann Lee", "asserts"),
        ("They say {}. That is wrong.", None, "asserts"),
        ("{}. That's a lie.", "Bo Ash", "asserts"),
    ],
)
def test_the_next_sentence_may_deny_or_question_a_claim_that_nobody_owns(extract, text, claimant, stance):
    assert told(extract(text.format(SAID), author="Bo Ash"))[0] == (SAID.lower(), claimant, stance)


def test_every_sentence_of_a_quotation_is_its_speakers(extract):
    text = '"Hull is poor. York is rich," said Ann Lee. "Leeds is big."\n\nBath is small.\n\n"Ely is flat."'
    assert [(claim.text, claim.claimant, claim.stance) for claim in extract(text, author="Bo Ash")] == [
        ("Hull is poor.", "Ann Lee", "asserts"),
        ("York is rich", "Ann Lee", "asserts"),
        ("Leeds is big.", "Ann Lee", "asserts"),
        ("Bath is small.", "Bo Ash", "asserts"),
        ("Ely is flat.", None, "quotes"),
    ]


@pytest.mark.parametrize(
    ("post", "claim"),
    [
        ("@UNICEF confirms 40 cases in Chad", "@UNICEF confirms 40 cases in Chad"),
        ("@UNHCR counts 40 cases in Chad", "@UNHCR counts 40 cases in Chad"),
        ("Fun fact: Chad has 40 cases", "Chad has 40 cases"),
        ("@bo @cat Chad has 40 cases", "Chad has 40 cases"),
        ("Cholera is spreading across #Chad #health", "Cholera is spreading across Chad"),
        ("Sunscreen causes #cancer", "Sunscreen causes cancer"),
    ],
)
def test_a_mention_or_hashtag_stays_where_it_is_part_of_the_sentence(extract, post, claim):
    assert [found.text for found in extract(post)] == [claim]


@pytest.mark.parametrize(
    "text",
    [
        "Hospital waiting times",
        "Results",
        "The Economy",
        "Key findings:",
        "Table 2: Deaths by age",
        "This is where you have --",
    ],
)
def test_a_heading_or_half_a_sentence_is_no_claim(extract, text):
    assert extract(text) == ()
