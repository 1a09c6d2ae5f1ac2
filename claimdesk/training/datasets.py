"""The public sets that the shipped models learn from. docs/training.md describes the folder."""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

import orjson
from xopen import xopen

from claimdesk.errors import BadInput
from claimdesk.evidence.corpus.search import Corpus
from claimdesk.evidence.corpus.versions import current_version
from claimdesk.evidence.corpus.writer import edit_corpus
from claimdesk.readers.files import InputFile
from claimdesk.records.evidence import Page, Sentence
from claimdesk.records.verdicts import Label
from claimdesk.training.labelled import LabelledClaim, read_gold
from claimdesk.training.metrics import Gold

# The last claims of SciFact's training set are kept for measuring.
SCIFACT_HELD_OUT = 200


@dataclass(frozen=True)
class Datasets:
    """`work` keeps the indexes that are built from `folder`, for the next run."""

    folder: Path
    work: Path

    @classmethod
    def cached(cls, folder: Path, cache: Path) -> "Datasets":
        files = sorted((str(file.absolute()), file.stat().st_mtime) for file in folder.rglob("*.jsonl*"))
        return cls(folder, cache / "training" / sha256(orjson.dumps(files)).hexdigest()[:16])

    def files(self, pattern: str) -> list[Path]:
        files = sorted(self.folder.glob(f"{pattern}.jsonl*"))
        if not files:
            raise BadInput(f"{self.folder} has no {pattern}.jsonl. See docs/training.md for the files it needs.")
        return files

    def gold(self, name: str) -> list[Gold]:
        return [claim for file in self.files(name) for claim in read_gold(InputFile(str(file)))]

    def rows(self, pattern: str) -> Iterator[dict[str, Any]]:
        for file in self.files(pattern):
            with xopen(file, "rb") as lines:
                yield from map(orjson.loads, lines)

    def claims(self, name: str) -> list[LabelledClaim]:
        return [
            LabelledClaim(
                row["claim"],
                Label(row["label"]),
                tuple(dict.fromkeys(Sentence(s["title"], s["text"]) for group in row["evidence"] for s in group)),
            )
            for row in self.rows(name)
        ]

    def corpus(self, *patterns: str) -> Corpus:
        folder = self.work / patterns[0].replace("/", "-")
        if current_version(folder) is None:
            with edit_corpus(folder) as writer:
                for pattern in patterns:
                    rows = self.rows(pattern)
                    writer.add(
                        (Page(r["title"], r.get("text", ""), tuple(r.get("sentences", ()))) for r in rows), pattern
                    )
        return Corpus(folder)

    def fever(self) -> tuple[list[LabelledClaim], Corpus]:
        return self.claims("fever/train"), self.corpus("fever/train_pages", "wikipedia/articles-*")

    def fever_tune(self) -> tuple[list[LabelledClaim], Corpus]:
        return self.claims("fever/tune"), self.corpus("fever/pages", "wikipedia/articles-*")

    def scifact(self) -> tuple[list[LabelledClaim], Corpus]:
        return self.claims("scifact/train")[:-SCIFACT_HELD_OUT], self.corpus("scifact/pages")
