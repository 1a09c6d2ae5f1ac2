"""`claimdesk corpus`: the trusted text."""

import datetime
import shutil
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from enum import StrEnum
from itertools import accumulate
from typing import TYPE_CHECKING, Annotated

import typer

from claimdesk.errors import BadInput, Unavailable
from claimdesk.records.evidence import Page
from claimdesk_cli import options
from claimdesk_cli.terminal import Advance, counted, progress, say, show, show_json

if TYPE_CHECKING:
    from pathlib import Path

    from claimdesk.evidence.corpus.search import Corpus
    from claimdesk.readers.files import InputFile

app = typer.Typer(no_args_is_help=True, help="Add to, search and inspect the trusted text. It needs no service.")

WIKIMEDIA = "https://dumps.wikimedia.org"

LeadOnly = Annotated[bool, typer.Option("--lead-only", help="Keep only each page's introduction.")]


class Wiki(StrEnum):
    SIMPLE = "simplewiki"
    ENGLISH = "enwiki"


@dataclass(frozen=True, slots=True)
class Imported:
    """Counts of pages, of the earlier pages that they replaced, and of rejected rows."""

    added: int
    replaced: int
    rejected: int

    def __str__(self) -> str:
        said = f"Added {counted(self.added, 'page')}, replacing {self.replaced:,}"
        return f"{said}, and rejected {counted(self.rejected, 'row')}." if self.rejected else f"{said}."


def _folder() -> "Path":
    from claimdesk.settings import load_settings

    settings = load_settings()
    if settings.corpus is None:
        settings.make_home()
    return settings.corpus_folder


def _corpus() -> "Corpus":
    from claimdesk.evidence.corpus.search import Corpus
    from claimdesk.settings import load_settings

    return Corpus(load_settings().corpus_folder)


def _date(written: str) -> datetime.date:
    from claimdesk.readers.times import required_time

    try:
        return required_time(written).date()
    except BadInput as error:
        raise typer.BadParameter(str(error)) from None


def import_pages(
    folder: "Path",
    files: list["InputFile"],
    collection: str | None,
    lead_only: bool,
    *,
    date: datetime.date | None = None,
    whole_files: bool = False,
) -> Imported:
    """One new version for all of the files. Pages of other files are replaced only if a `collection` is named."""
    from claimdesk.evidence.corpus.writer import edit_corpus
    from claimdesk.readers.pages import collection_name, read_pages

    added = rejected = 0

    def pages(file: "InputFile", before: int, advance: Advance) -> Iterator[Page]:
        nonlocal rejected
        for number, page in enumerate(read_pages(file, lead_only=lead_only, date=date)):
            if isinstance(page, Page):
                yield page
            elif whole_files and page.line is None:
                raise BadInput(str(page))
            else:
                rejected += 1
                say(str(page))
            if number % 100 == 0:
                advance(before + file.bytes_read)

    sizes = [file.size or 0 for file in files]
    with edit_corpus(folder) as writer, progress("Indexing", sum(sizes) or None) as advance:
        for file, before in zip(files, accumulate(sizes, initial=0), strict=False):
            if collection:
                added += writer.add(pages(file, before, advance), collection)
            else:
                added += writer.add_file(pages(file, before, advance), collection_name(file), file.lasting_path)
        if not added:
            raise BadInput("No page was found, so the corpus is as it was.")
    if writer.kept_beside:
        say(
            f"Other files gave pages with the same id, URL or title as {writer.kept_beside:,} of these. Both are kept. "
            "To replace the others, add this again and name their collection with --collection."
        )
    return Imported(added, writer.replaced, rejected)


def mention_undated_pages() -> None:
    from claimdesk.evidence.corpus.versions import undated_collections
    from claimdesk.settings import load_settings

    if names := undated_collections(load_settings().corpus_folder):
        say(
            f"An earlier Claimdesk added pages to {', '.join(names)}. They have no dates, so outdated evidence may "
            "decide a claim. Add them again with claimdesk corpus add, or claimdesk corpus download."
        )


@app.command()
def add(
    names: options.Files,
    collection: Annotated[
        str | None, typer.Option(help="Replace pages here, whichever file they came from. By default, the file's name.")
    ] = None,
    date: Annotated[
        datetime.date | None,
        typer.Option(parser=_date, metavar="YYYY[-MM[-DD]]", help="For pages without a date. By default, today."),
    ] = None,
    lead_only: LeadOnly = False,
    as_json: options.Json = False,
    format: options.Format = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = None,
) -> None:
    """Add pages. Those that came from the same file before are replaced, by id, URL or title."""
    files = options.input_files(names, format, encoding, text_field)
    imported = import_pages(_folder(), files, collection, lead_only, date=date)
    if as_json:
        show_json(asdict(imported))
    else:
        show(str(imported))
    raise typer.Exit(1 if imported.rejected else 0)


@app.command()
def download(
    wiki: Wiki,
    lead_only: LeadOnly = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask once the size is known.")] = False,
    mirror: Annotated[str, typer.Option(help="Where Wikimedia's dumps are.")] = WIKIMEDIA,
) -> None:
    """Fetch and index a Wikipedia. If it is cut off, run it again to carry on."""
    from rich.filesize import decimal

    from claimdesk.evidence.corpus.download import Dump
    from claimdesk.readers.files import InputFile
    from claimdesk.settings import load_settings

    folder = _folder()
    under_way = folder / "downloads" / f"{wiki}{'-leads' if lead_only else ''}"
    settings = load_settings()
    if settings.contact is None and mirror == WIKIMEDIA:
        say("Wikimedia asks who is downloading. Set CLAIMDESK_CONTACT to your e-mail address.")
    dump = Dump(wiki, under_way, mirror, settings.contact, allow_private=settings.allow_private_links)
    parts = dump.parts()
    left = [part for part in parts if not part.indexed]
    total, to_go = (decimal(sum(part.size for part in some)) for some in (parts, left))
    say(f"{wiki} is {total} in {counted(len(parts), 'part')}" + (f", with {to_go} to go." if left != parts else "."))
    if not yes and sys.stdin.isatty():
        typer.confirm("Download it?", default=True, abort=True, err=True)
    added = replaced = 0
    for number, part in enumerate(left, len(parts) - len(left) + 1):
        with progress(f"Downloading part {number} of {len(parts)}", part.size) as advance:
            dump.fetch(part, advance)
        try:
            imported = import_pages(folder, [InputFile(str(part.file))], wiki.value, lead_only, whole_files=True)
        except BadInput:
            part.file.unlink()
            raise Unavailable(f"Part {number} arrived damaged. Run this again to fetch it anew.") from None
        part.mark_indexed()
        added += imported.added
        replaced += imported.replaced
    shutil.rmtree(under_way, ignore_errors=True)
    show(str(Imported(added, replaced, rejected=0)))


@app.command()
def search(
    words: str,
    limit: Annotated[int, typer.Option(min=1, max=20, help="How many sentences.")] = 5,
    as_json: options.Json = False,
) -> None:
    """Show the sentences that the verifier would start from."""
    from claimdesk.evidence.corpus.shortlist import Shortlister
    from claimdesk.settings import load_settings
    from claimdesk.text import claim_text
    from claimdesk.verify.engines import verifier_folder

    shortlister = Shortlister.load(verifier_folder(load_settings()))
    candidates = shortlister.find(_corpus(), claim_text(words))[:limit]
    for candidate in candidates:
        found = candidate.sentence
        if as_json:
            show_json(
                {"title": found.title, "text": found.text, "url": found.url, "score": round(candidate.likelihood, 4)}
            )
        else:
            show(f"{found.title}: {found.text}")
    if not candidates:
        say("No page has any of these words.")


@app.command()
def stats(as_json: options.Json = False) -> None:
    """Show the corpus's version, size and collections."""
    from rich.filesize import decimal

    corpus = _corpus()
    collections, size = corpus.collections(), corpus.size_in_bytes()
    pages = sum(collections.values())
    mention_undated_pages()
    if as_json:
        show_json({"version": corpus.version, "pages": pages, "bytes": size, "collections": collections})
        return
    show(f"Version {corpus.version}: {counted(pages, 'page')}, {decimal(size)}")
    for name, count in collections.items():
        show(f"{count:>12,}  {name}")


@app.command()
def remove(
    collection: str,
    title: Annotated[str | None, typer.Option(help="Remove only the pages of this title.")] = None,
    as_json: options.Json = False,
) -> None:
    """Remove a collection, or a page of it. Stored verdicts keep their evidence."""
    from claimdesk.evidence.corpus.writer import edit_corpus

    with edit_corpus(_folder()) as writer:
        removed = writer.remove(collection, title)
    if as_json:
        show_json({"removed": removed})
    else:
        show(f"Removed {counted(removed, 'page')}.")
