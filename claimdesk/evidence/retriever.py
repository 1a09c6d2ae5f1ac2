"""The first step of verification: claims in, candidate evidence out."""

from collections.abc import Sequence
from typing import Protocol

from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Candidate


class Retriever(Protocol):
    """A place to look for evidence. It may be called from several threads at once."""

    def retrieve(self, claims: Sequence[Claim]) -> Sequence[Sequence[Candidate]]:
        """For each claim, up to about twenty candidates, the likeliest first."""
