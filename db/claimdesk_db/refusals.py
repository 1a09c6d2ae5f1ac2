"""Why the desk refuses what a person asked for, when the request itself is well formed."""

from claimdesk.errors import ClaimdeskError


class ChangedMeanwhile(ClaimdeskError):
    """What the action was based on is no longer so."""


class EditorsOnly(ClaimdeskError):
    pass
