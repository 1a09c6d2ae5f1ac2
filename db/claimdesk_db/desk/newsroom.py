"""What a desk's editors choose: the name that it publishes under, its ratings, and whether its reviews have pages."""

from dataclasses import dataclass

from sqlalchemy import Connection, select, update

from claimdesk.errors import BadInput
from claimdesk.records.verdicts import Label
from claimdesk.text import canonical, storable
from claimdesk_db.refusals import ChangedMeanwhile
from claimdesk_db.schema.reviews import newsroom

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
    public_pages: bool
    version: int


def read(connection: Connection) -> Newsroom:
    row = connection.execute(select(newsroom)).one()
    own = {name: Label(label) if label else None for name, label in row.ratings or ()}
    return Newsroom(row.publisher or DEFAULT_PUBLISHER, own or DEFAULT_RATINGS, row.public_pages, row.version)


def write(
    connection: Connection, publisher: str, ratings: list[tuple[str, Label | None]], public_pages: bool, version: int
) -> None:
    """Replace the choices of `version`. Reviews keep their rating, and published ones their publisher."""
    publisher, *names = (canonical(storable(name)) for name in (publisher, *(name for name, _ in ratings)))
    if not all(0 < len(name) <= MAX_NAME_CHARACTERS for name in (publisher, *names)):
        raise BadInput(f"The desk and each rating need a name of up to {MAX_NAME_CHARACTERS} characters.")
    if not 2 <= len({name.casefold() for name in names}) == len(names) <= MAX_RATINGS:
        raise BadInput(f"A scale has from 2 to {MAX_RATINGS} ratings, each with a name of its own.")
    scale = [[name, label] for name, (_, label) in zip(names, ratings, strict=True)]
    chosen = {"publisher": publisher, "ratings": scale, "public_pages": public_pages}
    stored = connection.execute(select(newsroom).with_for_update()).one()._asdict()
    if stored | chosen == stored:
        return
    if stored["version"] != version:
        raise ChangedMeanwhile("Nothing was saved, because these settings were changed after you opened the page.")
    connection.execute(update(newsroom).values(**chosen, version=version + 1))
