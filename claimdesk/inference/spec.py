"""A model is a folder: `model.json` names a public base model, and an adapter holds what training changed."""

import hashlib
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from claimdesk.errors import ModelMissing
from claimdesk.inference.bases import find_base

SHIPPED = Path(__file__).parent.parent / "weights"
SPEC_FILE = "model.json"
ADAPTER_FILE = "adapter.safetensors"
# The base of a model that keeps it in its own folder.
OWN_BASE = "."


class ModelSpec(BaseModel, frozen=True):
    base: str
    revision: str | None = None
    # A model with no labels gives an embedding.
    labels: tuple[str, ...]
    token_labels: tuple[str, ...] = ()
    # The base model's own names for `labels`, where its head is kept.
    base_labels: tuple[str, ...] = ()
    # NLI models take the evidence first.
    claim_first: bool = True
    network: Literal["transformer", "lstm"] = "transformer"
    # What a new head reads: the mean of the tokens' states, or the first one's.
    pooling: Literal["mean", "first"] = "mean"
    # How many of the base model's layers are kept, from the bottom, if not all.
    layers: int | None = None

    @classmethod
    def read(cls, folder: Path) -> "ModelSpec":
        try:
            spec = cls.model_validate_json((folder / SPEC_FILE).read_bytes())
        except (OSError, ValidationError):
            raise ModelMissing(f"{folder} has no valid {SPEC_FILE}. Name a folder made by: claimdesk train") from None
        if spec.labels and not spec.base_labels and not (folder / ADAPTER_FILE).exists():
            raise ModelMissing(f"{folder} has no {ADAPTER_FILE}. Run its training to the end.")
        return spec.model_copy(update={"base": str(folder.absolute())}) if spec.base == OWN_BASE else spec

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / SPEC_FILE).write_text(self.model_dump_json(indent=2, exclude_defaults=True) + "\n")

    def base_folder(self, models: Path | None = None) -> Path:
        """The base model's files: under `models` if the user keeps them there, else from Hugging Face."""
        return Path(self.base) if self.has_own_base else find_base(self.base, self.revision, models)

    @property
    def has_own_base(self) -> bool:
        return Path(self.base).is_absolute()


def fingerprint(*paths: Path) -> str:
    """A short name for the contents of these files and model folders."""
    digest = hashlib.sha256()
    for path in paths:
        for file in (path / SPEC_FILE, path / ADAPTER_FILE, path):
            if file.is_file():
                digest.update(file.read_bytes())
    return digest.hexdigest()[:12]
