"""`claimdesk models`: the base models that are downloaded on first use."""

import typer

from claimdesk_cli.terminal import show

app = typer.Typer(no_args_is_help=True, help="Manage the base models.")


@app.command()
def fetch() -> None:
    """Download every base model at its pinned revision, into CLAIMDESK_MODELS if that is set."""
    from claimdesk.inference.bases import fetch_base
    from claimdesk.inference.spec import SHIPPED, SPEC_FILE, ModelSpec
    from claimdesk.settings import load_settings

    settings = load_settings()
    folders = filter(None, (SHIPPED, settings.detector, settings.verifier))
    specs = [ModelSpec.read(file.parent) for folder in folders for file in sorted(folder.rglob(SPEC_FILE))]
    for name, revision in dict.fromkeys((spec.base, spec.revision) for spec in specs if not spec.has_own_base):
        show(f"{name}: {fetch_base(name, revision, settings.models)}")
