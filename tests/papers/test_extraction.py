"""The claim-extraction paper: its dataset builder and its experiments."""

import json
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
from tokenizers import BertWordPieceTokenizer
from transformers import AutoModel, BertConfig, DistilBertConfig

from claimdesk import Checker
from claimdesk.errors import BadInput, Unavailable
from claimdesk.papers.extraction import api, experiments
from claimdesk.papers.extraction.nonclaims import is_protected, uncited_sentences
from claimdesk.papers.vectors import load_vectors
from claimdesk.readers.files import InputFile
from claimdesk.settings import load_settings
from claimdesk.training.sentences import LabelledSentence, read_sentences
from support import run, write_rows


def test_only_whole_sentences_without_a_citation_are_kept():
    markup = (
        "The bay is very deep.<ref>A book.</ref> Many people like to swim there. "
        'It was named<ref name="a"/> by a sailor. It has a long pier.{{sfn|Lee|1990}} '
        'He called it "a fine place."{{efn|Note.}}<ref>B</ref> It never ever freezes.{{citation needed}}\n'
        "== A heading of four words ==\n* An item of a list.\nThe view is often admired."
    )
    assert uncited_sentences(markup) == ["Many people like to swim there.", "The view is often admired."]


@pytest.mark.parametrize(
    ("markup", "restrictions", "protected"),
    [
        ("{{pp-semi-indef|small=yes}}", "", True),
        ("{{Pp-pc1}}", "", True),
        ("{{pp-30-500}}", "", True),
        ("", "edit=sysop:move=sysop", True),
        ("{{pp-move-indef}} {{pp.|3|16}} {{pp|action=move}}", "", False),
        ("", "move=sysop:edit=", False),
    ],
)
def test_protection_from_edits_counts_and_protection_from_moves_does_not(markup, restrictions, protected):
    assert is_protected(markup, restrictions) is protected


class Wiki(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((dict(parse_qsl(urlsplit(self.path).query)), self.headers["User-Agent"]))
        status, wait, body = self.server.answers.pop(0)
        self.send_response(status)
        self.send_header("Retry-After", wait)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def wiki(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Wiki) as server:
        server.asked, server.waits, server.url = [], [], f"http://127.0.0.1:{server.server_port}/w/api.php"
        monkeypatch.setattr(api.time, "sleep", server.waits.append)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def listing(*ids, **more):
    pages = [{"pageid": id, "revisions": [{"slots": {"main": {"content": f"Page {id}"}}}]} for id in ids]
    return 200, "", {"query": {"pages": [*pages, {"pageid": 99}]}, **more}


def test_the_api_is_followed_through_lag_throttling_and_continuation(wiki):
    wiki.answers = [
        (200, "7", {"error": {"code": "maxlag"}}),
        listing(1, **{"continue": {"gapcontinue": "B", "continue": "gapcontinue||"}}),
        (429, "11", {}),
        listing(2),
        listing(2, 3),
    ]
    assert list(api.protected_pages(wiki.url, "desk@example.org")) == ["Page 1", "Page 2", "Page 3"]
    assert [wait for wait in wiki.waits if wait > 1] == [7, 11]
    assert [asked.get("gapcontinue") for asked, _ in wiki.asked] == [None, None, "B", "B", None]
    assert all(asked["maxlag"] == "5" and "desk@example.org" in agent for asked, agent in wiki.asked)
    assert wiki.asked[0][0]["gapprlevel"] == "autoconfirmed|extendedconfirmed|sysop"
    assert "pending changes" in wiki.asked[-1][0]["gcmtitle"]


def test_an_error_that_comes_as_http_200_is_an_error(wiki):
    wiki.answers = [(200, "", {"error": {"code": "readapidenied", "info": "Log in first."}})]
    with pytest.raises(Unavailable, match="Log in first"):
        list(api.protected_pages(wiki.url, "desk@example.org"))


def test_the_dataset_is_balanced_and_mined_from_protected_pages(tmp_path):
    texts = ["{{pp-semi}}\nIt is a lovely place. People walk there at dusk.", "This page is open to all."]
    pages = "".join(f"<page><title>T</title><revision><text>{text}</text></revision></page>" for text in texts)
    (tmp_path / "dump.xml").write_text(f"<mediawiki>{pages}</mediawiki>")
    claims = write_rows(tmp_path / "claims.jsonl", [{"claim": f"Mars has {n} moons."} for n in range(9)])
    run("paper", "extraction-dataset", claims, "--dump", tmp_path / "dump.xml", "--out", tmp_path / "set.csv")
    rows = read_sentences(InputFile(str(tmp_path / "set.csv")))
    assert {row.text for row in rows if not row.factual} == {"It is a lovely place.", "People walk there at dusk."}
    assert len(rows) == 4


@pytest.mark.parametrize(
    "table", ["Sentence,Claim\nIt is so.,Yes\nNice.,No\n", ",text,label\n0,It is so.,1\n1,Nice.,0\n"]
)
def test_a_combined_dataset_is_read_by_its_columns_usual_names(tmp_path, table):
    (tmp_path / "combined_dataset.csv").write_text(table)
    rows = read_sentences(InputFile(str(tmp_path / "combined_dataset.csv")))
    assert [(row.text, row.factual) for row in rows] == [("It is so.", True), ("Nice.", False)]


def test_a_label_that_is_not_understood_stops_the_reading(tmp_path):
    (tmp_path / "a.csv").write_text("text,label\nIt is so.,2\n")
    with pytest.raises(BadInput, match="line 2: Its label is '2'"):
        read_sentences(InputFile(str(tmp_path / "a.csv")))


@pytest.mark.parametrize("header", ["", "2 2\n"])
def test_vectors_load_from_glove_and_word2vec_text(tmp_path, header):
    (tmp_path / "vectors.txt").write_text(f"{header}the 1 2\n. . . 3 4\n")
    loaded = load_vectors(str(tmp_path / "vectors.txt"))
    assert loaded.of(["The", ". . .", "unknown"]).tolist() == [[1, 2], [3, 4], [0, 0]]


def test_the_table_has_a_row_for_each_model_and_any_of_them_serves_as_the_detector(tmp_path, monkeypatch):
    """Tiny encoders of the two architectures stand in for the published ones."""
    words = ["fact", "chat", "is", "the", "one", "two"]
    sizes = {"vocab_size": 16, "num_hidden_layers": 1, "hidden_size": 16, "num_attention_heads": 2}
    configs = (BertConfig(**sizes, intermediate_size=16), DistilBertConfig(**sizes, hidden_dim=16))
    for recipe, config in zip(experiments.TRANSFORMERS.values(), configs, strict=True):
        AutoModel.from_config(config).save_pretrained(base := tmp_path / recipe.spec.base)
        vocabulary = {word: id for id, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", *words])}
        BertWordPieceTokenizer(vocabulary).save(str(base / "tokenizer.json"))
    chance = random.Random(0)
    (tmp_path / "vectors.txt").write_text(
        "".join(f"{w} {' '.join(str(chance.gauss(0, 3)) for _ in range(8))}\n" for w in words)
    )
    dataset = [
        LabelledSentence(f"the {' '.join(chance.choices(words[2:], k=4))} {kind}", kind == "fact", None)
        for kind in ("fact", "chat") * 600
    ]
    monkeypatch.setattr(experiments, "FOLDS", 2)
    monkeypatch.setattr(experiments, "CLAIM_SHARES", (0.5,))
    settings = load_settings(models=tmp_path)
    table = experiments.Experiments(
        dataset, {"own": dataset[:50]}, str(tmp_path / "vectors.txt"), tmp_path / "out", settings, 40, 20
    )
    rows = list(table.table())
    assert [row["model"] for row in rows] == ["LSTM", "BERT", "DistilBERT"]
    assert rows[0]["f1"] == rows[0]["other_sets"]["own"]["factual_f1"] == 1
    monkeypatch.setattr(experiments, "fit", None)  # a second run trains nothing
    assert list(table.table()) == rows
    found = Checker(detector=tmp_path / "out/lstm-1", cache=tmp_path).detect(
        ["the one is two fact", "the one is two chat"]
    )
    assert [len(detection.claims) for detection in found] == [1, 0]
