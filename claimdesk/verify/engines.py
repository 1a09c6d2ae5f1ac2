"""Which models each engine runs, where they are kept, and the version that names them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache
from pathlib import Path

from claimdesk.errors import ModelMissing
from claimdesk.evidence.corpus.shortlist import RELATED_FILE, WEIGHTS_FILE
from claimdesk.inference.spec import SHIPPED, fingerprint
from claimdesk.records.languages import ENGLISH
from claimdesk.records.verdicts import EngineName
from claimdesk.settings import Settings
from claimdesk.verify.cases import AGAINST, CONTEXT, FOR, Probabilities

CALIBRATION_FILE = "calibration.json"
SURFACE_FILE = "engine.json"
RERANKER = "reranker"
TINY, SMALL, BASE, LARGE = "nli-tiny", "nli-small", "nli-base", "nli-large"
IN_CONTEXT = "nli-context"
# What each model is called in a folder that release 0.1.0 trained.
FIRST_NAMES = {RERANKER: "sifter", TINY: "ranker", SMALL: "judge", BASE: "referee", LARGE: "arbiter"}
# The smallest chunk. It keeps every thread busy to the end of a batch.
CLAIMS_PER_CHUNK = 4
# The packages whose code decides a verdict.
_DECIDING_CODE = ("evidence", "language", "verify", "papers/surface")


class Breadth(Enum):
    """How many of a case's candidates a model reads."""

    SHORTLIST = auto()  # the retriever's likeliest, to score them
    BEST = auto()  # the one to three that scored best
    COMPLETE = auto()  # those, and the ones with the rest of the claim
    ALL = auto()  # as many as fit


@dataclass(frozen=True, slots=True, kw_only=True)
class Tier:
    """One model of a cascade. A claim goes no further once a label's probability reaches that label's field.

    `weight` is this model's share of the verdict. The rest is that of the tiers before it.
    With `plain_claims_only`, it may support or refute only a short claim, by a sentence with a firm tie to its subject.
    One that `overlooks` details is trusted less the more it has read.
    One that is not `calibrated` is taken at its word.
    """

    model: str
    breadth: Breadth
    supported: float = 0
    refuted: float = 0
    unsure: float = 0
    weight: float = 1
    plain_claims_only: bool = False
    overlooks: bool = True
    calibrated: bool = True

    def is_sure(self, labels: Probabilities) -> bool:
        return bool(labels[FOR] >= self.supported or labels[AGAINST] >= self.refuted or labels[CONTEXT] >= self.unsure)


NEVER = 1.1
# The tiny model is all but blind to who did what to whom, so it only ever ends a claim as UNSURE.
_SCREEN = Tier(model=TINY, breadth=Breadth.SHORTLIST, supported=NEVER, refuted=NEVER, unsure=0.85)
_BASE = Tier(model=BASE, breadth=Breadth.COMPLETE, weight=0.62)
_BASE_THEN_LARGE = (
    Tier(model=BASE, breadth=Breadth.COMPLETE, supported=0.9, refuted=0.9, unsure=0.92),
    Tier(model=LARGE, breadth=Breadth.COMPLETE, weight=0.5, overlooks=False),
)
CASCADES: dict[EngineName, tuple[Tier, ...]] = {
    "fast": (
        replace(_SCREEN, unsure=0.6),
        Tier(model=SMALL, breadth=Breadth.BEST, supported=0.8, refuted=0.75, unsure=0.4),
        _BASE,
    ),
    # The three err differently, so each has a real share in the verdict: a quarter, a quarter and a half.
    "balanced": (
        replace(_SCREEN, calibrated=False),
        Tier(
            model=SMALL,
            breadth=Breadth.BEST,
            supported=0.7,
            refuted=0.9,  # when less sure, it refutes true claims for their "never" or "only"
            unsure=0.7,
            weight=0.5,
            plain_claims_only=True,
            calibrated=False,
        ),
        replace(_BASE, weight=0.5, calibrated=False),
    ),
    "accurate": (replace(_SCREEN, unsure=0.93), *_BASE_THEN_LARGE),
}
# The large model has the last word on these engines' verdicts, though it is no tier of theirs.
ARBITRATED: tuple[EngineName, ...] = ("balanced",)
# These give a claim that retells one page a second try. Only the large model can decide it, with most of the say.
READ_CLOSELY: tuple[EngineName, ...] = ("balanced", "accurate")
CLOSE_READING = (
    replace(_SCREEN, model=SMALL, unsure=0.9, calibrated=False),
    replace(_SCREEN, model=BASE, unsure=0.8, weight=0.75, calibrated=False),
    Tier(model=LARGE, breadth=Breadth.SHORTLIST, weight=0.8, calibrated=False),
)


def for_given_evidence(engine: EngineName) -> tuple[Tier, ...]:
    """Someone chose that evidence for its claim, so nothing is screened out, and the best models read all of it."""
    readers = [replace(_BASE, weight=1)] if engine == "fast" else _BASE_THEN_LARGE
    return replace(_SCREEN, unsure=NEVER), *(replace(tier, breadth=Breadth.ALL) for tier in readers)


def for_one_sentence(tiers: Sequence[Tier]) -> list[Tier]:
    """It needs no scoring. Only the best model may find that it decides the claim, and any that it does not."""
    return [
        Tier(model=tier.model, breadth=Breadth.SHORTLIST, supported=NEVER, refuted=NEVER, unsure=0.7)
        for tier in tiers[1:]
    ]


def verifier_folder(settings: Settings) -> Path:
    return settings.verifier or SHIPPED / "verifier"


def surface_folder(settings: Settings) -> Path:
    return settings.surface or SHIPPED / "surface"


def model_folder(verifier: Path, model: str) -> Path:
    """A folder that was trained without `IN_CONTEXT` gets the shipped one, which depends on no other part."""
    otherwise = SHIPPED / "verifier" / model if model == IN_CONTEXT else verifier / FIRST_NAMES[model]
    return otherwise if otherwise.exists() and not (verifier / model).exists() else verifier / model


def model_version(settings: Settings) -> str:
    """Changes whenever the same claim and corpus could get another verdict."""
    if settings.engine == "surface":
        folder, trained = surface_folder(settings), "surface"
        parts = sorted({folder / SURFACE_FILE, *folder.glob("*.json"), *folder.glob("*.safetensors")})
    else:
        folder, trained = verifier_folder(settings), "verifier"
        parts = [folder / name for name in (WEIGHTS_FILE, RELATED_FILE, CALIBRATION_FILE)]
        tiers = (*CASCADES[settings.engine], *for_given_evidence(settings.engine))
        tiers += CLOSE_READING if settings.engine in READ_CLOSELY else ()
        models = {RERANKER, IN_CONTEXT, *(tier.model for tier in tiers)}
        parts += [model_folder(folder, name) for name in sorted(models)]
    if absent := [part.name for part in parts if not part.exists()]:
        raise ModelMissing(f"{folder} has no {absent[0]}. Name a folder made by: claimdesk train {trained}")
    if others := sorted(set(settings.languages) - {ENGLISH}):
        parts += sorted(SHIPPED.glob("multilingual/*/model.json"))
    return "-".join([settings.engine, code_version(), fingerprint(*parts), *others])


@cache
def code_version() -> str:
    """Taken from the code itself, so that nobody has to remember to raise it."""
    library = Path(__file__).parent.parent
    patterns = (f"{package}/**/*.{suffix}" for package in _DECIDING_CODE for suffix in ("py", "toml", "tsv", "txt"))
    files = sorted(file for pattern in patterns for file in library.glob(pattern))
    return hashlib.sha256("".join(file.read_text("utf-8") for file in files).encode()).hexdigest()[:6]
