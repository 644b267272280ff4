"""Serves the sample publishers, each under /~NAME/."""
import hashlib
import http.server
import re
import socketserver
import time

from tests.samples import formats, newsroom, pages, pictures
from tests.samples.publishers import PUBLISHERS

HTML = "text/html; charset=utf-8"
PATH = re.compile(r"/~(?P<slug>[a-z]+)(/(?P<section>(?!feed$)[a-z]+))?(/|/(?P<feed>feed)|"
                  r"/(?P<number>[0-9]{1,10})\.(?P<kind>html|jpg))?")


def resource(origin, path, now):
    """The type and the bytes of what is at a path, or None."""
    if path == "/":
        return HTML, pages.index().encode()
    if path == "/samples.opml":
        return "text/x-opml", formats.opml(origin).encode()
    if path == "/robots.txt":
        return "text/plain", b"User-agent: *\nAllow: /\n"
    match = PATH.fullmatch(path)
    if not match or match["slug"] not in PUBLISHERS:
        return None
    publisher = PUBLISHERS[match["slug"]]
    if match["number"]:
        article = newsroom.article(int(match["number"]), now)
        if not article or path not in (article.path, article.picture_path):
            return None
        if match["kind"] == "jpg":
            return "image/jpeg", pictures.jpeg(article.story.section, article.story.title)
        others = newsroom.latest(publisher, None, now)
        return HTML, pages.article(formats.Feed(origin, publisher, None), article, others).encode()
    feed = formats.Feed(origin, publisher, match["section"])
    articles = newsroom.latest(publisher, match["section"], now)
    if not articles or (match["feed"] and not publisher.format):
        return None
    return (feed.content_type, feed.render(articles)) if match["feed"] else (HTML, pages.home(feed, articles).encode())


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 60

    def do_GET(self):
        found = resource(self.server.origin, self.path.partition("?")[0].replace("%7E", "~"), self.server.clock())
        if not found:
            self.send_error(404)
            return
        content_type, body = found
        etag = f'"{hashlib.sha256(body).hexdigest()[:20]}"'
        unchanged = etag in self.headers.get("If-None-Match", "")
        self.send_response(304 if unchanged else 200)
        self.send_header("ETag", etag)
        self.send_header("Cache-Control", "max-age=86400" if content_type == "image/jpeg" else "no-cache")
        if not unchanged:
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if not unchanged and self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


class SampleServer(socketserver.ThreadingTCPServer):
    """Not http.server's class, which looks up its own name in the DNS."""

    allow_reuse_address = daemon_threads = True
    request_queue_size = 256

    def __init__(self, port, clock=time.time):
        super().__init__(("127.0.0.1", port), Handler)
        self.origin = f"http://127.0.0.1:{self.server_address[1]}"
        self.clock = clock
