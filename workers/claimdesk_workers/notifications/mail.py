"""Alerts by e-mail, in plain text."""

import hashlib
import smtplib
import ssl
from collections.abc import Sequence
from datetime import timedelta
from email.message import EmailMessage
from email.utils import formatdate
from urllib.parse import unquote, urlsplit

from claimdesk.settings import Settings
from claimdesk_db.alerts.channels import Channel
from claimdesk_db.alerts.deliveries import Delivery
from claimdesk_db.services import dashboard_url
from claimdesk_workers.notifications.sending import TIMEOUT_SECONDS, NotSent, as_text, one_line

PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}
MAX_SUBJECT_CHARACTERS = 150


class Mail:
    most_alerts = 500
    pause = timedelta(seconds=1)

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def send(self, to: Channel, deliveries: Sequence[Delivery]) -> None:
        if not (self._settings.smtp_url and self._settings.mail_from):
            raise NotSent("There is no mail server. Set CLAIMDESK_SMTP_URL and CLAIMDESK_MAIL_FROM.")
        try:
            _submit(self._settings.smtp_url, self._message(to, deliveries))
        except smtplib.SMTPRecipientsRefused as refusal:
            raise NotSent(_answer(*next(iter(refusal.recipients.values())))) from None
        except smtplib.SMTPResponseException as refusal:
            raise NotSent(_answer(refusal.smtp_code, refusal.smtp_error)) from None
        except OSError as error:
            raise NotSent(f"The mail server cannot be used ({error}).") from None
        except ValueError:  # its text could quote the password
            raise NotSent("CLAIMDESK_SMTP_URL or CLAIMDESK_MAIL_FROM is not valid. See docs/alerts.md.") from None

    def _message(self, to: Channel, deliveries: Sequence[Delivery]) -> EmailMessage:
        desk_url = dashboard_url(self._settings).rstrip("/")
        message = EmailMessage()
        message["From"] = self._settings.mail_from
        message["To"] = to.address
        message["Subject"] = _subject(deliveries)
        message["Date"] = formatdate(usegmt=True)
        # The same alerts make the same id, so a mailbox drops a message that had to be sent again.
        ids = "".join(sorted(delivery.message_id for delivery in deliveries))
        message["Message-ID"] = f"<{hashlib.sha256(ids.encode()).hexdigest()[:32]}@claimdesk.invalid>"
        message["Auto-Submitted"] = "auto-generated"
        choices = f"/alerts/channels/{to.id}" if to.name else "/alerts/choices"
        footer = f"-- \nTo choose what Claimdesk sends here: {desk_url}{choices}"
        message.set_content(f"{as_text(deliveries, desk_url)}\n\n{footer}\n", cte="quoted-printable")
        return message


def _subject(deliveries: Sequence[Delivery]) -> str:
    if len(deliveries) > 1:
        return f"{len(deliveries)} alerts from Claimdesk"
    alert = deliveries[0].alert
    subject = one_line(f"{alert.headline}: {alert.claim}" if alert.claim else alert.headline)
    # "=?" opens an encoded word, in which a post could spell a line break.
    return subject[:MAX_SUBJECT_CHARACTERS].replace("=?", "= ?")


def _submit(smtp_url: str, message: EmailMessage) -> None:
    url = urlsplit(smtp_url)
    host, port = url.hostname or "", url.port or PORTS[url.scheme]
    if url.scheme == "smtps":
        server: smtplib.SMTP = smtplib.SMTP_SSL(host, port, timeout=TIMEOUT_SECONDS, context=_verifying())
    else:
        server = smtplib.SMTP(host, port, timeout=TIMEOUT_SECONDS)
    with server:
        if url.scheme == "smtp":
            server.ehlo()
            if not server.has_extn("starttls"):
                raise NotSent(
                    "The mail server offers no encryption. To do without, begin its address with smtp+plain://"
                )
            server.starttls(context=_verifying())
        if url.username:
            server.login(unquote(url.username), unquote(url.password or ""))
        server.send_message(message)


def _verifying() -> ssl.SSLContext:
    """Left to itself, smtplib accepts any certificate."""
    return ssl.create_default_context()


def _answer(code: int, words: bytes | str) -> str:
    said = words.decode(errors="replace") if isinstance(words, bytes) else words
    return f"The mail server answered {code} {one_line(said)}"
