"""Notifications: a job is a channel, and its work is to send that channel one message from the outbox."""

import logging
from collections.abc import Collection, Sequence
from datetime import timedelta

from sqlalchemy import Connection

from claimdesk.settings import Settings
from claimdesk_db.alerts import channels, deliveries
from claimdesk_db.alerts.channels import Channel, Medium
from claimdesk_db.alerts.deliveries import Delivery
from claimdesk_db.database import Database
from claimdesk_db.jobs.queues import Lease, NetworkQueue, RetryPolicy
from claimdesk_workers.notifications.mail import Mail
from claimdesk_workers.notifications.sending import NotSent, Sender
from claimdesk_workers.notifications.web import Slack, Webhook
from claimdesk_workers.work import Store

log = logging.getLogger(__name__)


class NotificationWork:
    stage = NetworkQueue.NOTIFICATIONS
    following = ()
    # For a worker that is killed. A receiver's refusals are counted with each delivery.
    retries = RetryPolicy(attempts=20, delay=timedelta(minutes=1))
    budget = 1
    threads = 4

    def __init__(self, settings: Settings, database: Database) -> None:
        logging.getLogger("httpx").setLevel(logging.WARNING)  # it would log each address, and Slack's are secrets
        self._database = database
        self._senders: dict[Medium, Sender] = {
            Medium.EMAIL: Mail(settings),
            Medium.SLACK: Slack(settings),
            Medium.WEBHOOK: Webhook(settings),
        }

    def prepare(self) -> None:
        pass

    def compute(self, lease: Lease) -> Store:
        """A message is marked as sent only afterwards, so one that was interrupted is sent again."""
        (id,) = lease.subjects
        with self._database.transaction() as connection:
            channel = channels.ready(connection, id)
            due = deliveries.due_now(connection, channel, self._senders[channel.medium].most_alerts) if channel else []
        failure = self._send(channel, due) if channel and due else None

        def store(connection: Connection, held: Collection[int]) -> None:
            if held:
                if channel and due:
                    self._record(connection, channel, due, failure)
                deliveries.schedule_next(connection, id)

        return store

    def _send(self, channel: Channel, due: Sequence[Delivery]) -> NotSent | None:
        try:
            self._senders[channel.medium].send(channel, due)
        except NotSent as failure:
            log.warning("An alert did not reach %s. %s", channel.name or "a user's mailbox", failure)
            return failure
        return None

    def _record(self, connection: Connection, to: Channel, sent: Sequence[Delivery], failure: NotSent | None) -> None:
        if failure:
            deliveries.fail(connection, to, sent, str(failure))
        else:
            deliveries.succeed(connection, to, sent)
        if failure and failure.gone:
            deliveries.stop(connection, to, str(failure))
        elif rest := max(self._senders[to.medium].pause, failure.rest if failure else timedelta(0)):
            deliveries.rest(connection, to, rest)
