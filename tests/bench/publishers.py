"""Feeds as files behind lighttpd, so that the publishers cost the machine next to nothing."""
import contextlib
import pathlib
import time
from collections.abc import Iterator

from conf.stack import net
from conf.stack.server import Server, find_program
from tests.bench.archive import TEXTS, sentences
from tests.support.publisher import item, rss
from tests.support.stack import Stack


class Files(Server):
    def __init__(self, stack: Stack, folder: pathlib.Path) -> None:
        super().__init__(stack.private.state, "publishers", stack.env)
        self.port = net.free_port()
        self.conf = folder / "lighttpd.conf"
        self.conf.write_text(f'server.document-root = "{folder}"\nserver.bind = "{net.HOST}"\n'
                             f'server.port = {self.port}\nserver.max-fds = 16384\n'
                             'mimetype.assign = (".xml" => "application/rss+xml")\n')

    def command(self) -> list[str]:
        return [find_program("lighttpd", "lighttpd"), "-D", "-f", str(self.conf)]

    def answers(self) -> bool:
        return net.http_get(self.port, "/")[0] != 0


@contextlib.contextmanager
def serving_feeds(stack: Stack, feeds: int, items: int) -> Iterator[list[str]]:
    """Yields their addresses. Each feed has a publisher and a domain of its own."""
    folder = stack.state / "feeds"
    folder.mkdir()
    titles, summaries, now = sentences(65), sentences(300), int(time.time())
    for feed in range(feeds):
        home = f"https://outlet{feed}.example/"
        numbers = range(feed * items, (feed + 1) * items)
        entries = [item(f"{home}{n}?utm_source=rss", titles[n % TEXTS], f"id-{n}", f"<p>{summaries[n % TEXTS]}</p>",
                        now - 3600 * (n % items) - feed, f"{home}{n}.jpg") for n in numbers]
        (folder / f"{feed}.xml").write_bytes(rss(entries, home, f"Outlet {feed}"))
    server = Files(stack, folder)
    try:
        server.start()
        yield [f"http://outlet{feed}.localhost:{server.port}/{feed}.xml" for feed in range(feeds)]
    finally:
        server.stop()
