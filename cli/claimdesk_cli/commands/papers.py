"""`claimdesk paper`: repeat the published experiments."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from claimdesk.papers.surface.files import PIPELINE
from claimdesk_cli import options
from claimdesk_cli.commands.training import gold_claims, labelled_sentences, surface_retriever
from claimdesk_cli.terminal import counted, say, show, show_json

app = typer.Typer(no_args_is_help=True, help="Repeat the experiments of the two papers.")

COLUMNS = ("accuracy", "precision", "recall", "f1")
SURFACE_TABLES = {"train": "Tables 3 and 4: five folds", "dev": "Tables 5 and 6: dev", "mapping": "Whole articles"}
# Each holds the encoded training set, about 1.2 GB of FEVER's.
MAX_PROCESSES = 4


@app.command("extraction-dataset")
def extraction_dataset(
    claims: Annotated[
        list[str], typer.Argument(metavar="CLAIMS...", help="Files of claims, such as FEVER's and LIAR's.")
    ],
    out: Annotated[Path, typer.Option(dir_okay=False, help="The CSV file to write.")],
    dump: Annotated[str | None, typer.Option(help="Mine this MediaWiki XML dump.")] = None,
    all_pages: Annotated[bool, typer.Option("--all-pages", help="Mine a dump's unprotected pages too.")] = False,
    api: Annotated[str | None, typer.Option(help="Mine this API, such as https://en.wikipedia.org/w/api.php")] = None,
    contact: Annotated[str | None, typer.Option(help="Your address, which Wikipedia asks of API users.")] = None,
) -> None:
    """Build its dataset: claims, and as many uncited sentences from protected Wikipedia pages."""
    from claimdesk.papers.extraction import dataset, nonclaims
    from claimdesk.papers.extraction.api import protected_pages
    from claimdesk.readers.claims import read_claims
    from claimdesk.training.sentences import all_or_error

    pages: Iterable[str]
    if dump and not api:
        dumps = options.input_files([dump])
        pages = (page for each in dumps for page in nonclaims.pages_in_dump(each, protected_only=not all_pages))
    elif api and contact and not dump:
        pages = protected_pages(api, contact)
    else:
        raise typer.BadParameter("Give either --dump, or --api with --contact.")
    rows = (row for each in options.input_files(claims, None, None, None) for row in all_or_error(read_claims(each)))
    built = dataset.build((row.claim.text for row in rows), pages)
    dataset.write(built, out)
    show(f"Wrote {counted(len(built) // 2, 'claim')} and as many non-claims to {out}")


@app.command()
def extraction(
    dataset: Annotated[str, typer.Argument(help="From extraction-dataset, or the authors' combined_dataset.csv.")],
    out: Annotated[Path, typer.Option(file_okay=False, help="Where the models go. A second run carries on from it.")],
    vectors: options.Vectors = PIPELINE,
    test_size: Annotated[int, typer.Option(min=2, help="How many sentences the transformers are tested on.")] = 4000,
    also: Annotated[list[str] | None, typer.Option(help="Score the balanced models on this file too.")] = None,
    as_json: options.Json = False,
) -> None:
    """Train its LSTM, BERT and DistilBERT, and print its Table 4."""
    from claimdesk.papers.extraction.experiments import Experiments
    from claimdesk.settings import load_settings

    other_sets = {Path(file).name.partition(".")[0]: labelled_sentences(file) for file in also or ()}
    experiments = Experiments(
        labelled_sentences(dataset), other_sets, vectors, out, load_settings(), test_size=test_size
    )
    if not as_json:
        show(f"{'model':<12}{'claims':>7}" + "".join(f"{name:>11}" for name in COLUMNS))
    for row in experiments.table():
        if as_json:
            show_json(row)
            continue
        show(f"{row['model']:<12}{row['claims']:>7.0%}" + "".join(f"{row[name] or 0:>11.2%}" for name in COLUMNS))
        for name, scores in row["other_sets"].items():
            shown = (
                f"{label} {scores[label] or 0:.2f}"
                for label in scores
                if label.endswith(("admitted", "accuracy", "f1"))
            )
            show(f"    on {name}: {', '.join(shown).replace('_', ' ')}")


@app.command()
def surface(
    train: Annotated[str, typer.Argument(help="Labelled claims, as for evaluate verify, to train on.")],
    dev: Annotated[str, typer.Argument(help="Those to test on.")],
    out: Annotated[Path, typer.Option(file_okay=False, help="Where the results go. A second run carries on from it.")],
    train_corpus: Annotated[Path | None, typer.Option(help="For TRAIN, if not the current corpus.")] = None,
    long_corpus: Annotated[Path | None, typer.Option(help="Whole articles, for the mapping and the grid.")] = None,
    vectors: options.Vectors = PIPELINE,
    epochs: Annotated[int, typer.Option(min=1, help="For the tables. The grid has at most 15.")] = 50,
    as_json: options.Json = False,
) -> None:
    """Train SURFACE's models, print its Tables 3 to 6, and draw its Figure 2."""
    from claimdesk.inference.runtime import usable_cores
    from claimdesk.settings import load_settings
    from claimdesk.verify.engines import surface_folder

    settings = load_settings()
    retriever = surface_retriever(surface_folder(settings))
    from claimdesk.papers.surface.embedding import Embedding
    from claimdesk.papers.surface.training.experiments import MEASURES, Experiments, Row, Split
    from claimdesk.papers.surface.training.figure import draw_grid

    trained = Split(gold_claims(train), train_corpus or settings.corpus_folder)
    tested = Split(gold_claims(dev), settings.corpus_folder)
    whole_pages = tested.covered_by(long_corpus) if long_corpus else tested
    processes = settings.threads or min(usable_cores(), MAX_PROCESSES)
    rows: list[Row] = []
    for row in Experiments(trained, tested, whole_pages, retriever, Embedding(vectors), out, processes, epochs).rows():
        if as_json:
            show_json(row)
        elif row["table"] != "grid":
            if not rows or rows[-1]["table"] != row["table"]:
                show(f"\n{SURFACE_TABLES[row['table']]:<36}" + "".join(f"{n.replace('_', ' '):>13}" for n in MEASURES))
            name = row["model"] + (", filtered" if row["filtered"] else "")
            show(f"{name:<36}" + "".join(f"{row[measure]:>13.4f}" for measure in MEASURES))
        rows.append(row)
    draw_grid([row for row in rows if row["table"] == "grid"], out / "grid.png")
    say(f"Figure 2, over {counted(len(whole_pages.gold), 'claim')}, is {out / 'grid.png'}")
