"""Why an address could not be fetched."""

from claimdesk.errors import ClaimdeskError
from claimdesk.records.research import Failure
from claimdesk.text import storable

MAX_CAUSE_CHARACTERS = 400


class FetchFailed(ClaimdeskError):
    """`status` is the server's, if it answered."""

    def __init__(self, message: str, *, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status

    def recorded(self, service: str) -> Failure:
        retry_after = (self.retry_after or 0) if isinstance(self, TryLater) else None
        return Failure(service, storable(str(self)[:MAX_CAUSE_CHARACTERS]), retry_after)


class NotFound(FetchFailed):
    pass


class Refused(FetchFailed):
    """It was not asked for, because its site or the desk rules that out."""


class TryLater(FetchFailed):
    """It may work another time. `retry_after` is the wait in seconds that the server asked for."""

    def __init__(self, message: str, retry_after: float | None = None, *, status: int | None = None) -> None:
        super().__init__(message, status=status)
        self.retry_after = retry_after
