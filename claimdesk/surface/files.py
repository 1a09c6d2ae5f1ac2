"""The folder of a trained SURFACE engine."""

from pathlib import Path

from claimdesk.inference.spec import SHIPPED
from claimdesk.settings import Settings

PIPELINE = "en_core_web_md"

LEXICON_FILE = "lexicon.json"
FRAMES_FILE = "frames.safetensors"
ENGINE_FILE = "engine.json"
NETWORK_FILE = "network.safetensors"
FILES = (LEXICON_FILE, FRAMES_FILE, ENGINE_FILE, NETWORK_FILE)


def surface_folder(settings: Settings) -> Path:
    return settings.surface or SHIPPED / "surface"
