"""`claimdesk user`: who may sign in to the dashboard."""

import typer

from claimdesk_cli.pipeline import connect
from claimdesk_cli.terminal import say, show

app = typer.Typer(no_args_is_help=True, help="Manage who may sign in to the dashboard.")

DEFAULT_PORT = 8484


def sign_in_link(dashboard_url: str, token: str) -> str:
    return f"{dashboard_url.rstrip('/')}/sign-in/{token}"


@app.command()
def add(name: str) -> None:
    """Add a user, and print their one-time sign-in link."""
    from claimdesk_db import users

    with connect().transaction() as connection:
        users.add(connection, name)
    link(name)


@app.command()
def link(name: str) -> None:
    """Print a new one-time sign-in link. Following it clears a forgotten password."""
    from claimdesk.settings import load_settings
    from claimdesk_db import users
    from claimdesk_db.services import Services

    settings = load_settings()
    with connect().transaction() as connection:
        token = users.new_link_token(connection, users.by_name(connection, name))
    address = settings.public_url or Services.find(settings).dashboard_url or f"http://127.0.0.1:{DEFAULT_PORT}"
    show(sign_in_link(address, token))


@app.command()
def revoke(name: str) -> None:
    """Sign a user out and keep them out. Their reviews stay."""
    from claimdesk_db import users

    with connect().transaction() as connection:
        users.set_password(connection, users.by_name(connection, name), None)
    say(f"{name} can no longer sign in. To let them back: claimdesk user link {name}")


@app.command("list")
def list_users() -> None:
    """List the users."""
    from claimdesk_db import users

    with connect().transaction() as connection:
        for user in users.everyone(connection):
            show(user.name if user.has_password else f"{user.name} (no password)")
