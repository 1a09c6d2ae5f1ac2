"""The story that a text joins: that of its nearest neighbour which says the same, or the opposite."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial

from claimdesk.inference.runtime import Runtime
from claimdesk.language.terms import words
from claimdesk.language.wording import comparable
from claimdesk.match.embedding import DeskEmbedder, Embedded, spelt_out
from claimdesk.match.likeness import CLEAR, Bond, Text, bond, cosine
from claimdesk.match.relations import Pair, RelationJudge
from claimdesk.match.sketches import SketchIndex, sketched
from claimdesk.records.matches import Place, Relation, Space

# On a much-discussed subject many statements are fairly close. Below this cosine, a neighbour must stand out by this
# much from those of other stories.
CLOSE, STANDING_OUT = 0.8, 0.05
# A repost may open with a comment of its own, which the models read first, so more posts than claims are compared.
POST_NEIGHBOURS, POST_DIFFERING_BITS = 48, 110
# A sentence of this many words is not written twice by chance. A shorter one is a repost only within the same text.
DISTINCTIVE_WORDS = 10
# Reposts differ in their links. But a text as short as "This is fake" is about its link.
MAX_CAPTION_WORDS = 5

Judge = Callable[[str, str], Relation]
BatchJudge = Callable[[Sequence[Pair]], Sequence[Relation]]
Bonds = Callable[[Text, Text], Bond]

_LINK = re.compile(r"https?://\S+")
_RETWEET = re.compile(r"\A\s*RT @\w+:?")


def place(text: Text, neighbours: Iterable[tuple[Text, Place]], judge: Judge, bonds: Bonds = bond) -> Place | None:
    """None if it begins a story. Its own language comes first, so that translations never part two of its wordings."""
    by_closeness = sorted(neighbours, key=lambda neighbour: -cosine(text, neighbour[0]))
    own = [neighbour for neighbour in by_closeness if neighbour[0].language == text.language]
    foreign = [neighbour for neighbour in by_closeness if neighbour[0].language != text.language]
    return _place_among(text, own, judge, bonds) or _place_among(text, foreign, judge, bonds)


def _place_among(text: Text, nearest: Sequence[tuple[Text, Place]], judge: Judge, bonds: Bonds) -> Place | None:
    """The judge is slow, so it is asked about one neighbour at most."""
    for other, found in nearest:
        if (tie := bonds(text, other)) in (Bond.NONE, Bond.RIVAL):
            continue
        if text.is_statement and other.is_statement and _is_unsafe(text, other, found.story, nearest, bonds):
            return None
        if tie is Bond.DOUBTFUL:
            relation = judge(text.plain, other.plain)
        else:
            relation = Relation.OPPOSITE if tie is Bond.OPPOSITE else Relation.SAME
        if relation is Relation.RELATED:
            return None
        return Place(found.story, found.opposite != (relation is Relation.OPPOSITE))
    return None


def _is_unsafe(text: Text, neighbour: Text, story: int, nearest: Sequence[tuple[Text, Place]], bonds: Bonds) -> bool:
    """Whether other stories are about as near, or this one holds a rival, which a vague wording would tie to it."""
    if (closeness := cosine(text, neighbour)) >= CLEAR:
        return False
    strangers = (other for other, its in nearest if its.story != story)
    if closeness < CLOSE and any(cosine(text, other) > closeness - STANDING_OUT for other in strangers):
        return True
    return any(bonds(text, other) is Bond.RIVAL for other, its in nearest if its.story == story)


def judge_on_demand(runtime: Runtime) -> BatchJudge:
    """Its model is loaded when it is first asked."""
    load = cache(partial(RelationJudge, runtime))
    return lambda pairs: load().relate_loosely(pairs)


class Decisions:
    """Places for a batch of texts, which may be asked for again and again as their neighbours change.

    The judge gets its questions together. Until `ask` has put them, a text that waits for one begins a story.
    """

    def __init__(self, judge: BatchJudge) -> None:
        self._judge = judge
        self._bonds = cache(bond)
        self._answers: dict[Pair, Relation] = {}
        self._questions: list[Pair] = []
        self._places: dict[tuple[Text, tuple[tuple[Text, Place], ...]], Place | None] = {}

    def place(self, text: Text, neighbours: Iterable[tuple[Text, Place]]) -> Place | None:
        if (case := (text, tuple(neighbours))) in self._places:
            return self._places[case]
        asked, found = len(self._questions), place(*case, self._answer, self._bonds)
        if len(self._questions) == asked:
            self._places[case] = found
        return found

    def ask(self) -> bool:
        """Put the open questions to the judge. False if there were none, so that the last places are final."""
        pairs, self._questions = list(dict.fromkeys(self._questions)), []
        if pairs:
            self._answers.update(zip(pairs, self._judge(pairs), strict=True))
        return bool(pairs)

    def drop_questions(self) -> None:
        """Those that still matter come up again when their texts are next placed."""
        self._questions.clear()

    def _answer(self, claim: str, other: str) -> Relation:
        if (claim, other) not in self._answers:
            self._questions.append((claim, other))
        return self._answers.get((claim, other), Relation.RELATED)


def repost_wording(claim: str, document: str, speaker: str | None) -> str:
    """What all reposts of a claim that needs context have in common."""
    without_links = words(_LINK.sub(" ", _RETWEET.sub("", document)))
    if len(words(claim)) >= DISTINCTIVE_WORDS:
        context = []
    else:
        context = without_links if len(without_links) > MAX_CAPTION_WORDS else words(_RETWEET.sub("", document))
    return "\n".join([comparable(claim), " ".join(context).casefold(), speaker or ""])


class Grouper:
    """Groups texts as they come, in memory. Stories are numbered from 1."""

    def __init__(self, embedder: DeskEmbedder, judge: BatchJudge) -> None:
        self._embedder = embedder
        self._judge: Judge = lambda claim, other: judge([(claim, other)])[0]
        self._indexes = {space: SketchIndex(POST_NEIGHBOURS, POST_DIFFERING_BITS) for space in Space}
        self._seen: list[tuple[Text, Place]] = []
        self._stories = 0

    def group(self, texts: Sequence[str]) -> list[Place | None]:
        """Each text's place. One without a word has none."""
        return [self._place(one) if words(spelt_out(one.text)) else None for one in self._embedder.embed(texts)]

    def _place(self, embedded: Embedded) -> Place:
        text, near = Text(embedded.text, embedded.language, embedded.vectors), []
        for space, vector in text.vectors.items():
            near += self._indexes[space].meet([len(self._seen)], sketched(vector[None]))[0]
        if not (found := place(text, (self._seen[row] for row in dict.fromkeys(near)), self._judge)):
            self._stories += 1
            found = Place(self._stories)
        self._seen.append((text, found))
        return found
