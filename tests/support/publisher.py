"""A stand-in for publishers' web servers, on loopback. Any name under .localhost reaches it."""
import dataclasses
import email.utils
import http.server
import ssl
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
    body: bytes = b""


def item(link, title, guid=None, summary=None, at=None, image=None):
    """One RSS item; `at` is a Unix time, or a date as the feed should spell it."""
    date = email.utils.formatdate(at, usegmt=True) if isinstance(at, (int, float)) else at
    fields = {"link": link, "title": title, "guid": guid, "description": summary, "pubDate": date}
    parts = [f"<{name}>{escape(value)}</{name}>" for name, value in fields.items() if value is not None]
    if image:
        parts.append(f'<enclosure url={quoteattr(image)} type="image/jpeg"/>')
    return "<item>" + "".join(parts).replace("<guid>", '<guid isPermaLink="false">') + "</item>"


def rss(items=(), home="https://courier.example/", title="The Courier", head=""):
    link = f"<link>{escape(home)}</link>" if home else ""
    return (f'<?xml version="1.0"?><rss version="2.0"><channel><title>{escape(title)}</title>{link}{head}'
            f'{"".join(items)}</channel></rss>').encode()


def article_page(title, at="2026-03-02T10:00:00Z", head=""):
    text = "<p>The harbour board met on Monday, and agreed to run the ferry through the winter after all.</p>" * 6
    return (f'<!doctype html><html lang="en"><head><title>{escape(title)}</title>{head}'
            f'<meta property="og:type" content="article"><meta property="og:title" content={quoteattr(title)}>'
            + (f'<meta property="article:published_time" content="{at}">' if at else "")
            + f"</head><body><article><h1>{escape(title)}</h1>{text}</article></body></html>").encode()


def front_page(paths, head=""):
    stories = "".join(f'<article class="story"><h2><a href="{path}">Listed as the story that is at {path}</a></h2>'
                      f'<time datetime="2026-03-01T08:00:00Z">Sunday</time></article>' for path in paths)
    return (f'<!doctype html><html><head><title>The Courier</title>{head}</head><body><nav><a href="/about">About</a>'
            f"</nav><main>{stories}</main></body></html>").encode()


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.path, self.headers, time.monotonic(), body)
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

    do_POST = do_GET

    def log_message(self, *args):
        pass


class Publishers(http.server.ThreadingHTTPServer):
    request_queue_size = 1024
    daemon_threads = True

    def __init__(self, tls=None):
        """`tls` is the paths of a certificate and its key."""
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*tls)
            self.socket = context.wrap_socket(self.socket, server_side=True)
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
