"""The one form of a claim's page. Every button sends all of it, and what was typed is kept before anything is done."""

from dataclasses import dataclass, fields
from secrets import token_hex
from typing import Any

from flask import abort, current_app, request
from itsdangerous import BadSignature, URLSafeSerializer
from sqlalchemy import Connection, Row

from claimdesk.records.evidence import Bearing
from claimdesk.text import storable
from claimdesk_dashboard.context import MAX_ID, as_id, me
from claimdesk_db.desk import drafts, reviews
from claimdesk_db.desk.citations import CITATIONS, Citation
from claimdesk_db.desk.claims import StoredClaim
from claimdesk_db.desk.drafts import Content, Draft, Origin, Part
from claimdesk_db.desk.triage import State

_FIELDS = {
    Part.LINK: ("link", "title", "quote", "bearing"),
    Part.WORDING: ("wording",),
    Part.ORIGINAL: ("original",),
    Part.NOTE: ("note",),
}
_BLANK = {part: dict.fromkeys(names, "") for part, names in _FIELDS.items()}
_BLANK[Part.LINK]["bearing"] = Bearing.AGAINST


@dataclass(frozen=True, slots=True)
class Form:
    """What the page's fields hold. `unsaved` names the parts that hold a draft. `spare` drafts have no field here."""

    page: str
    contents: dict[Part, Content]
    unsaved: dict[Part, Row[Any]]
    spare: list[Row[Any]]

    @property
    def review(self) -> Draft | None:
        return Draft.from_content(self.contents[Part.REVIEW]) if Part.REVIEW in self.contents else None

    @property
    def shown(self) -> dict[Part, str]:
        return {part: drafts.digest(content) for part, content in self.contents.items()}


def filled(connection: Connection, stored: StoredClaim) -> Form:
    """Each part holds the user's latest draft of it, or else what is saved."""
    saved = _saved(connection, stored)
    latest: dict[Part, Row[Any]] = {}
    spare = []
    for row in drafts.of(connection, me(), stored.id):
        if row.part in saved and row.part not in latest:
            latest[Part(row.part)] = row
        else:
            spare.append(row)
    unsaved = {part: row for part, row in latest.items() if row.content != saved[part]}
    return Form(token_hex(8), saved | {part: row.content for part, row in unsaved.items()}, unsaved, spare)


def _saved(connection: Connection, stored: StoredClaim) -> dict[Part, Content]:
    """The parts that this claim's page has for this user, as they are with no draft."""
    if stored.repeat_of:
        return {}
    parts = {Part.REVIEW: reviews.as_draft(connection, stored).as_content(), Part.LINK: _BLANK[Part.LINK]}
    if not stored.published_id:
        parts |= {Part.WORDING: {"wording": stored.text}, Part.ORIGINAL: _BLANK[Part.ORIGINAL]}
    if stored.state == State.DRAFT and me().is_editor:
        parts[Part.NOTE] = _BLANK[Part.NOTE]
    return parts


def keep(connection: Connection, claim_id: int) -> None:
    """Store each part that was sent as a draft."""
    for part in (part for part in Part if f"shown-{part}" in request.form):
        content = review().as_content() if part is Part.REVIEW else {name: typed(name) for name in _FIELDS[part]}
        if content == _BLANK.get(part):
            drafts.discard(connection, origin(claim_id, part))
        else:
            drafts.keep(connection, origin(claim_id, part), content)


def origin(claim_id: int, part: Part) -> Origin:
    return Origin(me(), claim_id, part, page=typed("page"), shown=typed(f"shown-{part}"))


def typed(name: str) -> str:
    return storable(request.form.get(name, "")).replace("\r\n", "\n").strip()


def review() -> Draft:
    return Draft(
        **{field.name: typed(field.name) for field in fields(Draft) if field.type is str},
        links=tuple(request.form.getlist("links", storable)),
        added=tuple(map(unsealed, request.form.getlist("added"))),
        rejected=tuple(request.form.getlist("rejected", storable)),
        revises=request.form.get("revises", type=as_id),
    )


def seen_version() -> int:
    """The version of the claim that the page showed."""
    return request.form.get("version", 0, as_id)


def other_claim(name: str) -> tuple[int, int] | None:
    """The id and version of another claim, from a button whose value is ID:VERSION."""
    if name not in request.form:
        return None
    try:
        id, version = request.form[name].split(":")
        return as_id(id), min(max(int(version), 0), MAX_ID)
    except ValueError:
        abort(400, "That button names no claim.")


def sealed(citation: Citation) -> str:
    """A citation as a form's value. It is signed, so nobody can pass their own words off as the corpus's."""
    return _signer().dumps(CITATIONS.dump_python([citation], mode="json"))


def unsealed(value: str) -> Citation:
    try:
        return CITATIONS.validate_python(_signer().loads(value))[0]
    except BadSignature:
        abort(400, "That citation did not come from this desk.")


def _signer() -> URLSafeSerializer:
    return URLSafeSerializer(current_app.config["SECRET_KEY"], salt="citation")
