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
from claimdesk.verify.calibration import Linear
from claimdesk.verify.cases import Judge, Selector
from claimdesk.verify.engines import (
    ARBITRATED,
    CASCADES,
    CLAIMS_PER_CHUNK,
    READ_CLOSELY,
    Tier,
    for_given_evidence,
    model_version,
    surface_folder,
    verifier_folder,
)
from claimdesk.verify.links import LinkFollower
from claimdesk.verify.loading import load_calibration, load_close_reading, load_judge, load_selector
from claimdesk.verify.multilingual import MultilingualVerifier
from claimdesk.verify.pipeline import Pipeline
from claimdesk.verify.rules import Thresholds
from claimdesk.verify.selection import GivenSelector, RetrievedSelector
from claimdesk.verify.tables.verifier import verify_with_tables

Given = tuple[Claim, Sequence[Sentence]]
# Given evidence is read by larger models. An interrupt waits for the chunks in hand, so theirs are smaller.
GIVEN_COST = 4


@dataclass(frozen=True)
class _Engine:
    """`search` and `search_given` find candidates, in a corpus and among given sentences.

    The pipeline for those may have a larger model, so it is loaded only once it is needed.
    """

    pipeline: Pipeline
    load_given_pipeline: Callable[[], Pipeline]
    search: Callable[[Corpus], Retriever]
    search_given: Callable[[Claim, Sequence[Sentence]], Sequence[Candidate]]
    claims_per_chunk: int
    link_scorer: Linear | None = None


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
        engine, pipeline = self._engine, self._engine.pipeline
        if isinstance(provider, Corpus):
            retriever, version, corpus_version = engine.search(provider), self.version, provider.version
            if engine.link_scorer:
                pipeline = replace(pipeline, links=LinkFollower(provider, engine.link_scorer))
        else:
            retriever, version, corpus_version = provider, self.version + _named(provider), None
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


def _cascade(folder: Path, name: EngineName, runtime: Runtime, judge: Judge | None) -> _Engine:
    calibration = load_calibration(folder)
    thresholds = Thresholds(unread=calibration.unread)

    def pipeline(selector: Selector, tiers: Sequence[Tier], *, arbitrated: bool = False) -> Pipeline:
        return Pipeline(
            selector, judge or load_judge(folder, tiers, runtime, thresholds, arbitrated=arbitrated), thresholds
        )

    searched = pipeline(load_selector(folder, runtime), CASCADES[name], arbitrated=name in ARBITRATED)
    if name in READ_CLOSELY and not judge:
        searched = replace(searched, close_reading=load_close_reading(folder, CASCADES[name], runtime))
    return _Engine(
        pipeline=searched,
        load_given_pipeline=cache(lambda: pipeline(GivenSelector(), for_given_evidence(name))),
        search=partial(CorpusRetriever, shortlister=Shortlister.load(folder)),
        search_given=given_candidates,
        claims_per_chunk=CLAIMS_PER_CHUNK,
        link_scorer=None if judge else calibration.shown,
    )


def _surface(folder: Path, judge: Judge | None) -> _Engine:
    # First, because its message names the extra that the engine's other imports come with.
    load_pipeline(PIPELINE)
    from claimdesk.papers.surface.engine import FrameSearch, SurfaceJudge

    search, own = FrameSearch(folder), SurfaceJudge(folder)
    return _Engine(
        pipeline=Pipeline(RetrievedSelector(), judge or own, own.thresholds),
        load_given_pipeline=lambda: Pipeline(GivenSelector(), judge or own, own.thresholds),
        search=search.retriever,
        search_given=search.among,
        claims_per_chunk=512,  # spaCy holds the interpreter's lock, so more chunks would bring nothing
    )


def _named(part: object) -> str:
    return "" if part is None else f"+{type(part).__name__}"


def _stamped(verdict: Verdict, model: str, corpus: str | None) -> Verdict:
    return replace(verdict, model_version=model, corpus_version=corpus)
