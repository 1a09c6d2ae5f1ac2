"""A web page's main text, without menus, adverts and comments."""

import re
import warnings
from collections import Counter

from lxml import etree  # type: ignore[import-untyped]

from claimdesk.errors import BadInput
from claimdesk.readers.rows import Row

with warnings.catch_warnings(action="ignore"):  # that its downloader, which is not used, has no SOCKS
    from trafilatura import bare_extraction
    from trafilatura.settings import Document
    from trafilatura.utils import decode_file

MAX_PAGE_BYTES = 20_000_000
MAX_UNCLOSED_KINDS = 10

_PICTURE_DATA = re.compile(r"(?<=;base64,)[\w+/=]+", re.ASCII)
_ENDS_NO_LINE = frozenset("a b big em font i nobr o:p s small span strong sub sup tt u".split())


def read(page: bytes, encoding: str | None = None, fetched_from: str | None = None) -> Row:
    """A fetched article is known by its address."""
    if len(page) > MAX_PAGE_BYTES:
        raise BadInput(f"The page is larger than the limit of {MAX_PAGE_BYTES // 1_000_000} MB.")
    article = bare_extraction(
        markup_of(page, encoding),
        with_metadata=True,
        include_comments=False,
        # The extensive search takes any year in the page, such as that of its copyright line.
        date_extraction_params={"original_date": True, "extensive_search": False},
    )
    if not isinstance(article, Document) or not article.text:
        raise BadInput("The page has no main text. If a script fills it in, save it from a browser.")
    fields = {name: getattr(article, name) for name in ("title", "text", "url", "author", "date")}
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
