"""Settings of Python and its libraries that suit a worker."""

import gc
import os

# A worker has a thread on each core already. The libraries' own threads would spin while they wait for more work.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
# A batch keeps many objects and leaves few cycles. At Python's usual 700, collecting takes a twelfth of the time.
OBJECTS_PER_COLLECTION = 100_000


def tune_process() -> None:
    """Call this before NumPy is imported. What the environment already says is kept."""
    for name, value in ONE_THREAD.items():
        os.environ.setdefault(name, value)
    gc.set_threshold(OBJECTS_PER_COLLECTION)
