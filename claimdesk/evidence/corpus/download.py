"""Fetch a Wikipedia's CirrusSearch dump, part by part. A download that is cut off carries on where it stopped."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

from claimdesk.errors import Unavailable
from claimdesk.net.addresses import without_password
from claimdesk.net.client import Client
from claimdesk.net.failures import FetchFailed, NotFound, TryLater
from claimdesk.net.retries import retrying

# A part that takes longer carries on over a new connection.
CONNECTION_SECONDS = 3600
SILENT_SECONDS = 60
# Byte ranges and lengths must count the file's own bytes.
_AS_STORED = {"Accept-Encoding": "identity"}


@dataclass(frozen=True, slots=True)
class Part:
    url: str
    size: int
    file: Path

    @property
    def indexed(self) -> bool:
        return self.file.with_suffix(".indexed").exists()

    def mark_indexed(self) -> None:
        self.file.with_suffix(".indexed").touch()
        self.file.unlink()


class Dump:
    """`folder` keeps the parts that are under way, and a mark for each that has been indexed.

    It has one connection open at a time, of the three that Wikimedia allows.
    """

    def __init__(
        self, wiki: str, folder: Path, mirror: str, contact: str | None = None, *, allow_private: bool = False
    ) -> None:
        self._wiki = wiki
        self._folder = folder
        self._root = f"{mirror.rstrip('/')}/other/cirrus_search_index/"
        self._client = Client(
            trusted=True,
            allow_private=allow_private,
            contact=contact,
            max_seconds=CONNECTION_SECONDS,
            silent_seconds=SILENT_SECONDS,
        )

    def parts(self) -> list[Part]:
        """Those of the dump that was begun, if it is still there, else of the newest complete one."""
        with self._explained():
            dates = set(re.findall(r'href="(\d{8})/"', self._listing(self._root)))
            for date in sorted(dates, key=lambda date: ((self._folder / date).exists(), date), reverse=True):
                address = f"{self._root}{date}/index_name={self._wiki}_content/"
                if "_SUCCESS" in (listing := self._listing(address)):
                    names = sorted(set(re.findall(r'href="([\w-]+\.json\.bz2)"', listing)))
                    return [self._part(address + name, self._folder / date / name) for name in names]
        root = without_password(self._root)
        raise Unavailable(f"{root} has no complete dump of {self._wiki}. Try later, or name another --mirror.")

    def fetch(self, part: Part, on_progress: Callable[[int], None]) -> None:
        part.file.parent.mkdir(parents=True, exist_ok=True)
        part.file.touch()
        with self._explained():
            while part.file.stat().st_size < part.size:
                retrying()(self._advance, part, on_progress)

    def _advance(self, part: Part, on_progress: Callable[[int], None]) -> None:
        """A connection that is cut after it brought something is no failure."""
        had = part.file.stat().st_size
        failure = TryLater("The server stopped sending.")
        try:
            with self._client.open(part.url, {**_AS_STORED, "Range": f"bytes={had}-"}) as response:
                resumed = response.status_code == httpx.codes.PARTIAL_CONTENT
                with part.file.open("ab" if resumed else "wb") as file:
                    for chunk in response.iter_raw():
                        file.write(chunk)
                        on_progress(file.tell())
        except TryLater as cut:
            failure = cut
        if part.file.stat().st_size <= had:
            raise failure

    def _listing(self, url: str) -> str:
        try:
            return (retrying()(self._client.fetch, url).content or b"").decode(errors="replace")
        except NotFound:
            return ""

    def _part(self, url: str, file: Path) -> Part:
        def size() -> int:
            with self._client.open(url, _AS_STORED, "HEAD") as response:
                if not (length := response.headers.get("Content-Length", "")).isdecimal():
                    raise FetchFailed("The server does not say how large the parts are.")
                return int(length)

        return Part(url, retrying()(size), file)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except FetchFailed as error:
            root = without_password(self._root)
            raise Unavailable(f"The download from {root} failed. {error} Run it again to carry on.") from None
