import json
import subprocess
import sys

from support import ROOT


def test_a_run_with_every_kind_of_fault_equals_a_clean_one(server_urls):
    finished = subprocess.run(
        [sys.executable, ROOT / "benchmarks/faults.py", "--short"], capture_output=True, text=True
    )
    assert finished.stdout, finished.stderr
    report = json.loads(finished.stdout)
    assert (report["documents"], report["equal"], report["verified_twice"]) == (1500, True, 0)
    assert (report["set_aside"], report["batches_halved"] > 0) == (["CRASHES", "RAISES"], True)
