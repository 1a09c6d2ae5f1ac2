"""`claimdesk evaluate` and `claimdesk train`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from claimdesk.errors import BadInput
from claimdesk_cli import options
from claimdesk_cli.terminal import progress, say, show, show_json

if TYPE_CHECKING:
    from claimdesk.training.datasets import Datasets

evaluate = typer.Typer(no_args_is_help=True, help="Score the models on a labelled file.")
train = typer.Typer(no_args_is_help=True, help="Train models. A run that is cut off resumes from its last checkpoint.")

Data = Annotated[Path, typer.Option(exists=True, file_okay=False, help="The public sets. See docs/training.md.")]
Out = Annotated[Path, typer.Option(file_okay=False, help="The folder to write the model to.")]

ROWS_PER_BATCH = 500


class VerifierPart(StrEnum):
    SHORTLIST = "shortlist"
    RANKER = "ranker"
    JUDGE = "judge"
    CALIBRATION = "calibration"


def _show_scores(rows: int, scores: dict[str, float | None], as_json: bool) -> None:
    if as_json:
        show_json({"rows": rows, **scores})
        return
    show(f"{'rows':<22}{rows:,}")
    for name, score in scores.items():
        if score is not None:
            show(f"{name.replace('_', ' '):<22}{score:.4f}")


@evaluate.command("verify")
def evaluate_verify(
    file: options.File,
    predictions: Annotated[str | None, typer.Option(help="Score this file, row by row, and run no model.")] = None,
    engine: options.Engine = None,
    as_json: options.Json = False,
) -> None:
    """FEVER's official metrics, on claims with a label and evidence. It reads FEVER's own files too."""
    from claimdesk import Checker
    from claimdesk.training import labelled
    from claimdesk.training.metrics import verification_scores

    gold = [claim for source in options.sources([file], None, None, None) for claim in labelled.read_gold(source)]
    if predictions:
        got = [
            p for source in options.sources([predictions], None, None, None) for p in labelled.read_predictions(source)
        ]
        if len(got) != len(gold):
            raise BadInput(
                f"{predictions} has {len(got):,} rows and {file} has {len(gold):,}. They must match row by row."
            )
    else:
        checker, got = Checker(engine=engine), []
        with progress("Verifying", len(gold)) as advance:
            for start in range(0, len(gold), ROWS_PER_BATCH):
                got += map(
                    labelled.as_prediction, checker.verify(g.claim for g in gold[start : start + ROWS_PER_BATCH])
                )
                advance(len(got))
    _show_scores(len(gold), verification_scores(list(zip(gold, got, strict=True))), as_json)


def _datasets(folder: Path) -> "Datasets":
    from claimdesk.settings import load_settings
    from claimdesk.training.datasets import Datasets

    return Datasets.cached(folder, load_settings().cache)


@train.command("verifier")
def train_verifier(
    data: Data,
    out: Out,
    part: Annotated[list[VerifierPart] | None, typer.Option(help="Train only this part. It may be repeated.")] = None,
    share: Annotated[float, typer.Option(min=0, max=1, help="The share of the examples to learn from.")] = 1.0,
) -> None:
    """Train the shortlist, the ranker and the judge, and calibrate them."""
    from claimdesk.inference.runtime import Runtime
    from claimdesk.settings import load_settings
    from claimdesk.training.recipes import train_verifier

    train_verifier(_datasets(data), out, Runtime.from_settings(load_settings()), part or list(VerifierPart), share)
    say(f"To use it, set CLAIMDESK_VERIFIER={out.absolute()}")


@train.command("detector")
def train_detector(data: Data, out: Out) -> None:
    """Train the claim detector."""
    from claimdesk.settings import load_settings
    from claimdesk.training.detector import DETECTOR, shipped_sentences, train_detector

    train_detector(shipped_sentences(_datasets(data)), DETECTOR.spec.base_folder(load_settings().models), out)
    say(f"To use it, set CLAIMDESK_DETECTOR={out.absolute()}")
