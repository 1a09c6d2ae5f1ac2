"""`claimdesk paper`: repeat the published experiments."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from claimdesk_cli import options
from claimdesk_cli.models import labelled_sentences
from claimdesk_cli.terminal import counted, show, show_json

app = typer.Typer(no_args_is_help=True, help="Repeat the experiments of the claim-extraction paper.")

COLUMNS = ("accuracy", "precision", "recall", "f1")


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
    from claimdesk.readers.claims import read_claims
    from claimdesk.training.extraction import dataset, nonclaims
    from claimdesk.training.extraction.api import protected_pages
    from claimdesk.training.labelled import all_or_error

    pages: Iterable[str]
    if dump and not api:
        dumps = options.sources([dump], None, None, None)
        pages = (page for source in dumps for page in nonclaims.pages_in_dump(source, protected_only=not all_pages))
    elif api and contact and not dump:
        pages = protected_pages(api, contact)
    else:
        raise typer.BadParameter("Give either --dump, or --api with --contact.")
    rows = (row for source in options.sources(claims, None, None, None) for row in all_or_error(read_claims(source)))
    built = dataset.build((row.claim for row in rows), pages)
    dataset.write(built, out)
    show(f"Wrote {counted(len(built) // 2, 'claim')} and as many non-claims to {out}")


@app.command()
def extraction(
    dataset: Annotated[str, typer.Argument(help="From extraction-dataset, or the authors' combined_dataset.csv.")],
    out: Annotated[Path, typer.Option(file_okay=False, help="Where the models go. A second run carries on from it.")],
    vectors: Annotated[
        str, typer.Option(help="A GloVe or word2vec text file, or a spaCy pipeline.")
    ] = "en_core_web_md",
    test_size: Annotated[int, typer.Option(min=2, help="How many sentences the transformers are tested on.")] = 4000,
    also: Annotated[list[str] | None, typer.Option(help="Score the balanced models on this file too.")] = None,
    as_json: options.Json = False,
) -> None:
    """Train its LSTM, BERT and DistilBERT, and print its Table 4."""
    from claimdesk.settings import load_settings
    from claimdesk.training.extraction.experiments import Experiments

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
