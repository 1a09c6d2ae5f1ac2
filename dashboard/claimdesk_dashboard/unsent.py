"""A form that could not be taken, as when the sign-in has ended. Its text is shown, and it can be sent again."""

import re
from dataclasses import dataclass

from flask import request
from pydantic import TypeAdapter, ValidationError
from werkzeug.exceptions import RequestEntityTooLarge

from claimdesk_dashboard.context import desk_url

# The fields that hold a person's own words.
PROSE = ("text", "rationale", "correction", "wording", "link", "title", "quote", "note", "passage", "speakers")

_PATH_ON_THIS_SITE = re.compile(r"/(?!/)[\w/?=&%+.-]*", re.ASCII)


@dataclass(frozen=True, slots=True)
class Unsent:
    path: str
    fields: list[tuple[str, str]]

    @property
    def texts(self) -> list[str]:
        return [value for name, value in self.fields if name in PROSE and value.strip()]

    def as_field(self) -> str:
        """For the sign-in form to carry, since a cookie is too small."""
        return _UNSENT.dump_json(self).decode()


_UNSENT = TypeAdapter(Unsent)


def of_request() -> Unsent | None:
    """The form that was posted, or the one that it carries. Never another site's, and never one with a password."""
    if request.method != "POST" or not _comes_from_this_site():
        return None
    try:
        if request.blueprint == "accounts":
            found = _UNSENT.validate_json(request.form.get("unsent", ""))
        else:
            fields = [(name, value) for name, value in request.form.items(multi=True) if name != "csrf_token"]
            found = Unsent(request.full_path.rstrip("?"), fields)
    except (ValidationError, RequestEntityTooLarge):
        return None
    return found if is_on_this_site(found.path) else None


def is_on_this_site(path: str) -> bool:
    return bool(_PATH_ON_THIS_SITE.fullmatch(path))


def _comes_from_this_site() -> bool:
    """Browsers name the origin of every POST. A proxy may hide ours, and then they vouch for it in another header."""
    own = (None, request.host_url.rstrip("/"), desk_url())
    return request.origin in own or request.headers.get("Sec-Fetch-Site") == "same-origin"
