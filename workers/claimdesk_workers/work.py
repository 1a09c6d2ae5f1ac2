"""What a stage must offer, so that a worker can run it."""

from collections.abc import Callable, Collection
from typing import Protocol

from sqlalchemy import Connection

from claimdesk_db.jobs.queues import Lease, Queue, RetryPolicy

# Stores the results of those subjects that the lease still holds, with their jobs for the following stages.
Store = Callable[[Connection, Collection[int]], None]


class Work(Protocol):
    """The work of one stage. It computes outside any transaction, and returns what to store."""

    retries: RetryPolicy
    # The most that a batch's jobs may cost: a few seconds' work, which hides its commit and soon ends at a shutdown.
    budget: int

    @property
    def stage(self) -> Queue: ...

    @property
    def following(self) -> tuple[Queue, ...]:
        """Woken after each batch."""

    def prepare(self) -> None:
        """Called before each batch. Raises Unavailable if this worker cannot do the work now."""

    def compute(self, lease: Lease) -> Store: ...


class NetworkWork(Work, Protocol):
    """Work that mostly waits. Its `threads` call it side by side, each with a lease of its own."""

    threads: int
