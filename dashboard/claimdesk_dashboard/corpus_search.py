"""A person's search of the corpus. It takes the workers' first step, which needs no model."""

from functools import cached_property

from claimdesk.evidence.corpus.search import Corpus
from claimdesk.evidence.corpus.shortlist import Shortlister
from claimdesk.records.languages import ENGLISH, ENGLISH_ALONE
from claimdesk.settings import Settings
from claimdesk.text import storable
from claimdesk.verify.engines import verifier_folder
from claimdesk_db.desk.citations import Citation

MAX_RESULTS = 8
MAX_SEARCH_CHARACTERS = 1000


class CorpusSearch:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._corpus: Corpus | None = None

    def search(self, words: str) -> list[Citation]:
        corpus = self._corpus = self._corpus.latest() if self._corpus else Corpus(self._settings.corpus_folder)
        words = storable(words[:MAX_SEARCH_CHARACTERS])
        found = [
            candidate
            for language in dict.fromkeys((*self._settings.languages, ENGLISH))
            for candidate in self._shortlister.find(corpus.in_language(language), words)
        ]
        if self._settings.languages != ENGLISH_ALONE:
            found.sort(key=lambda candidate: -candidate.coverage)
        return [Citation.of(candidate.sentence, corpus.version) for candidate in found[:MAX_RESULTS]]

    @cached_property
    def _shortlister(self) -> Shortlister:
        return Shortlister.load(verifier_folder(self._settings))
