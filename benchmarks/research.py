"""Research, against servers on loopback: python benchmarks/research.py web DATA | wait ARTICLES

`web` serves the sentences of each row of given/web_dev as pages of their own sites, and scores the verdicts.
It uses the default lists, or trusts every site with CLAIMDESK_TRUSTED_SITES='*'.
`wait` runs the whole system, and times pasted claims against a folder of real pages (NAME.html.gz).
"""

import gzip
import os
import socket
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

import httpx
from cluster import CLAIMDESK

from claimdesk import Checker, Claim, Label
from claimdesk.readers.times import read_time
from claimdesk.training.datasets import Datasets

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from outside import Outside, on_loopback

DELAY_SECONDS = 0.3
PAGES_PER_CLAIM = 6
# Each claim is about the article of that name. The first is pasted as soon as the desk has started.
PASTED = [
    ("35b158918c67", "The Doobie Brothers will tour with Michael McDonald in 2020."),
    ("374ac9a59a85", "Emirates Airline finalized a deal to purchase 90 Boeing 787-9 Dreamliner jets."),
    ("14cc2a0ca59c", "NASA researchers confirmed water vapor above the surface of Jupiter's moon Europa."),
    ("0d46122928b6", "Spain lost to Russia in the inaugural Davis Cup Finals."),
    ("359fee228518", "Scientists unveiled the first global geological map of Saturn's moon Titan."),
    ("156770d676ce", "Kristi Noem defended South Dakota's anti-drug campaign."),
]


def serve_row(server: Outside, row: dict[str, Any]) -> None:
    """A page has all of the row's sentences from its address, and no title or date, since the set has none."""
    pages = defaultdict(list)
    for sentence in (sentence for group in row["evidence"] for sentence in group if sentence.get("url")):
        parts = urlsplit(sentence["url"])
        pages[f"{parts.hostname}{parts.path or '/'}{'?' * bool(parts.query)}{parts.query}"].append(sentence["text"])
    server.results = []
    for place, sentences in pages.items():
        server.publish(place, "\n".join(sentences), title="")


def web(data: Path) -> None:
    socket.getaddrinfo = on_loopback(socket.getaddrinfo)
    rows, decided = list(Datasets(data, Path()).rows("given/web_dev")), []
    with closing(Outside()) as server, TemporaryDirectory() as no_corpus:
        checker = Checker(no_corpus, **server.settings | {"research": "web", "trusted_sites": None})
        for row in rows:
            serve_row(server, row)
            checker.__dict__.pop("_researcher", None)  # it has kept another row's sentences for the same pages
            (verdict,) = checker.verify([Claim(row["claim"], read_time(row.get("time") or ""), row.get("claimant"))])
            if verdict.label is not Label.UNSURE:
                decided.append(verdict.label == row["label"])
                cited = next(item for item in verdict.evidence if item.bearing != "context")
                print(row["label"], verdict.label, row["claim"], cited.url, cited.text, sep=" | ", flush=True)
    print(f"{len(decided)} of {len(rows)} are decided, and {sum(decided)} of those rightly.")


def wait(articles: Path) -> None:
    pages = sorted(articles.glob("*.html.gz"))
    with closing(Outside()) as server, TemporaryDirectory() as home:
        server.delay = DELAY_SECONDS
        server.serve("127.0.0.1/search", server.answers["searxng.test", "/search"])
        server.serve("127.0.0.1/api", server.answers["en.wiki.test", "/w/api.php"])
        server.serve("127.0.0.1/claims", server.answers["google.test", "/v1alpha1/claims:search"])
        settings = server.settings | {
            "home": home,
            "research": "wikipedia,web,factchecks",
            "contact": "desk@news.example",
            "trusted_sites": "127.0.0.1",
            "searxng_url": server.url,
            "wikipedia_url": f"{server.url}/api",
            "factcheck_url": f"{server.url}/claims",
        }
        os.environ |= {f"CLAIMDESK_{name.upper()}": value for name, value in settings.items()}
        with subprocess.Popen([*CLAIMDESK, "up", "--port", "0"], stdout=subprocess.PIPE, text=True) as system:
            try:
                with signed_in(system.stdout.readline().split()[-1]) as client:
                    seconds = []
                    for number, (name, claim) in enumerate(PASTED):
                        others = pages[number * (PAGES_PER_CLAIM - 1) :][: PAGES_PER_CLAIM - 1]
                        server.results = []
                        for rank, file in enumerate([*others, articles / f"{name}.html.gz"]):
                            server.publish(f"127.0.0.1/story/{number}-{rank}", gzip.decompress(file.read_bytes()))
                        seconds.append(timed_paste(client, claim))
            finally:
                system.terminate()
    cold, *warm = seconds
    print(f"From pasting to a verdict: median {median(warm):.1f} s, at most {max(warm):.1f}, first {cold:.1f}.")


def signed_in(url: str) -> httpx.Client:
    token = subprocess.check_output([*CLAIMDESK, "user", "token", "editor"], text=True).strip()
    return httpx.Client(base_url=f"{url}/api/v1", headers={"Authorization": f"Bearer {token}"})


def timed_paste(client: httpx.Client, text: str) -> float:
    start = time.perf_counter()
    key = client.post("/documents", json={"text": text}).json()["key"]
    while (document := client.get(f"/documents/{key}").json())["state"] == "waiting":
        time.sleep(0.1)
    seconds = time.perf_counter() - start
    for claim in document["claims"]:
        cited = [(item["date"], item["text"]) for item in claim["evidence"] if item["bearing"] != "context"]
        print(f"{seconds:.1f} s", claim["verdict"], claim["reason"], claim["claim"], cited[:1], sep=" | ", flush=True)
    return seconds


if __name__ == "__main__":
    os.environ["no_proxy"] = "*"
    {"web": web, "wait": wait}[sys.argv[1]](Path(sys.argv[2]))
