"""Real servers on loopback that take alerts: one for mail, and one for Slack's messages and webhooks."""

import json
import socket
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from services import Web


class Mailbox:
    """`options` are aiosmtpd's. While `refusal` is set, it is the answer to every recipient."""

    def __init__(self, **options):
        self.envelopes, self.refusal = [], None
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self._server = Controller(self, "127.0.0.1", self.port, ready_timeout=60, **options)
        self._server.start()

    @property
    def messages(self):
        return [message_from_bytes(envelope.content, policy=policy.default) for envelope in self.envelopes]

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.refusal or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.envelopes.append(envelope)
        return "250 OK"

    def close(self):
        self._server.stop()


class Receiver(Web):
    # Like Slack's, this address is a secret.
    SLACK = "/services/T0AB12/B9XY34/k3yThatIsSecret77"
    HOOK = "/hook"

    def __init__(self):
        super().__init__()
        self.page(self.SLACK, b"ok")
        self.page(self.HOOK, b"")

    def posts(self, path):
        return [request for request in self.requests if request.path == path]

    def bodies(self, path):
        return [json.loads(request.body) for request in self.posts(path)]
