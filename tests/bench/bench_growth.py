"""The same requests and jobs on a site of ARTICLES, ten million by default, and on one a tenth of its size.

The measure is the pages that PostgreSQL touches, which no other load on the machine changes."""
import contextlib
import dataclasses
import os
import re
from collections.abc import Callable, Iterator

from tests.bench import large_site, measure, plans
from tests.bench.publishers import serving_feeds
from tests.support.console import Api, Visitor
from tests.support.publisher import Publishers
from tests.support.reader import Reader
from tests.support.sources import variables
from tests.support.stack import Stack
from tests.support.webhook import Poster

ARTICLES = int(os.environ.get("ARTICLES", 10_000_000))
SETTINGS = variables(web_page_ttl=0, database_timeout=60, retention_articles=large_site.RETENTION_DAYS,
                     pictures_from_pages="off", mail_url="smtp://127.0.0.1:9", mail_from="news@example.org")
FEW_PAGES = 200  # added to both sides, so that a deeper index does not pass for growth
MOST_GROWTH = 2

# Their work is the whole of something that is ten times as large.
WHOLE = {"/admin/sources.opml", "/api/sources.opml", "publisher export", "publisher list",
         "/admin/sources?q=nothing", "/admin/sources?health=failing", "/admin/publishers?q=nobody",
         "/admin", "/admin/queues", "/api/overview", "/metrics", "status", "watch", "doctor"}
FILTERS = ["/feed?region=GB&category=sports", "/feed?page=100", "/search?q=the", "/search?q=nowhere",
           "/search?q=the&sort=time&region=CZ", "/search?q=%22the+the+the+the%22", "/results?q=harbour",
           "/admin/publishers?q=nobody", "/admin/sources?health=failing", "/admin/sources?q=nothing",
           "/admin/articles?q=nothing", "/admin/articles?publisher_id=1", "/admin/subscribers?q=nobody@example.org"]
SPENT = """SELECT query, shared_blks_hit + shared_blks_read + temp_blks_read, total_exec_time
           FROM kept.pg_stat_statements WHERE toplevel AND query NOT LIKE '%pg_stat_statements%' ORDER BY 2 DESC"""


@dataclasses.dataclass
class Cost:
    pages: int
    milliseconds: float
    dearest: str


@contextlib.contextmanager
def site_of(count: int) -> Iterator[Stack]:
    stack = Stack(SETTINGS)
    stack.postgres.settings |= {"shared_preload_libraries": "pg_stat_statements", "shared_buffers": "2GB",
                                "max_wal_size": "8GB", "wal_level": "minimal", "max_wal_senders": "0",
                                "maintenance_work_mem": "512MB"}
    with stack:
        large_site.fill(stack, count)
        stack.sql("CREATE EXTENSION pg_stat_statements SCHEMA kept")
        yield stack


def requests(stack: Stack, newest: int) -> Iterator[tuple[str, Callable[[], object]]]:
    """Every route that can be asked with GET and an id, from PostgreSQL alone."""
    admin, api, reader = Visitor(stack, "admin"), Api(stack), Reader(stack)
    reader.do("")
    routes = re.findall(r"^GET +(/\S*)", plans.output_of(stack, "tidings.fcgi", "--routes"), re.MULTILINE)
    for route in [route for route in routes if "{name}" not in route] + FILTERS:
        path = route.replace("{id}", str(newest - 10) if re.search("article|stor", route) else "1")

        def ask(path: str = path) -> None:
            reply = (api.request("GET", path) if path.startswith("/api") else
                     admin.get(path) if path.startswith("/admin") else reader.request(path))
            assert reply.status < 500 or path == "/healthz/jobs", f"{path}: {reply.text}"
        yield route, ask


def commands(stack: Stack, feeds: list[str], poster: Poster, newest: int) -> Iterator[tuple[str, Callable[[], object]]]:
    def run(name: str, *more: object, **options: object) -> tuple[str, Callable[[], object]]:
        return name, lambda: stack.cli(*name.split(), *more, timeout=3600, **options)

    words = "--title", "Ferry", "--body", "It sails", "--url", "https://example.org/", "--channel", "email"
    yield run("publisher import", "-", stdin="\n".join(feeds))
    yield run("poll")
    yield "a webhook", lambda: poster.post([{"url": poster.url(f"/{n}"), "title": f"Ferry {n}"} for n in range(50)])
    for job in "ingest", "thumbs", "rank", "index", "prune", "errands", "likes sync":
        yield run(job)
    yield run("subscriber import", "-", stdin="email\n" + "".join(f"new{n}@example.net\n" for n in range(1000)))
    for action in "show", "leave", "erase":
        yield run(f"subscriber {action}", "new1@example.net")
    yield run("campaign preview", *words)
    yield run("campaign create", *words, "--to", "new2@example.net")
    yield run("send", check=False)
    yield run("article remove", newest - 100)
    yield run("story pin", newest - 20)
    yield run("publisher show", 2)
    yield run("publisher set", 2, "--name", "The Renamed")
    yield run("publisher remove", 3)
    for name in "status", "watch", "publisher list", "publisher export":
        yield run(name)
    yield run("doctor", check=False)
    stack.cli("drain")
    yield "every job, with nothing to do", lambda: (stack.cli("drain"), stack.cli("poll"))


def cost_of(stack: Stack, work: Callable[[], object]) -> Cost:
    stack.sql("SELECT kept.pg_stat_statements_reset()")
    work()
    spent = stack.sql(SPENT)
    return Cost(int(sum(row[1] for row in spent)), sum(row[2] for row in spent), spent[0][0] if spent else "")


def costs(stack: Stack, count: int) -> dict[str, Cost]:
    with serving_feeds(stack, 20, 50) as feeds, Publishers() as web:
        stack.cli("drain", timeout=3600, env=variables(retention_articles=0))
        poster = Poster(stack, web)
        found = {name: cost_of(stack, work) for name, work in commands(stack, feeds, poster, count)}
    stack.app.env |= variables(redis_url="", memcached_servers="")
    stack.app.start()
    for name, work in requests(stack, count):
        found[name] = min((cost_of(stack, work) for _ in range(3)), key=lambda cost: cost.pages)  # less the planning
    return found


def compare(small: dict[str, Cost], large: dict[str, Cost]) -> None:
    growth = {name: (large[name].pages + FEW_PAGES) / (small[name].pages + FEW_PAGES) for name in large}
    for name in sorted(large, key=growth.get, reverse=True):
        if name in WHOLE or growth[name] > MOST_GROWTH or large[name].milliseconds > 100:
            query = " ".join(re.sub("--.*", "", large[name].dearest).split())[:100]
            detail = f"{large[name].pages:,} pages, {large[name].milliseconds:.0f} ms; {query}"
            measure.report(name, growth[name], detail, at_most=12 if name in WHOLE else MOST_GROWTH)
    measure.report(f"of {len(large)} requests and commands, those that grew by over {MOST_GROWTH} but should not",
                   sum(growth[name] > MOST_GROWTH for name in set(large) - WHOLE), at_most=0)


def run() -> None:
    with site_of(ARTICLES // 10) as stack:
        small = costs(stack, ARTICLES // 10)
    with site_of(ARTICLES) as stack:
        compare(small, costs(stack, ARTICLES))
        plans.check(stack)
