"""Calibration of the cascade, on claims that none of its models was trained on."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from claimdesk.corpus.search import Corpus
from claimdesk.inference.model import Model, load_model
from claimdesk.inference.runtime import Runtime
from claimdesk.records import Label
from claimdesk.training.cases import is_gold, without_own_pages
from claimdesk.training.datasets import Datasets, LabelledClaim
from claimdesk.training.linear import logistic
from claimdesk.verify.calibration import Calibration, Linear, evidence_features, verdict_features
from claimdesk.verify.cascade import consult
from claimdesk.verify.engines import ENGINES, SIFTER
from claimdesk.verify.inquiry import Inquiry
from claimdesk.verify.reader import LABELS
from claimdesk.verify.shortlist import Shortlister
from claimdesk.verify.sifter import sifted
from claimdesk.verify.verifier import CLAIMS_PER_CHUNK, has_leads

log = logging.getLogger(__name__)

# The arbiter is slow, and this many are plenty for its thirty weights.
ARBITER_CLAIMS = 1200

Labelled = tuple[Inquiry, LabelledClaim]


def calibrate(data: Datasets, folder: Path, runtime: Runtime) -> Calibration:
    claims, corpus = data.fever_tune()
    shortlister = Shortlister.load(folder)
    sifter = load_model(folder / SIFTER, runtime)
    every = [(Inquiry(c.text, sifted(sifter, c.text, shortlister.find(corpus, c.text))), c) for c in claims]
    cases = [case for case in every if has_leads(case[0])]
    ranker, judge, arbiter = ENGINES["accurate"]

    verdicts = [_fit_step(load_model(folder / ranker.model, runtime), cases, runtime)]
    evidence = _fit_evidence([case for case in cases if case[1].evidence])
    for inquiry, _ in cases:
        inquiry.scores = evidence.probabilities(evidence_features(inquiry))[:, 1]
    verdicts.append(_fit_step(load_model(folder / judge.model, runtime), cases, runtime))
    in_doubt = [case for case in cases if (verdicts[1].probabilities(verdict_features(case[0])) < judge.sure).all()]
    verdicts.append(_fit_step(load_model(folder / arbiter.model, runtime), in_doubt[:ARBITER_CLAIMS], runtime))
    return Calibration(evidence=evidence, verdicts=verdicts, unread=_unread_confidence(every, corpus, shortlister))


def _fit_step(model: Model, cases: Sequence[Labelled], runtime: Runtime) -> Linear:
    def features(inquiries: Sequence[Inquiry]) -> list[list[float]]:
        consult(model, inquiries)
        return [verdict_features(inquiry).tolist() for inquiry in inquiries]

    log.info("Reading %d claims with %s.", len(cases), model.spec.base)
    read = runtime.in_chunks(features, [inquiry for inquiry, _ in cases], CLAIMS_PER_CHUNK)
    return logistic(read, [LABELS.index(claim.label) for _, claim in cases], len(LABELS))


def _fit_evidence(cases: Sequence[Labelled]) -> Linear:
    gold = [is_gold(c.sentence.text, claim.evidence) for inquiry, claim in cases for c in inquiry.candidates]
    return logistic(np.concatenate([evidence_features(inquiry) for inquiry, _ in cases]), gold, 2)


def _unread_confidence(cases: Sequence[Labelled], corpus: Corpus, shortlister: Shortlister) -> float:
    """How often UNSURE is right where no model is asked, counting each claim with and without its own pages."""
    right = [claim.label is Label.UNSURE for inquiry, claim in cases if not has_leads(inquiry)]
    for _, claim in cases:
        if claim.evidence:
            found = shortlister.find(corpus, claim.text, without_own_pages(claim))
            right += [] if has_leads(Inquiry(claim.text, found)) else [True]
    return round((sum(right) + 1) / (len(right) + 2), 4)
