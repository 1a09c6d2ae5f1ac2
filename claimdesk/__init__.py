"""Claimdesk finds the factual claims in text and checks them against a trusted corpus."""

from typing import TYPE_CHECKING, Any

from claimdesk.errors import ClaimdeskError
from claimdesk.records.claims import Claim, Stance
from claimdesk.records.documents import Document
from claimdesk.records.evidence import Bearing, Candidate, Page, Sentence
from claimdesk.records.verdicts import Label, Reason, Verdict

if TYPE_CHECKING:
    from claimdesk.checker import Checker
    from claimdesk.evidence.corpus.writer import edit_corpus
    from claimdesk.verify.cases import Judgement

__all__ = [
    "Bearing",
    "Candidate",
    "Checker",
    "Claim",
    "ClaimdeskError",
    "Document",
    "Judgement",
    "Label",
    "Page",
    "Reason",
    "Sentence",
    "Stance",
    "Verdict",
    "edit_corpus",
]

# Imported on first use, so that commands which need no model start at once.
_LAZY = {
    "Judgement": "claimdesk.verify.cases",
    "Checker": "claimdesk.checker",
    "edit_corpus": "claimdesk.evidence.corpus.writer",
}


def __getattr__(name: str) -> Any:
    from importlib import import_module

    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)
