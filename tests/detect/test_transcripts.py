import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from claimdesk.detect.chosen import chosen_claim
from claimdesk.errors import BadInput
from claimdesk.readers.formats import subtitles
from claimdesk.records.documents import Document

SAID = "Rents in Leeds rose by a third."
VTT = """WEBVTT

00:01.000 --> 00:03.000
<v Ann Lee>Rents in <i>Leeds</i> rose

second
00:03.000 --> 00:05.000
<v Ann Lee>by a third.

01:02.500 --> 01:05.000
<v Bo>Rents &amp; rates in York fell.

01:06.000 --> 01:08.000
- Hull has no castle.
"""


def spoken(claims):
    return [(claim.claimant, claim.text) for claim in claims]


@pytest.mark.parametrize(
    ("label", "speaker"),
    [
        ("LEE: ", "Lee"),
        ("Ann Lee: ", "Ann Lee"),
        ("REP. ANN LEE (R-TX): ", "Ann Lee"),
        ("ANN LEE, CHIEF ECONOMIST, NORTH BANK (via phone): ", "Ann Lee"),
        ("O’NEILL (?): ", "O’Neill"),
        ("**Ann Lee:** ", "Ann Lee"),
        (">> ANN LEE: ", "Ann Lee"),
        ("[Ann Lee]: ", "Ann Lee"),
        ("Ann Lee (01:15):\n", "Ann Lee"),
        ("Ann Lee  1:15\n", "Ann Lee"),
        ("00:01:15 Ann Lee: ", "Ann Lee"),
        ("Speaker 2: ", "Speaker 2"),
        ("UNIDENTIFIED MALE: ", None),
        ("Q: ", None),
    ],
)
def test_a_label_gives_the_speaker_and_stays_out_of_the_claim(extract, label, speaker):
    text = f"HOST: Hull has no castle.\n{label}{SAID}"
    claims = extract(text)
    assert spoken(claims) == [("Host", "Hull has no castle."), (speaker, SAID)]
    assert text[claims[1].start : claims[1].end] == SAID
    assert claims[1].quotation is None


@pytest.mark.parametrize(
    "text",
    [
        "Caution: The river is unsafe.",
        "Portugal: Wildfires have doubled.",
        "Dark Harbour: The Return is a film.",
        "Here is the thing: rents rose.",
        "Name: Ann\nAge: 34 years old.",
        "10:30 is when the polls closed.",
    ],
)
def test_other_words_before_a_colon_are_no_speaker(extract, text):
    assert {claim.claimant for claim in extract(text)} == {None}


def test_a_speaker_holds_the_floor_until_the_next_turn(extract):
    text = (
        "SEN. ANN LEE: Rents rose. (APPLAUSE) Wages (inaudible) fell.\n\n(END VIDEO CLIP)\n\nGRAPHIC: Rents are up 9%"
        "\n\nPrices doubled.\nMCKAY: Leeds elected McKay.\nLEE: Hull has no castle."
    )
    assert spoken(extract(text)) == [
        ("Ann Lee", "Rents rose."),
        ("Ann Lee", "Wages fell."),
        (None, "Rents are up 9%"),
        ("Ann Lee", "Prices doubled."),
        ("McKay", "Leeds elected McKay."),
        ("Ann Lee", "Hull has no castle."),
    ]


@pytest.mark.parametrize(("author", "claimant"), [("Ann Lee", "Ann Lee"), ("did:plc:a1", None), ("80417", None)])
def test_an_author_with_a_name_is_the_claimant(extract, author, claimant):
    assert spoken(extract(SAID, author=author)) == [(claimant, SAID)]


def test_a_repost_is_its_first_authors(extract):
    assert spoken(extract(f"RT @leeds_news: {SAID}", author="Bo")) == [("@leeds_news", SAID)]


def test_quoted_lines_are_not_the_quoters_assertion(extract):
    claims = extract("> Rents in Leeds rose by\n> a third.\n\nRents in York fell.", author="Bo")
    assert [(c.text, c.claimant, c.stance) for c in claims] == [
        (SAID, None, "quotes"),
        ("Rents in York fell.", "Bo", "asserts"),
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_pasted_subtitles_read_as_their_file_does(extract, newline):
    row, pasted = subtitles.read(VTT), VTT.replace("\n", newline)
    wanted = [("Ann Lee", SAID, 1), ("Bo", "Rents & rates in York fell.", 62.5), (None, "Hull has no castle.", 66)]
    for claims in (extract(row.fields["text"], cues=row.cues), extract(pasted)):
        assert [(claim.claimant, claim.text, claim.cue_seconds) for claim in claims] == wanted
    assert pasted[claims[1].start : claims[1].end] == "Rents &amp; rates in York fell."


@pytest.mark.parametrize(
    "text",
    [
        "Transcript\n1:15\nRents in\n1:18\nLeeds rose by a third.\n",
        "[01:15.000 --> 01:18.000]  Rents in\n[01:18.000 --> 01:20.000]  Leeds rose by a third.",
        "[1:15] Rents in Leeds\n[1:18] rose by a third.",
        "Ann Lee (1:15): Rents in Leeds rose by a third.",
    ],
)
def test_a_claim_has_the_time_of_the_cue_in_which_it_begins(extract, text):
    assert [(claim.text, claim.cue_seconds) for claim in extract(text)] == [(SAID, 75)]


def test_text_above_pasted_captions_is_not_lost(extract):
    text = f"Hull has no castle.\n\n1\n00:00:01,000 --> 00:00:02,000\n{SAID}\n"
    assert [(claim.text, claim.cue_seconds) for claim in extract(text)] == [("Hull has no castle.", None), (SAID, 1)]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Rents in\nLeeds rose by a\nthird.", [SAID]),
        ("Rents in Shef-\r\nfield rose.", ["Rents in Sheffield rose."]),
        ("Leeds has an anti-\nvaccine group.", ["Leeds has an anti-vaccine group."]),
        ("LEEDS BANNED\nALL DOGS", ["LEEDS BANNED ALL DOGS"]),
        (
            "The council in the north of England that oversees Leeds\nBradford Airport has closed two of its runways.",
            ["The council in the north of England that oversees Leeds Bradford Airport has closed two of its runways."],
        ),
        ("rents are up\nwages are down", ["rents are up", "wages are down"]),
        ("Leeds is flooded\nYork is dry", ["Leeds is flooded", "York is dry"]),
        ("Leeds has voted for\n\nYork has voted too.", ["Leeds has voted for", "York has voted too."]),
    ],
)
def test_wrapped_lines_are_joined_and_others_are_not(extract, text, wanted):
    assert [claim.text for claim in extract(text)] == wanted


PIECES = [
    "LEE: ",
    "Bo Ash: ",
    "\n",
    "\r\n\r\n",
    "> ",
    "[0:14] ",
    "0:07\n",
    "00:01.000 --> 00:02.000\n",
    "<v Bo>",
    "<i>",
]
PIECES += [
    "(APPLAUSE)",
    "&amp;",
    "Lon-\n",
    '"',
    "I ",
    "said ",
    "that ",
    ", but ",
    "rents rose ",
    "Leeds is big. ",
    ": ",
]


@settings(derandomize=True, max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=14).map("".join))
def test_claims_point_at_their_own_words_in_order(extract, text):
    end = 0
    for claim in extract(text):
        assert end <= claim.start < claim.end <= len(text)
        assert ("Leeds" in (claim.as_written or claim.text)) <= ("Leeds" in text[claim.start : claim.end])
        end = claim.end


def test_a_chosen_passage_has_its_speaker_and_cue_and_no_label():
    start, end = VTT.index("<v Ann"), VTT.index("third.") + len("third.")
    chosen = chosen_claim(Document(VTT), (start, end))
    assert (chosen.text, chosen.claimant, chosen.cue_seconds) == (SAID, "Ann Lee", 1)
    assert (chosen.start, chosen.end) == (start, end)
    with pytest.raises(BadInput, match="empty"):
        chosen_claim(Document(VTT), (0, len("WEBVTT")))


@pytest.mark.parametrize(
    "text",
    [
        "LEE — Hull has six parks.\nASH — York has two.",
        "Ann Lee - Hull has six parks.\nBo Ash - York has two.",
        "Ms. LEE. Hull has six parks.\nMr. ASH. York has two.",
        "[Ann Lee] Hull has six parks.\n[Bo Ash] York has two.",
        "lee: Hull has six parks.\nash: York has two.",
        "LEE\nHull has six parks.\n\nASH\nYork has two.\n\nLEE\nThanks.",
        "LEE: Hull has six parks. ASH: York has two.",
        "09:01:12 From Ann Lee to Everyone: Hull has six parks.\n09:02:40 From Bo Ash to Ann Lee: York has two.",
        "[12/03/2026, 10:15:02] Ann Lee: Hull has six parks.\n[12/03/2026, 10:16:40] Bo Ash: York has two.",
    ],
)
def test_people_who_take_turns_are_speakers_however_their_labels_are_written(extract, text):
    found = [(claim.text, claim.claimant.split()[-1].lower()) for claim in extract(text)]
    assert found == [("Hull has six parks.", "lee"), ("York has two.", "ash")]


@pytest.mark.parametrize(
    "text",
    [
        "NAIROBI, Kenya (AP) — Kenya has 47 counties.\nUganda has none.",
        "KENYA — Kenya has 47 counties.\nUGANDA — Uganda has none.",
        "GOVERNMENT\nKenya has 47 counties.\n\nNEIGHBOURS\nUganda has none.",
    ],
)
def test_a_dateline_or_a_heading_is_no_speaker(extract, text):
    found = [(claim.text, claim.claimant) for claim in extract(text)]
    assert found == [("Kenya has 47 counties.", None), ("Uganda has none.", None)]


@pytest.mark.parametrize(
    "text",
    [
        "GOV. ANN LEE, (R) IDAHO: Idaho has 44 counties.",
        "[10:02 AM] Ann Lee: Idaho has 44 counties.",
        "ANN LEE: *laughs* Idaho has [inaudible 00:12:04] 44 counties.",
        "(00:15) Ann Lee: Idaho has\n(00:18) 44 counties.",
        "0:00:01.000,0:00:04.000\nAnn Lee: Idaho has\n\n0:00:04.000,0:00:07.000\n44 counties.",
    ],
)
def test_parties_clock_times_and_sounds_stay_out_of_the_claim(extract, text):
    assert [(claim.text, claim.claimant) for claim in extract(text)] == [("Idaho has 44 counties.", "Ann Lee")]


def test_two_arrows_in_broadcast_captions_begin_a_turn_and_quote_nobody(extract):
    claims = extract(">> KENYA HAS\n47 COUNTIES\n>> UGANDA HAS NO COAST.")
    assert [(c.text, c.stance) for c in claims] == [
        ("KENYA HAS 47 COUNTIES", "asserts"),
        ("UGANDA HAS NO COAST.", "asserts"),
    ]


@pytest.mark.parametrize("lead", ["A friend sent me this", "Going around on WhatsApp"])
def test_a_forwarded_message_is_quoted(extract, lead):
    (claim,) = extract(f'{lead}: "Kenya has 47 counties."')
    assert (claim.text.rstrip("."), claim.stance) == ("Kenya has 47 counties", "quotes")


def test_short_captions_with_their_times_beside_them_are_joined(extract):
    assert [claim.text for claim in extract("0:05 the size of chad\n0:08 is twice that of france")] == [
        "the size of chad is twice that of france"
    ]


@pytest.mark.parametrize("speaker", ["Ursula von der Leyen", "Ana de la Cruz", "Edwin van der Sar", "Eva del Valle"])
def test_a_speakers_name_keeps_its_particles(extract, speaker):
    assert spoken(extract(f"{speaker}: {SAID}\nHost: Thank you.\n{speaker}: {SAID}"))[0] == (speaker, SAID)
