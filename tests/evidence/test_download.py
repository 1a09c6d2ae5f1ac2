"""`corpus download`, against a local server that is laid out like Wikimedia's."""

import bz2
import json
import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from claimdesk.errors import Unavailable
from claimdesk.evidence.corpus import download
from claimdesk.evidence.corpus.search import Corpus
from claimdesk.settings import load_settings
from support import json_lines, run


class Mirror(SimpleHTTPRequestHandler):
    def do_GET(self):
        if not self.path.endswith(".bz2"):
            return super().do_GET()
        start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
        self.server.requests.append((self.path[-14:-9], start))
        self.server.agent = self.headers["User-Agent"]
        body = self.server.spoil(self.path, Path(self.translate_path(self.path)).read_bytes()[start:])
        if body is None:
            self.send_response(503)
            self.send_header("Retry-After", "0")
            return self.end_headers()
        self.send_response(206)
        self.end_headers()
        return self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(tmp_path):
    for date, complete in [("20261213", True), ("20261220", True), ("20261227", False)]:
        folder = tmp_path / f"www/other/cirrus_search_index/{date}/index_name=simplewiki_content"
        folder.mkdir(parents=True)
        for part in range(2):
            page = {
                "namespace": 0,
                "title": f"Town {part}",
                "text": f"Dumped on {date}.",
                "redirect": [],
                "page_id": part,
            }
            lines = f'{{"index": {{"_id": {part}}}}}\n{json.dumps(page)}\n'
            (folder / f"simplewiki_content-{date}-0000{part}.json.bz2").write_bytes(bz2.compress(lines.encode()))
        if complete:
            (folder / "_SUCCESS").touch()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Mirror, directory=tmp_path / "www")) as server:
        server.requests, server.spoil, server.url = [], lambda _, body: body, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def fetch(mirror):
    return run("corpus", "download", "simplewiki", "--yes", "--mirror", mirror.url)


def test_the_newest_complete_dump_is_indexed_and_a_cut_connection_resumes(mirror):
    mirror.spoil = lambda _, body: body[:100]
    result = fetch(mirror)
    assert (result.returncode, result.stdout) == (0, "Added 2 pages, replacing 0.\n")
    assert "bytes in 2 parts" in result.stderr
    assert mirror.requests[:2] == [("00000", 0), ("00000", 100)]
    assert "20261220" in run("corpus", "search", "dumped").stdout


@pytest.mark.parametrize("fault", [lambda _: None, lambda body: body[:40] + bytes(len(body) - 40)])
def test_a_second_run_fetches_only_what_failed_or_arrived_damaged(mirror, fault):
    mirror.spoil = lambda path, body: fault(body) if "00001" in path else body
    result = fetch(mirror)
    assert (result.returncode, "again" in result.stderr) == (1, True)
    mirror.spoil, mirror.requests = lambda _, body: body, []
    assert fetch(mirror).returncode == 0
    assert mirror.requests == [("00001", 0)]
    assert json_lines(run("corpus", "stats", "--json").stdout)[0]["collections"] == {"simplewiki": 2}


def test_a_busy_mirror_is_asked_again_and_told_who_asks(mirror, tmp_path):
    mirror.spoil = lambda _, body: body if len(mirror.requests) > 2 else None
    dump = download.Dump("simplewiki", tmp_path, mirror.url, "desk@example.org")
    part = dump.parts()[0]
    dump.fetch(part, lambda _: None)
    assert (part.file.stat().st_size, len(mirror.requests)) == (part.size, 3)
    assert mirror.agent.endswith("(desk@example.org)")


def test_another_languages_wikipedia_is_checked_against_once_that_language_is_on(mirror, tmp_path):
    lead = "El puente de la Garza fue diseñado por la Dra. Ruiz. Se inauguró en 1932.[1]\u200b"
    cited = "«El puente de la Garza se derrumba». Diario del Tarn. Consultado el 3 de mayo de 2020."
    article = {"title": "Puente de la Garza", "opening_text": lead, "text": f"{lead} Tiene siete arcos. {cited}"}
    meanings = {"title": "Garza", "text": "Garza es un ave o un puente.", "template": ["Plantilla:Desambiguación"]}
    common = {"namespace": 0, "wiki": "eswiki", "redirect": []}
    lines = "".join(json.dumps(common | page) + "\n" for page in (article, meanings))
    (folder := tmp_path / "www/other/cirrus_search_index/20261220/index_name=eswiki_content").mkdir()
    (folder / "eswiki_content-20261220-00000.json.bz2").write_bytes(bz2.compress(lines.encode()))
    (folder / "_SUCCESS").touch()
    command = ("corpus", "download", "eswiki", "--yes", "--mirror", mirror.url)
    assert "CLAIMDESK_LANGUAGES=en,es" in run(*command).stderr

    spanish = os.environ | {"CLAIMDESK_LANGUAGES": "en,es"}
    assert run(*command, env=spanish).stdout == "Added 1 page, replacing 0.\n"
    corpus = Corpus(load_settings().corpus_folder).in_language("es")
    (hit,) = corpus.search(corpus.terms("puentes"), [], 5)
    assert (hit.passage.url, hit.passage.lead) == ("https://es.wikipedia.org/wiki/Puente_de_la_Garza", 2)
    assert list(hit.passage.sentences[1:]) == ["Se inauguró en 1932.", "Tiene siete arcos."]
    verified = run("verify", "--text", "El puente de la Garza se inauguró en 1932.", "--json", env=spanish)
    assert json_lines(verified.stdout)[0]["verdict"] == "SUPPORTED"


def test_a_name_that_is_no_wikipedia_is_refused():
    result = run("corpus", "download", "spanish")
    assert (result.returncode, "eswiki" in result.stderr) == (2, True)


def test_a_wiki_that_the_mirror_lacks_is_named(mirror, tmp_path):
    with pytest.raises(Unavailable, match="no complete dump of enwiki"):
        download.Dump("enwiki", tmp_path, mirror.url).parts()
