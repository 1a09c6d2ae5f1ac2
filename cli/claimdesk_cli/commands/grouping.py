"""`claimdesk group`: which rows tell the same story, with no service running."""

from textwrap import shorten
from typing import TYPE_CHECKING, Any

from claimdesk.records.matches import Place
from claimdesk_cli import options
from claimdesk_cli.commands.checking import document_rows

if TYPE_CHECKING:
    from claimdesk.readers.documents import DocumentRow

CHARACTERS_SHOWN = 100


def group(
    names: options.Files,
    as_json: options.Json = False,
    format: options.Format = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = None,
) -> None:
    """Take each row as one post, and number the stories that they tell."""
    from claimdesk.inference.runtime import Runtime
    from claimdesk.match.embedding import DeskEmbedder
    from claimdesk.match.stories import Grouper, judge_on_demand
    from claimdesk.settings import load_settings

    def describe(row: "DocumentRow", place: Place | None) -> dict[str, Any] | str:
        if as_json:
            return {"id": row.id, "story": place and place.story, "opposite": bool(place and place.opposite)}
        story = f"story {place.story}{', opposite' if place.opposite else ''}" if place else "no story"
        return f"{story:<20} {shorten(row.document.text, CHARACTERS_SHOWN, placeholder=' …')}"

    rows, settings = document_rows(names, None, format, encoding, text_field), load_settings()
    runtime = Runtime.from_settings(settings)
    grouper = Grouper(DeskEmbedder(runtime, settings.languages), judge_on_demand(runtime))
    rows.answer(lambda batch: grouper.group([row.document.text for row in batch]), describe, runtime, as_json=as_json)
