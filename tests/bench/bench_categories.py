"""What a trained model and the operator's rules add to ingest, and what a new rule costs the archive."""
import random

from tests.bench import archive, measure
from tests.bench.publishers import serving_feeds
from tests.support.stack import Stack

FEEDS, ITEMS, RULES, EXAMPLES = 100, 50, 50, 25_000


def run() -> None:
    with Stack() as stack, serving_feeds(stack, FEEDS, ITEMS) as urls:
        chance = random.Random(1)
        titles, summaries = archive.sentences(65), archive.sentences(300)
        stack.sql("INSERT INTO publisher (name, named, url, home) VALUES ('Archive', true, '', '')")
        stack.sql("INSERT INTO article (published_at, publisher_id, origin_id, origin_rank, url_key, url, title,"
                  " summary, language, regions, categories, sourced)"
                  " SELECT now(), 1, 0, 0, gen_random_uuid(), '', title, summary, 'en', '{}', ARRAY[category],"
                  " ARRAY[category] FROM unnest(%s, %s, %s) AS given (title, summary, category)",
                  [chance.choices(texts, k=EXAMPLES) for texts in (titles, summaries, archive.CATEGORIES)])
        sweep = measure.seconds(lambda: stack.cli("rule", "add", "--title", "the", "--tag", "x", "--drop"))
        measure.report("a rule on past articles, microseconds each", sweep / EXAMPLES * 1e6)
        stack.cli("rank")
        (model,) = stack.sql("SELECT version, format, categories, examples, weights FROM topic_model")

        def ingest(guessing: bool) -> float:
            stack.reset()
            stack.cli("index")  # so that the outbox is written too
            stack.cli("publisher", "import", "-", "--region", "GB", stdin="\n".join(urls))
            if guessing:
                stack.sql("INSERT INTO topic_model (language, fresh, version, format, categories, examples, weights) "
                          "VALUES ('en', 0, %s, %s, %s, %s, %s)", model)
                stack.sql("INSERT INTO topic_rule (title, url, drops) SELECT CASE WHEN n %% 2 = 0 THEN 'word' || n END,"
                          " CASE WHEN n %% 2 = 1 THEN '/path' || n END, true FROM generate_series(1, %s) AS n",
                          (RULES,))
            taken = measure.seconds(lambda: stack.cli("poll"))
            assert stack.sql("SELECT count(*) FROM article") == [(FEEDS * ITEMS,)]
            return taken / (FEEDS * ITEMS) * 1e6

        times = measure.interleave({"model": lambda: ingest(True), "keywords": lambda: ingest(False)}, rounds=3)
        measure.report(f"ingest with a model and {RULES} rules, over ingest with keywords alone",
                       times["model"] / times["keywords"],
                       f"{times['model']:.0f} against {times['keywords']:.0f} microseconds an article")
