"""An engine's parts, put together as the settings say: claims in, verdicts out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from claimdesk.evidence.corpus.search import Corpus
from claimdesk.evidence.corpus.shortlist import CorpusRetriever, Shortlister
from claimdesk.evidence.given import given_candidates
from claimdesk.evidence.retriever import Retriever
from claimdesk.inference.runtime import Runtime
from claimdesk.papers.surface.files import PIPELINE
from claimdesk.papers.vectors import load_pipeline
from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Candidate, Sentence
from claimdesk.records.verdicts import EngineName, Verdict
from claimdesk.settings import Settings
from claimdesk.text import claim_text
from claimdesk.verify.cases import Judge
from claimdesk.verify.close_reading import WHOLE_PAGE
from claimdesk.verify.engines import (
    ARBITRATED,
    CASCADES,
    CLAIMS_PER_CHUNK,
    READ_CLOSELY,
    for_given_evidence,
    model_version,
    surface_folder,
    verifier_folder,
)
from claimdesk.verify.links import LinkFollower
from claimdesk.verify.loading import VerifierFolder, load_selector
from claimdesk.verify.multilingual import MultilingualVerifier
from claimdesk.verify.pipeline import Pipeline
from claimdesk.verify.selection import GivenSelector, RetrievedSelector
from claimdesk.verify.tables.verifier import verify_with_tables

Given = tuple[Claim, Sequence[Sentence]]
# Given evidence is read by larger models. An interrupt waits for the chunks in hand, so theirs are smaller.
GIVEN_COST = 4


@dataclass(frozen=True)
class _Engine:
    """`in_corpus` gives a retriever, and the pipeline with the steps that look further in that corpus.

    `search_given` finds candidates among given sentences. The pipeline for those may have a larger model,
    so it is loaded only once it is needed.
    """

    pipeline: Pipeline
    in_corpus: Callable[[Corpus], tuple[Pipeline, Retriever]]
    load_given_pipeline: Callable[[], Pipeline]
    search_given: Callable[[Claim, Sequence[Sentence]], Sequence[Candidate]]
    claims_per_chunk: int


class Verifier:
    """Loads the models of the settings' engine. `judge` takes the place of that engine's own."""

    def __init__(self, settings: Settings, runtime: Runtime, judge: Judge | None = None) -> None:
        self.version = model_version(settings) + _named(judge)
        self._runtime = runtime
        self._by_language = MultilingualVerifier(settings.languages, runtime)
        if settings.engine == "surface":
            self._engine = _surface(surface_folder(settings), judge)
        else:
            self._engine = _cascade(verifier_folder(settings), settings.engine, runtime, judge)

    def verify(self, claims: Sequence[Claim], provider: Corpus | Retriever) -> list[Verdict]:
        """A verdict for each claim, from a corpus or from whatever another retriever finds."""
        engine = self._engine
        if isinstance(provider, Corpus):
            pipeline, retriever = engine.in_corpus(provider)
            version, corpus_version = self.version, provider.version
        else:
            pipeline, retriever = engine.pipeline, provider
            version, corpus_version = self.version + _named(provider), None
        claims = list(map(self._tidied, claims))
        distinct = list(dict.fromkeys(claims))

        def by_text(some: Sequence[Claim]) -> list[Verdict]:
            work = partial(self._by_language.verify, retriever=retriever, english=pipeline)
            return self._runtime.in_chunks(work, some, engine.claims_per_chunk)

        found = verify_with_tables(distinct, provider, by_text) if isinstance(provider, Corpus) else by_text(distinct)
        verdicts = dict(zip(distinct, found, strict=True))
        return [_stamped(verdicts[claim], version, corpus_version) for claim in claims]

    def verify_given(self, cases: Sequence[Given]) -> list[Verdict]:
        """A verdict for each claim, from its own sentences."""
        engine, pipeline = self._engine, self._engine.load_given_pipeline()

        def work(chunk: Sequence[Given]) -> list[Verdict]:
            return self._by_language.verify_given(
                [claim for claim, _ in chunk], [engine.search_given(*case) for case in chunk], english=pipeline
            )

        cases = [(self._tidied(claim), sentences) for claim, sentences in cases]
        verdicts = self._runtime.in_chunks(work, cases, engine.claims_per_chunk // GIVEN_COST)
        return [_stamped(verdict, self.version, None) for verdict in verdicts]

    def _tidied(self, claim: Claim) -> Claim:
        return self._by_language.with_language(replace(claim, text=claim_text(claim.text)))


def _cascade(path: Path, name: EngineName, runtime: Runtime, judge: Judge | None) -> _Engine:
    folder, shortlister, tiers = VerifierFolder(path, runtime), Shortlister.load(path), CASCADES[name]
    pipeline = Pipeline(
        load_selector(path, runtime),
        judge or folder.judge(tiers, arbitrated=name in ARBITRATED),
        folder.thresholds,
        close_reading=folder.close_reading(tiers) if name in READ_CLOSELY and not judge else None,
        context_check=None if judge else folder.context_check(),
        second_source=folder.second_source() if name in READ_CLOSELY and not judge else None,
    )

    def in_corpus(corpus: Corpus) -> tuple[Pipeline, Retriever]:
        links = None if judge else LinkFollower(corpus, folder.calibration.shown)
        longer_search = CorpusRetriever(corpus, shortlister, WHOLE_PAGE)
        close_reading = pipeline.close_reading and replace(pipeline.close_reading, longer_search=longer_search)
        second_source = pipeline.second_source and replace(pipeline.second_source, longer_search=longer_search)
        searching = replace(pipeline, links=links, close_reading=close_reading, second_source=second_source)
        return searching, CorpusRetriever(corpus, shortlister)

    @cache
    def load_given_pipeline() -> Pipeline:
        return Pipeline(
            GivenSelector(),
            judge or folder.judge(for_given_evidence(name)),
            folder.thresholds,
            context_check=None if judge else folder.context_check(given=True),
        )

    return _Engine(
        pipeline=pipeline,
        in_corpus=in_corpus,
        load_given_pipeline=load_given_pipeline,
        search_given=given_candidates,
        claims_per_chunk=CLAIMS_PER_CHUNK,
    )


def _surface(folder: Path, judge: Judge | None) -> _Engine:
    # First, because its message names the extra that the engine's other imports come with.
    load_pipeline(PIPELINE)
    from claimdesk.papers.surface.engine import FrameSearch, SurfaceJudge

    search, own = FrameSearch(folder), SurfaceJudge(folder)
    pipeline = Pipeline(RetrievedSelector(), judge or own, own.thresholds)
    return _Engine(
        pipeline=pipeline,
        in_corpus=lambda corpus: (pipeline, search.retriever(corpus)),
        load_given_pipeline=lambda: Pipeline(GivenSelector(), judge or own, own.thresholds),
        search_given=search.among,
        claims_per_chunk=512,  # spaCy holds the interpreter's lock, so more chunks would bring nothing
    )


def _named(part: object) -> str:
    return "" if part is None else f"+{type(part).__name__}"


def _stamped(verdict: Verdict, model: str, corpus: str | None) -> Verdict:
    return replace(verdict, model_version=model, corpus_version=corpus)
