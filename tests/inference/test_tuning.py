import os
import subprocess
import sys

import pytest

from claimdesk.inference.tuning import OBJECTS_PER_COLLECTION, ONE_THREAD

STARTS = {
    "worker": "import celery, claimdesk_workers.celery; celery.signals.celeryd_init.send('', conf=conf, options={})",
    "verify": "claimdesk_cli.main.app(['verify', '--help'], standalone_mode=False)",
    "train": "claimdesk_cli.main.app(['train', '--help'], standalone_mode=False)",
}
PROGRAM = """
import gc, os, sys, celery.utils.collections, claimdesk_cli.main
claimdesk_cli.main.has_driver, conf = lambda: False, celery.utils.collections.AttributeDict()
{start}
assert "numpy" not in sys.modules
print(os.environ.get("OPENBLAS_NUM_THREADS"), os.environ.get("TOKENIZERS_PARALLELISM"), gc.get_threshold()[0])
"""


def tuned(start, **variables):
    environment = {name: value for name, value in os.environ.items() if name not in ONE_THREAD} | variables
    command = [sys.executable, "-c", PROGRAM.format(start=STARTS[start])]
    return subprocess.check_output(command, env=environment, text=True).split()[-3:]


@pytest.mark.parametrize("start", ["worker", "verify"])
def test_a_process_is_tuned_before_numpy_starts_its_threads(start):
    assert tuned(start) == ["1", "false", str(OBJECTS_PER_COLLECTION)]


def test_training_keeps_the_libraries_threads():
    assert tuned("train")[:2] == ["None", "None"]


def test_the_environment_has_the_last_word():
    assert tuned("worker", OPENBLAS_NUM_THREADS="4")[0] == "4"
