"""`claimdesk corpus`: the trusted text and tables."""

import datetime
import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import TYPE_CHECKING, Annotated

import typer

from claimdesk.errors import BadInput, Unavailable
from claimdesk.records.evidence import Page
from claimdesk.records.languages import ENGLISH, KNOWN, language_name
from claimdesk_cli import options, tables
from claimdesk_cli.terminal import Advance, counted, progress, say, show, show_json

if TYPE_CHECKING:
    from pathlib import Path

    from claimdesk.evidence.corpus.search import Corpus
    from claimdesk.readers.files import InputFile
    from claimdesk.readers.tables.descriptions import Corrections
    from claimdesk.records.tables import Table

app = typer.Typer(
    no_args_is_help=True, help="Add to, search and inspect the trusted text and tables. It needs no service."
)

WIKIMEDIA = "https://dumps.wikimedia.org"
WORLD_BANK_API = "https://api.worldbank.org"
WORLD_BANK = "worldbank"
# Each Wikipedia that can be downloaded, with its language.
WIKIS = {"simplewiki": ENGLISH} | {f"{language}wiki": language for language in KNOWN}

LeadOnly = Annotated[bool, typer.Option("--lead-only", help="Keep only each page's introduction.")]


@dataclass(frozen=True, slots=True)
class Imported:
    """Counts of pages, of the earlier pages that they replaced, and of rejected rows. Likewise for tables."""

    added: int = 0
    replaced: int = 0
    rejected: int = 0
    tables: int = 0
    tables_replaced: int = 0

    def __str__(self) -> str:
        parts = [f"{counted(self.added, 'page')}, replacing {self.replaced:,}"] if self.added or not self.tables else []
        parts += [f"{counted(self.tables, 'table')}, replacing {self.tables_replaced:,}"] if self.tables else []
        said = f"Added {', and '.join(parts)}"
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


def _downloadable(written: str) -> str:
    if written != WORLD_BANK and written not in WIKIS:
        raise typer.BadParameter(f"{written!r} is not worldbank, simplewiki, or a language's Wikipedia such as eswiki.")
    return written


def import_pages(
    folder: "Path",
    files: list["InputFile"],
    collection: str | None,
    lead_only: bool,
    *,
    corrections: "Corrections | None" = None,
    as_table: bool = False,
    whole_files: bool = False,
    on_table: Callable[["Table"], None] = lambda _: None,
) -> Imported:
    """One new version for all of the files. What other files gave is replaced only if a `collection` is named."""
    from claimdesk.evidence.corpus.passages import with_languages
    from claimdesk.evidence.corpus.writer import edit_corpus
    from claimdesk.readers.pages import collection_name
    from claimdesk.readers.tables.descriptions import Corrections
    from claimdesk.readers.trusted import TrustedReader
    from claimdesk.records.tables import Table
    from claimdesk.settings import load_settings

    reader, languages = TrustedReader(corrections or Corrections(), lead_only, as_table), load_settings().languages
    added = rejected = tables_added = 0

    def pages(file: "InputFile", before: int, advance: Advance) -> Iterator[Page]:
        """Its tables are added as they are met."""
        nonlocal rejected, tables_added
        for number, found in enumerate(reader.read(file)):
            if isinstance(found, Page):
                yield found
            elif isinstance(found, Table):
                name = collection or collection_name(file)
                writer.tables.add(found, name, file.lasting_path, replace_by_title=bool(collection))
                tables_added += 1
                on_table(found)
            elif whole_files and found.line is None:
                raise BadInput(str(found))
            else:
                rejected += 1
                say(str(found))
            if number % 100 == 0:
                advance(before + file.bytes_read)

    sizes = [file.size or 0 for file in files]
    with edit_corpus(folder) as writer, progress("Indexing", sum(sizes) or None) as advance:
        for file, before in zip(files, accumulate(sizes, initial=0), strict=False):
            found = with_languages(pages(file, before, advance), languages)
            if collection:
                added += writer.add(found, collection)
            else:
                added += writer.add_file(found, collection_name(file), file.lasting_path)
        if not added and not tables_added:
            raise BadInput("No page was found, nor any table, so the corpus is as it was.")
    if writer.kept_beside:
        say(
            f"Other files gave pages with the same id, URL or title as {writer.kept_beside:,} of these. Both are kept. "
            "To replace the others, add this again and name their collection with --collection."
        )
    return Imported(added, writer.replaced, rejected, tables_added, writer.tables.replaced)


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
        typer.Option(parser=_date, metavar="YYYY[-MM[-DD]]", help="For what has no date. By default, today."),
    ] = None,
    lead_only: LeadOnly = False,
    as_json: options.Json = False,
    format: options.Format = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = None,
    as_table: tables.AsTable = False,
    measure: tables.Measure = None,
    unit: tables.Unit = None,
    scale: tables.Scale = None,
    place: tables.Place = None,
    period: tables.OnePeriod = None,
    publisher: tables.Publisher = None,
    url: tables.Url = None,
    decimal: tables.Decimal = None,
    renames: tables.Renames = None,
) -> None:
    """Add pages and tables. Those that came from the same file before are replaced."""
    from claimdesk.readers.tables.descriptions import Corrections

    files = options.input_files(names, format, encoding, text_field)
    corrections = Corrections(
        measure=measure,
        unit=unit,
        scale=scale,
        place=place,
        period=tables.period(period),
        publisher=publisher,
        url=tables.link(url),
        date=date,
        decimal=decimal,
        renamed=tables.renamed(renames),
    )
    understood: list[object] = []

    def note(table: "Table") -> None:
        understood.append(tables.table_json(table) if as_json else tables.table_text(table))

    imported = import_pages(
        _folder(), files, collection, lead_only, corrections=corrections, as_table=as_table, on_table=note
    )
    if as_json:
        counts = {"added": imported.added, "replaced": imported.replaced, "rejected": imported.rejected}
        show_json(counts | ({"tables": understood, "tables_replaced": imported.tables_replaced} if understood else {}))
    else:
        show("\n".join(map(str, [*understood, imported])))
    raise typer.Exit(1 if imported.rejected else 0)


@app.command()
def download(
    source: Annotated[
        str,
        typer.Argument(
            callback=_downloadable, help="worldbank, simplewiki, or a language's Wikipedia: enwiki, eswiki."
        ),
    ],
    codes: Annotated[
        list[str] | None,
        typer.Argument(help="The World Bank's indicators. By default, some fifty that are often cited."),
    ] = None,
    lead_only: LeadOnly = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask once the size is known.")] = False,
    mirror: Annotated[str | None, typer.Option(help="Where Wikimedia's dumps are, or the World Bank's API.")] = None,
) -> None:
    """Fetch a Wikipedia or the World Bank's tables. If a Wikipedia is cut off, run it again to carry on."""
    if source == WORLD_BANK:
        imported = _download_indicators(codes or [], mirror or WORLD_BANK_API)
    elif codes:
        raise BadInput(f"Only worldbank takes codes, and {source} was given {codes[0]!r}.")
    else:
        imported = _download_wiki(source, lead_only, yes, mirror or WIKIMEDIA)
    show(str(imported))


def _download_indicators(written: list[str], api: str) -> Imported:
    """All are fetched before the corpus is touched. A usual one that the World Bank has withdrawn is passed over."""
    from claimdesk.evidence.corpus.writer import edit_corpus
    from claimdesk.evidence.tables.worldbank import INDICATORS, fetch_indicator, indicator_code
    from claimdesk.net.client import Client
    from claimdesk.settings import load_settings

    settings, folder = load_settings(), _folder()
    client = Client(trusted=True, allow_private=settings.allow_private_links, contact=settings.contact)
    codes = list(dict.fromkeys(map(indicator_code, written))) or INDICATORS
    fetched = []
    with progress("Downloading", len(codes)) as advance:
        for number, code in enumerate(codes, 1):
            try:
                fetched += [(code, table) for table in fetch_indicator(client, api, code)]
            except BadInput as error:
                if written:
                    raise BadInput(f"{code}: {error}") from None
                say(f"{code} was passed over. {error}")
            advance(number)
    if not fetched:
        raise Unavailable(f"{api} has none of the indicators, so the corpus is as it was.")
    with edit_corpus(folder) as writer:
        for code, table in fetched:
            writer.tables.add(table, WORLD_BANK, code)
    show("\n".join(tables.table_text(table) for _, table in fetched))
    return Imported(tables=len(fetched), tables_replaced=writer.tables.replaced)


def _download_wiki(wiki: str, lead_only: bool, yes: bool, mirror: str) -> Imported:
    from rich.filesize import decimal

    from claimdesk.evidence.corpus.download import Dump
    from claimdesk.readers.files import InputFile
    from claimdesk.settings import load_settings

    settings, language = load_settings(), WIKIS[wiki]
    if language not in (ENGLISH, *settings.languages):
        raise BadInput(
            f"No claim would be checked against {wiki} while {language_name(language)} is off. "
            f"Turn it on: CLAIMDESK_LANGUAGES={','.join([*settings.languages, language])}"
        )
    folder = _folder()
    under_way = folder / "downloads" / f"{wiki}{'-leads' if lead_only else ''}"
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
            imported = import_pages(folder, [InputFile(str(part.file))], wiki, lead_only, whole_files=True)
        except BadInput:
            part.file.unlink()
            raise Unavailable(f"Part {number} arrived damaged. Run this again to fetch it anew.") from None
        part.mark_indexed()
        added += imported.added
        replaced += imported.replaced
    shutil.rmtree(under_way, ignore_errors=True)
    return Imported(added, replaced)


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

    from claimdesk.evidence.tables.store import StoredTables

    corpus = _corpus()
    collections, size = corpus.collections(), corpus.size_in_bytes()
    pages, entries = sum(collections.values()), StoredTables(corpus.folder / corpus.version).entries
    mention_undated_pages()
    if as_json:
        listed = [{"collection": entry.collection, "title": entry.title} for entry in entries]
        counts = {"version": corpus.version, "pages": pages, "bytes": size, "collections": collections}
        show_json(counts | ({"tables": listed} if listed else {}))
        return
    held = counted(pages, "page") + (f", {counted(len(entries), 'table')}" if entries else "")
    show(f"Version {corpus.version}: {held}, {decimal(size)}")
    for name, count in collections.items():
        show(f"{count:>12,}  {name}")
    for entry in entries:
        show(f"{'table':>12}  {entry.collection}: {entry.title}")


@app.command()
def remove(
    collection: str,
    title: Annotated[str | None, typer.Option(help="Remove only the pages and tables of this title.")] = None,
    as_json: options.Json = False,
) -> None:
    """Remove a collection, or a page or table of it. Stored verdicts keep their evidence."""
    from claimdesk.evidence.corpus.writer import edit_corpus

    with edit_corpus(_folder()) as writer:
        pages = writer.remove(collection, title)
    if as_json:
        show_json({"removed": pages} | ({"tables_removed": writer.tables.removed} if writer.tables.removed else {}))
    else:
        counts = {"page": pages, "table": writer.tables.removed}
        show(f"Removed {' and '.join(counted(count, noun) for noun, count in counts.items() if count)}.")
