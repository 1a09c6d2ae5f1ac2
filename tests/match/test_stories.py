from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimdesk.inference.runtime import Runtime
from claimdesk.match.embedding import STORED_WIDTH, DeskEmbedder
from claimdesk.match.likeness import Bond, Text, bond
from claimdesk.match.sketches import SketchIndex, sketched
from claimdesk.match.stories import Grouper, judge_on_demand, repost_wording
from claimdesk.records.matches import Place
from claimdesk.settings import load_settings
from support import json_lines, run, write_rows

WARNING = "Never keep half an onion overnight. It grows a toxic bacterium within hours, and doctors will not tell you!"
SAME, OPPOSITE, APART = Place(1), Place(1, opposite=True), Place(2)
PAIRS = [
    ("Garlic protects you from the coronavirus.", "Eating raw garlic prevents Covid-19 infection.", SAME),
    ("The Pope has endorsed Donald Trump.", "Pope Francis backs Trump for president.", SAME),
    ("The new hospital cost £190 million.", "The new hospital cost £190m.", SAME),
    ("Trading Bitcoin is illegal in Nigeria.", "Trading Bitcoin is not legal in Nigeria.", SAME),
    ("Nigeria has banned rice imports.", "Rice imports are no longer allowed in Nigeria.", SAME),
    (
        WARNING,
        f"My aunt sent me this, please share it with your family 🙏\n{WARNING.upper()} #health #food #onion",
        SAME,
    ),
    ("5G masts spread the coronavirus.", "5G does not spread the coronavirus.", OPPOSITE),
    ("The MMR vaccine causes autism.", "There is no link between the MMR vaccine and autism.", OPPOSITE),
    ("Violent crime in Leeds rose last year.", "Violent crime in Leeds fell last year.", OPPOSITE),
    ("Nigeria has banned the import of rice.", "Ghana has banned the import of rice.", APART),
    ("Tap water in Leeds contains lead.", "Tap water in Bristol contains lead.", APART),
    ("Mara Quill took a bribe from a mining company.", "Mara Stroud took a bribe from a mining company.", APART),
    ("Unemployment in Spain rose to 14%.", "Unemployment in Spain rose to 21%.", APART),
    ("The bridge opened in 1889.", "The bridge opened in 1925.", APART),
    ("Polls close on 11 May.", "Polls close on May 25th.", APART),
    ("Share this! The water in Leeds is poisoned.", "Share this! The water in Bristol is poisoned.", APART),
    ("Drinking hot lemon water cures cancer.", "Drinking hot lemon water cures diabetes.", APART),
    ("Harbour Bank bought Tarn Mutual.", "Tarn Mutual bought Harbour Bank.", APART),
    ("inflation is soaring in the uk", "inflation is soaring in the eu", APART),
    ("Quill is campaigning.", "Quill insulted nurses while campaigning.", APART),
    ("Lionel Messi is not from this planet.", "Lionel Messi only has three friends at Barcelona.", APART),
    ("Fracking will create jobs.", "Now support an end to fracking.", APART),
    ("Hot lemon water cures cancer.", "Hot lemon water does not cure diabetes.", APART),
    ("The Eiffel Tower is in Rome.", "The Eiffel Tower is 330 metres tall.", APART),
]


@pytest.fixture(scope="module")
def embedder():
    return DeskEmbedder(Runtime.from_settings(load_settings()))


@pytest.fixture(scope="module")
def group(embedder):
    judge = judge_on_demand(Runtime.from_settings(load_settings()))
    return lambda texts: Grouper(embedder, judge).group(texts)


@pytest.mark.parametrize("order", [1, -1])
def test_two_texts_say_the_same_the_opposite_or_something_else_whichever_comes_first(group, order):
    assert [(*pair, group(pair[::order])[1]) for *pair, _ in PAIRS] == PAIRS


def test_turning_a_language_on_groups_english_as_before_and_adds_translations(group):
    texts = [text for *pair, _ in PAIRS[:3] for text in pair]
    runtime = Runtime.from_settings(load_settings())
    grouper = Grouper(DeskEmbedder(runtime, ["en", "pt"]), judge_on_demand(runtime))
    assert grouper.group([*texts, "O Papa apoiou Donald Trump."]) == [*group(texts), Place(2)]


def test_sentences_of_one_document_must_be_closer_than_others(embedder):
    pair = ["Qantas sees profits fly to record", "Australian airline Qantas has posted a record profit."]
    one, other = (astuple(text) for text in embedder.embed(pair))
    bonds = [bond(Text(*one, document=1), Text(*other, document=n)) for n in (1, 2)]
    assert bonds == [Bond.NONE, Bond.DOUBTFUL]


def test_a_vague_wording_does_not_bring_rivals_together(group):
    texts = [f"Dead people voted in the {place}election." for place in ("Michigan ", "", "Georgia ")]
    michigan, _, georgia = group(texts)
    assert michigan.story != georgia.story


def test_the_denial_of_a_denial_is_on_the_first_side(group):
    texts = ["Wind farms kill whales.", "Offshore wind farms don't kill whales.", "Offshore wind farms kill whales."]
    assert [(one.story, one.opposite) for one in group(texts)] == [(1, False), (1, True), (1, False)]


def test_any_text_joins_its_own_copy(group):
    @settings(max_examples=25)
    @given(st.text(max_size=80))
    def joins(text):
        first, copy = group([text, text])
        assert first == copy

    joins()


def test_a_repost_keeps_its_wording_and_another_context_does_not():
    claim, long = "He closed nine schools.", "He closed nine schools in the poorest part of the town last year."
    text = f"Quill is a disgrace. {claim}"
    assert repost_wording(claim, f"{text} https://t.co/a", None) == repost_wording(claim, f"RT @ann: {text} 😡", None)
    assert repost_wording(long, f"Wow. {long}", None) == repost_wording(long, f"{long} Share this.", None)
    others = [
        (claim, text, None),
        (claim, f"Stroud is a disgrace. {claim}", None),
        (long, long, "Quill"),
        (long, long, "Stroud"),
        *(("This is fake.", f"This is fake. https://t.co/{link}", None) for link in "ab"),
    ]
    assert len({repost_wording(*other) for other in others}) == len(others)


def test_the_index_finds_near_vectors_however_it_grew():
    vectors = np.random.default_rng(0).standard_normal((300, STORED_WIDTH), np.float32)
    index = SketchIndex()
    for start in range(0, 300, 7):
        index.add(range(1000, 1300)[start : start + 7], sketched(vectors[start : start + 7]))
    nearly = sketched(vectors[[3, 299]] + vectors[[4, 5]] / 4)
    assert (index.nearest(nearly), index.nearest(nearly, start=10)) == ([[1003], [1299]], [[], [1299]])


def test_stored_sketches_stay_valid():
    assert sketched(np.ones((1, STORED_WIDTH), np.float32)).tobytes().hex()[:16] == "176758a1aaaa4ae3"


def test_group_numbers_the_stories_of_a_file(tmp_path):
    texts = ["Mars has two moons.", "Taxes rose by 5%.", "Two moons orbit Mars.", "🙂"]
    file = write_rows(tmp_path / "posts.jsonl", [{"id": f"p{n}", "text": text} for n, text in enumerate(texts)])
    answers = json_lines(run("group", file, "--json").stdout)
    assert [(answer["id"], answer["story"]) for answer in answers] == [("p0", 1), ("p1", 2), ("p2", 1), ("p3", None)]
