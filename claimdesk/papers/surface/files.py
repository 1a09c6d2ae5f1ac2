"""What a trained SURFACE engine is made of."""

PIPELINE = "en_core_web_md"

LEXICON_FILE = "lexicon.json"
FRAMES_FILE = "frames.safetensors"
NETWORK_FILE = "network.safetensors"
