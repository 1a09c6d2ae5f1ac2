"""What every format is read into: named fields, and the place that they came from."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from claimdesk.errors import BadInput
from claimdesk.readers.files import InputFile
from claimdesk.records.documents import AccountChange
from claimdesk.text import storable

ID_FIELDS = ("id", "id_str", "post_id", "tweet_id", "guid")
AUTHOR_FIELDS = ("author", "username", "user_name", "screen_name", "user", "handle", "speaker", "page_name")
URL_FIELDS = ("url", "link", "permalink")

# A database that exports names in one case leaves no mark between their words.
_RUN_TOGETHER = {
    name.replace("_", ""): name
    for name in """created_at published_at date_published date_modified pub_date review_date claim_date full_text
    screen_name post_id tweet_id claim_reviewed alternate_name alternative_name textual_rating rating_value
    best_rating""".split()
}


@dataclass(slots=True)
class Row:
    """The names of `fields` are those that `field_name` gives. A platform knows its post by `key`.

    A row that is `deleted`, or tells of an `account`, has no text. `file` is the one that it was read from.
    """

    line: int | None
    fields: dict[str, Any]
    platform: str | None = None
    key: str | None = None
    deleted: bool = False
    account: AccountChange | None = None
    file: InputFile | None = None
    cues: tuple[tuple[int, float], ...] = ()

    @property
    def id(self) -> str | int | None:
        """A whole number stays one, so that a result carries the id as it was given."""
        value = self.fields.get("id")
        return value if type(value) is int else self.first(ID_FIELDS)

    def first(self, names: Sequence[str]) -> str | None:
        """The first of these fields that holds a plain value."""
        for name in names:
            value = self.fields.get(name)
            if value is not None and not isinstance(value, dict | list) and (text := str(value).strip()):
                return storable(text)
        return None

    def text(self, field: "TextField") -> str:
        name = field.among(self.fields)
        value = self.fields[name]
        if not isinstance(value, str):
            raise BadInput(f'Its "{name}" is {"null" if value is None else "not a string"}.')
        return value


def post(platform: str, key: str | None, deleted: bool = False, **fields: Any) -> Row:
    return Row(None, fields, platform, key and storable(key), deleted)


def dig(value: Any, *path: Any, of: type = str) -> Any:
    """What lies at this path of a stranger's JSON, if it is there and of this type."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        else:
            value = value[step] if isinstance(value, list) and isinstance(step, int) and step < len(value) else None
    return value if isinstance(value, of) else None


def listed(value: Any) -> list[dict[str, Any]]:
    """The objects of a list, or a lone object as a list."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


@dataclass(frozen=True, slots=True)
class Rejected:
    file: str
    line: int | None
    cause: str
    id: str | int | None = None

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.cause}" if self.line else f"{self.file}: {self.cause}"


@dataclass(frozen=True, slots=True)
class Unreadable:
    """A row, or without a `line` a larger part of a file, that its format could not make out."""

    line: int | None
    cause: str


@dataclass(frozen=True, slots=True)
class Remark:
    """Something that whoever reads a file should know, although it is no fault."""

    text: str


Item = Row | Unreadable | Remark


@dataclass(frozen=True, slots=True)
class TextField:
    """The first of `preferred` that is present, else the only one of `others`. The user may have `named` it."""

    preferred: tuple[str, ...]
    others: tuple[str, ...] = ()
    named: bool = False

    def among(self, names: Collection[str]) -> str:
        for name in self.preferred:
            if name in names:
                return name
        found = [name for name in self.others if name in names]
        if len(found) == 1:
            return found[0]
        raise BadInput(self.not_among(names))

    def not_among(self, names: Collection[str]) -> str:
        """Why none of these names is taken for the text."""
        several = any(name in self for name in names)
        problem = "Several fields could hold its text" if several else f'It has no "{self.preferred[0]}" field'
        listed = ", ".join(list(names)[:30])[:400] or "none"
        return f"{problem} (its fields: {listed}). Name the right one with --text-field."

    def is_filled_in(self, record: dict[str, Any]) -> bool:
        """Then the object is a row itself, and not a holder of rows."""
        return any(name in self and not isinstance(held, dict | list) for name, held in named_fields(record).items())

    def __contains__(self, name: str) -> bool:
        return name in self.preferred or name in self.others


@lru_cache(maxsize=1024)
def field_name(written: str) -> str:
    """`Created At`, `created-at`, `createdAt` and `CREATEDAT` are all `created_at`."""
    name = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", "_", written).strip("_").lower()
    return _RUN_TOGETHER.get(name, name)


def named_fields(record: dict[str, Any]) -> dict[str, Any]:
    fields = {field_name(name): value for name, value in record.items()}
    if len(fields) < len(record):  # as with "id" and "_id": the exact name wins
        fields |= {name: record[name] for name in fields if name in record}
    return fields
