import os
import subprocess
import sys

from claimdesk_workers.tuning import OBJECTS_PER_COLLECTION, ONE_THREAD

# It imports what `claimdesk worker` does, in the same order.
WORKER = """
import gc, os, sys, claimdesk_cli.main, claimdesk_workers.celery
from claimdesk_workers.tuning import tune_process
assert "numpy" not in sys.modules
tune_process()
print(os.environ["OPENBLAS_NUM_THREADS"], os.environ["TOKENIZERS_PARALLELISM"], gc.get_threshold()[0])
"""


def tuned(**variables):
    environment = {name: value for name, value in os.environ.items() if name not in ONE_THREAD} | variables
    return subprocess.check_output([sys.executable, "-c", WORKER], env=environment, text=True).split()


def test_a_worker_is_tuned_before_numpy_starts_its_threads():
    assert tuned() == ["1", "false", str(OBJECTS_PER_COLLECTION)]


def test_the_environment_has_the_last_word():
    assert tuned(OPENBLAS_NUM_THREADS="4")[0] == "4"
