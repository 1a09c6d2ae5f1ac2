"""FrameNet 1.7's own files: its lexicon, and the exemplar sentences of its lexical units."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from claimdesk.errors import BadInput
from claimdesk.papers.surface.frames import Lexicon, unit_name


@dataclass(frozen=True, slots=True)
class Instance:
    """A target, as character offsets, with its unit and its frame."""

    text: str
    start: int
    end: int
    unit: str
    frame: str


class FrameNet:
    def __init__(self, folder: Path) -> None:
        if not (folder / "luIndex.xml").exists():
            raise BadInput(f"{folder} has no luIndex.xml. Name FrameNet 1.7's folder, such as NLTK's framenet_v17.")
        self._folder = folder
        self._units = [
            (unit.attrib["ID"], unit_name(unit.attrib["name"]), unit.attrib["frameName"])
            for unit in self._all("luIndex.xml", "lu")
        ]

    def lexicon(self, running_text: Iterable[Instance]) -> Lexicon:
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for _, unit, frame in self._units:
            counts[unit][frame] = 0
        for instance in running_text:
            counts[instance.unit][instance.frame] += 1
        return {unit: dict(sorted(frames.items())) for unit, frames in sorted(counts.items())}

    def exemplars(self, lexicon: Lexicon) -> Iterator[Instance]:
        """Those of ambiguous units. Sentences of the full-text documents are left out: some are for testing."""
        full_text = {
            _letters(text.text) for file in self._folder.glob("fulltext/*.xml") for text in self._all(file, "text")
        }
        for id, unit, frame in self._units:
            if len(lexicon[unit]) == 1 or not (self._folder / (file := f"lu/lu{id}.xml")).exists():
                continue
            for sentence in self._all(file, "sentence"):
                labels = sentence.findall(".//{*}layer[@name='Target']/{*}label[@start]")
                text = sentence.findtext("{*}text", "")
                if labels and _letters(text) not in full_text:
                    start, end = int(labels[0].attrib["start"]), int(labels[0].attrib["end"]) + 1
                    yield Instance(text, start, end, unit, frame)

    def _all(self, file: Path | str, tag: str) -> list[ElementTree.Element]:
        return ElementTree.parse(self._folder / file).findall(f".//{{*}}{tag}")


def _letters(text: str | None) -> str:
    return "".join(filter(str.isalnum, text or "")).lower()
