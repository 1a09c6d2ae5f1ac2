"""Which row of a table names its columns. Reports put a title and notes above it."""

from collections.abc import Iterable, Sequence
from itertools import islice, pairwise

from claimdesk.errors import BadInput
from claimdesk.readers.rows import AUTHOR_FIELDS, ID_FIELDS, URL_FIELDS, TextField, field_name
from claimdesk.readers.times import DATE_FIELDS, TIME_FIELDS

MAX_ROWS_ABOVE_HEADER = 30
MIN_SENTENCE_WORDS = 4

Cells = Sequence[str]

_USUAL_NAMES = frozenset({*ID_FIELDS, *AUTHOR_FIELDS, *URL_FIELDS, *TIME_FIELDS, *DATE_FIELDS, "title"})


def find_header(rows: Iterable[Cells], text_field: TextField) -> int | None:
    """Its index among these filled rows, of which no more are taken than need be: they may come from a slow pipe.

    A note such as "Content: all posts" may name a text field too, so a later row that is more like a header wins.
    """
    best, best_likeness, column = None, (0, 0), 0
    for index, cells in enumerate(islice(rows, MAX_ROWS_ABOVE_HEADER)):
        filled = [cell for cell in cells if cell.strip()]
        if best is not None and len(filled) >= min(2, best_likeness[1]) and _is_sentence("".join(cells[column:][:1])):
            break
        names = [field_name(cell) for cell in cells]
        texts = [place for place, name in enumerate(names) if name in text_field]
        known = len(texts) + len(_USUAL_NAMES.intersection(names))
        is_data = best is not None and any(cell.strip().isdigit() or _is_sentence(cell) for cell in filled)
        if texts and not is_data and (known, len(filled)) > best_likeness:
            best, best_likeness, column = index, (known, len(filled)), texts[0]
            if known > len(texts):
                break
    return best


def column_names(header: Cells, text_field: TextField) -> list[str]:
    """Of two columns with one name the first counts, since exports put a parent's or a quoted post's columns last."""
    names = [field_name(cell) for cell in header]
    if names.count(text := text_field.among(names)) > 1:
        raise BadInput(f'Two columns are named "{text}". Rename one.')
    first_places = {name: place for place, name in reversed(list(enumerate(names)))}
    return [name if first_places[name] == place else "" for place, name in enumerate(names)]


def names_without_header(rows: Sequence[Cells], text_field: TextField) -> list[str]:
    """Where sentences fill one column from the first row on, that is the text. Numbers in the first are the ids."""
    columns = list(zip(*rows, strict=False))
    of_sentences = [place for place, cells in enumerate(columns) if 2 * sum(map(_is_sentence, cells)) > len(cells)]
    is_plain = len(of_sentences) == 1 and _is_sentence(rows[0][of_sentences[0]]) and not _is_in_doubt(rows, columns)
    if text_field.named or not is_plain:
        raise _no_text_column(rows, text_field)
    names = [""] * len(columns)
    if all(map(str.isdigit, columns[0])) and len(set(columns[0])) == len(rows):
        names[0] = "id"
    names[of_sentences[0]] = text_field.preferred[0]
    return names


def _is_in_doubt(rows: Sequence[Cells], columns: Sequence[Cells]) -> bool:
    """The first row may be a header of unknown names, or the cells may be sentences that fell apart at their commas."""
    names_numbers = any(cells[1:] and not cells[0].isdigit() and all(map(str.isdigit, cells[1:])) for cells in columns)
    is_ragged = any(any(cells[len(columns) :]) for cells in rows)
    runs_on = any(
        after.startswith(" ") or (_is_sentence(cell) and cell[-1].isdigit() and after[:3].isdigit())
        for cells in rows
        for cell, after in pairwise(cells)
    )
    return names_numbers or is_ragged or runs_on


def _no_text_column(rows: Sequence[Cells], text_field: TextField) -> BadInput:
    widest = max(([field_name(cell) for cell in cells if cell.strip()] for cells in rows), key=len)
    return BadInput(f"{text_field.not_among(widest)} If it has no header row, add one.")


def _is_sentence(cell: str) -> bool:
    return len(cell.split(maxsplit=MIN_SENTENCE_WORDS)) >= MIN_SENTENCE_WORDS
