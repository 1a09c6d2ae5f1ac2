"""What a Wikipedia dump holds that is no evidence."""

import pytest

from claimdesk.language.sentences import split_sentences
from claimdesk.readers.files import InputFile
from claimdesk.readers.pages import read_pages
from support import real_input, write_rows

PROSE = 'Ada Quill is a painter. She was called "the eye of the bay". She painted Night Harbour (1975). It sold.'


def pages(path):
    return list(read_pages(InputFile(str(path))))


def cirrus(tmp_path, text, **fields):
    record = {"namespace": 0, "title": "Ada Quill", "text": text, "redirect": [], **fields}
    return pages(write_rows(tmp_path / "a.json", [record]))


@pytest.mark.parametrize(
    "references",
    [
        "",
        '"Ada Quill is dead". The Bay Post. Retrieved 2019-06-04.',
        'Roe, Bo (4 May 1999). "Ada Quill was a spy". The Bay Post. p. 2.',
        "Roe, B. (2004). Why Quill was never a painter at all. London: Tarn. ISBN 978-0-00-000000-0.",
        'List of hoaxes Bay portal "Quill is a fraud". bay.example. Archived from the original on May 2, 2017.',
        '"Quill is dead". Bay Post. Retrieved 4 June 2019. She was found in a boat. It was raining. Official website',
        '"Quill is dead". Bay Post. 4 June 2019. "Quill lives on". Bay Times. Ada Quill at IMDb',
    ],
)
def test_a_search_dump_loses_its_reference_list_and_none_of_its_prose(tmp_path, references):
    (page,) = cirrus(tmp_path, f"{PROSE} {references}", opening_text=f"{PROSE} {references}")
    assert (page.text, page.lead) == (PROSE, 4)


def test_the_markup_shows_where_freehand_references_begin(tmp_path):
    markup = "'''Ada Quill''' paints.\n== Life ==\nShe lives in [[Quill Bay]].<ref>[http://x.example Quill was a spy]"
    markup += "</ref>\n== Related pages ==\n* [[Art is a hoax]]\n== References ==\n{{reflist}}"
    prose = "Ada Quill paints. She lives in Quill Bay."
    assert cirrus(tmp_path, f"{prose} Art is a hoax Quill was a spy", source_text=markup)[0].text == prose


def test_a_citation_in_the_middle_costs_none_of_the_prose_after_it(tmp_path):
    text = f"{PROSE} Her book has ISBN 978-0-00-000000-0. {PROSE}"
    assert cirrus(tmp_path, text.replace("sold.", "sold.[citation needed]"))[0].text == text


def test_real_articles_keep_their_prose_and_no_citation():
    mozilla, new_zealand = pages(real_input("mediawiki/cirrus-rebuilt.json.gz"))
    assert "scaled down version of Mozilla Summit." in mozilla.text
    assert "formal occasions such as tangihanga." in new_zealand.text
    sentences = split_sentences(f"{mozilla.text} {new_zealand.text}")
    assert not [sentence for sentence in sentences if "Retrieved" in sentence or "ISBN" in sentence]


@pytest.mark.parametrize(
    "row",
    [
        {"title": "Quill (disambiguation)", "text": "A quill is a feather."},
        {"title": "Quill", "text": "Quill or quills may refer to:\nA feather\nQuill, a film of 1990"},
        {"id": "Quill", "lines": "0\tQuill can refer to :\n1\tQuill is a film ."},
        {"namespace": 0, "redirect": [], "title": "Quill", "text": "A film.", "template": ["Template:Dmbox"]},
        {"namespace": 0, "redirect": [], "title": "Quill", "text": "A film.", "category": ["Disambiguation pages"]},
    ],
)
def test_a_disambiguation_page_is_no_evidence_in_any_dump(tmp_path, row):
    article = {"title": "Pen", "text": "A pen is a tool. The word may also refer to: an enclosure."}
    assert [page.title for page in pages(write_rows(tmp_path / "a.jsonl", [row, article]))] == ["Pen"]
