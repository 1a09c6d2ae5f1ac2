"""Fetch a Wikipedia's CirrusSearch dump, part by part. A download that is cut off carries on where it stopped."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import httpx

from claimdesk.errors import Unavailable

ATTEMPTS = 4
RETRY_SECONDS = 2
TIMEOUT_SECONDS = 60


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
    """`folder` keeps the parts that are under way, and a mark for each that has been indexed."""

    def __init__(self, wiki: str, folder: Path, mirror: str) -> None:
        self._wiki, self._folder = wiki, folder
        self._root = f"{mirror.rstrip('/')}/other/cirrus_search_index/"
        # Byte ranges must count the file's own bytes.
        headers = {"User-Agent": f"Claimdesk/{version('claimdesk')}", "Accept-Encoding": "identity"}
        self._client = httpx.Client(headers=headers, timeout=TIMEOUT_SECONDS, follow_redirects=True)

    def parts(self) -> list[Part]:
        """Those of the dump that was begun, if it is still there, else of the newest complete one."""
        with self._explained():
            dates = set(re.findall(r'href="(\d{8})/"', self._client.get(self._root).raise_for_status().text))
            for date in sorted(dates, key=lambda date: ((self._folder / date).exists(), date), reverse=True):
                address = f"{self._root}{date}/index_name={self._wiki}_content/"
                listing = self._client.get(address)
                if listing.status_code != httpx.codes.NOT_FOUND and "_SUCCESS" in listing.raise_for_status().text:
                    names = sorted(set(re.findall(r'href="([\w-]+\.json\.bz2)"', listing.text)))
                    return [
                        Part(address + name, self._size(address + name), self._folder / date / name) for name in names
                    ]
        raise Unavailable(f"{self._root} has no complete dump of {self._wiki}. Try later, or name another --mirror.")

    def fetch(self, part: Part, on_progress: Callable[[int], None]) -> None:
        part.file.parent.mkdir(parents=True, exist_ok=True)
        part.file.touch()
        with self._explained():
            failures = 0
            while (had := part.file.stat().st_size) < part.size:
                try:
                    self._continue(part, had, on_progress)
                except httpx.TransportError:
                    time.sleep(RETRY_SECONDS * failures)
                failures = 0 if part.file.stat().st_size > had else failures + 1
                if failures == ATTEMPTS:
                    raise httpx.ReadError("the server stopped sending")

    def _continue(self, part: Part, had: int, on_progress: Callable[[int], None]) -> None:
        with self._client.stream("GET", part.url, headers={"Range": f"bytes={had}-"}) as response:
            resumed = response.raise_for_status().status_code == httpx.codes.PARTIAL_CONTENT
            with part.file.open("ab" if resumed else "wb") as file:
                for chunk in response.iter_raw():
                    file.write(chunk)
                    on_progress(file.tell())

    def _size(self, url: str) -> int:
        return int(self._client.head(url).raise_for_status().headers["Content-Length"])

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = str(error).partition("\n")[0]
            raise Unavailable(f"The download from {self._root} failed ({cause}). Run it again to carry on.") from None
