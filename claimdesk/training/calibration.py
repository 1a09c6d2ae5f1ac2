"""Calibration of the cascade, on claims that none of its models was trained on."""

import logging
import math
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from claimdesk.evidence.corpus.links import follow_links
from claimdesk.evidence.corpus.search import Corpus
from claimdesk.evidence.corpus.shortlist import Shortlister
from claimdesk.inference.model import Model, load_model
from claimdesk.inference.runtime import Runtime
from claimdesk.records.verdicts import Label
from claimdesk.training.cases import is_gold, without_own_pages
from claimdesk.training.datasets import Datasets
from claimdesk.training.labelled import LabelledClaim
from claimdesk.training.linear import logistic
from claimdesk.training.metrics import smoothed_share
from claimdesk.verify.calibration import Calibration, Linear, evidence_features, shown_features, verdict_features
from claimdesk.verify.cascade import CascadeEngine, consult, has_leads
from claimdesk.verify.engines import CASCADES, SIFTER
from claimdesk.verify.inquiry import Inquiry
from claimdesk.verify.reader import LABELS, Probabilities
from claimdesk.verify.sifter import sift

log = logging.getLogger(__name__)

# Where a claim has more evidence than this, each sentence is less needed and weighs less.
ENOUGH_SENTENCES = 2
# The arbiter is slow, and this many are plenty for its thirty weights.
ARBITER_CLAIMS = 1200

Labelled = tuple[Inquiry, LabelledClaim]


def calibrate(data: Datasets, folder: Path, runtime: Runtime) -> Calibration:
    claims, corpus = data.fever_tune()
    shortlister = Shortlister.load(folder)
    sifter = load_model(folder / SIFTER, runtime)
    every = [(Inquiry(c.text, shortlister.find(corpus, c.text)), c) for c in claims]
    sift(sifter, [inquiry for inquiry, _ in every])
    cases = [case for case in every if has_leads(case[0])]
    with_evidence = [case for case in cases if case[1].evidence]

    verdicts = {"ranker": _fit_step(load_model(folder / "ranker", runtime), cases, runtime)}
    evidence = _fit_evidence(with_evidence, evidence_features)
    for inquiry, _ in cases:
        inquiry.scores = evidence.probabilities(evidence_features(inquiry))[:, 1]
    verdicts["judge"] = _fit_step(load_model(folder / "judge", runtime), cases, runtime)
    sure = CASCADES["accurate"][1].sure
    in_doubt = [case for case in cases if (verdicts["judge"].probabilities(verdict_features(case[0], 1)) < sure).all()]
    arbiter = load_model(folder / "arbiter", runtime)
    verdicts["arbiter"] = _fit_step(arbiter, in_doubt[:ARBITER_CLAIMS], runtime, last_readings=3)
    for inquiry, _ in with_evidence:
        follow_links(corpus, inquiry)
    shown = _fit_evidence(with_evidence, shown_features, ENOUGH_SENTENCES)
    unread = _unread_confidence(every, corpus, shortlister)
    return Calibration(evidence=evidence, shown=shown, verdicts=verdicts, unread=unread)


def _fit_step(model: Model, cases: Sequence[Labelled], runtime: Runtime, last_readings: int = 1) -> Linear:
    def features(inquiries: Sequence[Inquiry]) -> list[list[float]]:
        consult(model, inquiries)
        return [verdict_features(inquiry, last_readings).tolist() for inquiry in inquiries]

    log.info("Reading %d claims with %s.", len(cases), model.spec.base)
    read = runtime.in_chunks(features, [inquiry for inquiry, _ in cases], CascadeEngine.claims_per_chunk)
    return logistic(read, [LABELS.index(claim.label) for _, claim in cases], len(LABELS))


def _fit_evidence(
    cases: Sequence[Labelled], features: Callable[[Inquiry], Probabilities], enough: float = math.inf
) -> Linear:
    rows = [(is_gold(c.sentence.text, claim.evidence), claim) for inquiry, claim in cases for c in inquiry.candidates]
    weights = [min(enough / len(claim.evidence), 1) if gold else 1 for gold, claim in rows]
    return logistic(np.concatenate([features(inquiry) for inquiry, _ in cases]), [gold for gold, _ in rows], 2, weights)


def _unread_confidence(cases: Sequence[Labelled], corpus: Corpus, shortlister: Shortlister) -> float:
    """How often UNSURE is right where no model is asked, counting each claim with and without its own pages."""
    right = [claim.label is Label.UNSURE for inquiry, claim in cases if not has_leads(inquiry)]
    for _, claim in cases:
        if claim.evidence:
            found = shortlister.find(corpus, claim.text, without_own_pages(claim))
            right += [] if has_leads(Inquiry(claim.text, found)) else [True]
    return smoothed_share(right)
