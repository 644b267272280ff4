"""GET /article/{id}: the redirect, and the click that is counted after it."""
import contextlib

import pytest

from conf.stack.process import wait_until
from tests.support import articles
from tests.support.servers import redis_client
from tests.support.web import cgi, cgi_output, parse_cgi, problem

URL = "https://harbour.example/ferry?id=7&x=%C3%A9#top"
NO_REDIS = {"TIDINGS_REDIS_URL": ""}


def click(site, article, client, headers=None, method="GET"):
    return site.get(f"/article/{article}", {"X-Forwarded-For": client, **(headers or {})}, method)


def test_it_redirects_to_the_stored_address_alone_and_counts_the_click(site):
    article = articles.add(site, url=URL)
    for method in "HEAD", "GET", "GET":
        reply = site.get(f"/article/{article}?url=https://other.example/", {"If-None-Match": "*"}, method)
        assert (reply.status, reply.headers["Location"], reply.headers["Cache-Control"]) == (302, URL, "no-store")
    site.app.stop()  # which lets the workers finish
    assert articles.clicks(site) == {article: 1}
    assert site.sql("SELECT bool_and(hour = date_trunc('hour', hour) AND hour > now() - interval '2 hours') "
                    "FROM click_hour") == [(True,)]


def test_anything_else_is_not_found(site):
    article = articles.add(site)
    script = articles.add(site, url="javascript:alert(1)")
    for tail in "999", "0", "-1", f"0{article}", f"{article}/", f"{article}x", "9" * 30, "/other.example", script:
        assert problem(site.get(f"/article/{tail}"), 404)
    assert articles.clicks(site).keys() - {script} == set()


def test_a_stored_address_cannot_add_a_header(site):
    article = articles.add(site, url="https://harbour.example/é\r\nSet-Cookie: a=b")
    reply = cgi(site, f"/article/{article}")
    assert reply.headers["Set-Cookie"] is None and reply.body == b""
    assert reply.headers["Location"].startswith("https://harbour.example/%C3%A9")


def test_a_locked_table_neither_blocks_nor_fails_the_redirect(site, configure):
    configure(redis_url="", web_proxies="127.0.0.1")
    article = articles.add(site, url=URL)
    with contextlib.closing(site.connect()) as connection:
        connection.cursor().execute("BEGIN; LOCK click_hour")
        assert {click(site, article, f"192.0.2.{n}").status for n in range(40)} == {302}
        # With ten minutes allowed for a statement, only the click's own limit can end this one.
        output, log = cgi_output(site, f"/article/{article}", {"TIDINGS_DATABASE_TIMEOUT": "600"})
        assert parse_cgi(output).headers["Location"] == URL and "lock timeout" in log
    assert site.get(f"/article/{article}").status == 302
    assert wait_until(lambda: articles.clicks(site), 10)


def test_a_failure_to_record_is_logged_and_the_reader_goes_on(site):
    article = articles.add(site, url=URL)
    read_only = NO_REDIS | {"PGOPTIONS": "-c default_transaction_read_only=on"}
    output, log = cgi_output(site, f"/article/{article}", read_only)
    assert parse_cgi(output).headers["Location"] == URL and "clicks are not being recorded" in log


@pytest.mark.parametrize("redis", [True, False], ids=["buffered", "without Redis"])
def test_only_people_are_counted_and_each_once(site, configure, redis):
    configure(web_proxies="127.0.0.1", **({} if redis else {"redis_url": ""}))
    first, second = articles.add_series(site, 2)
    uncounted = [{"Sec-Purpose": "prefetch;prerender"}, {"Purpose": "prefetch"}, {"X-Moz": "prefetch"},
                 {"User-Agent": "Mozilla/5.0 (compatible; ExampleBot/2.1)"}, {"User-Agent": "facebookexternalhit/1.1"},
                 {"User-Agent": "Fetcher (+https://fetcher.example/about)"}]
    for number, headers in enumerate(uncounted):
        assert click(site, first, f"198.51.100.{number}", headers).status == 302
    click(site, first, "198.51.100.99", method="HEAD")
    for client in "192.0.2.1", "192.0.2.1", "2001:db8::1", "2001:db8::2", "2001:db8:0:1::1":
        click(site, first, client)
    click(site, second, "192.0.2.1", {"User-Agent": "Mozilla/5.0 (Linux; Android 12; CUBOT P60)"})
    site.app.stop()

    buffered = redis_client(site.redis).xrange("clicks")
    assert [fields for _, fields in buffered] == ([{b"article": id.encode()} for id in [first] * 3 + [second]] * redis)
    assert bool(site.sql("SELECT 1 FROM click_hour")) != redis
    assert articles.clicks(site) == articles.clicks(site) == {first: 3, second: 1}
    assert "192.0.2" not in site.app.log.read_text() + site.web.log.read_text()


def test_clicks_are_rolled_up_by_the_hour_that_they_were_made_in(site):
    article = articles.add(site)
    noon = int(articles.NOON.timestamp())
    with redis_client(site.redis).pipeline(transaction=False) as pipeline:
        for number in range(12_000):
            pipeline.xadd("clicks", {"article": article}, f"{1000 * (noon + number // 2)}-{number}")
        pipeline.xadd("clicks", {"article": 999}).xadd("clicks", {"article": "junk"}).execute()
    assert articles.clicks(site) == articles.clicks(site) == {article: 12_000}
    by_hour = site.sql("SELECT extract(hour FROM hour)::int, clicks FROM click_hour ORDER BY hour")
    assert by_hour == [(12, 7200), (13, 4800)]
    assert redis_client(site.redis).xlen("clicks") <= 1


def test_with_redis_down_a_click_goes_straight_to_postgres(site):
    article = articles.add(site)
    site.redis.kill()
    assert site.get(f"/article/{article}").status == 302
    assert wait_until(lambda: site.sql("SELECT clicks FROM click_hour") == [(1,)], 10)
