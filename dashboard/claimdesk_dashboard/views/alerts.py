"""A person's alerts, and their choice of which to get in the desk and by e-mail."""

from flask import Blueprint, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from claimdesk.errors import BadInput
from claimdesk_dashboard.context import as_id, desk, me, transaction, wake
from claimdesk_dashboard.errors import status_of
from claimdesk_dashboard.views.channels import DELIVERIES_LISTED, typed_choices
from claimdesk_db.alerts import channels, deliveries, inbox, outbox
from claimdesk_db.alerts.channels import Choices
from claimdesk_db.alerts.kinds import CHOICES, FOR_EDITORS, Kind
from claimdesk_db.jobs.queues import NetworkQueue
from claimdesk_db.refusals import ChangedMeanwhile

PAGE_SIZE = 50

pages = Blueprint("alerts", __name__, url_prefix="/alerts")


@pages.get("")
def index() -> ResponseReturnValue:
    """The alerts on the page count as seen from now on."""
    with transaction() as connection:
        found = inbox.page(connection, me(), request.args.get("before", type=as_id), PAGE_SIZE + 1)
        shown = found[:PAGE_SIZE]
        new = inbox.mark_seen(connection, me(), [alert.id for alert in shown])
        g.unseen = inbox.count_unseen(connection, me())
        stopped = [one for one in channels.of_desk(connection) if one.stopped] if me().is_editor else []
    return render_template("alerts/inbox.html", alerts=shown, new=new, more=len(found) > PAGE_SIZE, stopped=stopped)


@pages.post("/seen")
def mark_all_seen() -> ResponseReturnValue:
    with transaction() as connection:
        inbox.mark_all_seen(connection, me(), up_to=request.form.get("latest", 0, as_id))
    return redirect(url_for("alerts.index"), 303)


@pages.get("/choices")
def choices() -> ResponseReturnValue:
    return _choices_page()


@pages.post("/choices")
def save_choices() -> ResponseReturnValue:
    muted = _offered().keys() - request.form.getlist("desk")
    try:
        with transaction() as connection:
            inbox.set_muted(connection, me(), muted)
            if "address" in request.form:  # the page offers e-mail only where there is a mail server
                channels.set_own(connection, me(), typed_choices())
            own = channels.of_user(connection, me())
            if testing := own and "test" in request.form:
                outbox.send_test(connection, own, me())
    except (BadInput, ChangedMeanwhile) as problem:
        flash(str(problem), "problem")
        return _choices_page(typed_choices(), muted), status_of(problem)
    wake(NetworkQueue.NOTIFICATIONS)
    flash("Your choices are saved, and a test is on its way." if testing else "Your choices are saved.", "done")
    return redirect(url_for("alerts.choices"), 303)


def _offered() -> dict[Kind, str]:
    return {kind: name for kind, name in CHOICES.items() if me().is_editor or kind not in FOR_EDITORS}


def _choices_page(typed: Choices | None = None, typed_muted: set[Kind] | None = None) -> str:
    with transaction() as connection:
        own, muted = channels.of_user(connection, me()), inbox.muted(connection, me())
        sent = deliveries.latest(connection, own, DELIVERIES_LISTED) if own else []
    return render_template(
        "alerts/choices.html",
        kinds=_offered(),
        muted=muted if typed_muted is None else typed_muted,
        values=typed or own or Choices("", list(_offered())),
        deliveries=sent,
        has_mail=bool(desk().settings.smtp_url),
    )
