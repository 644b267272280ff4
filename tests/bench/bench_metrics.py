"""A scrape with a million articles, 10,000 sources and three queues a million deep, beside one a fifth as large."""
from tests.bench.measure import interleave, report, seconds
from tests.support.metrics import scrape
from tests.support.stack import Stack

# No trigger runs, since the metrics read nothing that triggers keep but the tasks.
FILL = """
SET session_replication_role = replica;
INSERT INTO site (name) VALUES ('example');
INSERT INTO source (publisher_id, url, url_key, site, settled, history)
SELECT 1, n, gen_random_uuid(), 'example', true, ARRAY(SELECT generate_series(12, 1, -1)::bigint)
FROM generate_series(1, 10000) AS n;
INSERT INTO article (published_at, publisher_id, origin_id, origin_rank, url_key, url, title, regions, categories)
SELECT now(), 1, 1 + n %% 10000, 0, lpad(to_hex(n), 32, '0')::uuid, n, n, '{}', '{}'
FROM generate_series(1, %(count)s) AS n;
INSERT INTO task (queue, subject)
SELECT queue, n FROM generate_series(1, %(count)s) AS n, unnest('{search,stories,thumbs}'::text[]) AS queue;
"""


def time_of(stack: Stack) -> float:
    def whole_scrape() -> None:
        assert scrape(stack)["site_metrics_complete"] == 1
    return seconds(whole_scrape)


def run() -> None:
    with Stack() as small, Stack() as large:
        for stack, count in (small, 200_000), (large, 1_000_000):
            stack.sql(FILL, {"count": count})
            stack.sql("VACUUM ANALYZE")
        times = interleave({"small": lambda: time_of(small), "large": lambda: time_of(large)}, rounds=21)
        report("a scrape, against one with a fifth of the rows", times["large"] / times["small"],
               f"{1000 * times['large']:.0f} ms", at_most=1.5)
