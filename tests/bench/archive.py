"""A large archive, made inside PostgreSQL: a million articles from 500 publishers, in 10 regions and every category."""
import random
import re

from conf.stack import CHECKOUT
from tests.support.stack import Stack

REGIONS = ["US", "GB", "DE", "FR", "IN", "JP", "BR", "AU", "CA", "CZ"]
CATEGORIES = ("world national local politics business money technology science health environment sports entertainment "
              "arts books music film games education crime travel food style home family religion cars weather media "
              "opinion general").split()
PUBLISHERS = 500
TEXTS = 4999  # a prime, so that a page does not repeat one, which would flatter compression

# The first region has a quarter of the articles, so that its view is over 10,000 pages deep. One article in five has
# a second category, and three share each timestamp. hashint4 stands for chance, and is the same on every run.
FILL = """
INSERT INTO publisher (name, named, url, home)
SELECT 'The Daily Outlet ' || n, true, 'https://outlet' || n || '.example/', 'outlet' || n || '.example'
FROM generate_series(1, %(publishers)s) AS n;

CREATE TEMP TABLE words AS
SELECT number - 1 AS number, title, summary, lower(replace(left(title, 40), ' ', '-')) AS slug
FROM unnest(%(titles)s, %(summaries)s) WITH ORDINALITY AS given (title, summary, number);
CREATE UNIQUE INDEX ON words (number);

INSERT INTO article (published_at, publisher_id, origin_id, origin_rank, url_key, url, title, summary, author, language,
                     regions, categories)
SELECT now() - (%(count)s - n) / 3 * interval '10 seconds', outlet, 0, 0, lpad(to_hex(n), 32, '0')::uuid,
       'https://outlet' || outlet || '.example/' || n || '/' || slug, title, summary, 'News desk', 'en',
       ARRAY[(%(regions)s)[greatest(chance %% 12 - 1, 1)]],
       (%(categories)s)[topic : topic + (n %% 5 = 0)::int]
FROM generate_series(1, %(count)s) AS n,
     LATERAL (SELECT hashint4(n) & 2147483647 AS chance) AS drawn,
     LATERAL (SELECT (SELECT min(id) FROM publisher) + chance / 12 %% %(publishers)s AS outlet,
                     chance / 6000 %% cardinality(%(categories)s) + 1 AS topic) AS chosen,
     LATERAL (SELECT * FROM words WHERE number = n %% %(texts)s OFFSET 0) AS text;
"""


def sentences(length: int) -> list[str]:
    """Words of the sample publishers' stories, shuffled."""
    stories = CHECKOUT / "tests" / "samples" / "stories"
    english = "".join((stories / f"{name}.txt").read_text() for name in ("wrenfield", "lakeshore"))
    words = re.findall(r"\b[a-z]+\b", english)
    chance = random.Random(length)
    return [" ".join(chance.choices(words, k=length))[:length].strip().capitalize() for _ in range(TEXTS)]


def fill(stack: Stack, count: int = 1_000_000, queued: tuple[str, ...] = ()) -> None:
    """Of the tasks that this makes, only those of the `queued` queues are kept."""
    stack.sql(FILL, {"count": count, "publishers": PUBLISHERS, "regions": REGIONS, "categories": CATEGORIES,
                     "texts": TEXTS, "titles": sentences(65), "summaries": sentences(160)})
    stack.sql("DELETE FROM task WHERE queue <> ALL (%s)", (list(queued),))  # as if worked off long ago
    stack.sql("VACUUM ANALYZE")  # as autovacuum would soon have done
    stack.sql("CHECKPOINT")  # so that none runs beside a measurement
