"""`claimdesk user`: who may sign in to the dashboard."""

from typing import Annotated, Literal

import typer

from claimdesk_cli.running import connect
from claimdesk_cli.terminal import counted, say, show

app = typer.Typer(no_args_is_help=True, help="Manage who may sign in to the dashboard.")

RoleName = Literal["checker", "editor"]


def sign_in_link(dashboard_url: str, token: str) -> str:
    return f"{dashboard_url.rstrip('/')}/sign-in/{token}"


@app.command()
def add(
    name: str,
    role: Annotated[RoleName | None, typer.Option(help="The first user is an editor, the rest checkers.")] = None,
) -> None:
    """Add a user, and print their one-time sign-in link."""
    from claimdesk_db.accounts import users

    with connect().transaction() as connection:
        users.add(connection, name, users.Role(role) if role else None)
    link(name)


@app.command()
def link(name: str) -> None:
    """Print a new one-time sign-in link. Signing in with it clears a forgotten password."""
    from claimdesk.settings import load_settings
    from claimdesk_db.accounts import users
    from claimdesk_db.services import dashboard_url

    with connect().transaction() as connection:
        token = users.new_link_token(connection, users.by_name(connection, name))
    show(sign_in_link(dashboard_url(load_settings()), token))


@app.command()
def role(name: str, role: RoleName) -> None:
    """Make a user a checker, or an editor, who also approves reviews and manages users."""
    from claimdesk_db.accounts import users

    with connect().transaction() as connection:
        users.set_role(connection, users.by_name(connection, name), users.Role(role))


@app.command()
def token(name: str, purpose: Annotated[str, typer.Option(help="A name to know it by.")] = "API") -> None:
    """Print a new token for the HTTP API, with this user's rights."""
    from claimdesk_db.accounts import users

    with connect().transaction() as connection:
        show(users.new_api_token(connection, users.by_name(connection, name), purpose))


@app.command()
def revoke(name: str) -> None:
    """Sign a user out, keep them out and void their tokens. Their reviews stay, and their claims are unassigned."""
    from claimdesk_db.accounts import users
    from claimdesk_db.desk import staff

    with connect().transaction() as connection:
        freed = staff.revoke(connection, users.by_name(connection, name))
    if freed:
        say(f"Unassigned {counted(freed, 'claim')}.")
    say(f"{name} can no longer sign in. To let them back: claimdesk user link {name}")


@app.command("list")
def list_users() -> None:
    """List the users."""
    from claimdesk_db.accounts import users

    with connect().transaction() as connection:
        for user in users.everyone(connection):
            state = ", revoked" if user.revoked else "" if user.has_password else ", no password"
            show(f"{user.name} ({user.role}{state})")
