"""Teach the shipped judge a desk's own labelled claims."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from claimdesk.errors import BadInput
from claimdesk.evidence.corpus.search import Corpus
from claimdesk.evidence.corpus.shortlist import Shortlister
from claimdesk.inference.spec import SHIPPED
from claimdesk.records.verdicts import Label
from claimdesk.training.cases import LabelledCase
from claimdesk.training.labelled import LabelledClaim
from claimdesk.training.nli import SMALL_RECIPE, fit_nli
from claimdesk.verify.cascade import MAX_CITED
from claimdesk.verify.cases import BEARINGS, LABELS
from claimdesk.verify.engines import SMALL

# Gently, since a desk has hundreds of reviews and the judge has learnt from a hundred thousand cases.
TAUGHT = replace(SMALL_RECIPE, learning_rate=SMALL_RECIPE.learning_rate / 4, start=SHIPPED / "verifier" / SMALL)


def teach_verifier(claims: Sequence[LabelledClaim], corpus: Corpus, base: Path, folder: Path) -> int:
    """Returns how many claims it learnt from."""
    if not (cases := list(_cases(claims, corpus))):
        raise BadInput("No claim has evidence to learn from. Reviews need a corpus sentence for or against.")
    shutil.copytree(SHIPPED / "verifier", folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("README.md"))
    fit_nli(TAUGHT, cases, base, folder / SMALL)
    return len(cases)


def _cases(claims: Sequence[LabelledClaim], corpus: Corpus) -> Iterator[LabelledCase]:
    """A decided claim without evidence is left out, or the judge would learn to rule without any."""
    shortlister = Shortlister.load(SHIPPED / "verifier")
    for claim in claims:
        if claim.label is Label.UNSURE:
            sentences = [candidate.sentence for candidate in shortlister.find(corpus, claim.text)]
        else:
            sentences = list(claim.evidence)
        if sentences:
            bearing = BEARINGS[LABELS.index(claim.label)]
            yield LabelledCase(
                claim.text, claim.label, tuple((sentence, bearing) for sentence in sentences[:MAX_CITED])
            )
