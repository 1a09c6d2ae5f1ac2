"""The one backoff: as long as the server asks, or else twice as long each time."""

import logging
import threading

from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception_type,
    stop_after_attempt,
    stop_when_event_set,
    wait_exponential,
    wait_random,
)

from claimdesk.net.failures import TryLater

log = logging.getLogger(__name__)

# With these, a command waits about two minutes for a server before it gives up.
ATTEMPTS = 8
FIRST_WAIT_SECONDS = 1.0
LONGEST_WAIT_SECONDS = 300
# A server that asks for longer is more likely wrong than busy.
LONGEST_ASKED_SECONDS = 3600


def retrying() -> Retrying:
    """Repeats what raises `TryLater` a few times, and then lets that through: `retrying()(client.fetch, url)`."""
    return _backoff().copy(stop=stop_after_attempt(ATTEMPTS), before_sleep=_announce)


def retrying_until(stopping: threading.Event) -> Retrying:
    """The same for something that runs unattended, and never gives up."""
    return _backoff().copy(stop=stop_when_event_set(stopping), sleep=stopping.wait)


def _backoff() -> Retrying:
    return Retrying(retry=retry_if_exception_type(TryLater), wait=_wait, reraise=True)


def _wait(state: RetryCallState) -> float:
    failure = state.outcome and state.outcome.exception()
    growing = wait_exponential(FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS) + wait_random(0, FIRST_WAIT_SECONDS)
    asked = failure.retry_after if isinstance(failure, TryLater) else None
    return growing(state) if asked is None else min(asked, LONGEST_ASKED_SECONDS)


def _announce(state: RetryCallState) -> None:
    log.info("%s Trying again in %.0f s.", state.outcome and state.outcome.exception(), state.upcoming_sleep)
