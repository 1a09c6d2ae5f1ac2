"""A web page's main text, without menus, adverts and comments."""

import warnings

from claimdesk.errors import BadInput
from claimdesk.readers.rows import Row

with warnings.catch_warnings(action="ignore"):  # that its downloader, which is not used, has no SOCKS
    from trafilatura import bare_extraction
    from trafilatura.settings import Document

MAX_PAGE_BYTES = 20_000_000


def read(page: bytes, encoding: str | None = None, fetched_from: str | None = None) -> Row:
    """A fetched article is known by its address."""
    if len(page) > MAX_PAGE_BYTES:
        raise BadInput(f"The page is larger than the limit of {MAX_PAGE_BYTES // 1_000_000} MB.")
    article = bare_extraction(
        page.decode(encoding) if encoding else page,
        with_metadata=True,
        include_comments=False,
        # The extensive search takes any year in the page, such as that of its copyright line.
        date_extraction_params={"original_date": True, "extensive_search": False},
    )
    if not isinstance(article, Document) or not article.text:
        raise BadInput("The page has no main text. If a script fills it in, save it from a browser.")
    fields = {name: getattr(article, name) for name in ("title", "text", "url", "author", "date")}
    return Row(None, fields | {"url": fetched_from}, "web", fetched_from) if fetched_from else Row(None, fields)
