"""Settings, read from `CLAIMDESK_*` environment variables. docs/settings.md lists them."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_cache_path, user_data_path
from pydantic import AfterValidator, Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from claimdesk.errors import BadInput
from claimdesk.records.verdicts import EngineName

Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]


def _default_home() -> Path:
    return Path("/var/lib/claimdesk") if os.geteuid() == 0 else user_data_path("claimdesk")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CLAIMDESK_", env_ignore_empty=True, frozen=True)

    home: Folder = Field(default_factory=_default_home)
    corpus: Folder | None = None
    cache: Folder = Field(default_factory=lambda: user_cache_path("claimdesk"))
    models: Folder | None = None
    detector: Folder | None = None
    verifier: Folder | None = None
    surface: Folder | None = None
    engine: EngineName = "balanced"
    claim_threshold: float = Field(0.5, ge=0, le=1)
    device: str = Field("auto", pattern=r"^(auto|cpu|cuda(:\d+)?)$")
    threads: int | None = Field(None, ge=1)
    database_url: str | None = Field(None, repr=False)
    redis_url: str | None = Field(None, repr=False)
    public_url: str | None = Field(None, pattern=r"^https?://[^/]+/?$")
    poll_seconds: float = Field(5, ge=0)
    lease_seconds: float = Field(15, gt=0)
    separate_matching: bool = False
    max_backlog: int = Field(2_000_000, ge=1)
    contact: str | None = None
    allow_private_links: bool = False
    log_format: Literal["text", "json"] = "text"

    @property
    def corpus_folder(self) -> Path:
        return self.corpus or self.home / "corpus"

    def make_home(self) -> Path:
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self.home


def load_settings(**overrides: Any) -> Settings:
    """The environment's settings, with those overrides that are not None."""
    if unknown := sorted(overrides.keys() - Settings.model_fields.keys()):
        raise BadInput(f"There is no setting {unknown[0]}. There are: {', '.join(Settings.model_fields)}.")
    try:
        return Settings(**{name: value for name, value in overrides.items() if value is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        where = name if overrides.get(name) is not None else f"CLAIMDESK_{name.upper()}"
        raise BadInput(f"{where} is not valid: {problem['msg']}.") from None
