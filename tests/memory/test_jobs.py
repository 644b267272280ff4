"""Whichever allocation fails, a job stores what is right or nothing, and leaves the work to be done again."""
from tests.support import articles
from tests.support.publisher import Reply, item, rss
from tests.support.sources import add

STORED = ("SELECT url, title, summary, image_url, published_at, language, regions, categories FROM article "
          "ORDER BY url")


def check_exit(done, number):
    assert done.returncode == 0 or (done.returncode == 1 and done.stderr), (number, done.stderr)


def test_polling_a_feed(site, web, famine):
    url = web.serve("/feed", rss())
    add(site, url, "--region", "GB")
    web.replies["/feed"] = Reply(rss([item("https://courier.example/sport/cup?utm_source=rss", "Rovers win the cup",
                                           "1", "<p>It was <b>close</b> &amp; wet.</p>", 1767000000, "/cup.jpg")]))

    def start_again():
        site.sql("DELETE FROM article; DELETE FROM listing; DELETE FROM tombstone; DELETE FROM task; "
                 "UPDATE source SET body_key = NULL, failures = 0, leased_until = DEFAULT")

    site.cli("poll", "--force")
    right = site.sql(STORED)
    assert len(right) == 1
    for number, done in famine.each(lambda: site.cli("poll", "--force", check=False), start_again):
        check_exit(done, number)
        is_still_to_do = site.sql(STORED) == [] and site.sql("SELECT body_key FROM source") == [(None,)]
        assert is_still_to_do or site.sql(STORED) == right, number


def test_indexing(site, famine):
    [article] = articles.add_many(site, [{"regions": ["GB"]}])
    for number, done in famine.each(lambda: site.cli("index", check=False),
                                    lambda: site.sql("UPDATE article SET title = md5(title)")):
        check_exit(done, number)
        site.cli("index")
        site.forget_shared()
        (title,), = site.sql("SELECT title FROM article")
        for path in "/feed?region=GB", f"/search?q={title}":
            assert [(it["id"], it["title"]) for it in site.get(path).json()["articles"]] == [(article, title)], number
