import subprocess

import psycopg
import pytest

from claimdesk.errors import Unavailable
from claimdesk_producer import waiting
from support import add, count, eventually, json_lines, query, run, write_rows


def test_a_bad_row_is_reported_and_the_others_go_in(database, tmp_path):
    file = tmp_path / "posts.jsonl"
    file.write_text('{"text": "one"}\n{"text": \n{"text": 5}\n{"text": ""}\n{"text": "one"}\n')
    result = run("ingest", file, "--json")
    assert (result.returncode, json_lines(result.stdout)) == (1, [{"accepted": 2, "duplicates": 1, "rejected": 2}])
    assert f"{file}, line 2: It is not valid JSON" in result.stderr
    assert f'{file}, line 3: Its "text" is not a string.' in result.stderr


def test_a_renamed_file_with_new_like_counts_adds_nothing(database, tmp_path):
    run(
        "ingest",
        write_rows(tmp_path / "a.jsonl", [{"id": 7, "text": "one", "time": "2026-01-02T10:00:00Z", "likes": 1}]),
    )
    (tmp_path / "b.csv").write_text("ID;Text;Time;Likes\n7;one;2 Jan 2026 10:00;50\n")
    assert json_lines(run("ingest", tmp_path / "b.csv", "--json").stdout) == [
        {"accepted": 0, "duplicates": 1, "rejected": 0}
    ]


def test_rows_of_a_slow_pipe_are_enqueued_while_it_stays_open(database, start):
    producer = start("ingest", "-", stdin=subprocess.PIPE)
    for number in (1, 2):
        producer.stdin.write(f'{{"text": "post {number}"}}\n')
        producer.stdin.flush()
        eventually(lambda: count(database, "job") == number)  # noqa: B023
    producer.stdin.close()
    assert producer.wait(60) == 0


def test_a_megabyte_of_text_is_stored_whole(database, tmp_path):
    (tmp_path / "long.txt").write_text("Word " * 300_000)
    assert run("ingest", tmp_path / "long.txt").returncode == 0
    assert query(database, "SELECT length(text) FROM revision") == [(1_500_000,)]


def test_waiting_gives_up_and_says_why_when_no_worker_runs(database, monkeypatch):
    monkeypatch.setattr(waiting, "PATIENCE_SECONDS", 0)
    add(database, "one")
    with pytest.raises(Unavailable, match="claimdesk worker --queue detection"):
        list(waiting.wait_until_verified(database))


def test_rows_of_a_pipe_outlast_an_outage_of_the_database(database, server_urls, start):
    producer = start("ingest", "-", stdin=subprocess.PIPE, stderr=subprocess.PIPE)
    print("before", file=producer.stdin, flush=True)
    eventually(lambda: count(database, "job"))
    name = database.engine.url.database
    with psycopg.connect(server_urls[0], autocommit=True) as server:
        server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        server.execute("SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE datname = %s", [name])
        print("during", file=producer.stdin, flush=True)
        assert "The rows wait for it." in producer.stderr.readline()
        server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    producer.stdin.close()
    assert (producer.wait(60), count(database, "job")) == (0, 2)
