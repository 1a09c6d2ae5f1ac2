"""A web page's main text, without menus, adverts and comments."""

import re
import warnings
from collections import Counter

from lxml import etree  # type: ignore[import-untyped]

from claimdesk.errors import BadInput
from claimdesk.readers.rows import Row

with warnings.catch_warnings(action="ignore"):  # that its downloader, which is not used, has no SOCKS
    from trafilatura import bare_extraction, extract_metadata, load_html
    from trafilatura.settings import Document
    from trafilatura.utils import decode_file

MAX_PAGE_BYTES = 20_000_000
MAX_UNCLOSED_KINDS = 10

_NO_TEXT = "The page has no main text. If a script fills it in, save it from a browser."
_PICTURE_DATA = re.compile(r"(?<=;base64,)[\w+/=]+", re.ASCII)
_ENDS_NO_LINE = frozenset("a b big em font i nobr o:p s small span strong sub sup tt u".split())


def read(page: bytes, encoding: str | None = None, fetched_from: str | None = None) -> Row:
    """A fetched article is known by its address."""
    if len(page) > MAX_PAGE_BYTES:
        raise BadInput(f"The page is larger than the limit of {MAX_PAGE_BYTES // 1_000_000} MB.")
    tree = load_html(markup_of(page, encoding))
    if tree is None:
        raise BadInput(_NO_TEXT)
    # Asked for with the text, this would also load a model to tell the page's language.
    # The extensive search for a date takes any year in the page, such as that of its copyright line.
    about = extract_metadata(tree, date_config={"original_date": True, "extensive_search": False})
    article = bare_extraction(tree, include_comments=False)
    if not isinstance(article, Document) or not article.text:
        raise BadInput(_NO_TEXT)
    fields = {"text": article.text} | {name: getattr(about, name) for name in ("title", "url", "author", "date")}
    return Row(None, fields | {"url": fetched_from}, "web", fetched_from) if fetched_from else Row(None, fields)


def markup_of(page: bytes, encoding: str | None) -> str:
    return _within_parser_limits(page.decode(encoding) if encoding else decode_file(page))


def _within_parser_limits(html: str) -> str:
    """Tags that are never closed pile up, and at a depth of 256 the parser drops the rest of the page in silence.

    It does the same after a value of 10 MB, such as a picture that was saved into the page.
    """
    html = _PICTURE_DATA.sub("", html)
    for _ in range(MAX_UNCLOSED_KINDS):
        parser = etree.HTMLParser(encoding="utf-8", remove_comments=True)
        root = etree.fromstring(html.encode(errors="replace"), parser)
        if root is None or not parser.error_log.filter_from_fatals():
            return html
        *_, last = root.iter()
        tag, _ = Counter(str(element.tag) for element in (last, *last.iterancestors())).most_common(1)[0]
        html = re.sub(
            rf"</?{re.escape(tag)}(?:[\s/][^<>]*)?>", "" if tag in _ENDS_NO_LINE else "<br>", html, flags=re.I
        )
    raise BadInput("The page's markup is too deeply nested or too long to be read whole. Save it as text or PDF.")
