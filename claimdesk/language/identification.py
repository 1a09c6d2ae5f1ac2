"""The language of a text. Short posts are easy to misjudge, so doubt counts as English."""

import re
from functools import cache
from typing import Any

SAMPLE_CHARACTERS = 2000
# Words that are common in English and in few other languages.
_MARKERS = frozenset(
    "the and of to that with for from this are were has have had not be been by it its you your they their "
    "he she his what which who will would there about than at only".split()
)
_WORD = re.compile(r"(?<![@#\w/.])[^\W\d_]+")
_LINK = re.compile(r"https?://\S+")
MARKED_SHARE = 0.15
# How much likelier, in nats, another language must be: on common words, and on a text that is nearly all names.
MARGIN = 15
NAMES_MARGIN = 30


def is_english(text: str) -> bool:
    return language_of(text) == "en"


def language_of(text: str) -> str:
    """An ISO 639-1 code."""
    words = _WORD.findall(_LINK.sub(" ", text[:SAMPLE_CHARACTERS]))
    if sum(word.lower() in _MARKERS for word in words) >= MARKED_SHARE * len(words):
        return "en"
    # Names are spelt alike in every language, and mislead the model.
    common = [word for word in words if not word.istitle()]
    sample, margin = (common, MARGIN) if len(common) > 1 else (words, NAMES_MARGIN)
    identifier, text = load_identifier(), " ".join(sample).lower()
    if identifier.classify(text)[0] == "en":  # twice as quick as ranking every language
        return "en"
    scores = dict(identifier.rank(text))
    if max(scores.values()) - scores["en"] < margin:
        return "en"
    # The model also knows regional languages, which short texts in their neighbours are mistaken for.
    return str(max((code for code in scores if len(code) == 2 and code != "en"), key=scores.__getitem__))


@cache
def load_identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
