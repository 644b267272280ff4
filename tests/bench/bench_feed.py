"""/feed from PostgreSQL over a million articles, beside the bare responder; and deep pages beside the first."""
from collections.abc import Mapping, Sequence

from tests.bench import archive
from tests.bench.bare import bare_copy
from tests.bench.load import Load, compare
from tests.support.stack import Stack

DEPTH = 10_000  # pages of 20
NO_CACHES = {"TIDINGS_REDIS_URL": "", "TIDINGS_MEMCACHED_SERVERS": "", "TIDINGS_WEB_PAGE_TTL": "0"}
GZIP = {"Accept-Encoding": "gzip"}
MIXED = [f"/feed?region={region}&category={category}"
         for category in ["", *archive.CATEGORIES] for region in ["all", *archive.REGIONS]]


def against_bare(stack: Stack, what: str, paths: Sequence[str], headers: Mapping[str, str],
                 at_least: float | None = None) -> None:
    size = sum(len(stack.get(path, headers).body) for path in paths) / len(paths)
    with bare_copy(stack, paths, headers) as port:
        compare(f"{what} ({size / 1000:.1f} KB), against bare", Load(stack.port, paths, headers),
                Load(port, paths, headers), at_least=at_least)


def deep_page(stack: Stack, first: str) -> str:
    """Reached as a client would reach it, though five pages at a time."""
    cursor = ""
    for _ in range(DEPTH // 5):
        cursor = stack.get(f"{first}&limit=100&cursor={cursor}").json()["next_cursor"]
    return f"{first}&cursor={cursor}"


def measure_all(stack: Stack) -> None:
    assert all(len(stack.get(path).json()["articles"]) == 20 for path in MIXED)
    against_bare(stack, "/feed, all", ["/feed"], {}, at_least=0.35)
    against_bare(stack, f"/feed, {len(MIXED)} views in turn", MIXED, {}, at_least=0.35)
    against_bare(stack, "the same with gzip", MIXED, GZIP)
    for region in "all", archive.REGIONS[0]:
        first = f"/feed?region={region}"
        compare(f"cost of a page {DEPTH:,} deep over the first, {region}", Load(stack.port, [first]),
                Load(stack.port, [deep_page(stack, first)]), at_most=1.2)


def run() -> None:
    with Stack(NO_CACHES) as stack:
        archive.fill(stack)
        measure_all(stack)
