"""The console's pages with 10,000 publishers, 20,000 sources and 200,000 articles, beside a page that lists nothing."""
import functools

from tests.bench import archive
from tests.bench.measure import interleave, report, seconds
from tests.support.console import Visitor
from tests.support.stack import Stack

FILL = """
INSERT INTO site (name) VALUES ('example');
INSERT INTO publisher (name, named, url, home)
SELECT 'Post ' || md5(n::text), true, 'https://p' || n || '.example/', n FROM generate_series(1, 10000 - %s) AS n;
INSERT INTO publisher_domain SELECT 'p' || id || '.example', id, true FROM publisher;
INSERT INTO source (publisher_id, url, url_key, site, settled, failures)
SELECT id, url || section, gen_random_uuid(), 'example', true, (id %% 1000 = 0)::int
FROM publisher, generate_series(1, 2) AS section;
ANALYZE publisher, publisher_domain, source;
"""
EMPTY = "/admin/account"
PAGES = ["/admin", "/admin/publishers", "/admin/publishers?q=nobody", "/admin/publishers/1", "/admin/sources",
         "/admin/sources?health=failing", "/admin/sources?q=nothing", "/admin/articles", "/admin/articles?q=nothing",
         "/admin/articles?publisher_id=1", "/admin/articles/1", "/admin/stories", "/admin/queues",
         "/admin/sources.opml"]


def run() -> None:
    with Stack() as stack:
        archive.fill(stack, 200_000)
        stack.sql(FILL, (archive.PUBLISHERS,))
        admin = Visitor(stack, "admin")

        def time_of(path: str) -> float:
            return seconds(lambda: succeed(admin, path))
        times = interleave({path: functools.partial(time_of, path) for path in [EMPTY, *PAGES]})
        for path in PAGES:
            report(f"{path}, against {EMPTY}", times[path] / times[EMPTY], f"{1000 * times[path]:.0f} ms")


def succeed(admin: Visitor, path: str) -> None:
    assert admin.get(path).status == 200, path
