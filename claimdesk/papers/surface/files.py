"""What a trained SURFACE engine is made of."""

PIPELINE = "en_core_web_md"

LEXICON_FILE = "lexicon.json"
FRAMES_FILE = "frames.safetensors"
ENGINE_FILE = "engine.json"
NETWORK_FILE = "network.safetensors"
FILES = (LEXICON_FILE, FRAMES_FILE, ENGINE_FILE, NETWORK_FILE)
