"""For editors: the sites whose pages are evidence, and those that are never shown."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from claimdesk.errors import BadInput
from claimdesk.evidence.outside.trust import Trust, is_social_media, named_site
from claimdesk.records.research import Standing
from claimdesk_dashboard.context import desk, transaction, wake
from claimdesk_db.jobs.queues import Stage
from claimdesk_db.research import sites

RESET = "reset"

pages = Blueprint("sites", __name__, url_prefix="/settings/sites")


@pages.get("")
def index() -> str:
    with transaction() as connection:
        chosen = sites.chosen(connection)
    return render_template("sites.html", chosen=chosen, standings=Trust.of(desk().settings, chosen).sites)


@pages.post("")
def choose() -> ResponseReturnValue:
    """Each request sets only the sites that it names, so two editors never undo each other's other changes."""
    if (choice := request.form.get("standing", "")) not in (*Standing, RESET):
        abort(400, "A site is trusted, a lead or blocked.")
    try:
        names = _named(request.form.get("sites", ""), choice)
    except BadInput as problem:
        flash(str(problem), "problem")
        return index(), 422
    with transaction() as connection:
        sites.choose(connection, names, None if choice == RESET else Standing(choice))
    wake(Stage.VERIFICATION)
    flash("The lists are saved. Claims that were researched on these sites are judged again.", "done")
    return redirect(url_for("sites.index"), 303)


def _named(typed: str, choice: str) -> list[str]:
    names = [named_site(written) for written in typed.replace(",", " ").split()]
    if not 0 < len(names) <= sites.MAX_AT_ONCE:
        raise BadInput(f"Name from 1 to {sites.MAX_AT_ONCE} sites, such as example.org.")
    if choice == Standing.TRUSTED and (social := [name for name in names if is_social_media(f"https://{name}")]):
        raise BadInput(f"{social[0]} is social media, which is never evidence.")
    return names
