"""Base models: from Hugging Face at a pinned revision, or from the folder in which the user keeps them."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson
from safetensors import SafetensorError, safe_open

from claimdesk.errors import ModelMissing

log = logging.getLogger(__name__)

WEIGHTS_FILE = "model.safetensors"
JSON_FILES = ("config.json", "tokenizer.json")
_FETCH = "claimdesk models fetch"


class NotDownloaded(ModelMissing):
    pass


def find_base(name: str, revision: str | None, models: Path | None) -> Path:
    """Under `models` if the user keeps them there, where nothing is downloaded unasked."""
    if models is None:
        return fetch_base(name, revision, None)
    folder = models / name
    if not _is_whole(folder):
        raise ModelMissing(f"The model {name} is not in {models}, or is cut short. Put it there: {_FETCH}")
    found = _revision_in(folder)
    if revision and found is None:
        log.warning("%s does not say which revision it is, and must be %s. To be sure: %s", folder, revision, _FETCH)
    elif revision and found != revision:
        raise ModelMissing(f"{folder} is revision {found}, and Claimdesk needs {revision}. Replace it: {_FETCH}")
    return folder


def fetch_base(name: str, revision: str | None, models: Path | None) -> Path:
    """Into `models`, or else into Hugging Face's cache. What is there and whole needs no connection."""
    local_dir = models and models / name
    if local_dir is None:
        with suppress(OSError):
            if _is_whole(cached := _snapshot(name, revision, local_files_only=True)):
                return cached
    elif _is_whole(local_dir) and _revision_in(local_dir) == revision:
        return local_dir
    try:
        folder = _snapshot(name, revision, local_dir=local_dir)
        if not _is_whole(folder):
            folder = _snapshot(name, revision, local_dir=local_dir, force_download=True)
    except Exception as error:  # the library lets through those of whichever HTTP client it uses
        raise _not_downloaded(name, str(error.__cause__ or error).partition("\n")[0]) from None
    # Without a connection, the library hands back whatever the folder already held.
    if not _is_whole(folder) or (local_dir and revision and _revision_in(folder) != revision):
        raise _not_downloaded(name, "the files are missing or of another revision")
    return folder


def _snapshot(name: str, revision: str | None, **options: Any) -> Path:
    from huggingface_hub import snapshot_download

    return Path(snapshot_download(name, revision=revision, allow_patterns=[*JSON_FILES, WEIGHTS_FILE], **options))


def _not_downloaded(name: str, cause: str) -> NotDownloaded:
    return NotDownloaded(
        f"The model {name} could not be downloaded from huggingface.co ({cause}): check the connection "
        f"and any proxy, or set CLAIMDESK_MODELS to a folder filled on another machine by `{_FETCH}`."
    )


def _is_whole(folder: Path) -> bool:
    try:
        for name in JSON_FILES:
            orjson.loads((folder / name).read_bytes())
        with safe_open(folder / WEIGHTS_FILE, "numpy"):  # checks the file's size against its header
            return True
    except (OSError, ValueError, SafetensorError):
        return False


def _revision_in(folder: Path) -> str | None:
    """From the note that Hugging Face's clients leave beside a download."""
    try:
        return (folder / ".cache/huggingface/download" / f"{WEIGHTS_FILE}.metadata").read_text().split()[0]
    except (OSError, IndexError):
        return None
