"""The tables of one version of the corpus: a list of them, and a file of figures for each import that added some."""

import datetime
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from claimdesk.errors import CorpusMissing
from claimdesk.evidence.corpus.versions import TABLES, reporting_damage
from claimdesk.records.tables import Frequency, Period, Table, title_of
from claimdesk.text import storable

_FIGURES = ".figures"
_FLOAT = np.dtype("<f8")


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    """A table without its figures, which begin at `offset` in `file`. It was read from `source`.

    A period is written as its year and two digits for its part: 202003.
    """

    collection: str
    source: str | None
    measure: str
    unit: str
    scale: float
    publisher: str | None
    url: str | None
    date: datetime.date
    places: tuple[str, ...]
    periods: tuple[int, ...]
    frequency: Frequency
    split: bool
    file: str
    offset: int

    @property
    def title(self) -> str:
        return title_of(self.measure, self.unit)


_ENTRIES = TypeAdapter(list[Entry])


class StoredTables:
    """The files are mapped at once, so they stay readable when a later import removes this version."""

    def __init__(self, version: Path) -> None:
        self.entries = _entries(version)
        self._folder = version.parent
        with reporting_damage(self._folder):
            self._figures = {name: _mapped(version / name) for name in {entry.file for entry in self.entries}}

    def figures(self, entry: Entry, row: int) -> dict[Period, float]:
        """Those of one place, in the order of time."""
        start = entry.offset + row * len(entry.periods)
        values = self._figures[entry.file][start : start + len(entry.periods)].tolist()
        with reporting_damage(self._folder):
            pairs = zip(entry.periods, values, strict=True)
            return {Period(*divmod(at, 100), entry.frequency, entry.split): v for at, v in pairs if v == v}

    def column(self, entry: Entry, period: Period) -> list[float]:
        """Each place's figure for one of the entry's periods, or NaN."""
        start, width = entry.offset + entry.periods.index(_written(period)), len(entry.periods)
        return list(self._figures[entry.file][start : entry.offset + width * len(entry.places) : width].tolist())


class TableWriter:
    """`replaced` counts the earlier tables that made way for new ones, and `removed` those that were removed."""

    def __init__(self, draft: Path) -> None:
        self.replaced = 0
        self.removed = 0
        self._draft = draft
        self._file = draft / f"{draft.name}{_FIGURES}"
        self._earlier = _entries(draft)
        self._added: list[Entry] = []
        self._outdated: set[tuple[object, ...]] = set()

    def add(
        self, table: Table, collection: str, source: Path | str | None = None, *, replace_by_title: bool = True
    ) -> None:
        """It replaces the collection's earlier tables from the same `source`, and perhaps those of the same title."""
        with self._file.open("ab") as file:
            offset = file.tell() // _FLOAT.itemsize
            file.write(np.ascontiguousarray(table.values, _FLOAT).data)
        entry = Entry(
            collection=collection,
            source=storable(str(source)) if source else None,
            measure=table.measure,
            unit=table.unit,
            scale=table.scale,
            publisher=table.publisher,
            url=table.url,
            date=table.date or datetime.datetime.now(datetime.UTC).date(),
            places=table.places,
            periods=tuple(map(_written, table.periods)),
            frequency=table.periods[0].frequency,
            split=table.periods[0].split,
            file=self._file.name,
            offset=offset,
        )
        self._added.append(entry)
        by_source, by_title = _keys(entry)
        self._outdated |= {by_source} if source else set()
        self._outdated |= {by_title} if replace_by_title or not source else set()

    def remove(self, collection: str, title: str | None) -> int:
        """A table's title may be given with its unit or without."""
        gone = [e for e in self._earlier if e.collection == collection and title in (None, e.title, e.measure)]
        self._earlier = [entry for entry in self._earlier if entry not in gone]
        self.removed += len(gone)
        return len(gone)

    def commit(self) -> None:
        if not self._added and not self.removed:
            return
        kept = [entry for entry in self._earlier if self._outdated.isdisjoint(_keys(entry))]
        self.replaced = len(self._earlier) - len(kept)
        entries = [*kept, *self._added]
        # The list is a link to that of the version before, so it is replaced and never written to.
        pending = self._draft / f"{TABLES}.new"
        pending.write_bytes(_ENTRIES.dump_json(entries))
        pending.replace(self._draft / TABLES)
        in_use = {entry.file for entry in entries}
        for file in self._draft.glob(f"*{_FIGURES}"):
            if file.name not in in_use:
                file.unlink()


def _keys(entry: Entry) -> tuple[tuple[object, ...], tuple[object, ...]]:
    """Files of one place each may all have the same title."""
    place = entry.places[0] if len(entry.places) == 1 else None
    return (entry.collection, entry.source), (entry.collection, entry.title, entry.frequency, place)


def _written(period: Period) -> int:
    return period.year * 100 + period.part


def _entries(version: Path) -> list[Entry]:
    with reporting_damage(version.parent):
        return _ENTRIES.validate_json((version / TABLES).read_bytes()) if (version / TABLES).exists() else []


def _mapped(file: Path) -> "np.memmap[tuple[int], np.dtype[np.float64]]":
    if not file.exists():
        raise CorpusMissing(f"The corpus has lost the figures in {file}. Restore it, or add its tables again.")
    return np.memmap(file, _FLOAT, "r")
