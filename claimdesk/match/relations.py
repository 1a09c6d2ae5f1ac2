"""Whether a checked claim is the same as a new one, its opposite, or only related to it.

Likeness cannot tell these apart, so a model of natural language inference reads each claim as evidence for the other.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice

from claimdesk.inference.model import Model, load_model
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
        to_read = [pair for pair in plain if not figures_clash(*pair)]
        found = self._runtime.in_chunks(partial(self._relations, _Reading.say_the_same), to_read, PAIRS_PER_CHUNK)
        relations = dict(zip(to_read, found, strict=True))
        return [relations.get(pair, Relation.RELATED) for pair in plain]

    def relate_loosely(self, pairs: Sequence[Pair]) -> list[Relation]:
        """For stories, where it is enough that either claim follows from the other."""
        return self._relations(_Reading.either_follows, pairs)

    def _relations(self, agree: Callable[["_Reading"], bool], pairs: Sequence[Pair]) -> list[Relation]:
        readings = [_Reading(self._model, *pair) for pair in pairs]
        self._read_ahead(readings)
        turns = [[] if agree(reading) else reading.turned() for reading in readings]
        self._read_ahead([turn for some in turns for turn in some])
        return [
            Relation.SAME if agree(reading) else Relation.OPPOSITE if any(map(agree, some)) else Relation.RELATED
            for reading, some in zip(readings, turns, strict=True)
        ]

    def _read_ahead(self, readings: Sequence["_Reading"]) -> None:
        """A GPU takes as long for one input as for hundreds, so it reads them all, both ways, at once."""
        if self._runtime.device != "cpu":
            ways = (way for one in readings for way in (_way(one.claim, one.checked), _way(one.checked, one.claim)))
            predictions = iter(predict(self._model, list(ways)))
            for reading in readings:
                reading.forward, reading.backward = next(predictions).labels, next(predictions).labels


@dataclass
class _Reading:
    """What a new claim makes of a checked one, and the reverse. Each way is read only if the answer depends on it."""

    model: Model
    claim: str
    checked: str

    @cached_property
    def forward(self) -> Probabilities:
        return predict(self.model, [_way(self.claim, self.checked)])[0].labels

    @cached_property
    def backward(self) -> Probabilities:
        return predict(self.model, [_way(self.checked, self.claim)])[0].labels

    def either_follows(self) -> bool:
        return bool(self.forward[FOR] >= LIKELY or self.backward[FOR] >= LIKELY)

    def say_the_same(self) -> bool:
        if differ_in_few_words(self.claim, self.checked):
            return bool(self.forward[FOR] >= CLEAR and self.backward[FOR] >= CLEAR)
        # A post often says more than the checked claim.
        return bool(self.forward[FOR] >= LIKELY and self.backward[AGAINST] < LIKELY)

    def turned(self) -> list["_Reading"]:
        """The model finds any two rival claims contradictory. An opposite is the same once one word is turned round."""
        turns = list(islice(turned_round(self.claim, self.checked), MAX_TURNS))
        if turns and (self.forward[AGAINST] >= LIKELY or self.backward[AGAINST] >= LIKELY):
            return [_Reading(self.model, *turn) for turn in turns]
        return []


def _way(evidence: str, claim: str) -> tuple[str, list[Sentence]]:
    return claim, [Sentence("", evidence)]


def _comparable(claim: str, checked: str) -> Pair:
    """A fact-checker dates a claim that its maker did not. Left in, the date would be a part that the claim lacks."""
    return spelt_out(claim), spelt_out(checked if years(claim) else _DATE.sub("", checked))
