"""The workers' way in, until they take `claimdesk.verifier`."""

from collections.abc import Sequence
from typing import Any

from claimdesk.records.claims import Claim
from claimdesk.records.verdicts import Verdict


class Verifier:
    def __init__(self, settings: Any, runtime: Any) -> None:
        from importlib import import_module

        self._verifier = import_module("claimdesk.verifier").Verifier(settings, runtime)
        self.version: str = self._verifier.version

    def verify(self, claims: Sequence[str], corpus: Any) -> list[Verdict]:
        return list(self._verifier.verify([Claim(text) for text in claims], corpus))
