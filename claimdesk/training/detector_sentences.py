"""The sentences that the shipped detector learns from: public sets, and examples written for the project."""

import random
import re
from dataclasses import replace
from itertools import islice
from pathlib import Path

from claimdesk.language.sentences import split_sentences
from claimdesk.readers.files import InputFile
from claimdesk.training.datasets import Datasets
from claimdesk.training.sentences import LabelledSentence, read_sentences

EXAMPLES = Path(__file__).with_name("examples")
SEED = 0

# What a claim weighs against a non-claim. ClaimBuster's crowd passed over many that experts count, and speeches
# bury theirs in rhetoric. Posts are so many that a false alarm costs more there. A rumour is the costliest miss.
SPOKEN_WEIGHT, POSTED_WEIGHT, WRITTEN_WEIGHT, RUMOUR_WEIGHT = 3.5, 0.8, 1.4, 4
# These files say only what is a claim, and whether it is of public interest.
CLAIM_EXAMPLES = {
    "addresses": SPOKEN_WEIGHT,
    "speeches": SPOKEN_WEIGHT,
    "announcements": POSTED_WEIGHT,
    "commentary": POSTED_WEIGHT,
    "campaigns": WRITTEN_WEIGHT,
    "posts": WRITTEN_WEIGHT,
}
# Every sentence of these is from a post that spreads a rumour.
RUMOUR_EXAMPLES = ("rumours", "chains", "forwards")
# These files have priorities and topics too.
RANKED_EXAMPLES = {
    **dict.fromkeys(RUMOUR_EXAMPLES, RUMOUR_WEIGHT),
    **dict.fromkeys(("debates", "exchanges", "arguments"), SPOKEN_WEIGHT),
    **dict.fromkeys(("reports", "articles", "briefs", "headlines", "timelines"), WRITTEN_WEIGHT),
    **dict.fromkeys(("chatter", "replies", "scraps"), 1),
}
# The project's own examples are its only posts, so they count for more.
OWN_REPEATS = 2

# The priority of what is no claim, and of a fact that nobody would check.
LEAST_PRIORITY, LOW_PRIORITY = 0.05, 0.12
# The priority of a debate's check-worthy claim. One with a figure is the likelier to be checked.
DEBATED_PRIORITY, DEBATED_FIGURE_PRIORITY = 0.4, 0.65
_FIGURE = re.compile(r"\d|\b(?:percent|[mb]illion|trillion|half|twice|doubled|tripled|highest|lowest)\b")


def claim_sentences(data: Datasets) -> list[LabelledSentence]:
    """Those that teach what a claim is."""
    facts = _fever_claims(data, 3500) + _encyclopedia(data, 400)
    return [*_debates(data), *facts, *_claim_examples() * OWN_REPEATS]


def ranked_sentences() -> list[LabelledSentence]:
    """Those that teach priority and topics."""
    return [
        replace(
            sentence,
            priority=LEAST_PRIORITY if sentence.factual is False else sentence.priority,
            rumour=float(name in RUMOUR_EXAMPLES),
        )
        for name, weight in RANKED_EXAMPLES.items()
        for sentence in _examples(name, weight)
    ]


def rehearsed_sentences(data: Datasets) -> list[LabelledSentence]:
    """Sentences like `claim_sentences`, with a priority by their kind, lest a model forget them as it learns to rank.

    Reference works are full of rare names, which would otherwise be met only in rumours.
    """
    debates = [replace(one, priority=_debated_priority(one)) for one in _sample(_debates(data), 2500)]
    own = [replace(one, priority=_routine_priority(one)) for one in _sample(_claim_examples(), 1800)]
    facts = _fever_claims(data, 1000) + _encyclopedia(data, 800)
    return [
        *(replace(one, factual=None, checkworthy=None, rumour=0) for one in debates + own),
        *(replace(one, priority=LOW_PRIORITY, rumour=0) for one in facts),
    ]


def unlabelled_sentences(data: Datasets) -> list[LabelledSentence]:
    """Those on which one model learns another's scores."""
    sentences = claim_sentences(data) + _encyclopedia(data, 2000)
    return [LabelledSentence(sentence.text, None, None) for sentence in sentences]


def _routine_priority(sentence: LabelledSentence) -> float | None:
    if sentence.checkworthy:
        return None
    return LOW_PRIORITY if sentence.factual else LEAST_PRIORITY


def _debated_priority(sentence: LabelledSentence) -> float:
    return _routine_priority(sentence) or (
        DEBATED_FIGURE_PRIORITY if _FIGURE.search(sentence.text) else DEBATED_PRIORITY
    )


def _claim_examples() -> list[LabelledSentence]:
    return [sentence for name, weight in CLAIM_EXAMPLES.items() for sentence in _examples(name, weight)]


def _examples(name: str, yes_weight: float) -> list[LabelledSentence]:
    return [replace(row, yes_weight=yes_weight) for row in read_sentences(InputFile(str(EXAMPLES / f"{name}.tsv")))]


def _debates(data: Datasets) -> list[LabelledSentence]:
    rows = data.rows("detection/claimbuster_train")
    return [LabelledSentence(row["text"], row["factual"], row["checkworthy"], SPOKEN_WEIGHT) for row in rows]


def _fever_claims(data: Datasets, count: int) -> list[LabelledSentence]:
    return _sample([_fact(row["claim"]) for row in data.rows("fever/train")], count)


def _encyclopedia(data: Datasets, count: int) -> list[LabelledSentence]:
    articles = islice(data.rows("wikipedia/articles-*"), 0, 10_000, 10)
    sentences = (sentence for article in articles for sentence in split_sentences(article["text"])[1:4])
    return _sample([_fact(sentence) for sentence in sentences if 50 < len(sentence) < 220], count)


def _fact(text: str) -> LabelledSentence:
    return LabelledSentence(text, True, None, WRITTEN_WEIGHT)


def _sample(sentences: list[LabelledSentence], count: int) -> list[LabelledSentence]:
    return random.Random(SEED).sample(sentences, min(count, len(sentences)))
