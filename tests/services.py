"""Stand-ins for the live services, on loopback. Each has `publish`, and replays as its real one does."""

import json
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

POSTS = "app.bsky.feed.post"


def parameters(path):
    return dict(parse_qsl(urlsplit(path).query))


class Web:
    """`routes` has, for each path, a function from the request to its status, headers and body."""

    def __init__(self):
        self.routes, self.requests = {}, []
        web = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                web.requests.append(self)
                status, headers, body = web.routes.get(urlsplit(self.path).path, lambda _: (404, {}, b""))(self)
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                with suppress(OSError):
                    for piece in [body] if isinstance(body, bytes) else body:
                        self.wfile.write(piece)

            def do_POST(self):
                self.body = self.rfile.read(int(self.headers["Content-Length"]))
                self.do_GET()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def page(self, path, body, status=200, **headers):
        self.routes[path] = lambda _: (status, {n.replace("_", "-"): v for n, v in headers.items()}, body)

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class Feed(Web):
    def __init__(self):
        super().__init__()
        self.items, self.unchanged = [], 0
        self.routes["/feed"] = self._feed
        self.arguments = ["feed", f"{self.url}/feed", "--every", 1]

    def publish(self, id, text, link=None):
        link = link or f"{self.url}/{id}"
        self.items.append(f"<item><guid>{id}</guid><link>{link}</link><description>{escape(text)}</description></item>")

    def _feed(self, request):
        items = self.items[::-1]
        if request.headers["If-None-Match"] == f'"{len(items)}"':
            self.unchanged += 1
            return 304, {}, b""
        return (
            200,
            {"ETag": f'"{len(items)}"'},
            f'<rss version="2.0"><channel>{"".join(items)}</channel></rss>'.encode(),
        )


class Stream:
    def __init__(self):
        self.messages, self.paths, self.connected = [], [], 0
        self._server = serve(self._send, "127.0.0.1", 0, process_request=self._admit)
        self.socket_url = f"ws://127.0.0.1:{self._server.socket.getsockname()[1]}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def refusal(self, request):
        return None

    def start_of(self, path):
        return len(self.messages)

    def _admit(self, connection, request):
        self.paths.append(request.path)
        connection.sent = self.start_of(request.path)
        return (refusal := self.refusal(request)) and connection.respond(*refusal)

    def _send(self, connection):
        self.connected += 1
        with suppress(ConnectionClosed):
            while connection.close_code is None:
                for message in self.messages[connection.sent :]:
                    connection.send(json.dumps(message))
                    connection.sent += 1
                time.sleep(0.01)

    def close(self):
        self._server.shutdown()


class Jetstream(Stream):
    """`floor` is the sequence number of the oldest event that it keeps."""

    def __init__(self, protocol):
        super().__init__()
        self.protocol, self.floor, self.times, self.now = protocol, 0, [], 1_780_000_000_000_000
        path = "/subscribe" if protocol == 1 else "/xrpc/network.bsky.jetstream.subscribeEvents"
        self.arguments = ["bluesky", self.socket_url + path]

    def rebuild(self):
        """Its sequence begins again, and time goes on."""
        self.messages, self.times = [], []

    def publish(self, id, text):
        record = {"record": {"text": text, "createdAt": "2026-01-02T12:00:00Z"}}
        self.event("commit", {"operation": "create", "collection": POSTS, "rkey": str(id), **record})

    def delete(self, id):
        self.event("commit", {"operation": "delete", "collection": POSTS, "rkey": str(id)})

    def event(self, kind, body, did="did:plc:a"):
        seq = len(self.messages) + 1
        self.now += 100_000
        self.times.append(self.now)
        time = datetime.fromtimestamp(self.now / 1e6, UTC).isoformat()
        flat = {"$type": f"network.bsky.jetstream.subscribeEvents#{kind}", "seq": seq, "did": did, "time": time}
        flat |= body if kind == "commit" else {kind: body}
        nested = {"did": did, "time_us": self.now, "kind": kind, kind: body}
        self.messages.append(nested if self.protocol == 1 else {"$type": "message", "payload": flat})

    def refusal(self, request):
        asked = parameters(request.path)
        if asked.get("collections" if self.protocol == 2 else "wantedCollections") != POSTS:
            return 400, '{"error": "InvalidRequest"}'
        return (400, '{"error": "CursorTooOld"}') if int(asked.get("cursor", self.floor)) < self.floor else None

    def start_of(self, path):
        cursor = int(parameters(path).get("cursor", 0))
        if cursor >= 10**15:
            return max(sum(time < cursor for time in self.times), self.floor - 1)
        return min(cursor - 1, len(self.messages)) if cursor else len(self.messages)


class Mastodon(Stream):
    TOKEN = "a-users-token"

    def __init__(self):
        super().__init__()
        self.web, self.statuses = Web(), []
        self.web.page(
            "/api/v2/instance", json.dumps({"configuration": {"urls": {"streaming": self.socket_url}}}).encode()
        )
        self.web.routes["/api/v1/timelines/public"] = self.web.routes["/api/v1/timelines/tag/news"] = self._timeline
        self.arguments = ["mastodon", self.web.url, "--token", self.TOKEN]

    def publish(self, id, text, event="update"):
        status = {"id": str(id + 1), "uri": f"https://m.example/{id}", "content": f"<p>{escape(text)}</p>"}
        status |= {"account": {"acct": "ann"}, "language": None}
        self.statuses += [status] if event == "update" else []
        self.messages.append({"event": event, "payload": json.dumps(status)})

    def delete(self, id):
        self.messages.append({"event": "delete", "payload": str(id + 1)})

    def refusal(self, request):
        return None if request.headers.get("Authorization") == f"Bearer {self.TOKEN}" else (401, "Invalid access token")

    def _timeline(self, request):
        asked = parameters(request.path)
        newer = [status for status in self.statuses if int(status["id"]) > int(asked.get("min_id", 0))]
        limit = int(asked["limit"])
        return 200, {}, json.dumps((newer[:limit] if "min_id" in asked else newer[-limit:])[::-1]).encode()

    def close(self):
        super().close()
        self.web.close()
