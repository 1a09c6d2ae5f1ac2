"""The verifier's accuracy on every set: python benchmarks/verification.py DATA [--engine E] [MEASURE...]"""

import argparse
import random
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from claimdesk import Checker, Label, Page, Reason, Verdict, edit_corpus
from claimdesk.readers.claims import read_claims
from claimdesk.readers.files import InputFile
from claimdesk.settings import load_settings
from claimdesk.training.cases import joined, same_subject_pairs
from claimdesk.training.datasets import SCIFACT_HELD_OUT, Datasets
from claimdesk.training.labelled import all_or_error, as_prediction
from claimdesk.training.metrics import Gold, verification_scores

WIKIPEDIA = ("fever/pages", "wikipedia/articles-*")
TWO_PART_CLAIMS = 600


def verify(claims: Sequence[str], *pages: str) -> list[Verdict]:
    return Checker(data.corpus(*pages).folder, options.engine).verify(claims)


def share(verdicts: Sequence[Verdict], label: Label) -> float:
    return round(fmean(verdict.label is label for verdict in verdicts), 4)


def scores(claims: list[Gold], verdicts: list[Verdict]) -> object:
    conflicts = round(fmean(verdict.reason is Reason.CONFLICTING_EVIDENCE for verdict in verdicts), 4)
    return verification_scores(list(zip(claims, map(as_prediction, verdicts), strict=True))) | {"conflicts": conflicts}


def scored(claims: list[Gold], *pages: str) -> object:
    return scores(claims, verify([claim.claim for claim in claims], *pages))


def pages_removed() -> object:
    claims = [claim for claim in data.claims("fever/dev") if claim.label is Label.SUPPORTED]
    titles = {sentence.title for claim in claims for sentence in claim.evidence}
    rows = (row for row in chain(*map(data.rows, WIKIPEDIA)) if row["title"] not in titles)
    with TemporaryDirectory() as folder:
        with edit_corpus(folder) as writer:
            writer.add(
                (Page(row["title"], row.get("text", ""), tuple(row.get("sentences", ()))) for row in rows), "rest"
            )
        return {"true_refuted": share(Checker(folder, options.engine).verify(c.text for c in claims), Label.REFUTED)}


def liar() -> object:
    def rated(*ratings: str) -> list[Verdict]:
        return verify([row["claim"] for row in data.rows("liar/valid") if row["rating"] in ratings], *WIKIPEDIA)

    true, false = rated("true", "mostly-true"), rated("false", "pants-fire")
    return {"true_refuted": share(true, Label.REFUTED), "false_supported": share(false, Label.SUPPORTED)}


def given(name: str) -> object:
    """Each claim against its own evidence, at its own time."""
    rows = all_or_error(read_claims(InputFile(str(data.files(name)[0])), with_evidence=True))
    return scores(
        data.gold(name), Checker(engine=options.engine).verify_given((row.claim, row.evidence) for row in rows)
    )


def two_parts() -> object:
    """A supported claim joined to another about the same subject: how often is the whole SUPPORTED?"""
    chance = random.Random(0)
    pairs = list(islice(same_subject_pairs(data.claims("fever/dev"), chance), TWO_PART_CLAIMS))
    verdicts = list(zip(pairs, verify([joined(pair, chance) for pair in pairs], *WIKIPEDIA), strict=True))
    return {
        f"other_part_{label.lower()}": share([v for (_, other), v in verdicts if other.label is label], Label.SUPPORTED)
        for label in Label
    }


MEASURES: dict[str, Callable[[], object]] = {
    **{name: partial(given, f"given/{name}_dev") for name in ("web", "answers", "climate", "citations", "revisions")},
    "fever": lambda: scored(data.gold("fever/dev"), *WIKIPEDIA),
    "pages-removed": pages_removed,
    "two-parts": two_parts,
    "liar": liar,
    "fm2": lambda: scored(data.gold("fm2/dev"), "fm2/dev_pages"),
    "scifact": lambda: scored(data.gold("scifact/train")[-SCIFACT_HELD_OUT:], "scifact/pages"),
    "symmetric": lambda: given("symmetric/dev"),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("measures", nargs="*", default=list(MEASURES))
    parser.add_argument("--engine")
    options = parser.parse_intermixed_args()
    data = Datasets.cached(options.data, load_settings().cache)
    for name in options.measures:
        start = time.perf_counter()
        print(name, MEASURES[name](), f"({time.perf_counter() - start:.0f} s)", flush=True)
