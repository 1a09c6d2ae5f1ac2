"""Alerts that are posted to a web address: Slack's incoming webhooks, and Standard Webhooks."""

import html
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from http import HTTPStatus

import orjson
import standardwebhooks

from claimdesk.net.client import Client
from claimdesk.net.failures import FetchFailed, TryLater
from claimdesk.net.retries import LONGEST_ASKED_SECONDS
from claimdesk.settings import Settings
from claimdesk_db.alerts.channels import Channel
from claimdesk_db.alerts.deliveries import Delivery
from claimdesk_db.services import dashboard_url
from claimdesk_workers.notifications.sending import TIMEOUT_SECONDS, NotSent, as_text

# A receiver that gives one of these is left alone for as long as it asks, or else for this long.
OVERLOADED = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.BAD_GATEWAY, HTTPStatus.GATEWAY_TIMEOUT)
OVERLOADED_SECONDS = 60


class Slack:
    # Slack cuts a message at 40,000 characters, and takes one a second.
    most_alerts = 20
    pause = timedelta(seconds=1)

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def send(self, to: Channel, deliveries: Sequence[Delivery]) -> None:
        text = as_text(deliveries, dashboard_url(self._settings).rstrip("/"))
        # Unescaped, a post that says <!channel> would notify everyone. Previews would fetch the links in a post.
        body = {"text": html.escape(text, quote=False), "mrkdwn": False, "unfurl_links": False, "unfurl_media": False}
        revoked = (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
        _post(self._settings, to, orjson.dumps(body), {}, gone=revoked)


class Webhook:
    most_alerts = 1
    pause = timedelta(0)

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def send(self, to: Channel, deliveries: Sequence[Delivery]) -> None:
        (delivery,) = deliveries
        alert, id, now = delivery.alert, f"msg_{delivery.message_id}", datetime.now(UTC)
        about = {"claim_id": alert.claim_id, "claim": alert.claim} if alert.claim_id else {}
        link = dashboard_url(self._settings).rstrip("/") + alert.path
        data = {"headline": alert.headline, "link": link, **about, **alert.details}
        body = orjson.dumps({"type": alert.kind, "timestamp": alert.created_at.astimezone(UTC), "data": data})
        headers = {
            "webhook-id": id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": standardwebhooks.Webhook(to.secret or "").sign(id, now, body.decode()),
        }
        _post(self._settings, to, body, headers, gone=[HTTPStatus.GONE])


def _post(settings: Settings, to: Channel, body: bytes, headers: Mapping[str, str], gone: Collection[int]) -> None:
    """The address was typed into a page, so it is guarded like a stranger's."""
    client = Client(trusted=False, allow_private=settings.allow_private_links, max_seconds=TIMEOUT_SECONDS)
    try:
        client.post(to.address, body, {"Content-Type": "application/json", **headers})
    except FetchFailed as failure:
        asked = failure.retry_after if isinstance(failure, TryLater) else None
        seconds = asked or (OVERLOADED_SECONDS if failure.status in OVERLOADED else 0)
        rest = timedelta(seconds=min(seconds, LONGEST_ASKED_SECONDS))
        raise NotSent(str(failure), rest, gone=failure.status in gone) from None
