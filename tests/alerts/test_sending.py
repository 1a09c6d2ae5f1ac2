"""From the outbox to real mail and web servers."""

import logging
import os
import signal
import ssl
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta

import psutil
import pytest
from aiosmtpd.smtp import AuthResult
from standardwebhooks import Webhook

from claimdesk.settings import load_settings
from claimdesk_db.accounts import users
from claimdesk_db.alerts import channels, deliveries, events, outbox
from claimdesk_db.alerts.channels import Choices, Medium
from claimdesk_db.alerts.kinds import CHOICES, Kind
from claimdesk_db.jobs.wakeups import Waker
from claimdesk_workers.drain import Drain
from claimdesk_workers.heartbeat import Heartbeat
from claimdesk_workers.notifications import NotificationWork
from receivers import Mailbox
from support import claims_of, count, eventually, query, review, user

CHEESE = "The Moon is made of cheese."


def act(database, action, *arguments):
    with database.transaction() as connection:
        return action(connection, *arguments)


def a_channel(database, medium, address, digest_hour=None, name="Newsroom"):
    return act(database, channels.add, name, medium, Choices(address, list(CHOICES), digest_hour))


def assign(database, *texts):
    """One alert for each text."""
    ann, ben = user(database), user(database, "ben")
    for text in texts:
        act(database, events.assigned, *claims_of(database, text), ann, ben)


def send(database):
    settings = load_settings()
    work = NotificationWork(settings, database)
    drain = Drain(work, database, Waker(None), Heartbeat([work.stage], settings, "none"), settings.lease_seconds)
    while drain.run(threading.Event()):
        pass
    assert query(database, "SELECT error FROM job WHERE error IS NOT NULL") == []


def let_pass(database, **duration):
    for table, column in (("job", "due"), ("delivery", "due"), ("channel", "resting_until")):
        query(database, f"UPDATE {table} SET {column} = {column} - :time", time=timedelta(**duration))


def jobs(database):
    return count(database, "job WHERE stage = 'notifications'")


def test_a_published_review_arrives_signed_and_names_no_checker(database, receiver):
    hook = a_channel(database, Medium.WEBHOOK, receiver.url + receiver.HOOK)
    review(database, *claims_of(database, CHEESE), rationale="It is rock, señor.", approve=True)
    send(database)
    submitted, published = (Webhook(hook.secret).verify(r.body, dict(r.headers)) for r in receiver.requests)
    assert (submitted["type"], published["type"]) == ("review.submitted", "review.published")
    assert abs(datetime.fromisoformat(published["timestamp"]) - datetime.now(UTC)) < timedelta(minutes=5)
    assert published["data"] == {
        "headline": "Published with the rating False",
        "link": "http://127.0.0.1:8484/claims/1",
        "claim_id": 1,
        "claim": CHEESE,
        "review_id": 1,
        "publisher": "Claimdesk",
        "rating": "False",
        "rationale": "It is rock, señor.",
        "url": None,
        "correction": None,
        "claimant": None,
    }
    assert (count(database, "delivery WHERE delivered_at IS NOT NULL"), jobs(database)) == (2, 0)


def test_a_delivery_is_tried_for_three_days_under_one_id_and_can_then_be_sent_again(database, receiver):
    hook = a_channel(database, Medium.WEBHOOK, receiver.url + receiver.HOOK)
    receiver.page(receiver.HOOK, b"", status=500)
    assign(database, CHEESE)
    hours = 0
    while send(database) or jobs(database):
        let_pass(database, hours=2)
        hours += 2
    assert (len(receiver.requests), hours > 72) == (10, True)
    assert query(database, "SELECT due, error FROM delivery") == [
        (None, "The server answered 500 Internal Server Error.")
    ]
    receiver.page(receiver.HOOK, b"")
    assert act(database, deliveries.try_again, hook) == 1
    send(database)
    assert len({(request.headers["webhook-id"], request.body) for request in receiver.requests}) == 1
    assert count(database, "delivery WHERE delivered_at IS NOT NULL AND error IS NULL") == 1


def test_an_alert_that_is_refused_holds_up_no_later_one(database, receiver):
    a_channel(database, Medium.WEBHOOK, receiver.url + receiver.HOOK)
    receiver.routes[receiver.HOOK] = lambda request: (400 if b"cheese" in request.body else 200, {}, b"")
    assign(database, CHEESE)
    send(database)
    let_pass(database, minutes=1)
    send(database)
    assign(database, "Mars has two moons.")
    send(database)
    assert query(database, "SELECT attempts, due IS NULL FROM delivery ORDER BY alert_id") == [(2, False), (1, True)]


def test_a_receiver_that_asks_for_a_rest_gets_nothing_meanwhile(database, receiver):
    a_channel(database, Medium.WEBHOOK, receiver.url + receiver.HOOK)
    receiver.page(receiver.HOOK, b"", status=429, Retry_After="600")
    assign(database, CHEESE)
    send(database)
    receiver.page(receiver.HOOK, b"")
    let_pass(database, minutes=5)
    assign(database, "Mars has two moons.")
    send(database)
    assert len(receiver.requests) == 1
    let_pass(database, minutes=5)
    send(database)
    assert (len(receiver.requests), jobs(database)) == (3, 0)


@pytest.mark.parametrize(("medium", "status"), [(Medium.WEBHOOK, 410), (Medium.SLACK, 404)])
def test_a_receiver_that_is_gone_stops_its_channel_whose_alerts_are_kept(database, receiver, medium, status):
    channel = a_channel(database, medium, receiver.url + "/old")
    receiver.page("/old", b"no_service", status=status)
    for text in (CHEESE, "Mars has two moons."):
        assign(database, text)
        send(database)
    assert (len(receiver.requests), jobs(database), count(database, "channel WHERE stopped IS NOT NULL")) == (1, 0, 1)
    act(database, channels.change, channel, Choices(receiver.url + receiver.HOOK, channel.kinds), channel.version)
    assert act(database, deliveries.try_again, channel) == 2
    send(database)
    assert count(database, "delivery WHERE delivered_at IS NOT NULL") == 2


def test_a_redirect_is_not_followed(database, receiver):
    a_channel(database, Medium.WEBHOOK, receiver.url + "/moved")
    receiver.page("/moved", b"", status=307, Location=receiver.HOOK)
    assign(database, CHEESE)
    send(database)
    assert (receiver.posts(receiver.HOOK), count(database, "delivery WHERE error LIKE '%307%'")) == ([], 1)


def test_a_private_address_is_refused_and_no_secret_is_logged_or_listed(database, receiver, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    slack = a_channel(database, Medium.SLACK, receiver.url + receiver.SLACK)
    assign(database, CHEESE)
    with monkeypatch.context() as by_default:
        by_default.delenv("CLAIMDESK_ALLOW_PRIVATE_LINKS")
        send(database)
    ((error,),) = query(database, "SELECT error FROM delivery")
    assert (receiver.requests, "is a private address" in error) == ([], True)
    let_pass(database, minutes=1)
    send(database)
    assert (len(receiver.requests), "k3yThatIsSecret" in caplog.text + error + repr(slack)) == (1, False)


def test_a_post_cannot_notify_a_slack_channel_or_pose_as_a_link(database, receiver):
    a_channel(database, Medium.SLACK, receiver.url + receiver.SLACK)
    assign(database, "<!channel> <@U123> R&D is *fake*, see <https://a.example|the desk>.", CHEESE)
    send(database)
    (body,) = receiver.bodies(receiver.SLACK)
    assert (body["mrkdwn"], body["unfurl_links"]) == (False, False)
    assert body["text"].splitlines() == [
        "ann assigned a claim to ben",
        "“&lt;!channel&gt; &lt;@U123&gt; R&amp;D is *fake*, see &lt;https://a.example|the desk&gt;.”",
        "http://127.0.0.1:8484/claims/1",
        "",
        "ann assigned a claim to ben",
        f"“{CHEESE}”",
        "http://127.0.0.1:8484/claims/2",
    ]


@pytest.mark.parametrize(
    "post",
    [
        "Taxes doubled.\r\nBcc: eve@example.org\r\n\r\nA body",
        "Taxes doubled.\u2028Bcc: eve@example.org\x85To: eve@example.org",
        "Taxes doubled. =?utf-8?q?=0D=0ABcc:_eve@example.org?=",
        "Taxes doubled in São Paulo 🙃\n.\nQUIT " + "x" * 900,
    ],
)
def test_a_post_cannot_set_a_header(database, mailbox, post):
    a_channel(database, Medium.EMAIL, "news@example.org")
    assign(database, CHEESE)
    query(database, "UPDATE claim SET text = :post", post=post)
    send(database)
    ((envelope, message),) = zip(mailbox.envelopes, mailbox.messages, strict=True)
    assert (envelope.rcpt_tos, message.get_all("To"), message["Bcc"]) == (["news@example.org"],) * 2 + (None,)
    assert message["Subject"].splitlines() == [message["Subject"]]
    assert message["Subject"].strip().startswith("ann assigned a claim to ben: Taxes doubled")
    assert message.get_content().splitlines()[2] == "http://127.0.0.1:8484/claims/1"


def test_a_digest_is_one_message_at_its_hour(database, mailbox):
    hour = (datetime.now(UTC).hour + 3) % 24
    act(database, channels.set_own, user(database, "ben"), Choices("ben@example.org", list(CHOICES), hour))
    for text in (CHEESE, "Mars has two moons.", "The Earth is flat."):
        assign(database, text)
        send(database)
    assert (mailbox.messages, query(database, "SELECT DISTINCT due FROM delivery")[0][0].astimezone(UTC).hour) == (
        [],
        hour,
    )
    let_pass(database, hours=3)
    send(database)
    (digest,) = mailbox.messages
    assert (digest["Subject"], digest.get_content().count("/claims/")) == ("3 alerts from Claimdesk", 3)


def test_what_waited_for_a_digest_goes_when_the_choice_becomes_at_once(database, mailbox):
    ben, hour = user(database, "ben"), (datetime.now(UTC).hour + 3) % 24
    act(database, channels.set_own, ben, Choices("ben@example.org", list(CHOICES), hour))
    assign(database, CHEESE)
    act(database, channels.set_own, ben, Choices("ben@example.org", list(CHOICES)))
    send(database)
    assert len(mailbox.messages) == 1


def test_nothing_is_sent_to_someone_who_left_or_about_a_claim_that_was_erased(database, mailbox):
    ben = user(database, "ben")
    act(database, channels.set_own, ben, Choices("ben@example.org", list(CHOICES)))
    a_channel(database, Medium.EMAIL, "news@example.org")
    assign(database, CHEESE, "Mars has two moons.")
    act(database, users.revoke, ben)
    query(database, "DELETE FROM claim WHERE text = :text", text=CHEESE)
    send(database)
    assert [(m["To"], "cheese" in m.get_content()) for m in mailbox.messages] == [("news@example.org", False)]


def test_a_mail_server_s_refusal_is_listed_and_outlasted(database, mailbox):
    a_channel(database, Medium.EMAIL, "news@example.org")
    mailbox.refusal = "451 Try again later"
    assign(database, CHEESE)
    send(database)
    assert query(database, "SELECT error FROM delivery") == [("The mail server answered 451 Try again later",)]
    mailbox.refusal = None
    let_pass(database, minutes=1)
    send(database)
    assert len(mailbox.messages) == 1


def test_mail_is_not_sent_in_the_clear_unless_the_address_says_so(database, mailbox, monkeypatch):
    monkeypatch.setenv("CLAIMDESK_SMTP_URL", f"smtp://127.0.0.1:{mailbox.port}")
    a_channel(database, Medium.EMAIL, "news@example.org")
    assign(database, CHEESE)
    send(database)
    assert (mailbox.messages, count(database, "delivery WHERE error LIKE '%smtp+plain://%'")) == ([], 1)


@pytest.mark.parametrize(("scheme", "option"), [("smtp", "tls_context"), ("smtps", "ssl_context")])
def test_a_password_goes_only_to_a_server_whose_certificate_is_trusted(database, monkeypatch, tmp_path, scheme, option):
    key, certificate, logins = tmp_path / "key.pem", tmp_path / "certificate.pem", []
    new = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=mail -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*new.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate, key)

    def admit(server, session, envelope, mechanism, login):
        logins.append(tuple(login))
        return AuthResult(success=True)

    a_channel(database, Medium.EMAIL, "news@example.org")
    assign(database, CHEESE)
    with closing(Mailbox(authenticator=admit, auth_require_tls=False, **{option: context})) as mailbox:
        monkeypatch.setenv("CLAIMDESK_SMTP_URL", f"{scheme}://desk%40example.org:p%2Fss@127.0.0.1:{mailbox.port}")
        monkeypatch.setenv("CLAIMDESK_MAIL_FROM", "desk@example.org")
        send(database)
        assert (logins, count(database, "delivery WHERE error LIKE '%certificate%'")) == ([], 1)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        let_pass(database, minutes=1)
        send(database)
    assert (logins, len(mailbox.messages)) == ([(b"desk@example.org", b"p/ss")], 1)


def test_writers_who_reach_the_same_channels_in_another_order_do_not_deadlock(database):
    for name, kinds in (("One", [Kind.RISING, Kind.PUBLISHED]), ("Two", [Kind.REPEATED, Kind.PUBLISHED])):
        act(database, channels.add, name, Medium.SLACK, Choices("https://a.example/x", kinds))
    with ThreadPoolExecutor() as pool, database.transaction() as connection:
        outbox.announce(connection, Kind.REPEATED, [], {})
        editor = pool.submit(act, database, outbox.announce, Kind.PUBLISHED, [], {})
        eventually(lambda: count(database, "pg_locks WHERE NOT granted"))
        outbox.announce(connection, Kind.RISING, [], {})
    editor.result()
    assert count(database, "delivery") == 4


def test_killing_the_notifier_loses_no_delivery(database, broker, receiver, start, monkeypatch):
    monkeypatch.setenv("CLAIMDESK_LEASE_SECONDS", "2")
    monkeypatch.setenv("CLAIMDESK_POLL_SECONDS", "0.2")
    hook = a_channel(database, Medium.WEBHOOK, receiver.url + receiver.HOOK)
    texts = [f"The tower was completed in {1800 + number}." for number in range(30)]
    assign(database, *texts)
    answered = []

    def kill_at_times(request):
        """While the notifier waits for the answer, so that it cannot know what became of the message."""
        if len(receiver.requests) in (5, 20):
            os.killpg(notifier.pid, signal.SIGKILL)
            return 500, {}, b""
        answered.append(Webhook(hook.secret).verify(request.body, dict(request.headers))["data"]["claim"])
        return 200, {}, b""

    receiver.routes[receiver.HOOK] = kill_at_times
    for _ in range(2):
        notifier = start("worker", "--queue", "notifications")
        assert notifier.wait(120) == -signal.SIGKILL
        broker.flushall()
    notifier = start("worker", "--queue", "notifications")
    eventually(lambda: not jobs(database))
    assert answered == texts
    assert len({request.headers["webhook-id"] for request in receiver.requests}) == len(receiver.requests) - 2

    process = psutil.Process(notifier.pid)
    assert (process.children(), [part.path for part in process.memory_maps() if "onnx" in part.path]) == ([], [])
    notifier.terminate()
    assert (notifier.wait(60), count(database, f"worker WHERE name LIKE '%{notifier.pid}'")) == (0, 0)
