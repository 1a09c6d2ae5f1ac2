"""For editors: the desk's mailboxes, Slack channels and webhooks, and what was sent to each."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from claimdesk.errors import BadInput
from claimdesk_dashboard.context import ID, desk, me, transaction, wake
from claimdesk_dashboard.display import counted
from claimdesk_dashboard.errors import status_of
from claimdesk_db.alerts import channels, deliveries, outbox
from claimdesk_db.alerts.channels import Channel, Choices, Medium
from claimdesk_db.alerts.kinds import CHOICES, Kind
from claimdesk_db.jobs.queues import NetworkQueue
from claimdesk_db.refusals import ChangedMeanwhile

DELIVERIES_LISTED = 50
MEDIA = {Medium.SLACK: "Slack", Medium.WEBHOOK: "Webhook", Medium.EMAIL: "E-mail"}
# A watch names its channels itself.
KINDS = {kind: name for kind, name in CHOICES.items() if kind != Kind.MATCHED}

pages = Blueprint("channels", __name__, url_prefix="/alerts/channels")


@pages.context_processor
def _names() -> dict[str, object]:
    return {"media": MEDIA, "kinds": KINDS, "has_mail": bool(desk().settings.smtp_url)}


def typed_choices() -> Choices:
    kinds = [kind for kind in CHOICES if kind in request.form.getlist("kind")]
    return Choices(request.form.get("address", "").strip(), kinds, request.form.get("digest_hour", type=int))


@pages.get("")
def index() -> ResponseReturnValue:
    return _list_page(Choices("", [Kind.RISING, Kind.REPEATED, Kind.PUBLISHED]))


@pages.post("")
def add() -> ResponseReturnValue:
    medium = request.form.get("medium", type=Medium) or abort(400, "There is no such kind of channel.")
    try:
        with transaction() as connection:
            added = channels.add(connection, request.form.get("name", ""), medium, typed_choices())
    except BadInput as problem:
        flash(str(problem), "problem")
        return _list_page(typed_choices()), status_of(problem)
    if added.secret:  # shown once, and kept out of the cookie
        return _channel_page(added.id, secret=added.secret)
    return redirect(url_for("channels.show", id=added.id), 303)


@pages.get(f"/{ID}")
def show(id: int) -> ResponseReturnValue:
    return _channel_page(id)


@pages.post(f"/{ID}")
def change(id: int) -> ResponseReturnValue:
    try:
        with transaction() as connection:
            channels.change(connection, _stored(connection, id), typed_choices(), request.form.get("version", 0, int))
    except BadInput as problem:
        flash(str(problem), "problem")
        return _channel_page(id, typed_choices()), status_of(problem)
    except ChangedMeanwhile as problem:
        flash(f"{problem} Its choices are shown as they are now.", "problem")
        return _channel_page(id, typed_address=typed_choices().address), status_of(problem)
    return _done(id, "The channel is saved.")


@pages.post(f"/{ID}/test")
def send_test(id: int) -> ResponseReturnValue:
    with transaction() as connection:
        outbox.send_test(connection, _stored(connection, id), me())
    return _done(id, "A test is on its way.")


@pages.post(f"/{ID}/again")
def try_again(id: int) -> ResponseReturnValue:
    with transaction() as connection:
        count = deliveries.try_again(connection, _stored(connection, id))
    return _done(id, f"Sending {counted(count, 'alert')} again.")


@pages.post(f"/{ID}/remove")
def remove(id: int) -> ResponseReturnValue:
    with transaction() as connection:
        channels.remove(connection, id)
    flash("The channel is removed.", "done")
    return redirect(url_for("channels.index"), 303)


def _stored(connection: Connection, id: int) -> Channel:
    return channels.get(connection, id) or abort(404, "There is no such channel.")


def _done(id: int, message: str) -> ResponseReturnValue:
    wake(NetworkQueue.NOTIFICATIONS)
    flash(message, "done")
    return redirect(url_for("channels.show", id=id), 303)


def _list_page(values: Choices) -> str:
    with transaction() as connection:
        listed = [(channel, deliveries.trouble(connection, channel)) for channel in channels.of_desk(connection)]
    return render_template("alerts/channels.html", channels=listed, values=values)


def _channel_page(id: int, typed: Choices | None = None, typed_address: str = "", secret: str | None = None) -> str:
    only_troubled = "failures" in request.args
    with transaction() as connection:
        channel = _stored(connection, id)
        trouble = deliveries.trouble(connection, channel)
        sent = deliveries.latest(connection, channel, DELIVERIES_LISTED, only_troubled)
    shown_address = channel.address if channel.medium == Medium.EMAIL else ""
    return render_template(
        "alerts/channel.html",
        channel=channel,
        values=typed or Choices(typed_address or shown_address, channel.kinds, channel.digest_hour),
        secret=secret,
        trouble=trouble,
        deliveries=sent,
        only_troubled=only_troubled,
    )
