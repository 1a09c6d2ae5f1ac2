"""Whether a checked claim is the same as a new one, its opposite, or only related to it.

Likeness cannot tell these apart, so a model of natural language inference reads each claim as evidence for the other.
"""

import re
from collections.abc import Sequence
from itertools import islice

from claimdesk.inference.model import load_model
from claimdesk.inference.runtime import Runtime
from claimdesk.inference.spec import SHIPPED
from claimdesk.language.periods import YEAR, years
from claimdesk.match.differences import differ_in_few_words, figures_clash
from claimdesk.match.embedding import spelt_out
from claimdesk.match.opposites import turned_round
from claimdesk.records.evidence import Sentence
from claimdesk.records.matches import Relation
from claimdesk.verify.cases import AGAINST, FOR, Probabilities
from claimdesk.verify.nli import predict

LIKELY = 0.5
# Where only a few words differ, those words are the point, and each claim must clearly support the other.
CLEAR = 0.8
MAX_TURNS = 3
PAIRS_PER_CHUNK = 8

_DATE = re.compile(rf" ?\b(?:[Ii]n|[Oo]n|[Dd]uring) (?:\d\d? )?(?:[A-Z][a-z]+\.? )?(?:\d\d?, )?{YEAR}(?=[,.]|$),?")

# A new claim and a checked one.
Pair = tuple[str, str]


class RelationJudge:
    """Its model is used as its makers published it, so that training a verifier does not change the matches."""

    def __init__(self, runtime: Runtime) -> None:
        self._model = load_model(SHIPPED / "relation-judge", runtime)
        self._runtime = runtime

    def relate(self, pairs: Sequence[Pair]) -> list[Relation]:
        plain = [_comparable(*pair) for pair in pairs]
        return self._runtime.in_chunks(lambda chunk: list(map(self._relation, chunk)), plain, PAIRS_PER_CHUNK)

    def relate_loosely(self, claim: str, other: str) -> Relation:
        """For stories, where it is enough that either claim follows from the other."""
        readings = self._read((claim, other))
        if _either_follows(readings):
            return Relation.SAME
        if max(reading[AGAINST] for reading in readings) >= LIKELY:
            turns = islice(turned_round(claim, other), MAX_TURNS)
            if any(_either_follows(self._read(turned)) for turned in turns):
                return Relation.OPPOSITE
        return Relation.RELATED

    def _relation(self, pair: Pair) -> Relation:
        if figures_clash(*pair):
            return Relation.RELATED
        forward, backward = self._read(pair)
        if _say_the_same(pair, forward, backward):
            return Relation.SAME
        if max(forward[AGAINST], backward[AGAINST]) >= LIKELY:
            # The judge finds any two rival claims contradictory. An opposite is the same but for one word.
            for turned in islice(turned_round(*pair), MAX_TURNS):
                if _say_the_same(turned, *self._read(turned)):
                    return Relation.OPPOSITE
        return Relation.RELATED

    def _read(self, pair: Pair) -> tuple[Probabilities, Probabilities]:
        """What the new claim makes of the checked one, and the reverse."""
        claim, checked = pair
        forward, backward = predict(self._model, [(checked, [Sentence("", claim)]), (claim, [Sentence("", checked)])])
        return forward.labels, backward.labels


def _comparable(claim: str, checked: str) -> Pair:
    """A fact-checker dates a claim that its maker did not. Left in, the date would be a part that the claim lacks."""
    return spelt_out(claim), spelt_out(checked if years(claim) else _DATE.sub("", checked))


def _either_follows(readings: tuple[Probabilities, Probabilities]) -> bool:
    return bool(max(reading[FOR] for reading in readings) >= LIKELY)


def _say_the_same(pair: Pair, forward: Probabilities, backward: Probabilities) -> bool:
    if differ_in_few_words(*pair):
        return bool(min(forward[FOR], backward[FOR]) >= CLEAR)
    return bool(forward[FOR] >= LIKELY > backward[AGAINST])  # a post often says more than the checked claim
