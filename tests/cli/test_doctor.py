import json
import subprocess

from services import Feed
from support import add, json_lines, query, run


def findings():
    result = run("doctor", "--json")
    return result.returncode, {line["check"]: line["detail"] for line in json_lines(result.stdout) if not line["ok"]}


def test_with_nothing_set_up_each_failure_has_its_cure():
    status, failed = findings()
    assert status == 1
    assert "claimdesk corpus add" in failed["corpus"]
    assert "claimdesk up" in failed["database"]


def test_a_running_system_without_workers_and_with_a_failed_job(database, broker, sample_corpus):
    add(database, "poison")
    query(database, "UPDATE job SET due = NULL, error = 'ValueError: no'")
    _, failed = findings()
    assert failed.keys() - {"disk"} == {"workers", "jobs"}
    assert ("claimdesk worker" in failed["workers"], "claimdesk retry" in failed["jobs"]) == (True, True)


def test_workers_and_the_producer_log_json_when_asked(database, broker, start, monkeypatch):
    monkeypatch.setenv("CLAIMDESK_LOG_FORMAT", "json")
    gone = Feed()
    gone.page("/feed", b"", status=410)
    run("source", "add", *gone.arguments)
    for words, expected in ((["produce"], "410"), (["worker", "--queue", "verification"], "no corpus")):
        log = start(*words, stderr=subprocess.PIPE).stderr
        entry = next(entry for entry in map(json.loads, log) if expected in entry["message"])
        assert (entry["level"], entry["time"][:2]) == ("WARNING", "20")
    gone.close()
