"""The story that a text joins: that of its nearest neighbour which says the same, or the opposite."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial

from claimdesk.inference.encoder import Encoder
from claimdesk.inference.runtime import Runtime
from claimdesk.language.identification import language_of
from claimdesk.language.terms import words
from claimdesk.language.wording import comparable
from claimdesk.match.embedding import Embedder, Vectors, spelt_out
from claimdesk.match.likeness import CLEAR, Bond, Text, bond, cosine
from claimdesk.match.relations import RelationJudge
from claimdesk.match.sketches import SketchIndex, sketched
from claimdesk.records.languages import ENGLISH, ENGLISH_ALONE
from claimdesk.records.matches import Place, Relation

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

_LINK = re.compile(r"https?://\S+")
_RETWEET = re.compile(r"\A\s*RT @\w+:?")


def place(text: Text, neighbours: Iterable[tuple[Text, Place]], judge: Judge) -> Place | None:
    """None if it begins a story. The judge is slow, so it is asked about one neighbour at most."""
    nearest = sorted(neighbours, key=lambda neighbour: -cosine(text, neighbour[0]))
    for other, found in nearest:
        if (tie := bond(text, other)) in (Bond.NONE, Bond.RIVAL):
            continue
        if text.is_statement and other.is_statement and _is_unsafe(text, cosine(text, other), found.story, nearest):
            return None
        if tie is Bond.DOUBTFUL:
            relation = judge(text.plain, other.plain)
        else:
            relation = Relation.OPPOSITE if tie is Bond.OPPOSITE else Relation.SAME
        if relation is Relation.RELATED:
            return None
        return Place(found.story, found.opposite != (relation is Relation.OPPOSITE))
    return None


def _is_unsafe(text: Text, closeness: float, story: int, nearest: Sequence[tuple[Text, Place]]) -> bool:
    """Whether other stories are about as near, or this one holds a rival, which a vague wording would tie to it."""
    if closeness >= CLEAR:
        return False
    strangers = (other for other, its in nearest if its.story != story)
    if closeness < CLOSE and any(cosine(text, other) > closeness - STANDING_OUT for other in strangers):
        return True
    return any(bond(text, other) is Bond.RIVAL for other, its in nearest if its.story == story)


def judge_on_demand(runtime: Runtime) -> Judge:
    """Its model is loaded when it is first asked."""
    load = cache(partial(RelationJudge, runtime))
    return lambda claim, other: load().relate_loosely(claim, other)


def repost_wording(claim: str, document: str, speaker: str | None) -> str:
    """What all reposts of a claim that needs context have in common."""
    without_links = words(_LINK.sub(" ", _RETWEET.sub("", document)))
    if len(words(claim)) >= DISTINCTIVE_WORDS:
        context = []
    else:
        context = without_links if len(without_links) > MAX_CAPTION_WORDS else words(_RETWEET.sub("", document))
    return "\n".join([comparable(claim), " ".join(context).casefold(), speaker or ""])


class StoryEmbedder:
    """The vectors by which a desk groups: the quick model's, or the multilingual one's if it has other languages."""

    def __init__(self, runtime: Runtime, languages: Sequence[str]) -> None:
        self.languages = languages
        self.is_multilingual = tuple(languages) != ENGLISH_ALONE
        self._model = Encoder(runtime) if self.is_multilingual else Embedder("quick", runtime)

    def embed(self, texts: Sequence[str]) -> Vectors:
        return self._model.embed(list(map(spelt_out, texts)) if self.is_multilingual else texts)


class Grouper:
    """Groups texts as they come, in memory. Stories are numbered from 1."""

    def __init__(self, embedder: StoryEmbedder, judge: Judge) -> None:
        self._embedder = embedder
        self._judge = judge
        self._index = SketchIndex(POST_NEIGHBOURS, POST_DIFFERING_BITS)
        self._seen: list[tuple[Text, Place]] = []
        self._stories = 0

    def group(self, texts: Sequence[str]) -> list[Place | None]:
        """Each text's place. One without a word has none."""
        vectors = self._embedder.embed(texts)
        return [
            self._place(text, vector) if words(spelt_out(text)) else None
            for text, vector in zip(texts, vectors, strict=True)
        ]

    def _place(self, written: str, vector: Vectors) -> Place:
        language = language_of(written, self._embedder.languages) if self._embedder.is_multilingual else ENGLISH
        text, sketch = Text(written, vector, language), sketched(vector[None])
        (near,) = self._index.nearest(sketch)
        if not (found := place(text, (self._seen[row] for row in near), self._judge)):
            self._stories += 1
            found = Place(self._stories)
        self._index.add([len(self._seen)], sketch)
        self._seen.append((text, found))
        return found
