"""Stand-ins for the providers, the web and a language model: one server on loopback, which every name leads to."""

import json
import re
import socket
import threading
import time
from contextlib import closing
from html import escape
from urllib.parse import urlsplit

import pytest

from services import Web, parameters

KEY = "a-google-key"


def html_page(title, text, date=None, head=""):
    dated = f'<meta property="article:published_time" content="{date}">' if date else ""
    paragraphs = "".join(f"<p>{escape(line)}</p>" for line in text.split("\n"))
    opening = f'<head><meta charset="utf-8"><title>{escape(title)}</title>{dated}{head}</head>'
    return f"<html>{opening}<body><nav>Menu</nav><article>{paragraphs}</article></body></html>".encode()


def claim_review(claim, rating="False"):
    review = {"@type": "ClaimReview", "claimReviewed": claim, "reviewRating": {"alternateName": rating}}
    return f'<script type="application/ld+json">{json.dumps(review)}</script>'


def as_json(value, status=200, **headers):
    return status, headers, json.dumps(value).encode()


class _Routes(dict):
    """Every path goes to the one function that tells sites apart."""

    def __init__(self, answer):
        self._answer = answer

    def get(self, *_):
        return self._answer


class Outside(Web):
    """`answers` has a function for each site and path, and `delay` is how long each takes."""

    def __init__(self):
        super().__init__()
        self.routes, self.delay, self.ending = _Routes(self._answer), 0, threading.Event()
        self.wiki, self.results, self.reviews, self.replies = {}, [], [], {}
        self.answers = {
            ("searxng.test", "/search"): self._searxng,
            ("google.test", "/v1alpha1/claims:search"): self._google,
            ("llm.test", "/v1/chat/completions"): self._chat,
            **{(f"{language}.wiki.test", "/w/api.php"): self._wikipedia for language in ("en", "es")},
        }
        self.settings = {
            "wikipedia_url": self.address("{language}.wiki.test/w/api.php"),
            "searxng_url": self.address("searxng.test"),
            "factcheck_url": self.address("google.test/v1alpha1/claims:search"),
            "factcheck_key": KEY,
            "trusted_sites": "office.test,agency.test",
            "allow_private_links": "true",
        }
        self.llm = {"llm_url": self.address("llm.test/v1"), "llm_model": "small"}

    def address(self, place):
        site, slash, path = place.partition("/")
        return f"http://{site}:{self.port}{slash}{path}"

    def serve(self, place, answer):
        site, _, path = place.partition("/")
        self.answers[site, f"/{path.partition('?')[0]}"] = answer if callable(answer) else lambda _: answer

    def publish(self, place, text, title="A report", date=None, head=""):
        """A page, which the web search finds."""
        body = text if isinstance(text, bytes) else html_page(title, text, date, head)
        self.serve(place, (200, {"Content-Type": "text/html"}, body))
        self.results.append(
            {"url": self.address(place), "title": title, "content": "A snippet.", "publishedDate": None}
        )

    def hang(self, place):
        self.serve(place, lambda _: (self.ending.wait(), (200, {}, b""))[1])

    def asked(self, site):
        return [request for request in self.requests if _site(request) == site]

    def close(self):
        self.ending.set()
        super().close()

    def _answer(self, request):
        time.sleep(self.delay)
        return self.answers.get((_site(request), urlsplit(request.path).path), lambda _: (404, {}, b""))(request)

    def _searxng(self, request):
        if parameters(request.path).get("format") != "json":
            return 403, {}, b""
        return as_json({"results": self.results, "unresponsive_engines": []})

    def _google(self, request):
        if parameters(request.path).get("key") != KEY:
            return as_json({"error": {"code": 400, "status": "INVALID_ARGUMENT"}}, 400)
        return as_json({"claims": self.reviews} if self.reviews else {})

    def _wikipedia(self, request):
        """A page must have every word, and comes whole only when it is asked for alone."""
        asked = parameters(request.path)
        if "titles" in asked:
            return as_json({"query": {"pages": [{"title": asked["titles"], "extract": self.wiki[asked["titles"]]}]}})
        if len(asked["gsrsearch"]) > 300:
            return as_json({"error": {"code": "cirrussearch-query-too-long", "info": "Too long."}})
        wanted = set(re.findall(r"\w+", asked["gsrsearch"].lower()))
        found = [
            title for title, text in self.wiki.items() if wanted <= set(re.findall(r"\w+", f"{title} {text}".lower()))
        ]
        pages = [
            {
                "title": title,
                "index": index,
                "extract": self.wiki[title].partition("\n==")[0],
                "fullurl": self.address(f"{_site(request)}/wiki/{title.replace(' ', '_')}"),
                "revisions": [{"timestamp": "2026-11-30T08:00:00Z"}],
                **({"pageprops": {"disambiguation": ""}} if "may refer to" in self.wiki[title] else {}),
            }
            for index, title in enumerate(found, 1)
        ]
        return as_json({"batchcomplete": True} | ({"query": {"pages": pages[::-1]}} if pages else {}))

    def _chat(self, request):
        """`replies` has, by a schema's name, a reply or a function from the user's data to one."""
        body = json.loads(request.body)
        reply = self.replies.get(body["response_format"]["json_schema"]["name"], {"queries": []})
        reply = reply(json.loads(body["messages"][1]["content"])) if callable(reply) else reply
        content = reply if isinstance(reply, str) else json.dumps(reply)
        tokens = [{"token": content[i : i + 3], "logprob": -0.01} for i in range(0, len(content), 3)]
        return as_json({"choices": [{"message": {"content": content}, "logprobs": {"content": tokens}}]})


def _site(request):
    return request.headers["Host"].rpartition(":")[0]


def on_loopback(resolve):
    """In place of `socket.getaddrinfo`, so that no name can lead anywhere else."""
    return lambda host, *arguments, **options: resolve("127.0.0.1", *arguments, **options)


@pytest.fixture
def outside(monkeypatch):
    """The settings point at it, and research is still off."""
    monkeypatch.setattr(socket, "getaddrinfo", on_loopback(socket.getaddrinfo))
    monkeypatch.setenv("no_proxy", "*")
    with closing(Outside()) as server:
        for name, value in server.settings.items():
            monkeypatch.setenv(f"CLAIMDESK_{name.upper()}", value)
        yield server
