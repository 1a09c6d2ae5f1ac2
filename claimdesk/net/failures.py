"""Why an address could not be fetched."""

from claimdesk.errors import ClaimdeskError


class FetchFailed(ClaimdeskError):
    """`status` is the server's, if it answered."""

    def __init__(self, message: str, *, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class NotFound(FetchFailed):
    pass


class TryLater(FetchFailed):
    """It may work another time. `retry_after` is the wait in seconds that the server asked for."""

    def __init__(self, message: str, retry_after: float | None = None, *, status: int | None = None) -> None:
        super().__init__(message, status=status)
        self.retry_after = retry_after
