"""The language of a text. Short posts are easy to misjudge, so doubt goes to the desk's own languages."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cache
from typing import Any

from claimdesk.language.locales import WITH_MODULES, locale
from claimdesk.language.locales.glossary import LETTER
from claimdesk.language.terms import STOP_WORDS
from claimdesk.records.languages import ENGLISH, ENGLISH_ALONE

SAMPLE_CHARACTERS = 2000
# Words that are common in English and in few other languages.
_MARKERS = frozenset(
    "the and of to that with for from this are were has have had not be been by it its you your they their "
    "he she his what which who will would there about than at only "
    "just when how out our like people now get after but can should could because says said know".split()
)
_WORD = re.compile(r"(?<![@#\w/.])[^\W\d_]+")
_WORD_WITH_SIGNS = re.compile(rf"(?<![@#\w/.]){LETTER}+")
_LINK = re.compile(r"https?://\S+")
MARKED_SHARE = 0.15
# How much likelier, in nats, another language must be: on common words, and on a text that is nearly all names.
MARGIN = 15
NAMES_MARGIN = 30
# At a desk with other languages: what it is worth to be one of them, to be English too, and to have a common word.
EXPECTED_NATS, ENGLISH_NATS, COMMON_WORD_NATS = 10, 2, 5
# Names are spelt alike in every language, and mislead the model.
NAME_WEIGHT = 0.1


def is_english(text: str) -> bool:
    return language_of(text) == ENGLISH


def language_of(text: str, expected: Collection[str] = ENGLISH_ALONE) -> str:
    """An ISO 639-1 code. `expected` are the desk's languages."""
    text = _LINK.sub(" ", text[:SAMPLE_CHARACTERS])
    if tuple(expected) == ENGLISH_ALONE and _seems_english(_WORD.findall(text)):
        return ENGLISH
    if not (words := _WORD_WITH_SIGNS.findall(text)):
        return next(iter(expected))
    scores = _likelihoods(words)
    if tuple(expected) == ENGLISH_ALONE:
        del scores[ENGLISH]
    for code in scores.keys() & expected:
        scores[code] += EXPECTED_NATS + ENGLISH_NATS * (code == ENGLISH)
    likeliest = max(scores, key=scores.__getitem__)
    # Turning a language on must not make a desk skip what it read before.
    would_skip = ENGLISH in expected and ENGLISH in scores and likeliest not in expected
    return ENGLISH if would_skip and (plain := _WORD.findall(text)) and _seems_english(plain) else likeliest


def _likelihoods(words: list[str]) -> dict[str, float]:
    """Of each language, in nats: the model's, and more for each of its commonest words."""
    scores: dict[str, float] = defaultdict(float)
    common, names = ([word.lower() for word in words if word.istitle() == is_name] for is_name in (False, True))
    for sample, weight in ((common, 1), (names, NAME_WEIGHT)):
        # The model also knows regional languages, which short texts in their neighbours are mistaken for.
        for code, score in load_identifier().rank(f" {' '.join(sample)} ") if sample else ():
            if len(code) == 2:
                scores[code] += weight * score
    for code, known in {ENGLISH: STOP_WORDS, **{code: locale(code).common_words for code in WITH_MODULES}}.items():
        scores[code] += COMMON_WORD_NATS * sum(word in known for word in common)
    return scores


def _seems_english(words: list[str]) -> bool:
    if sum(word.lower() in _MARKERS for word in words) >= MARKED_SHARE * len(words):
        return True
    common = [word for word in words if not word.istitle()]
    sample, margin = (common, MARGIN) if len(common) > 1 else (words, NAMES_MARGIN)
    identifier, text = load_identifier(), " ".join(sample).lower()
    if identifier.classify(text)[0] == ENGLISH:  # twice as quick as ranking every language
        return True
    scores = dict(identifier.rank(text))
    return bool(max(scores.values()) - scores[ENGLISH] < margin)


@cache
def load_identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
