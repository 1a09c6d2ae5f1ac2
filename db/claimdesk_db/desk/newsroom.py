"""What a desk's editors choose: the name that it publishes under, and its ratings."""

from dataclasses import dataclass

from sqlalchemy import Connection, select, update

from claimdesk.errors import BadInput
from claimdesk.records.verdicts import Label
from claimdesk.text import canonical, storable
from claimdesk_db.schema.jobs import deployment

DEFAULT_PUBLISHER = "Claimdesk"
DEFAULT_RATINGS: dict[str, Label | None] = {
    "True": Label.SUPPORTED,
    "Mostly true": Label.SUPPORTED,
    "Misleading": None,
    "False": Label.REFUTED,
    "Unverifiable": Label.UNSURE,
}
MAX_RATINGS = 12
MAX_NAME_CHARACTERS = 100


@dataclass(frozen=True, slots=True)
class Newsroom:
    """Each rating has the verdict that would agree with it, if any would."""

    publisher: str
    ratings: dict[str, Label | None]


def read(connection: Connection) -> Newsroom:
    publisher, ratings = connection.execute(select(*deployment.c["publisher", "ratings"])).one()
    own = {name: Label(label) if label else None for name, label in ratings or ()}
    return Newsroom(publisher or DEFAULT_PUBLISHER, own or DEFAULT_RATINGS)


def write(connection: Connection, publisher: str, ratings: list[tuple[str, Label | None]]) -> None:
    """Reviews keep the rating that they were given."""
    publisher, *names = (canonical(storable(name)) for name in (publisher, *(name for name, _ in ratings)))
    if not all(0 < len(name) <= MAX_NAME_CHARACTERS for name in (publisher, *names)):
        raise BadInput(f"The desk and each rating need a name of up to {MAX_NAME_CHARACTERS} characters.")
    if not 2 <= len({name.casefold() for name in names}) == len(names) <= MAX_RATINGS:
        raise BadInput(f"A scale has from 2 to {MAX_RATINGS} ratings, each with a name of its own.")
    scale = [[name, label] for name, (_, label) in zip(names, ratings, strict=True)]
    connection.execute(update(deployment).values(publisher=publisher, ratings=scale))
