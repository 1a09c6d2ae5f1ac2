import bz2
import csv
import gzip
import io
import json
import lzma
import threading
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from claimdesk.readers import files
from claimdesk.readers.batching import timely_batches
from claimdesk.readers.claims import read_claims
from claimdesk.readers.rows import Rejected
from claimdesk.readers.times import read_time
from claimdesk.text import storable

reusing_the_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
CLEAN = 'id,author,text\n1,zoë,"Prices rose, again."\n2,ben,Mars has two moons.\n'
EXPECTED = [("1", "zoë", "Prices rose, again."), ("2", "ben", "Mars has two moons.")]


def outline(rows):
    return [row.line if isinstance(row, Rejected) else row.document.text for row in rows]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CLEAN),
        ("a.CSV", CLEAN.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.csv", CLEAN.replace("\n", "\r")),
        ("a.csv", CLEAN.encode("utf-16")),
        ("a.csv", "sep=;\nID; Author ;Text\n1;zoë;Prices rose, again.\n;;\n\n2;ben;Mars has two moons."),
        ("a.csv", "Weekly report\nMade on Monday,,\n\n" + CLEAN),
        ("a.csv", "Report,Weekly,\nContent,All posts,\n,,\n" + CLEAN),
        ("a.csv", "Message\n" + CLEAN),
        ("a.csv", CLEAN.encode("cp1252")),
        ("a.csv", CLEAN.replace("text\n", "text,id,author\n").replace('."', '.",77,parent')),
        ("a.csv", CLEAN.replace("2,ben", "id,author,text\n2,ben")),
        ("a.txt", "id\tauthor\ttext\n1\tzoë\tPrices rose, again.\n2\tben\tMars has two moons.\n".encode("utf-16")),
        ("a.csv.gz", gzip.compress(CLEAN.encode())),
        ("export", bz2.compress(CLEAN.encode())),
        (
            "a.json",
            json.dumps([dict(zip(("id", "Author", "fullText"), row, strict=True)) for row in EXPECTED], indent=2),
        ),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, name, content):
    assert [(row.id, row.document.author, row.document.text) for row in read(name, content)] == EXPECTED


@reusing_the_folder
@given(st.lists(st.tuples(st.integers() | st.uuids().map(str), st.text(st.characters()))))
def test_json_lines_keep_every_text_and_id(read, rows):
    found = read("a.jsonl", "".join(json.dumps({"id": id, "text": text}) + "\n" for id, text in rows))
    assert [(row.id, row.document.text) for row in found] == [
        (id, storable(json.loads(json.dumps(t)))) for id, t in rows
    ]


@reusing_the_folder
@given(st.lists(st.text(st.sampled_from('ab,;\t"\n é🎉'))), st.sampled_from(",;\t"))
def test_csv_keeps_every_text(read, texts, delimiter):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    assert outline(read("a.csv", file.getvalue())) == texts


@reusing_the_folder
@given(
    st.binary(max_size=60),
    st.sampled_from([b"", b"text,id\n", b'{"text": ', b"[{"]),
    st.sampled_from(["a.csv", "a.json", "a"]),
)
def test_any_bytes_give_rows_or_rejections(read, noise, opening, name):
    assert all(isinstance(row, Rejected) or isinstance(row.document.text, str) for row in read(name, opening + noise))


def test_a_long_cell_is_read_and_the_host_programs_csv_limit_stays(read):
    text = "a" * 200_000
    assert outline(read("a.csv", f"id,text\n1,{text}\n")) == [text]
    assert csv.field_size_limit() < len(text)


def test_a_stray_quote_or_comma_costs_only_its_own_row(read):
    assert outline(read("a.csv", 'id,text\n1,"open\n2,fine\n3,a, b\n4\n5,"also fine"\n')) == [
        2,
        "fine",
        4,
        5,
        "also fine",
    ]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("It cost £3bn.", "cp1252"),
        ("The UK’s debt – €3bn – rose.", "cp1252"),
        ("¿Cuántos años tiene el niño?", "cp1252"),
        ("Правительство построило двенадцать школ.", "cp1251"),
        ("Rząd zbudował dwanaście szkół w zeszłym roku.", "cp1250"),
        ("£½", "utf-8"),
    ],
)
def test_what_windows_saves_is_read_as_it_was_typed(read, text, encoding):
    assert outline(read("a.csv", f"id;text\r\n1;{text}\r\n".encode(encoding))) == [text]


def test_json_is_unicode_unless_an_encoding_is_named_so_one_cut_character_costs_one_row(read):
    assert outline(read("a.jsonl", '{"text": "é'.encode()[:-1] + '\n{"text": "José"}\n'.encode())) == [1, "José"]
    content = '{"text": "José"}'.encode("cp1252")
    assert "--encoding" in read("a.jsonl", content)[0].cause
    assert outline(read("a.jsonl", content, encoding="cp1252")) == ["José"]


def test_a_file_without_a_header_is_read_if_one_column_holds_its_sentences(read):
    content = "1;Ann;Prices rose, then fell, again.\n2;Bob;Mars has two moons.\n"
    rows = read("a.csv", content)
    assert [(row.id, row.document.text) for row in rows] == [
        ("1", "Prices rose, then fell, again."),
        ("2", "Mars has two moons."),
    ]
    assert "--text-field" in read("a.csv", content, text_field="caption")[0].cause


@pytest.mark.parametrize(
    "content",
    [
        "Mars has two moons.,Venus has no moon.\n",
        "no,What did you hear today\n1,Mars has two moons.\n",
        "The city built ten schools, or so.\n",
        "The city spent about 1,000 pounds.\n",
    ],
)
def test_a_missing_header_is_not_guessed_at_in_doubt(read, content):
    (rejected,) = read("a.csv", content)
    assert "header" in rejected.cause


def test_a_cell_that_reads_like_a_column_name_is_no_header(read):
    assert outline(read("a.csv", "kind,message\nphoto,Look\npost,Hello\n")) == ["Look", "Hello"]


def test_quotation_marks_in_unquoted_tabs_join_no_rows_and_quoted_line_breaks_still_do(read):
    texts = ['"It rose, he said', "It fell.", 'He is 6 foot 2"']
    unquoted = "".join(f"{number}\t{text}\tAnn\n" for number, text in enumerate(texts))
    assert outline(read("a.tsv", f"id\ttext\tauthor\n{unquoted}")) == texts
    assert outline(read("a.tsv", 'author\ttext\turl\nAnn\t"One\nTwo"\tx\n')) == ["One\nTwo"]


@pytest.mark.parametrize("first", ['{"id": 1,', '{"id": 1, "tags": [', "{", 'xt": "cut"}'])
def test_a_first_line_that_is_cut_costs_only_itself(read, first):
    assert outline(read("a.jsonl", f'\n{first}\n{{"text": "A"}}\n{{"text": "B"}}\n')) == [2, "A", "B"]


@pytest.mark.parametrize("content", ['{"data": [\n{"text": "A"}\n]}', 'const posts = [{"text": "A"}];'])
def test_json_that_is_not_indented_or_is_wrapped_in_a_script(read, content):
    assert outline(read("posts", content)) == ["A"]


@pytest.mark.parametrize("wrapped", [lambda rows: rows, lambda rows: {"data": rows}])
def test_an_array_on_one_line_may_be_longer_than_a_line_of_json_lines(read, wrapped):
    rows = [{"text": "a" * 1_000_000}] * 17
    assert outline(read("a.json", json.dumps(wrapped(rows)))) == ["a" * 1_000_000] * 17


@pytest.mark.parametrize("header", ["when,said", "body,message"])
def test_in_doubt_the_columns_are_listed(read, header):
    (rejected,) = read("a.csv", f"{header}\nx,y\n")
    assert header.replace(",", ", ") in rejected.cause
    assert outline(read("a.csv", f"{header}\nx,y\n", text_field=header.partition(",")[2].title())) == ["y"]


def test_a_line_over_the_limit_costs_only_itself(read, monkeypatch):
    monkeypatch.setattr(files, "MAX_LINE_CHARACTERS", 50)
    assert outline(read("a.jsonl", f'{{"text": "{"x" * 500}"}}\n{{"text": "short"}}\nbad\n')) == [1, "short", 3]


def test_a_file_that_is_cut_short_says_so_after_its_whole_rows(read):
    packed = gzip.compress("".join(f'{{"text": "post {n**3}"}}\n' for n in range(50_000)).encode())
    *rows, last = read("a.jsonl.gz", packed[:-2000])
    assert (rows[0].document.text, "cut short" in last.cause) == ("post 0", True)


@pytest.mark.parametrize(("suffix", "compress"), [("gz", gzip.compress), ("bz2", bz2.compress), ("xz", lzma.compress)])
@pytest.mark.parametrize("place", [10, 40, 5000])
def test_a_compressed_file_that_is_damaged_inside_is_refused(read, suffix, compress, place):
    packed = compress("".join(f'{{"text": "post {n**3}"}}\n' for n in range(3000)).encode())
    *_, last = read(f"a.jsonl.{suffix}", packed[:place] + b"\xff" * 20 + packed[place + 20 :])
    assert (last.line, last.cause.startswith(("It is damaged", "It cannot be read"))) == (None, True)


def test_an_empty_file_is_named(read, caplog):
    assert (read("a.csv", ""), "a.csv: It is empty." in caplog.text) == ([], True)


def test_a_text_file_is_one_document_or_a_claim_a_line(read):
    assert outline(read("a.txt", "Text, at last.\n\nTwo.\n")) == ["Text, at last.\n\nTwo.\n"]
    assert [row.claim.text for row in read("a.txt", "One.\n\nTwo.\n", read_claims)] == ["One.", "Two."]


@pytest.mark.parametrize(
    "written",
    ["2026-03-14T09:30:00Z", "2026-03-14 10:30+01:00", "14/03/2026 09:30", "3/14/2026 9:30 AM", "1773480600000",
     "Sat, 14 Mar 2026 09:30:00 GMT", "Sat Mar 14 09:30:00 +0000 2026", "2026/03/14 05:30 EDT"],
)  # fmt: skip
def test_times_as_people_write_them(written):
    assert read_time(written) == datetime(2026, 3, 14, 9, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "written", ["01/02/2026", "yesterday", "March", "14 Mar 2026 09:30 IST", "45000", "0001-01-01T00:00+05:00"]
)
def test_a_time_in_doubt_is_kept_as_written_and_never_costs_the_document(read, written):
    (row,) = read("a.jsonl", json.dumps({"text": "x", "time": written}))
    assert (row.document.time, row.document.written_time) == (None, written)


def test_a_batch_does_not_wait_for_a_quiet_input_and_a_failure_comes_after_the_rows():
    taken = threading.Event()

    def quiet():
        yield 1
        taken.wait()
        yield from (2, 3, 4)
        raise OSError("gone")

    batches = timely_batches(quiet(), 2, lambda _: 1)
    assert next(batches) == [1]
    taken.set()
    assert (next(batches), next(batches)) == ([2, 3], [4])
    with pytest.raises(OSError, match="gone"):
        next(batches)
