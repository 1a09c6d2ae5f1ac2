"""`claimdesk evaluate` and `claimdesk train`."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from claimdesk.errors import BadInput, ResearchFailed
from claimdesk.papers.surface.files import PIPELINE
from claimdesk_cli import options
from claimdesk_cli.researching import failing_singly
from claimdesk_cli.terminal import counted, progress, say, show, show_json

if TYPE_CHECKING:
    from claimdesk.papers.surface.training.encoding import Retriever
    from claimdesk.training.datasets import Datasets
    from claimdesk.training.metrics import Gold
    from claimdesk.training.sentences import LabelledSentence

Result = TypeVar("Result")

evaluate = typer.Typer(no_args_is_help=True, help="Score the models on a labelled file.")
train = typer.Typer(no_args_is_help=True, help="Train models. A run that is cut off resumes from its last checkpoint.")

Data = Annotated[Path, typer.Option(exists=True, file_okay=False, help="The public sets. See docs/training.md.")]
Anew = Annotated[Path | None, typer.Option(exists=True, file_okay=False, help="Train anew, on the public sets.")]
Out = Annotated[Path, typer.Option(file_okay=False, help="The folder to write the model to.")]

ROWS_PER_BATCH = 500


class VerifierPart(StrEnum):
    SHORTLIST = "shortlist"
    RERANKER = "reranker"
    RANKER = "ranker"
    JUDGE = "judge"
    REAL = "real"
    LARGE = "large"
    CONTEXT = "context"
    CALIBRATION = "calibration"


def _show_scores(rows: int, scores: dict[str, float | None], as_json: bool) -> None:
    if as_json:
        show_json({"rows": rows, **scores})
        return
    show(f"{'rows':<24}{rows:,}")
    for name, score in scores.items():
        if score is not None:
            show(f"{name.replace('_', ' '):<24}{score:.4f}")


@evaluate.command("verify")
def evaluate_verify(
    file: options.File,
    predictions: Annotated[str | None, typer.Option(help="Score this file, row by row, and run no model.")] = None,
    engine: options.Engine = None,
    research: options.Research = None,
    as_json: options.Json = False,
) -> None:
    """FEVER's official metrics, on claims with a label and evidence. It reads FEVER's own files too."""
    from claimdesk import Checker
    from claimdesk.training import labelled
    from claimdesk.training.metrics import verification_scores

    gold = gold_claims(file)
    if predictions:
        got = [p for each in options.input_files([predictions]) for p in labelled.read_predictions(each)]
        if len(got) != len(gold):
            raise BadInput(
                f"{predictions} has {len(got):,} rows and {file} has {len(gold):,}. They must match row by row."
            )
    else:
        checker = Checker(engine=engine, research=research)
        results = _in_batches(failing_singly(checker.verify, checker.settings.research), [g.claim for g in gold])
        if failures := [result for result in results if isinstance(result, ResearchFailed)]:
            say(f"Left out {counted(len(failures), 'claim')} whose research failed. The first: {failures[0]}")
        gold = [claim for claim, result in zip(gold, results, strict=True) if not isinstance(result, ResearchFailed)]
        got = [labelled.as_prediction(result) for result in results if not isinstance(result, ResearchFailed)]
    _show_scores(len(gold), verification_scores(list(zip(gold, got, strict=True))), as_json)


@evaluate.command("detect")
def evaluate_detect(
    file: options.File,
    as_json: options.Json = False,
    encoding: options.Encoding = None,
    text_field: options.TextField = None,
) -> None:
    """Accuracy, precision, recall and F1, on rows labelled factual or checkworthy."""
    from claimdesk import Checker
    from claimdesk.training.metrics import detection_scores

    rows = labelled_sentences(file, encoding, text_field)
    _show_scores(len(rows), detection_scores(rows, _in_batches(Checker().detect, [row.text for row in rows])), as_json)


def gold_claims(file: str) -> list["Gold"]:
    from claimdesk.training.labelled import read_gold

    return [claim for each in options.input_files([file]) for claim in read_gold(each)]


def surface_retriever(frames: Path) -> "Retriever":
    from claimdesk.papers.vectors import load_pipeline
    from claimdesk.settings import load_settings

    load_pipeline(PIPELINE)  # its message names the extra that the next import needs
    from claimdesk.papers.surface.training.encoding import Retriever

    return Retriever(frames, load_settings().cache / "training" / "surface")


def labelled_sentences(
    file: str, encoding: str | None = None, text_field: str | None = None
) -> list["LabelledSentence"]:
    from claimdesk.training.sentences import read_sentences

    rows = [row for each in options.input_files([file], None, encoding, text_field) for row in read_sentences(each)]
    if not rows:
        raise BadInput(f"{file} has no rows.")
    return rows


def _in_batches(work: Callable[[list[str]], Iterable[Result]], texts: list[str]) -> list[Result]:
    results: list[Result] = []
    with progress("Evaluating", len(texts)) as advance:
        for start in range(0, len(texts), ROWS_PER_BATCH):
            results += work(texts[start : start + ROWS_PER_BATCH])
            advance(len(results))
    return results


def _datasets(folder: Path) -> "Datasets":
    from claimdesk.settings import load_settings
    from claimdesk.training.datasets import Datasets

    return Datasets.cached(folder, load_settings().cache)


@train.command("verifier")
def train_verifier(
    out: Out,
    file: options.OptionalFile = None,
    data: Anew = None,
    part: Annotated[list[VerifierPart] | None, typer.Option(help="Train only this part. It may be repeated.")] = None,
    share: Annotated[float, typer.Option(min=0, max=1, help="The share of the examples to learn from.")] = 1.0,
) -> None:
    """Teach the shipped judge your own labelled claims, or train the whole verifier anew."""
    if data and not file:
        from claimdesk.inference.runtime import Runtime
        from claimdesk.settings import load_settings
        from claimdesk.training.recipes import train_verifier

        train_verifier(_datasets(data), out, Runtime.from_settings(load_settings()), part or list(VerifierPart), share)
    elif file and not data:
        _teach_verifier(file, out)
    else:
        raise typer.BadParameter("Give either a labelled FILE or --data.")
    say(f"To use it, set CLAIMDESK_VERIFIER={out.absolute()}")


def _teach_verifier(file: str, out: Path) -> None:
    from claimdesk.evidence.corpus.search import Corpus
    from claimdesk.settings import load_settings
    from claimdesk.training.labelled import read_labelled_claims
    from claimdesk.training.teaching import TAUGHT, teach_verifier

    settings = load_settings()
    claims = [claim for each in options.input_files([file]) for claim in read_labelled_claims(each)]
    used = teach_verifier(claims, Corpus(settings.corpus_folder), TAUGHT.spec.base_folder(settings.models), out)
    say(f"It learnt from {used:,} of {len(claims):,} claims. The others have no evidence in the corpus.")


@train.command("multilingual")
def train_multilingual(data: Data, out: Out) -> None:
    """Make the detector's head for other languages, and the words of a gloss."""
    from claimdesk.inference.runtime import Runtime
    from claimdesk.settings import load_settings
    from claimdesk.training import multilingual

    multilingual.train_multilingual(_datasets(data), Runtime.from_settings(load_settings()), out)


@train.command("detector")
def train_detector(
    out: Out,
    file: options.OptionalFile = None,
    data: Anew = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = None,
) -> None:
    """Teach the shipped detector your own labelled sentences, or train one anew."""
    if file is None and data is None:
        raise typer.BadParameter("Give a labelled FILE, --data, or both.")
    sentences = labelled_sentences(file, encoding, text_field) if file else []
    from claimdesk.settings import load_settings
    from claimdesk.training.detector import DETECTOR, teach_detector, train_detector

    base = DETECTOR.spec.base_folder(load_settings().models)
    if data:
        train_detector(_datasets(data), sentences, base, out)
    else:
        teach_detector(sentences, base, out)
    say(f"To use it, set CLAIMDESK_DETECTOR={out.absolute()}")


@train.command("surface")
def train_surface(
    data: Data,
    out: Out,
    framenet: Annotated[
        Path | None, typer.Option(help="FrameNet 1.7's folder. Without it, the shipped frame model is kept.")
    ] = None,
    vectors: options.Vectors = PIPELINE,
) -> None:
    """Train the surface engine's frame model and network."""
    retriever, datasets = surface_retriever(out), _datasets(data)
    from claimdesk.papers.surface.training.recipe import train_surface

    train_surface(datasets, framenet, retriever, vectors, out)
    say(f"To use it, set CLAIMDESK_SURFACE={out.absolute()}")
