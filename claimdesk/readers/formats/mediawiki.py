"""MediaWiki's XML dumps: articles, with their redirects as aliases."""

import re
from collections.abc import Iterator
from tempfile import TemporaryDirectory, TemporaryFile
from typing import BinaryIO
from urllib.parse import quote
from xml.etree.ElementTree import Element, ParseError, iterparse

import orjson
import tantivy

from claimdesk.errors import BadInput
from claimdesk.readers.formats import wikitext
from claimdesk.readers.rows import Remark, Row

MAX_ALIASES = 200
REDIRECT_HEAP_BYTES = 50_000_000

_DISAMBIGUATION = re.compile(
    r"\{\{\s*(?:disambig\w*|[\w ]{1,30} disambiguation|disamb|dab|hndis|geodis|numberdis"
    r"|desambiguación|desambiguação|homonymie|begriffsklärung)\s*[|}]|__DISAMBIG__",
    re.IGNORECASE,
)


def page_url(site: str, title: str) -> str:
    return site + quote(title.replace(" ", "_"), safe="/:(),'!")


def markup_of(page: Element) -> str:
    return page.findtext("{*}revision[last()]/{*}text", "")


def read(stream: BinaryIO) -> Iterator[Row | Remark]:
    """A redirect may come long after its article, so both wait on disk until the dump ends."""
    schema = tantivy.SchemaBuilder()
    schema.add_text_field("target", tokenizer_name="raw")
    schema.add_bytes_field("alias", stored=True)
    with TemporaryFile() as articles, TemporaryDirectory() as folder:
        redirects = tantivy.Index(schema.build(), folder)
        writer = redirects.writer(REDIRECT_HEAP_BYTES, num_threads=1)
        for site, page in main_pages(stream):
            title, markup = page.findtext("{*}title", ""), markup_of(page)
            if (redirect := page.find("{*}redirect")) is not None:
                if "#" not in markup.partition("[[")[2].partition("]]")[0]:  # a section is another subject
                    writer.add_document(tantivy.Document(target=redirect.get("title", ""), alias=title.encode()))
            elif wikitext.is_broken(markup):
                yield Remark(f"The page {title!r} has hundreds of marks that are never closed, and was left out.")
            elif not _DISAMBIGUATION.search(markup):
                sentences, lead = wikitext.sentences(markup)
                url = page_url(site, title) if site else None
                if sentences:
                    edited = page.findtext("{*}revision[last()]/{*}timestamp")
                    fields = {"id": page.findtext("{*}id"), "title": title, "url": url, "date": edited}
                    articles.write(orjson.dumps({**fields, "sentences": sentences, "lead": lead}) + b"\n")
        writer.commit()
        writer.wait_merging_threads()
        redirects.reload()
        searcher = redirects.searcher()
        articles.seek(0)
        for fields in map(orjson.loads, articles):
            hits = searcher.search(tantivy.Query.term_query(redirects.schema, "target", fields["title"]), MAX_ALIASES)
            yield Row(None, {**fields, "aliases": [searcher.doc(hit)["alias"][0].decode() for _, hit in hits.hits]})


def main_pages(stream: BinaryIO) -> Iterator[tuple[str, Element]]:
    """Each page of the main namespace, with the address that its site's pages begin with."""
    try:
        events = iterparse(stream, ("start", "end"))
        _, root = next(events)
        if not root.tag.endswith("mediawiki"):
            raise BadInput("This XML is not a MediaWiki dump.")
        site = ""
        for event, element in events:
            name = element.tag.rpartition("}")[2]
            if event == "end" and name == "base":
                site = (element.text or "").rpartition("/")[0] + "/"
            elif event == "end" and name == "page":
                if element.findtext("{*}ns", "0") == "0":
                    yield site, element
                root.clear()
    except ParseError as error:
        raise BadInput(f"The XML is damaged or cut short: {error}.") from None
