"""`claimdesk models`: the base models that are downloaded on first use."""

import typer

from claimdesk_cli.terminal import show

app = typer.Typer(no_args_is_help=True, help="Manage the base models.")


@app.command()
def fetch() -> None:
    """Download the base models for the desk's languages, into CLAIMDESK_MODELS if that is set."""
    from claimdesk.inference.bases import fetch_base
    from claimdesk.inference.encoder import MULTILINGUAL
    from claimdesk.inference.spec import SHIPPED, SPEC_FILE, ModelSpec
    from claimdesk.records.languages import ENGLISH_ALONE
    from claimdesk.settings import load_settings

    settings = load_settings()
    folders = filter(None, (SHIPPED, settings.detector, settings.verifier))
    models = [file.parent for folder in folders for file in sorted(folder.rglob(SPEC_FILE))]
    wanted = (model for model in models if settings.languages != ENGLISH_ALONE or model.parent != MULTILINGUAL)
    specs = list(map(ModelSpec.read, wanted))
    for name, revision in dict.fromkeys((spec.base, spec.revision) for spec in specs if not spec.has_own_base):
        show(f"{name}: {fetch_base(name, revision, settings.models)}")
