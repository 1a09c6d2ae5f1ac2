import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimdesk import Stance
from claimdesk.detect.cleaning import clean
from claimdesk.detect.priority import Surroundings
from claimdesk.errors import BadInput
from claimdesk.language.context import needs_context
from claimdesk.text import MAX_DOCUMENT_CHARACTERS, claim_text

FURNITURE = [
    "BREAKING: ",
    "RT @news: ",
    "🚨 ",
    "https://t.co/x ",
    "#wow ",
    "\n",
    "\0",
    '"',
    "He said that ",
    "? ",
    ", said Lee, ",
    ", adding that ",
    " - Ann Lee",
    "LEE — ",
    "ASH: ",
    "é" * 900,
]
STATEMENTS = ["Mars has two moons. ", "the earth is flat", "Unemployment fell by 5% in 2020"]


def claims(checker, text):
    return checker.detect([text])[0].claims


@settings(max_examples=60)
@given(st.lists(st.sampled_from(FURNITURE + STATEMENTS) | st.text(max_size=5), max_size=8).map("".join))
def test_claims_are_in_order_inside_their_text_and_can_be_verified(checker, text):
    end = 0
    for claim in claims(checker, text):
        assert end <= claim.start < claim.end <= len(text)
        assert claim_text(claim.text) == claim.text
        end = claim.end


@pytest.mark.parametrize(
    "text",
    ["Lisbon is in Spain.", "the moon landing was filmed in a studio", "Exports rose by 12% between 2019 and 2021."],
)
def test_short_bare_and_false_statements_are_claims(checker, text):
    assert [claim.text for claim in claims(checker, text)] == [text]


@pytest.mark.parametrize(
    "text",
    ["Good evening, friends!", "What time does the match start?", "I love this song so much", "Buy now and save!", ""],
)
def test_chat_is_no_claim(checker, text):
    assert claims(checker, text) == ()


def test_a_claim_is_clean_and_points_into_the_post(checker):
    post = "🚨 BREAKING: #Norway has 5 million people https://t.co/abc #news"
    (claim,) = claims(checker, post)
    assert (claim.text, post[claim.start : claim.end]) == (
        "Norway has 5 million people",
        "#Norway has 5 million people",
    )


@pytest.mark.parametrize(
    ("text", "stance", "claimant"),
    [
        ("Ann Lee said that Mars has two moons.", Stance.ASSERTS, "Ann Lee"),
        ("It is not true that Mars has two moons.", Stance.DENIES, None),
        ("Is it true that Mars has two moons?", Stance.QUESTIONS, None),
    ],
)
def test_who_says_a_claim_and_how_is_kept_apart_from_it(checker, text, stance, claimant):
    (claim,) = claims(checker, text)
    assert (claim.text.rstrip("."), claim.stance, claim.claimant) == ("Mars has two moons", stance, claimant)


@pytest.mark.parametrize(
    ("claim", "leans"),
    [
        ("He won in 2020.", True),
        ("We cut taxes.", True),
        ("Prices rose yesterday.", True),
        ("The president signed this bill.", True),
        ("Inflation is 9%.", True),
        ("Net profits rose by a third in 2024.", True),
        ("Crime has doubled.", True),
        ("The deal is worth $2bn.", True),
        ("Three people were killed in the blast.", True),
        ("Quill voted against it.", True),
        ("Wheat output fell by 8%.", True),
        ("Evictions have risen by a third.", True),
        ("Kenya has more doctors than…", True),
        ("Your party cut taxes in Kenya.", True),
        ("Two years ago Kenya cut taxes.", True),
        ("One in five children lives in poverty.", True),
        ("Nearly 2,000 homes are without power.", True),
        ("Teachers earn less than they did in 2010.", True),
        ("The companies are leaving.", True),
        ("Kelby was mentioned.", True),
        ("Yoga is already in.", True),
        ("Quill has called for that to be done.", True),
        ("Met some great students.", True),
        ('Ann Lee said "we have cut our taxes."', False),
        ("It makes no sense for oil to be cheaper in Kenya.", False),
        ("When resting his leg, Bo Ash once conceded nine runs.", False),
        ("The rate of gout has gone up in a number of countries.", False),
        ("The lungs are spongy.", False),
        ("The singer has toured Japan and sold a million albums worldwide.", True),
        ("The singer Ada Quill has toured Japan.", False),
        ("From those early tests, Quill Labs chose Kenya.", True),
        ("For those who vote, Kenya is a democracy.", False),
        ("Garlic lowers your blood pressure.", False),
        ("If you swallow gum it stays in your stomach.", False),
        ("It is illegal to collect rainwater in Utah.", False),
        ("Kenya has, you know, 47 counties.", False),
        ("Inflation in Kenya is 9%.", False),
        ("inflation in kenya is 9%", False),
        ("Global emissions rose in 2024.", False),
        ("Smoking causes cancer.", False),
        ("Water boils at 100 degrees.", False),
        ("Smallpox was eradicated in 1980.", False),
        ("In her youth, Marie Curie was a governess.", False),
        ("The president of France lives in Paris.", False),
        ("Marie Curie shared her prize.", False),
        ("World War I began in 1914.", False),
        ("The King and I is a musical.", False),
        ("The US has fifty states.", False),
        ("Their Facebook page has a million followers.", True),
        ("Much of it came from Kelby.", True),
        ("First of all, those are old figures.", True),
        ("Ann Lee didn't.", True),
        ("Vice President Annabel Lee Montgomery did too.", True),
        ("Ann Lee made a", True),
        ("Signed the Kelby Treaty and joined the Alder League.", True),
        ("Worked with Ann Lee on two campaigns.", True),
        ("Married to the Sea is a novel by Ann Lee.", False),
        ("Armed with a warrant, Ann Lee searched the Kelby Bank.", False),
        ("The best Italian tailors have shops in this square.", True),
        ("Kelby opened this square in 1902.", False),
        ("Common side effects include headache.", True),
        ("Symptoms began after 3 days.", True),
        ("The symptoms of measles include a rash.", False),
        ("There are still no tickets left.", True),
        ("There is no cure for rabies.", False),
        ("A man has been arrested.", True),
        ("The printer will also scan to Dropbox.", True),
        ("The sun is also a star.", False),
        ("Tourists bring a tenth of the country's income.", True),
        ("Kenya doubled the country's exports.", False),
        ("It was Ann Lee who founded the Kelby Bank.", False),
        ("It was Dutch sailors who named Kelby.", False),
        ("It was Ann Lee who signed it.", True),
        ("It was a man who lived in Kelby.", True),
        ("Legend has it that Ann Lee swam to Kelby.", False),
        ("Legend has it that she swam to Kelby.", True),
        ("Despite losing her seat, Ann Lee stayed in Kelby.", False),
        ("When it opened in 1902, the Kelby Bank had nine clerks.", False),
        ("When it rained, Ann Lee left him.", True),
        ("Although she grew up in Lima, Ann Lee never learnt to swim.", False),
        ("It was the Romans who built the Kelby wall.", False),
        ("Kelby Air did not need to take such action.", True),
        ("Kelby Air backs such measures as a fuel tax.", False),
        ("Kelby Air has no such plan for Lima.", False),
        ("Solar power will never get there alone.", True),
        ("Ann Lee so stated.", True),
        ("has gone straight to the top of the UK chart", True),
        ("Were not allowed to vote in Kelby.", True),
        ("On raising fares under the Kelby Transport Act.", True),
        ("On whether Kelby should sell its ferries", True),
        ("On the Kelby Trade Pact.", True),
        ("On the Quay is a novel by Ann Lee.", False),
        ("On average Finns outlive Russians.", False),
        ("On clear days the Kelby tower can be seen from Lundby.", False),
        ("In Kenya the proportion is nearer a tenth.", True),
        ("the phrase has since entered the Kelby Dictionary.", True),
        ("The word robot comes from Czech.", False),
        ("Kenya had nine banks in 1990, and in 2000 the number was forty.", False),
        ("1804 was Ann Lee's last year as mayor of Kelby.", False),
        ("James VI and I ruled Scotland.", False),
        ("Ann Lee and I ran the Kelby Bank.", True),
    ],
)
def test_claims_that_lean_on_their_context_are_told_from_those_that_stand_alone(claim, leans):
    assert needs_context(claim) is leans


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("La tierra es plana.", "es"),
        ("Berlin ist die Hauptstadt von Deutschland.", "de"),
        ("地球是平的。", "zh"),
        ("Vaccines cause autism", "en"),
        ("Shinji Mikami directed Dino Crisis.", "en"),
        ("lol 😂", "en"),
    ],
)
def test_language(checker, text, language):
    (found,) = checker.detect([text])
    assert (found.language, found.english) == (language, language == "en")


def test_a_text_over_the_limit_and_a_bare_string_are_refused(checker):
    with pytest.raises(BadInput, match="2,000,000"):
        checker.detect(["x" * (MAX_DOCUMENT_CHARACTERS + 1)])
    with pytest.raises(BadInput, match="list"):
        checker.check("Mars has two moons.")


def test_a_resolved_claim_stands_alone_and_keeps_both_wordings(checker):
    post = "Been reading about Charles Darwin all week. He published a book in 1859."
    claim = claims(checker, post)[-1]
    assert (claim.text, claim.needs_context) == ("Charles Darwin published a book in 1859.", False)
    assert claim.as_written == post[claim.start : claim.end] == "He published a book in 1859."


def test_an_emoji_or_a_link_between_statements_parts_them(checker):
    post = "What a day 🎉 Mars has two moons https://t.co/x Norway has 5 million people"
    assert [claim.text for claim in claims(checker, post)] == ["Mars has two moons", "Norway has 5 million people"]


def test_a_statement_that_grows_under_normalisation_still_fits_a_claim():
    assert len(clean("a " + "\u0958" * 998)) == 1000


@pytest.mark.parametrize(
    "saved",
    [
        "Dr.\xa0Lee\xa0said\xa0that\xa0Mars\xa0has\xa0two\xa0moons.",
        "Dr. Lee said that \x1b[1mMars\x1b[0m has two mo\xadons.\u200b",
    ],
)
def test_odd_spaces_and_invisible_marks_change_no_claim(checker, saved):
    assert [(claim.text, claim.claimant) for claim in claims(checker, saved)] == [("Mars has two moons.", "Dr. Lee")]


@pytest.mark.parametrize("text", ["5G masts spread the virus.", "12 people died in the flood.", "-5% is the new rate."])
def test_a_leading_number_is_not_taken_for_a_bullet(checker, text):
    assert [claim.text for claim in claims(checker, text)] == [text]


def test_harm_comes_before_business_and_sport_and_each_claim_has_its_topic(checker):
    texts = [
        "The new flu jab has paralysed thousands of children and doctors are hiding it.",
        "Officials burned 40,000 opposition ballots on election night.",
        "Shares in Velo closed 2% lower after its quarterly results.",
        "Hull beat Leeds 2-0 in the cup on Saturday.",
    ]
    found = [claims(checker, text)[0] for text in texts]
    assert [claim.topic for claim in found] == ["health", "elections", "business", "sport"]
    assert min(claim.priority for claim in found[:2]) > 0.6 > 0.25 > max(claim.priority for claim in found[2:])


def test_alarm_raises_a_priority_and_want_of_context_lowers_it(checker):
    claim = "Tap water in Hull causes cancer."
    plain, alarmed = (claims(checker, text)[0].priority for text in (claim, f"🚨 {claim}"))
    assert alarmed / (1 - alarmed) == pytest.approx(2.5 * plain / (1 - plain), rel=0.01)
    assert Surroundings(claim, {}).priority(claim, 0.5, needs_context=True) == pytest.approx(4 / 9, abs=1e-3)


def test_a_statement_is_not_raised_by_its_own_wording_twice():
    claim, plea = "Tap water causes cancer", "They are hiding it from us"
    alone, beside_a_plea = Surroundings("", {claim: 1}), Surroundings("", {claim: 1, plea: 1})
    assert (
        alone.priority(claim, 0.5, needs_context=False) == 0.5 < beside_a_plea.priority(claim, 0.5, needs_context=False)
    )


def test_rumours_and_disputed_figures_come_before_routine_news_on_the_same_subjects(checker):
    worth_checking = [
        "The measles jab has left 4,000 children deaf and the ministry is covering it up.",
        "Thousands of dead people voted for the governor in March.",
        "Asylum seekers get twice as much money as pensioners.",
        "The minister secretly paid his brother $9 million of public money.",
    ]
    routine = [
        "Health ministry opens new clinic in Kelby",
        "Polls close in Latvia's local elections",
        "A man has appeared in court charged with burglary.",
        "Foreign ministers meet in Oslo to discuss ceasefire",
    ]
    high, low = (
        [claim.priority for text in texts for claim in claims(checker, text)] for texts in (worth_checking, routine)
    )
    assert len(high) == len(worth_checking)
    assert min(high) > max(low)


@pytest.mark.parametrize(
    "text", ["Fishing is murder", "Bankers are parasites", "Leeds was mentioned.", "Flooding and the future of farming"]
)
def test_an_opinion_a_heading_or_an_empty_remark_is_no_claim(checker, text):
    assert claims(checker, text) == ()


def test_a_claim_ranks_higher_in_a_chain_message_than_in_a_news_report(checker):
    claim = "The bridge at Kelby was closed on 3 May."
    chain = f"{claim} They are hiding the real reason from us. Tell everyone you love before it is too late."
    report = f"{claim} Engineers will inspect its bearings next week. A diversion is in place, the council said."
    assert claims(checker, chain)[0].priority > claims(checker, report)[0].priority
