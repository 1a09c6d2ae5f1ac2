"""What is said about a table: in the files beside it, in the rows around it, and by whoever adds it."""

import datetime
import posixpath
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

import orjson

from claimdesk.errors import BadInput
from claimdesk.language.statistics.measures import is_only_a_unit, narrowing_words
from claimdesk.readers.archives import Member
from claimdesk.readers.files import InputFile, whole_text
from claimdesk.readers.rows import dig, listed
from claimdesk.readers.tables.cells import Decimal
from claimdesk.readers.times import read_time
from claimdesk.records.tables import Period
from claimdesk.text import is_web_address

PACKAGE = "datapackage.json"
WORLD_BANK, OUR_WORLD_IN_DATA = "World Bank", "Our World in Data"
WORLD_BANK_PAGE = "https://data.worldbank.org/indicator/{}"

_METADATA = ".metadata.json"
_WORLD_BANK_METADATA = re.compile(r"Metadata_(?:Country|Indicator)_API_")
_NOTE = re.compile(
    r"(?:(?P<publisher>(?:data )?sources?|publisher)|(?P<date>last updated?(?: date)?|updated|published|release date)"
    r"|(?P<unit>units?(?: of measure)?)|(?P<place>country|place|geography|area))\s*: *(?P<said>.+)",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Description:
    """`title` names the measure where no column does, and `headings` are whatever else stands above the figures.

    `columns` has the measure and the unit that the publisher gives for each column.
    """

    title: str = ""
    headings: tuple[str, ...] = ()
    unit: str = ""
    place: str | None = None
    publisher: str | None = None
    url: str | None = None
    date: datetime.date | None = None
    columns: Mapping[str, tuple[str, str]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Corrections:
    """What the user says of a table, in place of what the file does. `date` is for a table that has none."""

    measure: str | None = None
    unit: str | None = None
    scale: float | None = None
    place: str | None = None
    period: Period | None = None
    publisher: str | None = None
    url: str | None = None
    date: datetime.date | None = None
    decimal: Decimal | None = None
    renamed: Mapping[str, str] = field(default_factory=dict)


def with_notes(known: Description, lines: Iterable[str]) -> Description:
    """With what the rows around a table add: its source, its date, its unit and its titles."""
    for line in lines:
        note = _NOTE.fullmatch(line)
        if note and note["publisher"]:
            publisher = WORLD_BANK if "World Development Indicators" in line else note["said"].rstrip(".")
            known = replace(known, publisher=known.publisher or publisher)
        elif note and note["date"]:
            known = replace(known, date=known.date or _day(note["said"]))
        elif note and note["place"]:
            known = replace(known, place=known.place or note["said"])
        elif note or is_only_a_unit(line):
            known = replace(known, unit=known.unit or (note["said"] if note else line))
        else:
            known = replace(known, headings=(*known.headings, line))
    return known


def is_companion(file: InputFile) -> bool:
    """Whether it only describes a table beside it."""
    name = PurePosixPath(file.name).name
    if name == PACKAGE or name.endswith(_METADATA) or _WORLD_BANK_METADATA.match(name):
        return True
    is_readme = name.lower() == "readme.md"
    return is_readme and any(other == PACKAGE or other.endswith(_METADATA) for other in _names_beside(file))


def resources(package: InputFile) -> list[InputFile]:
    """The files of a data package. One outside its folder is no part of it."""
    paths = (dig(resource, "path") or "" for resource in listed(_json(package).get("resources")))
    inside = (path for path in paths if not path.startswith("/") and ".." not in PurePosixPath(path).parts)
    if not (files := [file for path in inside if (file := _beside(package, path))]):
        raise BadInput("None of its resources is a file in its folder. Download them there.")
    return files


def described_beside(file: InputFile) -> Description:
    """By a data package in its folder or the one above, or by Our World in Data's metadata."""
    path = PurePosixPath(file.name)
    if metadata := _beside(file, file.path.stem + _METADATA):
        return _by_metadata(_json(metadata))
    for place, own_path in ((PACKAGE, path.name), (f"../{PACKAGE}", f"{path.parent.name}/{path.name}")):
        package = _json(found) if (found := _beside(file, place)) else {}
        for resource in listed(package.get("resources")):
            if posixpath.normpath(dig(resource, "path") or "") == own_path:
                return _by_package(package, resource)
    return Description()


def _by_package(package: dict[str, Any], resource: dict[str, Any]) -> Description:
    source = next(iter(listed(resource.get("sources") or package.get("sources") or [])), {})
    indicator = dig(package, "worldbank", "indicator")
    url = WORLD_BANK_PAGE.format(indicator.upper()) if indicator else dig(source, "path") or dig(package, "homepage")
    is_one_of_several = len(listed(package.get("resources"))) > 1
    fields = listed(dig(resource, "schema", "fields", of=list))
    return Description(
        title=(dig(resource, "title") or dig(resource, "name") if is_one_of_several else dig(package, "title")) or "",
        headings=(dig(package, "title") or "",),
        publisher=WORLD_BANK if indicator else dig(source, "title") or dig(source, "name"),
        url=url if is_web_address(url) else None,
        date=_day(dig(package, "last_updated") or dig(package, "updated") or dig(package, "created")),
        columns={name: (name, dig(one, "unit") or "") for one in fields if (name := dig(one, "name"))},
    )


def _by_metadata(metadata: dict[str, Any]) -> Description:
    columns = dig(metadata, "columns", of=dict) or {}
    titles: dict[str, tuple[str, str]] = {}
    for name, column in columns.items():
        # The short title may lack what narrows the whole one, as in "Life expectancy - Sex: female".
        short = dig(column, "titleShort") or name
        lacking = [word for word in narrowing_words(name) if word not in narrowing_words(short)]
        named = (", ".join([short, *lacking]), dig(column, "unit") or "")
        titles |= dict.fromkeys([name, short, dig(column, "shortName") or name], named)
    url = dig(metadata, "chart", "originalChartUrl")
    updated = max(filter(None, (_day(dig(column, "lastUpdated")) for column in columns.values())), default=None)
    return Description(
        headings=(dig(metadata, "chart", "title") or "",),
        publisher=OUR_WORLD_IN_DATA,
        url=url if is_web_address(url) else None,
        date=updated or _day(dig(metadata, "dateDownloaded")),
        columns=titles,
    )


def _day(written: str | None) -> datetime.date | None:
    time = read_time(written.strip()) if written else None
    return time.date() if time else None


def _json(file: InputFile) -> dict[str, Any]:
    try:
        return dig(orjson.loads(whole_text(replace(file, encoding=None).lines())), of=dict) or {}
    except orjson.JSONDecodeError as error:
        raise BadInput(f"{file.label} is not valid JSON ({error}).") from None


def _beside(file: InputFile, relative: str) -> InputFile | None:
    name = posixpath.normpath(posixpath.join(posixpath.dirname(file.name), relative))
    if isinstance(file, Member):
        return replace(file, name=name, entry=entry) if (entry := file.archive.NameToInfo.get(name)) else None
    return replace(file, name=name) if Path(name).is_file() else None


def _names_beside(file: InputFile) -> list[str]:
    if isinstance(file, Member):
        return [PurePosixPath(name).name for name in file.archive.namelist()]
    return [path.name for path in Path(file.name).parent.iterdir()]
