"""Training cases that look like what a desk gets: edits that flip a verdict, search snippets, and the project's own."""

import random
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from zlib import crc32

import orjson

from claimdesk.records.evidence import Bearing, Sentence
from claimdesk.records.verdicts import Label
from claimdesk.training.cases import BEARING, LabelledCase
from claimdesk.training.datasets import Datasets
from claimdesk.training.quoted_cases import QUOTED_THEMES, quoted_passages

WRITTEN = Path(__file__).with_name("examples") / "verdicts"
WRITTEN_THEMES = tuple(sorted(file.stem for file in WRITTEN.glob("*.jsonl")))
THEMES = (*WRITTEN_THEMES, *QUOTED_THEMES)
# One page in this many is kept back from training, for calibration.
KEPT_BACK = 10
# Longer snippets cost more than they teach.
MAX_SNIPPET_CHARACTERS = 560
# A search brings sentences that are beside the point, so this share of the written cases gets one.
DISTRACTED = 0.12


@dataclass(frozen=True)
class RealCases:
    written: list[LabelledCase]
    revisions: list[LabelledCase]
    snippets: list[LabelledCase]

    @classmethod
    def read(cls, data: Datasets, *, kept_back: bool, themes: Collection[str] = THEMES) -> "RealCases":
        def share(key: str) -> bool:
            return (crc32(key.encode()) % KEPT_BACK == 0) is kept_back

        snippets = (c for c in _given(data, "given/snippets_train") if len(c.first.text) <= MAX_SNIPPET_CHARACTERS)
        quoted = [case for key, cases in quoted_passages(data, themes) if share(key) for case in cases]
        return cls(
            written=[case for case in _written(themes) if share(case.first.text)] + quoted,
            revisions=[case for case in _given(data, "given/revisions_train") if share(case.first.title)],
            snippets=[case for case in snippets if share(case.claim)],
        )

    def sample(self, *, revisions: int, snippets: int, chance: random.Random) -> list[LabelledCase]:
        """Every written case, with this many of the others, in equal numbers for each label where there are enough."""
        written = [self._distracted(case, chance) if chance.random() < DISTRACTED else case for case in self.written]
        return written + _balanced(self.revisions, revisions, chance) + _balanced(self.snippets, snippets, chance)

    def _distracted(self, case: LabelledCase, chance: random.Random) -> LabelledCase:
        other = chance.choice(self.written).first
        if other.title == case.first.title:
            return case
        added = ((other, Bearing.CONTEXT),)
        return replace(case, sentences=chance.choice([case.sentences + added, added + case.sentences]))


def _written(themes: Collection[str]) -> Iterator[LabelledCase]:
    """A line is a page's `title` and `sentences`, with `claims`. Each names the sentences it is decided `by`."""
    for theme in (theme for theme in themes if theme in WRITTEN_THEMES):
        for page in map(orjson.loads, (WRITTEN / f"{theme}.jsonl").read_bytes().splitlines()):
            for claim in page["claims"]:
                label = Label(claim["label"])
                sentences = tuple(
                    (Sentence(page["title"], text), BEARING[label] if number in claim["by"] else Bearing.CONTEXT)
                    for number, text in enumerate(page["sentences"])
                )
                yield LabelledCase(claim["claim"], label, sentences)


def _given(data: Datasets, name: str) -> Iterator[LabelledCase]:
    for claim in data.claims(name):
        yield LabelledCase(claim.text, claim.label, tuple((s, BEARING[claim.label]) for s in claim.evidence))


def _balanced(cases: list[LabelledCase], count: int, chance: random.Random) -> list[LabelledCase]:
    shuffled = chance.sample(cases, len(cases))
    return [case for label in Label for case in [c for c in shuffled if c.label is label][: count // len(Label)]]
