"""A claim's one verdict, from the corpus's, from what research found, and from a language model's opinion."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from claimdesk.evidence.corpus.search import Corpus
from claimdesk.evidence.outside.trust import Trust
from claimdesk.evidence.retriever import Retriever
from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Bearing, Candidate, Evidence, Sentence
from claimdesk.records.research import Research
from claimdesk.records.verdicts import Label, Reason, Verdict
from claimdesk.research.findings import admitted
from claimdesk.verifier import Verifier
from claimdesk.verify.objections import Scope
from claimdesk.verify.rules import MAX_EVIDENCE

# A language model is overruled where the desk's own models are this sure that the sentences it cited settle nothing.
BESIDE_THE_POINT = 0.8


@dataclass(frozen=True, slots=True)
class _Found:
    """Candidates that are already at hand, as a retriever."""

    candidates: Sequence[Candidate] = ()

    def retrieve(self, claims: Sequence[Claim]) -> list[Sequence[Candidate]]:
        return [self.candidates] * len(claims)


def verify_researched(
    verifier: Verifier,
    claims: Sequence[Claim],
    corpus: Corpus | Retriever | None,
    found: Sequence[Research | None],
    trust: Trust,
) -> list[Verdict]:
    """A verdict for each claim, from the corpus if there is one, and from its research if it has any."""
    verdicts = verifier.verify(claims, _Found() if corpus is None else corpus)
    if corpus is None:
        verdicts = [replace(verdict, model_version=verifier.version) for verdict in verdicts]
    return [
        _with_research(verifier, claim, verdict, research, trust) if research else verdict
        for claim, verdict, research in zip(claims, verdicts, found, strict=True)
    ]


def _with_research(verifier: Verifier, claim: Claim, own: Verdict, found: Research, trust: Trust) -> Verdict:
    scope = Scope(claim)
    candidates = [one for one in admitted(found, claim, trust) if not scope.is_copied_in(one.sentence)]
    if not candidates:
        return own
    (verdict,) = verifier.verify([claim], _Found(candidates))
    if found.opinion and (confirmed := _confirmed(verifier, claim, found.opinion.verdict, candidates)):
        verdict = joined(verdict, confirmed)
    return replace(joined(own, verdict), model_version=own.model_version, corpus_version=own.corpus_version)


def _confirmed(verifier: Verifier, claim: Claim, opinion: Verdict, candidates: Sequence[Candidate]) -> Verdict | None:
    """Text can talk a language model into any answer, but not the desk's own models. So they read what it cited."""
    cited = [one.sentence for one in candidates if any(_is_copy(item, one.sentence) for item in _deciding(opinion))]
    if opinion.label is Label.UNSURE or not cited:
        return None
    (reading,) = verifier.verify_given([(claim, cited)])
    if reading.label is opinion.label:
        return replace(opinion, confidence=min(opinion.confidence, reading.confidence), working=reading.working)
    leans_otherwise = {item.bearing for item in _deciding(reading)} - {item.bearing for item in _deciding(opinion)}
    if reading.reason is not Reason.WEAK_EVIDENCE or reading.confidence >= BESIDE_THE_POINT or leans_otherwise:
        return None
    return replace(opinion, confidence=round((opinion.confidence + 1 - reading.confidence) / 2, 4))


def joined(first: Verdict, second: Verdict) -> Verdict:
    """Either may decide the claim, unless the other decides it the other way or found evidence both ways."""
    if {first.label, second.label} == {Label.SUPPORTED, Label.REFUTED}:
        sides = (*_deciding(first)[: MAX_EVIDENCE // 2], *_deciding(second)[: MAX_EVIDENCE // 2])
        return Verdict(Label.UNSURE, round(first.confidence * second.confidence, 4), Reason.CONFLICTING_EVIDENCE, sides)
    return max(second, first, key=_telling)


def _telling(verdict: Verdict) -> tuple[bool | float, ...]:
    return (
        verdict.reason is Reason.CONFLICTING_EVIDENCE,
        0 if verdict.reason else verdict.confidence,
        verdict.reason is not Reason.NO_EVIDENCE,
        verdict.reason is not Reason.WEAK_EVIDENCE,
    )


def _deciding(verdict: Verdict) -> list[Evidence]:
    """Its evidence for and against, less any that goes against the verdict itself."""
    contrary = {Label.SUPPORTED: Bearing.AGAINST, Label.REFUTED: Bearing.FOR}.get(verdict.label)
    return [item for item in verdict.evidence if item.bearing not in (Bearing.CONTEXT, contrary)]


def _is_copy(item: Evidence, sentence: Sentence) -> bool:
    return (item.url, item.text) == (sentence.url, sentence.text)
