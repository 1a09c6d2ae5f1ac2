"""A person's search of the corpus. It takes the workers' first step, which needs no model."""

from functools import cached_property

from claimdesk.evidence.corpus.search import Corpus
from claimdesk.evidence.corpus.shortlist import Shortlister
from claimdesk.records.evidence import Bearing
from claimdesk.settings import Settings
from claimdesk.text import storable
from claimdesk.verify.engines import verifier_folder
from claimdesk_db.desk.citations import Citation

MAX_RESULTS = 8
MAX_SEARCH_CHARACTERS = 1000


class Library:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._corpus: Corpus | None = None

    def search(self, words: str) -> list[Citation]:
        corpus = self._corpus = self._corpus.latest() if self._corpus else Corpus(self._settings.corpus_folder)
        found = self._shortlister.find(corpus, storable(words[:MAX_SEARCH_CHARACTERS]))
        sentences = (candidate.sentence for candidate in found[:MAX_RESULTS])
        return [Citation(s.title, s.text, s.url, Bearing.CONTEXT, corpus.version, s.before, s.after) for s in sentences]

    @cached_property
    def _shortlister(self) -> Shortlister:
        return Shortlister.load(verifier_folder(self._settings))
