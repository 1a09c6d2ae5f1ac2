"""Every engine but `surface` is a cascade of models. A claim ends at the first that is sure enough of it."""

from dataclasses import dataclass
from pathlib import Path

from claimdesk.errors import ModelMissing
from claimdesk.inference.spec import SHIPPED, fingerprint
from claimdesk.papers.surface.files import FILES as SURFACE_FILES
from claimdesk.records.verdicts import EngineName
from claimdesk.settings import Settings

SHORTLIST_FILE = "shortlist.json"
RELATED_FILE = "related.json"
SIFTER = "sifter"
CALIBRATION_FILE = "calibration.json"
# Raise this when a change to retrieval or to the rules changes verdicts.
RULES = 1


@dataclass(frozen=True, slots=True)
class Step:
    """`sure` has, for SUPPORTED, REFUTED and UNSURE, the probability at which a claim goes no further.

    `say` is this model's share of the verdict. The rest is that of the steps before it.
    """

    model: str
    sure: tuple[float, float, float] = (0, 0, 0)
    say: float = 1


# The ranker is all but blind to who did what to whom, so only `fast` lets it decide a claim.
CASCADES: dict[EngineName, tuple[Step, ...]] = {
    "fast": (Step("ranker", (0.6, 0.9, 0.5)), Step("judge")),
    "balanced": (Step("ranker", (1, 1, 0.9)), Step("judge", (0.6, 0.65, 0.65)), Step("referee", say=0.6)),
    "accurate": (Step("ranker", (1, 1, 0.9)), Step("judge", (0.9, 0.9, 0.8)), Step("arbiter")),
}


def verifier_folder(settings: Settings) -> Path:
    return settings.verifier or SHIPPED / "verifier"


def surface_folder(settings: Settings) -> Path:
    return settings.surface or SHIPPED / "surface"


def model_version(settings: Settings) -> str:
    """Changes whenever the same claim and corpus could get another verdict."""
    if settings.engine == "surface":
        folder, parts, trained = surface_folder(settings), list(SURFACE_FILES), "surface"
    else:
        models = [step.model for step in CASCADES[settings.engine]]
        parts = [SHORTLIST_FILE, RELATED_FILE, CALIBRATION_FILE, SIFTER, *models]
        folder, trained = verifier_folder(settings), "verifier"
    if absent := [part for part in parts if not (folder / part).exists()]:
        raise ModelMissing(f"{folder} has no {absent[0]}. Name a folder made by: claimdesk train {trained}")
    return f"{settings.engine}-{RULES}-{fingerprint(*(folder / part for part in parts))}"
