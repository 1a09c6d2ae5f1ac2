"""Settings of Python and its libraries for a process that is there to run the models."""

import gc
import os

# It has a thread or a sibling on each core already. The libraries' own threads would spin as they wait for work.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
# A batch keeps many objects and leaves few cycles. At Python's usual 700, collecting takes a twelfth of the time.
OBJECTS_PER_COLLECTION = 100_000


def tune_process() -> None:
    """Call this before NumPy is imported. What the environment already says is kept."""
    for name, value in ONE_THREAD.items():
        os.environ.setdefault(name, value)
    gc.set_threshold(OBJECTS_PER_COLLECTION)
