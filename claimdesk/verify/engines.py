"""An engine is a cascade of models. A claim ends at the first that is sure enough of it."""

from dataclasses import dataclass
from pathlib import Path

from claimdesk.errors import ModelMissing
from claimdesk.inference.spec import SHIPPED, fingerprint
from claimdesk.records import EngineName
from claimdesk.settings import Settings

SHORTLIST_FILE = "shortlist.json"
RELATED_FILE = "related.json"
SIFTER = "sifter"
CALIBRATION_FILE = "calibration.json"
# Raise this when a change to retrieval or to the rules changes verdicts.
RULES = 1


@dataclass(frozen=True, slots=True)
class Step:
    """`sure` has, for SUPPORTED, REFUTED and UNSURE, the probability at which a claim goes no further."""

    model: str
    sure: tuple[float, float, float] = (0, 0, 0)


# Every engine begins as the longer ones do, so they share one calibration.
ENGINES: dict[EngineName, tuple[Step, ...]] = {
    "fast": (Step("ranker", (0.6, 0.9, 0.5)), Step("judge")),
    "balanced": (Step("ranker", (0.93, 0.96, 0.75)), Step("judge")),
    "accurate": (Step("ranker", (1, 1, 0.9)), Step("judge", (0.95, 0.95, 0.85)), Step("arbiter")),
}


def verifier_folder(settings: Settings) -> Path:
    return settings.verifier or SHIPPED / "verifier"


def model_version(settings: Settings) -> str:
    """Changes whenever the same claim and corpus could get another verdict."""
    folder = verifier_folder(settings)
    parts = (SHORTLIST_FILE, RELATED_FILE, CALIBRATION_FILE, SIFTER, *(step.model for step in ENGINES[settings.engine]))
    if absent := [part for part in parts if not (folder / part).exists()]:
        raise ModelMissing(f"{folder} has no {absent[0]}. Name a folder made by: claimdesk train verifier")
    return f"{settings.engine}-{RULES}-{fingerprint(*(folder / part for part in parts))}"
