"""The frames and named entities of a text."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from claimdesk.papers.surface.files import PIPELINE
from claimdesk.papers.surface.frames import FrameModel, Word
from claimdesk.papers.vectors import load_pipeline, load_vectors

TEXTS_PER_BATCH = 64
# Amounts and times name no page.
NOT_NAMES = frozenset({"CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"})

# A pipeline is shared by the whole process, and its memory zone allows one user at a time.
_pipeline_in_use = threading.Lock()


@dataclass(frozen=True, slots=True)
class Annotation:
    frames: frozenset[str]
    entities: tuple[str, ...]


class Annotator:
    def __init__(self, folder: Path) -> None:
        self._pipeline, self._vectors = load_pipeline(PIPELINE), load_vectors(PIPELINE)
        self._frames = FrameModel(folder)

    def annotate(self, texts: Sequence[str], *, entities: bool = True) -> list[Annotation]:
        # Without the zone, the vocabulary would keep every word that a worker ever saw.
        with _pipeline_in_use, self._pipeline.memory_zone():
            docs = self._pipeline.pipe(texts, batch_size=TEXTS_PER_BATCH, disable=[] if entities else ["ner"])
            return list(map(self._annotation, docs))

    def _annotation(self, doc: Any) -> Annotation:
        words = [Word(token.lower_, token.lemma_.lower(), token.pos_) for token in doc]
        frames = self._frames.frames(words, self._vectors.of(token.text for token in doc))
        return Annotation(frames, tuple(entity.text for entity in doc.ents if entity.label_ not in NOT_NAMES))
