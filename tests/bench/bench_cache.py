"""The cache tiers over a million articles, beside the bare responder: rate limiting is on, each request comes from
another client, and the indexer is following."""
import contextlib
import random
import threading
import time
from collections.abc import Mapping, Sequence

from tests.bench import archive, measure
from tests.bench.bare import bare_copy
from tests.bench.bench_feed import GZIP, MIXED
from tests.bench.load import ANY_CLIENT, Load, compare
from tests.support import articles
from tests.support.servers import Varnish, redis_calls, redis_client, running
from tests.support.stack import Stack

SETTINGS = {"TIDINGS_LIMITS_RATE": None, "TIDINGS_WEB_PROXIES": "127.0.0.1"}
CLIENTS = {"X-Forwarded-For": ANY_CLIENT}
BARE_SAMPLE = 350  # replies; they differ little in size


def against_bare(stack: Stack, what: str, paths: Sequence[str], headers: Mapping[str, str], at_least: float,
                 port: int | None = None) -> None:
    with bare_copy(stack, paths[:BARE_SAMPLE], headers) as bare_port:
        compare(f"{what}{', gzip' if headers else ''}, against bare",
                Load(port or stack.port, paths, headers | CLIENTS), Load(bare_port, paths, headers | CLIENTS),
                at_least=at_least)


def later_pages(stack: Stack) -> tuple[list[str], list[str]]:
    """So many cursor pages that none comes round again while it is cached, and links to their articles."""
    pages, links, chance = [], [], random.Random(1)
    for first in MIXED:
        page = stack.get(first, {"X-Forwarded-For": f"10.0.0.{len(pages) % 251}"}).json()
        for _ in range(90):
            pages.append(f"{first}&cursor={page['next_cursor']}")
            links.append(f"/article/{chance.choice(page['articles'])['id']}")
            page = stack.get(pages[-1], {"X-Forwarded-For": f"10.0.0.{len(pages) % 251}"}).json()
    return chance.sample(pages, len(pages)), chance.sample(links, len(links))


def measure_rates(stack: Stack, pages: Sequence[str], links: Sequence[str]) -> None:
    for headers in GZIP, {}:
        against_bare(stack, f"first pages of {len(MIXED)} views", MIXED, headers, 0.8)
    for headers in GZIP, {}:
        against_bare(stack, "cursor pages that miss the page cache", pages, headers, 0.35)
    probe, read = Load(stack.port, pages, CLIENTS), redis_calls(stack.redis, "zrevrangebylex")
    probe()
    measure.report("share of those that did miss", (redis_calls(stack.redis, "zrevrangebylex") - read) / probe.replies,
                   at_least=0.99)
    against_bare(stack, "click redirect", links, {}, 0.6)
    with running(Varnish(stack)) as (varnish,):
        for headers in GZIP, {}:
            against_bare(stack, "first pages behind Varnish", MIXED, headers, 2, varnish.port)


def measure_faults(stack: Stack, paths: Sequence[str]) -> None:
    for parts in [stack.memcached], [stack.redis], [stack.memcached, stack.redis], [stack.postgres]:
        load = Load(stack.port, paths, GZIP | CLIENTS, seconds=4)
        freezing = threading.Timer(0.5, lambda: [part.freeze() for part in parts])
        freezing.start()
        rate = load()
        freezing.join()
        for part in parts:
            part.thaw()
        what = " and ".join(part.name for part in parts)
        measure.report(f"p99 as {what} freezes, ms", load.worst_p99_ms, f"{rate:,.0f} requests/s, {load.errors} errors",
                       at_most=None if stack.postgres in parts else 200)  # it gets database.timeout, once
        if load.errors:
            measure.report(f"errors as {what} freezes", load.errors, at_most=0)


def measure_freshness(stack: Stack) -> None:
    """The page is asked for all the time, so an old copy of it is always in the way."""
    delays, chance = [], random.Random(2)
    for _ in range(10):
        stack.get(MIXED[0])
        time.sleep(chance.uniform(0, 0.2))
        stack.get(MIXED[0])
        [article] = articles.add_many(stack, [{"age": articles.NOON.timestamp() - time.time()}], drain=False)
        start = time.perf_counter()
        while stack.get(MIXED[0]).json()["articles"][0]["id"] != article:
            time.sleep(0.06)
        delays.append(time.perf_counter() - start)
    measure.report("from stored to shown, longest of ten, seconds", max(delays), at_most=2)


def measure_memory(stack: Stack, paths: Sequence[str]) -> None:
    workers = stack.app.process.members()
    loads = [Load(stack.port, paths, headers | CLIENTS, seconds=5) for headers in (GZIP, {})]
    sizes = []
    while sum(load.replies for load in loads) < 1_000_000:
        for load in loads:
            load()
        sizes.append(max(measure.megabytes(pid, "VmRSS") for pid in workers))
    measure.report("a web process's resident memory over a million requests, MB", max(sizes),
                   f"{sizes[0]:.1f} at first and {sizes[-1]:.1f} at last", at_most=20)


@contextlib.contextmanager
def indexed_archive():
    with Stack(SETTINGS) as stack:
        archive.fill(stack)
        taken = measure.seconds(lambda: stack.cli("index"))
        held = redis_client(stack.redis).info("memory")["used_memory"]
        measure.report("building every feed in Redis, seconds", taken, f"{held / 2**20:,.0f} MB")
        stack.popen("index", "--follow", "--quiet")
        yield stack


def run() -> None:
    with indexed_archive() as stack:
        pages, links = later_pages(stack)
        mixed = random.Random(3).sample([*MIXED * 20, *pages[:2000], *links[:1000]], 20 * len(MIXED) + 3000)
        measure_rates(stack, pages, links)
        measure_freshness(stack)
        measure_faults(stack, mixed)
        measure_memory(stack, mixed)
