"""What a post adds to its figures that asserts nothing: "What a disgrace!", "Let that sink in. #jobs"."""

import re

from claimdesk.language.statistics.measures import in_plain_terms, is_measure_term, narrowing_words
from claimdesk.language.statistics.phrases import listed_in, plain_words
from claimdesk.language.words import NUMBERS, PREPOSITIONS, is_past

MAX_COMMENT_WORDS = 10
# One this short may open with any word: "Unbelievable."
MAX_EXCLAMATION_WORDS = 2

_BREAK = re.compile(
    r"(?<=[a-z\d%)]{2}[.!?])\s+|(?<=[\d%][.!?])\s+|\s[-–—]+\s|—|,\s(?=(?:an?|what|which is|that['’]s) )"
)
_HASHTAGS = re.compile(r"(?<!\bin )(?<!\bof )(?<!\bthan )(?:#\w+\s*)+\W*$")
_ASKS_THE_READER = re.compile(r"(\W*did you know\b[^?]*)\?", re.IGNORECASE)


def without_comments(claim: str) -> str:
    text = _ASKS_THE_READER.sub(r"\1.", claim)
    if (tags := _HASHTAGS.search(text)) and not _narrows_or_denies(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", tags[0])):
        text = text[: tags.start()]
    parts = _BREAK.split(text)
    kept = [part for part in parts if not _is_comment(part)]
    return text if len(kept) == len(parts) else ", ".join(kept)


def _is_comment(part: str) -> bool:
    words = plain_words(part.replace("?", ""))
    if not words or len(words) > MAX_COMMENT_WORDS or _narrows_or_denies(part):
        return not words
    opens_as_one = words[0].partition("'")[0] in _listed("openers")
    is_exclamation = len(words) <= MAX_EXCLAMATION_WORDS and words[0] not in PREPOSITIONS and part.strip()[-1] in ".!"
    has_a_name = not part.isupper() and any(word[0].isupper() and word[0] != "I" for word in part.split()[1:])
    has_a_figure = any(not word.replace("'", "").isalpha() or word in NUMBERS for word in words)
    says_more = any(map(is_past, words)) or any(map(is_measure_term, in_plain_terms(words)))
    return (opens_as_one or is_exclamation) and not (has_a_name or has_a_figure or says_more)


def _narrows_or_denies(text: str) -> bool:
    words = plain_words(text)
    denies = any(word in _listed("telling") or word.endswith("n't") for word in words)
    return denies or bool(narrowing_words(text))


def _listed(kind: str) -> list[str]:
    return str(listed_in("cues.toml")["comments"][kind]).split()
