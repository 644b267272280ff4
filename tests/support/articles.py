"""The one place where tests put articles in by SQL. When a function returns, the site shows what it did."""
import datetime
import json

NOON = datetime.datetime(2026, 1, 15, 12, tzinfo=datetime.timezone.utc)

_INSERT = """
WITH given AS (
    SELECT * FROM json_populate_recordset(NULL::article, %s)
), added AS (
    INSERT INTO article (published_at, publisher_id, origin_id, origin_rank, url_key, url, title, summary, author,
                         language, image_url, regions, categories, media, labels, thumbnail, story_id)
    SELECT published_at, publisher_id, 0, 0, gen_random_uuid(), url, title, summary, author, language, image_url,
           regions, categories, media, labels, thumbnail, story_id
    FROM given RETURNING id
)
SELECT id FROM added ORDER BY id
"""


def add_publisher(site, name="Harbour Post", url="https://harbour.example/"):
    return site.sql("INSERT INTO publisher (name, named, url, home) VALUES (%s, true, %s, 'harbour.example') "
                    "RETURNING id", (name, url))[0][0]


def add_many(site, articles, drain=True):
    """Each is a dict of columns, all optional; `age` is in seconds before NOON. Returns their ids, in order."""
    (publisher,), = site.sql("SELECT min(id) FROM publisher")
    if publisher is None:
        publisher = add_publisher(site)
    rows = [{"publisher_id": publisher, "published_at": NOON - datetime.timedelta(seconds=article.get("age", 0)),
             "url": f"https://harbour.example/{number}", "title": f"Story {number}", "regions": [],
             "categories": ["general"], "media": [], "labels": []} | article for number, article in enumerate(articles)]
    ids = [str(row[0]) for row in site.sql(_INSERT, (json.dumps(rows, default=str),))]
    if drain:
        site.cli("drain")
    return ids


def add(site, **columns):
    return add_many(site, [columns])[0]


def add_series(site, count, **columns):
    """A minute apart. The ids are in the feed's order."""
    return add_many(site, [{"age": 60 * number} | columns for number in range(count)])


def remove(site, article_id):
    site.sql("DELETE FROM article WHERE id = %s", (article_id,))
    site.cli("drain")


def clicks(site):
    """By article id. A click is recorded after its reply, so wait for the figure that you expect."""
    site.cli("drain")
    return dict(site.sql("SELECT article_id::text, sum(clicks)::int FROM click_hour GROUP BY article_id"))
