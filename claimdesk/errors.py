"""Failures that a user can cure. Each message names the cause and the cure."""


class ClaimdeskError(Exception):
    """The root of every error that Claimdesk raises on purpose."""


class BadInput(ClaimdeskError):
    """A file, row or argument that cannot be used as it is."""


class ResearchFailed(ClaimdeskError):
    """A provider or the language model gave no answer, so nobody knows whether there is evidence."""

    def __str__(self) -> str:
        return " ".join(map(str, self.args))


class Unavailable(ClaimdeskError):
    """Something that the work needs is absent. The work itself is not at fault."""


class CorpusMissing(Unavailable):
    pass


class ModelMissing(Unavailable):
    pass


class ServiceMissing(Unavailable):
    pass
