"""Finished pages in memcached, and Varnish in front."""
import concurrent.futures
import contextlib
import gzip
import time

from conf.stack.caches import Memcached
from tests.support import articles
from tests.support.reader import Reader
from tests.support.servers import Varnish, memcached_stat, redis_calls, running
from tests.support.sources import wait_until
from tests.support.stack import http_request
from tests.support.web import cgi, feed, ids


def pages_made(site):
    return redis_calls(site.redis, "zrevrangebylex")


def test_a_page_is_made_once_for_all_processes_and_both_codings(site, configure):
    configure(web_page_ttl=60)
    articles.add_series(site, 20)
    made, written = pages_made(site), memcached_stat(site.memcached, "bytes_read")
    plain = site.get("/feed?region=all").body
    assert memcached_stat(site.memcached, "bytes_read") - written < len(plain) / 2, "it is kept compressed"
    for _ in range(10):
        assert gzip.decompress(site.get("/feed?region=all", {"Accept-Encoding": "gzip"}).body) == plain
    assert cgi(site, "/feed?region=all").body == plain
    assert pages_made(site) - made == 1


def test_junk_and_spelling_do_not_multiply_keys(site, configure):
    configure(web_page_ttl=60)
    articles.add(site, regions=["GB"], categories=["arts"])
    made = pages_made(site)
    queries = ["region=GB&category=arts", "category=ARTS&region=uk&limit=20&cursor=", "region=g%62&category=arts&"]
    assert len({site.get(f"/feed?{query}&junk={n}").body for query in queries for n in range(10)}) == 1
    assert pages_made(site) - made == 1


def test_a_page_that_expires_under_64_clients_is_made_once_while_the_rest_get_the_old_one(site, configure):
    configure(web_page_ttl=0.2, database_timeout=30, redis_url="")
    old = articles.add(site, regions=["GB"])
    assert ids(feed(site, region="GB")) == [old]
    [new] = articles.add_many(site, [{"regions": ["GB"]}], drain=False)
    time.sleep(0.2)
    with contextlib.closing(site.connect()) as connection, concurrent.futures.ThreadPoolExecutor(64) as pool:
        connection.cursor().execute("BEGIN; LOCK placement")  # whoever makes the page waits here
        asked = [pool.submit(feed, site, region="GB") for _ in range(64)]
        wait_until(lambda: sum(not future.done() for future in asked) <= 1)
        connection.cursor().execute("ROLLBACK")
        assert sorted(ids(future.result()) for future in asked) == [[old]] * 63 + [[new, old]]


def test_a_page_that_nobody_has_yet_is_made_once(site, configure):
    configure(web_page_ttl=60)
    articles.add_series(site, 100)
    made = pages_made(site)
    with concurrent.futures.ThreadPoolExecutor(64) as pool:
        assert len(set(pool.map(lambda _: site.get("/feed?region=all&limit=100").body, range(64)))) == 1
    assert pages_made(site) - made == 1


def test_a_later_page_is_cached_only_when_it_is_asked_for_again(site, configure):
    configure(web_page_ttl=60)
    articles.add_series(site, 50)
    cursor = feed(site, region="all")["next_cursor"]
    made, stored = pages_made(site), memcached_stat(site.memcached, "cmd_set")
    feed(site, region="all", cursor=cursor)
    assert memcached_stat(site.memcached, "cmd_set") == stored
    for _ in range(30):
        feed(site, region="all", cursor=cursor)
    assert pages_made(site) - made <= 6


def test_pages_spread_over_servers_and_only_a_dead_ones_move(site, configure):
    more = [Memcached(site.private.state, f"memcached-{n}", site.env) for n in (2, 3)]
    paths = [f"/feed?region=all&limit={limit}" for limit in range(1, 41)]
    with running(*more):
        configure(web_page_ttl=60, memcached_servers=",".join(str(server.socket) for server in [site.memcached, *more]))
        articles.add(site)

        def made_by_new_processes():
            site.app.stop()
            site.app.start()
            before = pages_made(site)
            assert {site.get(path).status for path in paths} == {200}
            return pages_made(site) - before

        assert [made_by_new_processes(), made_by_new_processes()] == [len(paths), 0]
        held = [memcached_stat(server, "get_hits") for server in more]
        assert all(0 < count < len(paths) for count in held)
        more[0].kill()
        assert [made_by_new_processes(), made_by_new_processes()] == [held[0], 0]


def test_varnish_caches_what_is_anonymous_and_nothing_personal(site):
    british, german = articles.add(site, regions=["GB"]), articles.add(site, regions=["DE"])
    with running(Varnish(site)) as (varnish,):
        def get(path, headers=None, method="GET"):
            reply = http_request(varnish.port, path, headers, method)
            return reply, " " in reply.headers["X-Varnish"]  # a hit names two requests

        for path in "/feed", "/", "/latest", "/feed.rss":
            assert not get(f"{path}?region=GB&limit=5")[1]
            assert get(f"{path}?utm_source=a&limit=5&region=GB&b", {"Cookie": "region=DE"})[1]
        assert ids(get("/feed?region=GB&limit=5", {"Cookie": "region=DE"})[0].json()) == [british]
        assert ids(get("/feed?region=GB&limit=5&c%61tegory=arts")[0].json()) == []
        codings = [get("/?region=DE", {"Accept-Encoding": taken}) for taken in ("gzip", "br, GZIP;q=0.5", "gzip;q=0")]
        assert [(reply.headers["Content-Encoding"], hit) for reply, hit in codings] == [
            ("gzip", False), ("gzip", True), (None, False)]
        assert get("/?region=DE", {"Accept-Language": "de, en;q=0.5"})[0].headers["Cache-Control"].startswith("public")
        reader = Reader(site)
        reader.do("mute", publisher=1)
        for headers, words in [({"Cookie": f"a=b; {reader.cookie}"}, "Nothing to show"),
                               ({"Cookie": "language=ru"}, "Главное"),
                               ({"Accept-Language": "cs"}, "Hlavní zprávy")] * 2:
            reply, hit = get("/?region=DE", headers)
            assert words in reply.text and not hit
        assert [get("/assets/site.css")[1] for _ in range(2)] == [False, True]

        for path in "/feed", "/feed?region=", "/feed?x=?region=GB":
            for headers, expected in [({"Cookie": "region=DE"}, [german]), ({"Accept-Language": "en-GB"}, [british]),
                                      ({}, [german, british])] * 2:
                reply, hit = get(path, headers)
                assert (ids(reply.json()), hit) == (expected, False)
        for path, method in [(f"/article/{british}?region=GB", "GET"), ("/region?region=GB", "POST"),
                             ("/feed?region=ZZ", "GET")] * 2:
            assert not get(path, {"Content-Length": "0"}, method)[1]
