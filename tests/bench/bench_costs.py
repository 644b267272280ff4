"""The CPU time and the bytes of each kind of request, from the balancer down, for the sums in docs/scaling.md.

CPU time is the kernel's own count for each process, so other work on the machine changes it less than a rate."""
import contextlib
import os
import pathlib
import time
from collections.abc import Callable

from conf.stack import net
from tests.bench import archive, measure
from tests.bench.bench_feed import GZIP
from tests.bench.bench_notify import WORDS, check_sent, fill, running as running_program
from tests.bench.bench_reader import make_profiles, restart
from tests.bench.bench_thumbs import generate
from tests.bench.load import ANY_CLIENT, Load
from tests.bench.publishers import serving_feeds
from tests.cluster.parts import Balancer
from tests.support import pictures
from tests.support.providers import SECRET, create
from tests.support.publisher import Publishers
from tests.support.servers import running
from tests.support.sources import variables
from tests.support.stack import BUILD, Stack
from tests.support.web import feed, ids

ARTICLES, SOURCES, ITEMS, PICTURES, RECIPIENTS = 50_000, 500, 20, 40, 200_000
CLOCK_TICK = os.sysconf("SC_CLK_TCK")


def cpu_seconds(server) -> float:
    """Of all its processes, those that have ended included."""
    ticks = 0
    for pid in server.process.members():
        with contextlib.suppress(OSError):
            ticks += sum(map(int, pathlib.Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[11:15]))
    return ticks / CLOCK_TICK


def spent(meters: dict[str, Callable[[], float]], work: Callable[[], int]) -> dict[str, float]:
    """What each meter counts for one of the things that `work` does, and counts."""
    before = {name: read() for name, read in meters.items()}
    count = work()
    return {name: (read() - before[name]) / count for name, read in meters.items()}


def report(what: str, seconds: dict[str, float], remark: str) -> None:
    shares = ", ".join(f"{name} {1e6 * share:,.0f}" for name, share in seconds.items())
    measure.report(f"{what}, CPU microseconds", 1e6 * sum(seconds.values()), f"{shares}; {remark}")


def measure_requests(stack: Stack, balancer: Balancer) -> None:
    parts = {"HAProxy": [balancer], "lighttpd": [stack.web], "Tidings": [stack.app],
             "caches": [stack.memcached, stack.redis], "PostgreSQL": [stack.postgres]}
    meters = {name: lambda each=each: sum(map(cpu_seconds, each)) for name, each in parts.items()}

    def cost(what: str, paths: list[str], headers: dict[str, str] = GZIP, port: int = balancer.port) -> None:
        load = Load(port, paths, headers, seconds=4, connections=16)
        path, *header = paths[0].split("\t")
        reply = stack.get(path, GZIP | dict([header] if header else []))
        seconds = spent(meters, lambda: load() and load.replies)
        report(what, seconds, f"{len(reply.body) + len(str(reply.headers)):,} bytes")
        if load.errors:
            measure.report(f"{what}, errors", load.errors, at_most=0)

    regions = ["all", *archive.REGIONS]
    restart(stack, web_proxies=net.HOST, limits_personal_rate=0)
    cost("the front page", [f"/?region={region}" for region in regions])
    cost("a first page of /feed", [f"/feed?region={region}" for region in regions])
    # The balancer would name one client for all, whose repeated clicks are not recorded.
    cost("a click, without the balancer", [f"/article/{each}" for each in ids(feed(stack, region="all", limit=100))],
         {"X-Forwarded-For": ANY_CLIENT}, stack.port)
    cost("/for-you", [f"/for-you?region={regions[number % len(regions)]}\tCookie\t{cookie}"
                      for number, cookie in enumerate(make_profiles(stack))])
    restart(stack, web_page_ttl=0)
    cost("a page of /feed that is not cached",
         [f"/feed?region={region}&page={page}" for page in range(2, 50) for region in regions])
    cost("a search that is not cached",
         [f"/search?region=all&q={title.split()[0]}" for title in archive.sentences(65)[:500]])


def measure_jobs(stack: Stack) -> None:
    def logged() -> float:
        return float(stack.sql("SELECT pg_current_wal_insert_lsn() - '0/0'")[0][0])

    def cost(what: str, count: int, *commands: list[str]) -> None:
        def work() -> int:
            for command in commands:
                stack.cli(*command)
            time.sleep(0.2)  # for its backend to end
            return count

        figures = spent({"Tidings": lambda: sum(os.times()[2:4]), "Redis": lambda: cpu_seconds(stack.redis),
                         "PostgreSQL": lambda: cpu_seconds(stack.postgres), "log": logged}, work)
        log = figures.pop("log")
        report(what, figures, f"{log:,.0f} bytes of write-ahead log")

    with Publishers() as web:
        original = generate()
        pictures.add(stack, web, *(pictures.encode(original.rotate(n), quality=88) for n in range(PICTURES)))
        cost("a picture of 2000x1333", PICTURES, ["thumbs"])
    for name, (width, height) in pictures.SIZES.items():
        sizes = [path.stat().st_size for path in (stack.state / "pictures").rglob(f"*-{width}x{height}.jpg")]
        assert len(sizes) == PICTURES
        measure.report(f"bytes of a {name} thumbnail", sum(sizes) / PICTURES)
    stack.cli("drain")

    with serving_feeds(stack, SOURCES, ITEMS) as urls:
        stack.cli("publisher", "import", "-", stdin="\n".join(urls))
        stack.env |= variables(pictures_from_pages="off")
        cost("a new article, stored, clustered and indexed", SOURCES * ITEMS, ["poll", "--force"], ["rank"], ["index"])
        assert stack.sql("SELECT count(*) FROM article") == [(ARTICLES + PICTURES + SOURCES * ITEMS,)]
        cost("a poll that finds nothing new", 4 * SOURCES, *[["poll", "--force"]] * 4)

    with running_program([BUILD / "bench/notify_sink"]) as sink:
        stack.env |= variables(gateway_url=f"http://{net.HOST}:{int(sink.stdout.readline())}/", gateway_secret=SECRET)
        fill(stack, RECIPIENTS, "email", "reader%s@example.org")
        campaign = create(stack, "gateway", **WORDS)
        cost("a message by the gateway", RECIPIENTS, ["send"])
        check_sent(stack, campaign, RECIPIENTS)
    for table in "subscriber", "batch":
        (size,), = stack.sql("SELECT pg_total_relation_size(%s)", (table,))
        measure.report(f"bytes of the table {table}, for each recipient", size / RECIPIENTS)


def run() -> None:
    with Stack() as stack:
        archive.fill(stack, ARTICLES, queued=("search",))
        stack.cli("index")
        stack.sql("VACUUM ANALYZE")
        with running(Balancer(stack, net.free_port(), [stack.port] * 2)) as (balancer,):
            measure_requests(stack, balancer)
        measure_jobs(stack)
