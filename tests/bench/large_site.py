"""A whole site of a given size, made inside PostgreSQL. Each day has 20,000 articles, so a larger site is older."""
from tests.bench import archive
from tests.support.stack import Stack

EXPIRED = 1000  # articles that are past RETENTION_DAYS
RETENTION_DAYS = 1000
STEP = 500_000

OUTLETS = """
INSERT INTO publisher (name, named, url, home)
SELECT 'The Daily ' || md5(n::text), true, 'https://old' || n || '.example/', 'old' || n || '.example'
FROM generate_series(1, %(publishers)s) AS n;
INSERT INTO publisher_domain SELECT home, id, true FROM publisher;
INSERT INTO site (name) SELECT home FROM publisher;
INSERT INTO source (publisher_id, url, url_key, site, settled, polled_at, succeeded_at, next_poll_at, failures, history)
SELECT id, url || section, gen_random_uuid(), home, true, now(), now(), now() + interval '1 day', (id = 7)::int,
       ARRAY[extract(epoch FROM now())::bigint]
FROM publisher, generate_series(1, 10) AS section ORDER BY id;
CREATE SCHEMA kept;
CREATE TABLE kept.words AS SELECT number - 1 AS number, title, summary
FROM unnest(%(titles)s, %(summaries)s) WITH ORDINALITY AS given (title, summary, number);
CREATE UNIQUE INDEX ON kept.words (number);
"""

# Without the triggers, which would queue work that was done long ago. Every tenth article leads a story of three.
ARTICLES = """
SET session_replication_role = replica;
WITH added AS (
    INSERT INTO article (id, published_at, first_seen_at, publisher_id, origin_id, origin_rank, story_id, url_key, url,
                         title, summary, language, regions, categories, hinted, thumbnail)
    SELECT n, at, CASE WHEN n > %(expired)s THEN at ELSE '2001-01-01' END, outlet, outlet * 10, 0,
           CASE WHEN n %% 10 IN (1, 2) AND n > 10 THEN n - n %% 10 END, key::uuid,
           'https://old' || outlet || '.example/' || n, title, summary, 'en',
           ARRAY[(%(regions)s)[chance %% 10 + 1]], ARRAY[topic], ARRAY[topic], CASE WHEN n %% 4 = 0 THEN key END
    FROM generate_series(%(first)s, %(last)s) AS n, lpad(to_hex(n), 32, '0') AS key,
         LATERAL (SELECT hashint4(n) & 2147483647 AS chance,
                         now() - (%(count)s - n) * interval '4.32 seconds' AS at) AS drawn,
         LATERAL (SELECT chance / 10 %% %(publishers)s + 1 AS outlet,
                         (%(categories)s)[chance / 7 %% cardinality(%(categories)s) + 1] AS topic) AS chosen,
         LATERAL (SELECT * FROM kept.words WHERE number = n %% %(texts)s OFFSET 0) AS text
    RETURNING *
), placed AS (
    INSERT INTO placement (view, published_at, article_id)
    SELECT view, published_at, id
    FROM added, unnest(ARRAY[regions[1], regions[1] || ':' || categories[1], 'all:' || categories[1]]) AS view
), listed AS (
    INSERT INTO listing SELECT id, origin_id, url_key, url_key FROM added
), pictured AS (
    INSERT INTO picture SELECT thumbnail, 1000, true, published_at FROM added WHERE thumbnail IS NOT NULL
), clicked AS (
    INSERT INTO click_hour SELECT id, date_trunc('hour', published_at), 3 FROM added WHERE id %% 5 = 0
), buried AS (
    INSERT INTO tombstone SELECT md5(url)::uuid, published_at FROM added WHERE id %% 20 = 0
)
SELECT search_queue(array_agg(id)) FROM added;
SELECT setval(pg_get_serial_sequence('article', 'id'), %(last)s);
INSERT INTO subscriber (key, kind, state, address, fields)
SELECT lpad(to_hex(n), 32, '0')::uuid, 'email', 'active', 'reader' || n || '@example.org', ARRAY['name=Reader ' || n]
FROM generate_series(%(first)s, %(last)s) AS n;
INSERT INTO reader (key) SELECT md5(n::text)::uuid FROM generate_series(%(first)s, %(last)s, 10) AS n;
"""


def fill(stack: Stack, count: int) -> None:
    """So many articles and subscribers, with a source for every hundred and a publisher for every thousand."""
    values = {"count": count, "publishers": count // 1000, "regions": archive.REGIONS, "expired": EXPIRED,
              "categories": archive.CATEGORIES, "texts": archive.TEXTS}
    stack.sql(OUTLETS, values | {"titles": archive.sentences(65), "summaries": archive.sentences(160)})
    for first in range(1, count, STEP):
        stack.sql(ARTICLES, values | {"first": first, "last": min(first + STEP - 1, count)})
    (stack.state / "pictures").mkdir(exist_ok=True)
    [(words_index,)] = stack.sql("SELECT pg_get_indexdef('article_search_words'::regclass)")
    stack.sql("DROP INDEX article_search_words")  # it is quicker made at once
    stack.cli("index", timeout=7200)
    stack.sql(words_index)
    stack.sql("VACUUM ANALYZE")
