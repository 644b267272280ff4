"""What categories and stories add to ingest, how that grows, a restart with a full window, and /stories."""
import contextlib
import datetime
import io
import itertools
import pathlib
import random
import time
from collections.abc import Iterator

from tests.bench import archive, measure
from tests.bench.bench_feed import GZIP, against_bare
from tests.bench.publishers import Files
from tests.support.publisher import item, rss
from tests.support.stack import Stack

ITEMS = 50
WINDOW = 4 * 86400
FULL_WINDOW = 500_000


def coverage(count: int) -> Iterator[tuple[str, str]]:
    """Titles and summaries, oldest first. Half the articles follow up a recent one, so a few stories grow large.
    Words are the samples' and then invented ones, as frequent as Zipf's law has them."""
    chance = random.Random(count)
    syllables = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aeiou"]
    words = list(dict.fromkeys(" ".join(archive.sentences(160)).lower().split()[:5000]))
    words += ["".join(chance.choices(syllables, k=3)) + "n" for _ in range(100_000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    rare = words[200:]
    subjects: list[list[str]] = []
    for _ in range(count):
        follows = subjects and chance.random() < 0.5
        subjects.append(subjects[-chance.randint(1, min(len(subjects), 5000))] if follows
                        else chance.choices(rare, k=8))
        common = chance.choices(words, cum_weights=weights, k=30)
        yield (" ".join(chance.sample(subjects[-1], 6) + common[:4]).capitalize(),
               " ".join(common[4:17] + subjects[-1] + common[17:]).capitalize())


def write_feeds(folder: pathlib.Path, count: int, port: int) -> str:
    """Returns a list of them. Each has its own publisher."""
    feeds, now, texts = count // ITEMS, int(time.time()), list(coverage(count))
    for feed in range(feeds):
        home = f"https://outlet{feed}.example/"
        entries = [item(f"{home}{n}", texts[n][0], f"id-{n}", texts[n][1], now - (count - n) * 86400 // count)
                   for n in range(feed, count, feeds)]
        (folder / f"{count}-{feed}.xml").write_bytes(rss(entries, home, f"Outlet {feed}"))
    return "\n".join(f"http://outlet{feed}.localhost:{port}/{count}-{feed}.xml" for feed in range(feeds))


@contextlib.contextmanager
def serving_coverage(stack: Stack, *counts: int) -> Iterator[list[str]]:
    """Yields a list of feeds for each count of articles."""
    folder = stack.state / "feeds"
    folder.mkdir()
    server = Files(stack, folder)
    lists = [write_feeds(folder, count, server.port) for count in counts]
    try:
        server.start()
        yield lists
    finally:
        server.stop()


def ingest(stack: Stack, feeds: str, *options: str) -> float:
    stack.reset()
    stack.cli("index")  # so that the outbox is written too
    stack.cli("publisher", "import", "-", "--region", "GB", *options, stdin=feeds)
    return measure.seconds(lambda: stack.cli("poll"))


def ingest_and_rank(stack: Stack, feeds: str) -> float:
    taken = ingest(stack, feeds) + measure.seconds(lambda: stack.cli("rank"))
    (articles, stories), = stack.sql("SELECT count(*), count(DISTINCT coalesce(story_id, id)) FROM article")
    assert articles == ITEMS * len(feeds.split()) and 0.4 < stories / articles < 0.7, (articles, stories)
    return taken


def plain_ingest(stack: Stack, feeds: str) -> float:
    """Its sources name their category, so no text is classified, and nothing is queued for stories."""
    stack.sql("ALTER TABLE article DISABLE TRIGGER story_inserted")
    taken = ingest(stack, feeds, "--category", "world")
    stack.sql("ALTER TABLE article ENABLE TRIGGER story_inserted")
    return taken


def measure_ingest(stack: Stack) -> None:
    with serving_coverage(stack, 10_000) as (feeds,):
        times = measure.interleave({"all": lambda: ingest_and_rank(stack, feeds),
                                    "plain": lambda: plain_ingest(stack, feeds)})
    measure.report("ingest with categories and stories, over ingest alone", times["all"] / times["plain"],
                   f"{times['all']:.2f} s against {times['plain']:.2f} s", at_most=2)


def measure_growth(stack: Stack) -> None:
    with serving_coverage(stack, 10_000, 100_000) as (few, many):
        times = measure.interleave({"few": lambda: ingest_and_rank(stack, few),
                                    "many": lambda: ingest_and_rank(stack, many)}, rounds=3)
    measure.report("the same for 100,000 articles, over 10,000", times["many"] / times["few"],
                   f"{times['many']:.1f} s against {times['few']:.2f} s", at_most=12)


def add_coverage(stack: Stack, texts: list[tuple[str, str]], span: int) -> None:
    """Over the last `span` seconds, from the archive's publishers and in its views."""
    chance, now = random.Random(texts[0][0]), datetime.datetime.now(datetime.timezone.utc)
    rows = "".join(f"{now - datetime.timedelta(seconds=span - span * n // len(texts))}\t"
                   f"{chance.randint(1, archive.PUBLISHERS)}\t0\t0\t{chance.getrandbits(128):032x}\t"
                   f"https://outlet.example/{n}\t{title}\t{summary}\ten\t{{{chance.choice(archive.REGIONS)}}}\t"
                   f"{{{chance.choice(archive.CATEGORIES)}}}\n" for n, (title, summary) in enumerate(texts))
    with contextlib.closing(stack.connect()) as connection, connection.cursor() as cursor:
        cursor.copy_expert("COPY article (published_at, publisher_id, origin_id, origin_rank, url_key, url, title, "
                           "summary, language, regions, categories) FROM STDIN", io.StringIO(rows))


def fill_window(stack: Stack, archived: int, recent: int) -> None:
    stack.reset()
    archive.fill(stack, archived)
    stack.sql("DELETE FROM task WHERE queue = 'stories'")  # as if it had been worked off long ago
    add_coverage(stack, list(coverage(recent)), WINDOW)
    stack.cli("rank", timeout=1800)
    stack.sql("VACUUM ANALYZE")
    stack.sql("CHECKPOINT")


def measure_restart(stack: Stack) -> None:
    texts = coverage(500)

    def restart() -> float:
        add_coverage(stack, list(itertools.islice(texts, 100)), 60)
        return measure.seconds(lambda: stack.cli("rank"))

    measure.report(f"seconds for `rank` to start and do 100 articles, with {FULL_WINDOW:,} in the window",
                   measure.interleave({"restart": restart})["restart"])


def measure_pages(stack: Stack) -> None:
    views = [f"/stories?region={region}" for region in ["all", *archive.REGIONS]]
    assert all(len(stack.get(path).json()["stories"]) == 20 for path in views)
    against_bare(stack, "/stories", views[:1], {}, at_least=0.75)
    against_bare(stack, f"/stories with gzip, {len(views)} views in turn", views, GZIP, at_least=0.75)


def run() -> None:
    with Stack() as stack:
        measure_ingest(stack)
    with Stack() as stack:
        measure_growth(stack)
        fill_window(stack, 1_000_000 - FULL_WINDOW, FULL_WINDOW)
        measure_restart(stack)
        measure_pages(stack)
