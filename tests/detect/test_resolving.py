from datetime import UTC, datetime

import pytest

from claimdesk.records.documents import Document

NOON = datetime(2026, 1, 14, 12, tzinfo=UTC)


def resolved(claims):
    """The last claim's new wording, or None."""
    return claims[-1].text if claims[-1].as_written else None


@pytest.mark.parametrize(
    ("text", "wording"),
    [
        ("Been reading about Charles Darwin all week. He sailed in 1831.", "Charles Darwin sailed in 1831."),
        (
            "Marie Curie was a chemist. She was born in Warsaw. Her prize came in 1903.",
            "Marie Curie's prize came in 1903.",
        ),
        ("Ada Quill spoke in Leeds on Monday. Quill was late. She owns six farms.", "Ada Quill owns six farms."),
        ("Quillport is a harbour town. It has 4,200 people.", "Quillport has 4,200 people."),
        ("Carmaker Velo closed a plant in Spain. The firm's debt has doubled.", "Velo's debt has doubled."),
        ("Velo Motors lost money. The company shut a plant. The company owes $2bn.", "Velo Motors owes $2bn."),
        ("Velo was founded in 1990. The firm owes $2bn.", "Velo owes $2bn."),
        ("Kenya rebuilt its grid. The country has 47 counties.", "Kenya has 47 counties."),
        ("Ada Quill chairs Velo Motors. She owns six farms.", "Ada Quill owns six farms."),
        ("Velo Motors said it had sold 900 vans.", "Velo Motors had sold 900 vans."),
        ("Ada Quill said she owns six farms.", "Ada Quill owns six farms."),
        ('"I own six farms," said Ada Quill.', "Ada Quill owns six farms"),
    ],
)
def test_a_pronoun_with_one_possible_name_is_resolved(extract, text, wording):
    assert resolved(extract(text)) == wording


@pytest.mark.parametrize(
    "text",
    [
        "He won.",
        "Tom Ash met Ben Lee. He won.",
        "Tom Ash met a farmer. He owns six farms.",
        "Tom Ash thanked his son. He is nine.",
        "Tom Ash's manager resigned. He is rich.",
        "Mrs Quill arrived. He is rich.",
        "Ada Quill said she was tired. He is rich.",
        "Manchester United lost again. He scored twice.",
        "I visited the Eiffel Tower. He built it.",
        "Apple released a phone. It costs $999.",
        "Paris is a city in France. It has 68 million people.",
        "Quillport is a town. It is clear that taxes rose.",
        "Tom Ash won. They lost.",
        "Then she backed Common Core. She called it perfect.",
        "Voters dislike Universal Basic Employment. He invented it.",
        "Velo Motors sued Arden Group. The company lost $2bn.",
        "Velo Motors bought a Swiss rival. The company has 90 staff.",
        "Ada Quill is based in Kelby. The company lost $2bn.",
        "Kenya sent aid to a neighbour. The country has 9 million people.",
        "Texas raised a tax. The country has 50 states.",
        "Tom Ash met the Labour Leader. He owns six farms.",
        "Velo Motors said it would be a hard year.",
        "Ada Quill met Cat Ash. Ada Quill said she owns six farms.",
        "LEE: Ada Quill is here. She owns six farms.\nASH: Hull is poor.\nLEE: Ada Quill is rich. She owns a bank.",
    ],
)
def test_a_pronoun_in_any_doubt_is_left_alone(extract, text):
    assert resolved(extract(text)) is None


@pytest.mark.parametrize(
    ("author", "claim", "wording"),
    [
        ("Ada Quill", "I've never raised a tax.", "Ada Quill has never raised a tax."),
        ("Ada Quill", "I don't own a gun.", "Ada Quill doesn't own a gun."),
        ("Ada Quill", "I still employ my brother.", "Ada Quill still employs Quill's brother."),
        ("Hull City Council", "We are closing six libraries.", "Hull City Council is closing six libraries."),
        ("Velo Motors", "Our vans were recalled.", "Velo Motors's vans were recalled."),
        ("Oxfam", "We fed 900 families.", "Oxfam fed 900 families."),
        ("NHS Wales", "We hired 900 nurses.", "NHS Wales hired 900 nurses."),
        ("@HullCouncil", "We built 900 homes.", "@HullCouncil built 900 homes."),
        ("Velo", "We employ 900 people.", "Velo employs 900 people."),
        ("Ada", "We built 900 homes.", None),
        ("ADA", "We built 900 homes.", None),
        ("TeslaFan", "We built 900 homes.", None),
        ("Ada Quill", "Hull has, I think, 900 homes.", None),
        ("Ada Quill", "The firm and I have a contract.", None),
        ("Ada Quill", "I own a farm and have a bank.", None),
        ("Ada Quill", "Never have I raised a tax.", None),
        ("Ada Quill", "We built 900 homes.", None),
        ("Ada Quill", "Ben and I own a farm.", None),
        ("Ada Quill", "I voted against his bill.", None),
        ("Ada Quill", "King Charles I lost his head.", None),
        ("Ada Quill", '"I own six farms."', None),
        ("Ada Quill", "> I own six farms.", None),
        ("Hull City Council", "We all live longer than our parents.", None),
        ("xx_ada99", "I own six farms.", None),
        ("Speaker 2", "I own six farms.", None),
    ],
)
def test_i_is_the_speaker_and_we_is_an_organisations_own_account(extract, author, claim, wording):
    assert resolved(extract(claim, author=author)) == wording


@pytest.mark.parametrize(
    ("claim", "wording"),
    [
        ("Rents in Hull fell last month.", "Rents in Hull fell in December 2025."),
        ("Last year was Hull's wettest.", "2025 was Hull's wettest."),
        ("Last year, Hull lost 900 jobs.", "In 2025, Hull lost 900 jobs."),
        ("Hull has grown since last year.", "Hull has grown since 2025."),
        ("Hull will spend more next year than this year.", "Hull will spend more in 2027 than in 2026."),
        ("Hull flooded yesterday.", "Hull flooded on 13 January 2026."),
        ("Hull flooded last week.", "Hull flooded in the week of 5 January 2026."),
        ("Hull flooded this morning.", "Hull flooded on 14 January 2026."),
        ("Hull flooded three years ago.", None),
        ("Hull may be scared today.", None),
        ("Hull ended last year in debt.", None),
        ("Hull is sure this year will be dry.", None),
        ("Hull fined the firms that run its buses today.", None),
        ("Hull grew over the last year.", None),
        ("Hull was dry this time last year.", None),
        ("Hull is poorer today than in 1990.", None),
        ("Hull features in Last Week Tonight.", None),
        ("In 2013 Ada Quill said that Hull flooded last year.", None),
    ],
)
def test_a_relative_date_is_counted_from_the_documents_time(extract, claim, wording):
    assert resolved(extract(claim, time=NOON)) == wording


@pytest.mark.parametrize(
    ("said", "wording"),
    [
        ("Senator Quill, you own six farms.", "Senator Quill owns six farms."),
        ("Senator Quill, your party owns six farms.", "Senator Quill's party owns six farms."),
        ("Senator Quill, you said you own six farms.", None),
        ("New York, you have six bridges.", None),
    ],
)
def test_you_is_whoever_a_speaker_addresses_by_name(extract, said, wording):
    assert resolved(extract(f"QUILL: Hull is poor.\nHOST: {said}")) == wording


@pytest.mark.parametrize("time", [None, datetime(2026, 1, 1, 2, tzinfo=UTC), datetime(1, 1, 1, 1, tzinfo=UTC)])
def test_a_date_that_is_unknown_or_depends_on_the_time_zone_is_left(extract, time):
    (claim,) = extract("Hull flooded last year.", time=time)
    assert (claim.as_written, claim.needs_context) == (None, True)


@pytest.mark.parametrize(
    "before", ["Velo, the budget airline, had a hard year.", "Velo is an airline.", "Velo Group is based in Kelby."]
)
def test_the_company_is_the_one_that_was_described(extract, before):
    assert extract(f"{before} The company lost $3m.")[-1].text.startswith("Velo")


def test_a_date_inside_words_of_long_ago_is_left_when_only_their_saying_is_a_claim(checker):
    text = "STROUD: Senator Quill, you said this in 2013, and I quote: I hope that tomorrow will be a better day."
    (found,) = checker.detect([Document(text, time=datetime(2026, 3, 10, 12, tzinfo=UTC))])
    assert [claim.text for claim in found.claims] == [text.removeprefix("STROUD: ").replace(", and I quote", "")]
