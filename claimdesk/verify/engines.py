"""Which models each engine runs, where they are kept, and the version that names them."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from claimdesk.errors import ModelMissing
from claimdesk.evidence.corpus.shortlist import RELATED_FILE, WEIGHTS_FILE
from claimdesk.inference.spec import SHIPPED, fingerprint
from claimdesk.records.verdicts import EngineName
from claimdesk.settings import Settings
from claimdesk.verify.cases import AGAINST, CONTEXT, FOR, Probabilities

CALIBRATION_FILE = "calibration.json"
SURFACE_FILE = "engine.json"
RERANKER = "reranker"
TINY, SMALL, BASE, LARGE = "nli-tiny", "nli-small", "nli-base", "nli-large"
# What each model is called in a folder that release 0.1.0 trained.
FIRST_NAMES = {RERANKER: "sifter", TINY: "ranker", SMALL: "judge", BASE: "referee", LARGE: "arbiter"}
# Small chunks keep every thread busy to the end of a batch.
CLAIMS_PER_CHUNK = 4
# The packages whose code decides a verdict.
_DECIDING_CODE = ("evidence", "language", "verify", "papers/surface")


@dataclass(frozen=True, slots=True, kw_only=True)
class Tier:
    """One model of a cascade. A claim goes no further once a label's probability reaches that label's field.

    `weight` is this model's share of the verdict. The rest is that of the tiers before it.
    """

    model: str
    supported: float = 0
    refuted: float = 0
    unsure: float = 0
    weight: float = 1

    def is_sure(self, labels: Probabilities) -> bool:
        return bool(labels[FOR] >= self.supported or labels[AGAINST] >= self.refuted or labels[CONTEXT] >= self.unsure)


# The tiny model is all but blind to who did what to whom, so only `fast` lets it decide a claim.
_SCREEN = Tier(model=TINY, supported=1, refuted=1, unsure=0.9)
CASCADES: dict[EngineName, tuple[Tier, ...]] = {
    "fast": (Tier(model=TINY, supported=0.6, refuted=0.9, unsure=0.5), Tier(model=SMALL)),
    "balanced": (_SCREEN, Tier(model=SMALL, supported=0.6, refuted=0.65, unsure=0.65), Tier(model=BASE, weight=0.6)),
    "accurate": (_SCREEN, Tier(model=SMALL, supported=0.9, refuted=0.9, unsure=0.8), Tier(model=LARGE)),
}


def verifier_folder(settings: Settings) -> Path:
    return settings.verifier or SHIPPED / "verifier"


def surface_folder(settings: Settings) -> Path:
    return settings.surface or SHIPPED / "surface"


def model_folder(verifier: Path, model: str) -> Path:
    first = verifier / FIRST_NAMES[model]
    return first if first.exists() and not (verifier / model).exists() else verifier / model


def model_version(settings: Settings) -> str:
    """Changes whenever the same claim and corpus could get another verdict."""
    if settings.engine == "surface":
        folder, trained = surface_folder(settings), "surface"
        parts = sorted({folder / SURFACE_FILE, *folder.glob("*.json"), *folder.glob("*.safetensors")})
    else:
        folder, trained = verifier_folder(settings), "verifier"
        parts = [folder / name for name in (WEIGHTS_FILE, RELATED_FILE, CALIBRATION_FILE)]
        parts += [
            model_folder(folder, name) for name in (RERANKER, *(tier.model for tier in CASCADES[settings.engine]))
        ]
    if absent := [part.name for part in parts if not part.exists()]:
        raise ModelMissing(f"{folder} has no {absent[0]}. Name a folder made by: claimdesk train {trained}")
    return f"{settings.engine}-{code_version()}-{fingerprint(*parts)}"


@cache
def code_version() -> str:
    """Taken from the code itself, so that nobody has to remember to raise it."""
    library = Path(__file__).parent.parent
    files = sorted(file for package in _DECIDING_CODE for file in (library / package).rglob("*.py"))
    return hashlib.sha256("".join(file.read_text("utf-8") for file in files).encode()).hexdigest()[:6]
