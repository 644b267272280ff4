"""A stand-in for publishers' web servers, on loopback. Any name under .localhost reaches it."""
import dataclasses
import email.utils
import http.server
import threading
import time
from xml.sax.saxutils import escape, quoteattr


@dataclasses.dataclass
class Reply:
    body: bytes = b""
    status: int = 200
    headers: dict = dataclasses.field(default_factory=dict)
    gate: threading.Event | None = None  # answer only once it is set


@dataclasses.dataclass
class Request:
    path: str
    headers: object
    at: float


def item(link, title, guid=None, summary=None, at=None, image=None):
    """One RSS item; `at` is a Unix time, or a date as the feed should spell it."""
    date = email.utils.formatdate(at, usegmt=True) if isinstance(at, (int, float)) else at
    fields = {"link": link, "title": title, "guid": guid, "description": summary, "pubDate": date}
    parts = [f"<{name}>{escape(value)}</{name}>" for name, value in fields.items() if value is not None]
    if image:
        parts.append(f'<enclosure url={quoteattr(image)} type="image/jpeg"/>')
    return "<item>" + "".join(parts).replace("<guid>", '<guid isPermaLink="false">') + "</item>"


def rss(items=(), home="https://courier.example/", title="The Courier"):
    link = f"<link>{escape(home)}</link>" if home else ""
    return (f'<?xml version="1.0"?><rss version="2.0"><channel><title>{escape(title)}</title>{link}'
            f'{"".join(items)}</channel></rss>').encode()


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        request = Request(self.path, self.headers, time.monotonic())
        self.server.requests.append(request)
        reply = self.server.replies.get(self.path, Reply(b"no such page", 404))
        if callable(reply):
            reply = reply(request)
        if reply.gate:
            reply.gate.wait(60)
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(reply.body), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body)

    def log_message(self, *args):
        pass


class Publishers(http.server.ThreadingHTTPServer):
    request_queue_size = 1024
    daemon_threads = True

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.scheme = "https" if tls else "http"
        self.replies = {}
        self.requests = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *error):
        for reply in self.replies.values():
            if getattr(reply, "gate", None):
                reply.gate.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A client that hangs up is what several tests are about."""

    def url(self, path, host="127.0.0.1"):
        return f"{self.scheme}://{host}:{self.server_port}{path}"

    def serve(self, path, body=b"", status=200, headers=None, gate=None, host="127.0.0.1"):
        """Sets the reply for `path`, which may be a function of the request, and gives its address."""
        self.replies[path] = body if callable(body) else Reply(body, status, headers or {}, gate)
        return self.url(path, host)

    def asked(self, path):
        return [request for request in self.requests if request.path == path]
