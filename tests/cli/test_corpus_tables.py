"""Tables through `corpus add`, `download`, `stats` and `remove`."""

import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from claimdesk.errors import BadInput, CorpusMissing, Unavailable
from claimdesk.evidence.corpus.search import Corpus
from claimdesk.evidence.tables.store import StoredTables
from claimdesk.evidence.tables.worldbank import INDICATORS
from claimdesk_cli.main import app
from services import Web, parameters
from support import ROOT, run

SHEET = "Country,Year,Unemployment rate (%),Homicides\nKenya,2010,5.5,3000\nKenya,2023,4.25,2000\n"
UNKNOWN = [{"message": [{"id": "120", "key": "Invalid value", "value": "The provided parameter value is not valid"}]}]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMDESK_CORPUS", str(tmp_path / "corpus"))
    monkeypatch.chdir(tmp_path)
    Path("kenya.csv").write_text(SHEET)
    return tmp_path / "corpus"


def corpus(*words):
    return CliRunner().invoke(app, ["corpus", *words], catch_exceptions=False).stdout


def stored(folder):
    tables = StoredTables(folder / Corpus(folder).version)
    return {entry.title: list(tables.figures(entry, 0).values()) for entry in tables.entries}


def test_add_says_what_it_understood():
    assert corpus("add", "kenya.csv", "--publisher", "KNBS", "--date", "2024-05-01").splitlines() == [
        "Unemployment rate (%)",
        "    Kenya; 2010 to 2023; KNBS, 2024-05-01. For example, Kenya: 4.25% in 2023.",
        "Homicides",
        "    Kenya; 2010 to 2023; KNBS, 2024-05-01. For example, Kenya: 2,000 in 2023.",
        "Added 2 tables, replacing 0.",
    ]


def test_a_file_that_is_added_again_replaces_its_tables_even_under_other_names(folder):
    corpus("add", "kenya.csv")
    added = json.loads(corpus("add", "kenya.csv", "--rename", "Homicides=Road deaths (thousands)", "--json"))
    assert (added["tables_replaced"], added["tables"][1]["scale"]) == (2, 1000)
    assert stored(folder) == {"Unemployment rate (%)": [5.5, 4.25], "Road deaths (thousands)": [3e6, 2e6]}
    assert len(list((folder / Corpus(folder).version).glob("*.figures"))) == 1


def test_another_files_table_is_replaced_only_in_a_named_collection(folder):
    Path("new").mkdir()
    Path("new/kenya.csv").write_text("Country,Year,Homicides\nKenya,2024,1900\n")
    corpus("add", "kenya.csv")
    assert corpus("add", "new/kenya.csv").endswith("replacing 0.\n")
    assert corpus("add", "new/kenya.csv", "--collection", "kenya").endswith("replacing 2.\n")
    assert stored(folder) == {"Unemployment rate (%)": [5.5, 4.25], "Homicides": [1900]}


def test_tables_are_listed_and_removed_and_a_reader_keeps_its_version(folder):
    corpus("add", "kenya.csv")
    reader = StoredTables(folder / Corpus(folder).version)
    assert "0 pages, 2 tables" in corpus("stats")
    assert corpus("remove", "kenya", "--title", "Unemployment rate") == "Removed 1 table.\n"
    assert json.loads(corpus("stats", "--json"))["tables"] == [{"collection": "kenya", "title": "Homicides"}]
    corpus("remove", "kenya")
    assert (stored(folder), list(reader.figures(reader.entries[1], 0).values())) == ({}, [3000, 2000])


def test_a_pipe_is_a_table_if_it_is_said_to_be(folder):
    assert run("corpus", "add", "-", "--table", stdin=SHEET).returncode == 0
    assert stored(folder)["Homicides"] == [3000, 2000]


def test_tables_alone_survive_a_lost_pointer_and_damage_is_named(folder):
    corpus("add", "kenya.csv")
    (folder / "current.json").unlink()
    assert len(stored(folder)) == 2
    (folder / Corpus(folder).version / "tables.json").write_text("[{")
    with pytest.raises(CorpusMissing, match="damaged"):
        corpus("add", "kenya.csv")


def test_a_released_corpus_takes_tables_and_keeps_its_pages(folder):
    shutil.copytree(ROOT / "tests/released/corpus", folder)
    pages = Corpus(folder).collections()
    assert stored(folder) == {}
    corpus("add", "kenya.csv")
    assert (Corpus(folder).collections(), len(stored(folder))) == (pages, 2)


@pytest.fixture
def bank():
    """It knows the population, in two pages, and is busy at first."""

    def population(request):
        if len(web.requests) == 1:
            return 429, {"Retry-After": "0"}, b""
        page = int(parameters(request.path)["page"])
        row = {"indicator": {"value": "Population, total"}, "country": {"value": "Kenya"}, "date": str(2025 - page)}
        rows = [row | {"value": 56_000_000 - page}, row | {"date": "2025", "value": None}]
        return 200, {}, json.dumps([{"page": page, "pages": 2, "lastupdated": "2025-07-01"}, rows]).encode()

    web = Web()
    for code in (*INDICATORS, "NO.SUCH"):
        web.routes[f"/v2/country/all/indicator/{code}"] = lambda _: (200, {}, json.dumps(UNKNOWN).encode())
    web.routes["/v2/country/all/indicator/SP.POP.TOTL"] = population
    yield web
    web.close()


def test_the_world_banks_indicators_are_fetched_page_by_page_and_replace_themselves(bank, folder):
    assert "World Bank, 2025-07-01" in corpus("download", "worldbank", "sp.pop.totl", "--mirror", bank.url)
    assert corpus("download", "worldbank", "--mirror", bank.url).endswith("Added 1 table, replacing 1.\n")
    assert stored(folder) == {"Population, total": [55_999_998, 55_999_999]}


@pytest.mark.parametrize(
    ("code", "error", "cause"),
    [("NO.SUCH", BadInput, "not valid"), ("../x", BadInput, "not the code"), ("NOT.FOUND", Unavailable, "404")],
)
def test_a_code_that_fails_changes_nothing(bank, folder, code, error, cause):
    with pytest.raises(error, match=cause):
        corpus("download", "worldbank", "SP.POP.TOTL", code, "--mirror", bank.url)
    assert not (folder / "current.json").exists()
