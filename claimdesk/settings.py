"""Settings, read from `CLAIMDESK_*` environment variables. docs/settings.md lists them."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from platformdirs import user_cache_path, user_data_path
from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, ValidationError, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from claimdesk.errors import BadInput
from claimdesk.records.languages import ENGLISH_ALONE, named_languages
from claimdesk.records.research import ProviderName
from claimdesk.records.verdicts import EngineName

Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
Address = Annotated[str, Field(pattern=r"^https?://[^\s/]\S*$")]
Key = Annotated[str, Field(pattern=r"^[!-~]+$")]


def _items(listed: Any) -> Any:
    return tuple(dict.fromkeys(listed.lower().replace(",", " ").split())) if isinstance(listed, str) else listed


def _domain(site: str) -> str:
    if not re.fullmatch(r"\*|[^\W_][\w.-]*", site):
        raise ValueError(f"{site!r} is not a domain, such as example.org")
    return site


# A list is written with commas, also when `up` passes it on to its processes.
_WITH_COMMAS = PlainSerializer(",".join)
Languages = Annotated[tuple[str, ...], NoDecode, BeforeValidator(named_languages), _WITH_COMMAS]
Providers = Annotated[tuple[ProviderName, ...], NoDecode, BeforeValidator(_items), _WITH_COMMAS]
Sites = Annotated[tuple[Annotated[str, AfterValidator(_domain)], ...], NoDecode, BeforeValidator(_items), _WITH_COMMAS]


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
    languages: Languages = ENGLISH_ALONE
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
    smtp_url: str | None = Field(None, repr=False, pattern=r"^smtp(s|\+plain)?://")
    mail_from: str | None = None
    log_format: Literal["text", "json"] = "text"

    research: Providers = ()
    research_budget: int = Field(100, ge=0)
    research_seconds: float = Field(15, gt=0)
    trusted_sites: Sites = ()
    blocked_sites: Sites = ()
    wikipedia_url: Address = "https://{language}.wikipedia.org/w/api.php"
    searxng_url: Address | None = Field(None, repr=False)
    factcheck_url: Address = "https://factchecktools.googleapis.com/v1alpha1/claims:search"
    factcheck_key: Key | None = Field(None, repr=False)
    llm_url: Address | None = Field(None, repr=False)
    llm_model: str | None = None
    llm_key: Key | None = Field(None, repr=False)
    llm_seconds: float = Field(120, gt=0)

    @model_validator(mode="after")
    def _research_has_what_it_needs(self) -> Self:
        if ProviderName.WEB in self.research and not self.searxng_url:
            raise BadInput("Research on the web needs a SearXNG instance. Set CLAIMDESK_SEARXNG_URL to its address.")
        if ProviderName.FACTCHECKS in self.research and not self.factcheck_key:
            raise BadInput("Google's Fact Check search needs an API key. Set CLAIMDESK_FACTCHECK_KEY.")
        if self.llm_url and not self.llm_model:
            raise BadInput("CLAIMDESK_LLM_URL needs the name of a model that it serves. Set CLAIMDESK_LLM_MODEL.")
        return self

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
