"""Verification beyond English. The English models and rules read glosses, and a second model reads the originals."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from claimdesk.evidence.retriever import Retriever
from claimdesk.inference.encoder import MULTILINGUAL, Encoder
from claimdesk.inference.model import Model, load_model
from claimdesk.inference.runtime import Runtime
from claimdesk.language.identification import language_of
from claimdesk.language.locales import locale
from claimdesk.language.terms import terms
from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Candidate, Evidence, Sentence
from claimdesk.records.languages import ENGLISH, ENGLISH_ALONE
from claimdesk.records.verdicts import Label, Verdict
from claimdesk.verify.calibration import softmax
from claimdesk.verify.confirmation import ConfirmedJudge
from claimdesk.verify.dictionary import Dictionary
from claimdesk.verify.gloss import Glosser
from claimdesk.verify.pipeline import Pipeline
from claimdesk.verify.rules import NOT_JUDGEABLE
from claimdesk.verify.safeguards import GlossSelector, Original

# So many of each search's best sentences are compared with the claim by their vectors.
COMPARED = 8
# What a cosine weighs against the logarithm of a search's likelihood.
COSINE_WEIGHT, LIKELIHOOD_WEIGHT = 8, 0.5
# An UNSURE is less often right than in English, since the gloss may be all that was lacking.
UNSURE_TRUST = 0.75
# A wrong word in a gloss looks like a contradiction, so refuting takes more than in English.
MIN_REFUTED = 0.7

_NAME = re.compile(r"(?<!\w)[A-ZÀ-Þ]\w{3,}(?:(?: [a-z]{1,3})? [A-ZÀ-Þ]\w+)*")


@dataclass(frozen=True, slots=True)
class _Glossed:
    """A claim and its candidates in English, with the original of each sentence."""

    claim: Claim
    original: Original
    candidates: list[Candidate]
    sentences: dict[Sentence, Sentence]


class MultilingualVerifier:
    """Takes the claims in the desk's other languages, and leaves the rest to the `english` pipeline.

    It loads nothing until there is such a claim.
    """

    def __init__(self, languages: Collection[str], runtime: Runtime) -> None:
        self._languages = languages
        self._runtime = runtime

    def verify(self, claims: Sequence[Claim], retriever: Retriever, english: Pipeline) -> list[Verdict]:
        left = iter(english.verify([claim for claim in claims if not self._takes(claim)], retriever))
        return [
            self._verify(claim, self._found(claim, retriever), english) if self._takes(claim) else next(left)
            for claim in claims
        ]

    def verify_given(
        self, claims: Sequence[Claim], given: Sequence[Sequence[Candidate]], english: Pipeline
    ) -> list[Verdict]:
        cases = list(zip(claims, given, strict=True))
        others = [case for case in cases if not self._takes(case[0])]
        left = iter(english.verify_against([claim for claim, _ in others], [some for _, some in others]))
        return [self._verify(*case, english) if self._takes(case[0]) else next(left) for case in cases]

    def with_language(self, claim: Claim) -> Claim:
        """The other methods take claims that have been through this one."""
        if claim.language or tuple(self._languages) == ENGLISH_ALONE:
            return claim
        return replace(claim, language=language_of(claim.text, self._languages))

    def _takes(self, claim: Claim) -> bool:
        return claim.language != ENGLISH and claim.language in self._languages

    def _found(self, claim: Claim, retriever: Retriever) -> list[Candidate]:
        """What the retriever finds for the claim in its own language, and in English."""
        searches = retriever.retrieve([claim, replace(claim, text=self._english_query(claim), language=ENGLISH)])
        return [candidate for found in searches for candidate in found[:COMPARED]]

    def _english_query(self, claim: Claim) -> str:
        """A word with a capital may be a name that English has too, so it is searched for in both forms."""
        (gloss,) = self._glosser.gloss([claim.text], _language(claim))
        return " ".join([gloss.text, *(name for name in _NAME.findall(claim.text) if name not in gloss.text)])

    def _verify(self, claim: Claim, found: Sequence[Candidate], english: Pipeline) -> Verdict:
        glossed = self._glossed(claim, self._ranked(claim, found))
        # A model would take "1.500" and "1,500" for different numbers.
        wording = glossed.original.language.figures_in_english(claim.text)
        pipeline = replace(
            english,
            close_reading=None,  # it would pass over the safeguards for a gloss
            context_check=None,
            second_source=None,
            thresholds=replace(english.thresholds, refuted=english.thresholds.refuted.at_least(MIN_REFUTED)),
            selector=GlossSelector(english.selector, glossed.original),
            judge=ConfirmedJudge(english.judge, lambda: self._confirming_model, wording, glossed.sentences),
        )
        (verdict,) = pipeline.verify_against([glossed.claim], [glossed.candidates])
        if verdict.label is Label.UNSURE and verdict.reason not in NOT_JUDGEABLE:
            verdict = replace(verdict, confidence=round(UNSURE_TRUST * verdict.confidence, 4))
        return _with_originals(verdict, glossed.sentences)

    def _ranked(self, claim: Claim, found: Sequence[Candidate]) -> list[Candidate]:
        """Each sentence once, by its search's belief in it and by how near its meaning is to the claim's."""
        distinct = list({c.sentence: c for c in sorted(found, key=lambda c: c.likelihood)}.values())
        if not distinct:
            return []
        vectors = self._encoder.embed([claim.text, *(f"{c.sentence.title}: {c.sentence.text}" for c in distinct)])
        cosines, beliefs = vectors[1:] @ vectors[0], np.log([candidate.likelihood + 1e-9 for candidate in distinct])
        likelihoods = softmax(COSINE_WEIGHT * cosines + LIKELIHOOD_WEIGHT * beliefs).tolist()
        rated = (replace(one, likelihood=likelihood) for one, likelihood in zip(distinct, likelihoods, strict=True))
        return sorted(rated, key=lambda candidate: -candidate.likelihood)

    def _glossed(self, claim: Claim, candidates: Sequence[Candidate]) -> _Glossed:
        language = _language(claim)
        languages = {c.sentence: _language_of(c.sentence, language) for c in candidates}
        english = " ".join(f"{s.title}; {s.text}" for s in languages if languages[s] == ENGLISH)
        (gloss,) = self._glosser.gloss([claim.text], language, english)
        wanted, in_english, originals, unguarded = set(terms(gloss.text)), [], {}, set()
        for candidate in candidates:
            sentence = original = candidate.sentence
            if (own := languages[original]) != ENGLISH:
                title, before, text = self._glosser.gloss(
                    [original.title, original.before, original.text], own, english
                )
                sentence = replace(original, title=title.text, before=before.text, text=text.text)
                if not locale(own).grammar or locale(own).has_unclear_figures(original.text):
                    unguarded.add(sentence)
            share = len(wanted.intersection(terms(f"{sentence.title} {sentence.text}"))) / max(len(wanted), 1)
            in_english.append(replace(candidate, sentence=sentence, coverage=max(candidate.coverage, share)))
            originals[sentence] = original
        source = Original(claim.text, locale(language), gloss, frozenset(unguarded))
        return _Glossed(replace(claim, text=gloss.text, language=ENGLISH), source, in_english, originals)

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self._runtime)

    @cached_property
    def _glosser(self) -> Glosser:
        return Glosser(Dictionary(self._encoder))

    @cached_property
    def _confirming_model(self) -> Model:
        return load_model(MULTILINGUAL / "judge", self._runtime)


def _language(claim: Claim) -> str:
    assert claim.language
    return claim.language


def _language_of(sentence: Sentence, expected: str) -> str:
    return language_of(f"{sentence.text} {sentence.before} {sentence.after}", (expected, ENGLISH))


def _with_originals(verdict: Verdict, originals: Mapping[Sentence, Sentence]) -> Verdict:
    by_wording = {(gloss.title, gloss.text, gloss.before): original for gloss, original in originals.items()}

    def restored(item: Evidence) -> Evidence:
        original = by_wording.get((item.title, item.text, item.before), item)
        return replace(item, title=original.title, text=original.text, before=original.before)

    return replace(verdict, evidence=tuple(map(restored, verdict.evidence)))
