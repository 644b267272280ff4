"""How sources are fetched: schedule, politeness, failures, redirects, the guard and the limits."""
import email.utils
import gzip
import signal
import threading
import time

import pytest

from tests.support.providers import make_certificate
from tests.support.publisher import Publishers, Reply, item, rss
from tests.support.sources import add, poll, seconds_until_due, source_of, variables, wait_until

FEED = rss([item("https://courier.example/a", "Ferry")])
STAMP = "Mon, 02 Mar 2026 10:00:00 GMT"


def add_unread(site, url, *options):
    return add(site, url, "--no-check", "--name", "The Courier", *options)


def import_all(site, urls):
    site.cli("publisher", "import", "-", stdin="\n".join(urls))


def result(site, **settings):
    [line] = poll(site, **settings)
    return line["result"]


def stuck_at_304(reply):
    return lambda request: Reply(status=304) if request.headers["If-None-Match"] else reply


def article_count(site):
    return site.sql("SELECT count(*) FROM article")[0][0]


def test_only_what_is_due_in_the_tier_is_fetched(site, web):
    for tier in ("high", "medium", "low"):
        add_unread(site, web.serve(f"/{tier}", FEED), "--tier", tier)
    site.cli("poll", "--tier", "high")
    assert [request.path for request in web.requests] == ["/high"]
    site.cli("poll")
    assert "No source was due" in site.cli("poll").stdout
    assert sorted(request.path for request in web.requests) == ["/high", "/low", "/medium"]


@pytest.mark.parametrize("hours_apart, newest, tier, minutes", [
    (1, 0, "high", 5), (20, 0, "medium", 15), (200, 0, "low", 30), (1, 24 * 90, "dormant", 60)])
def test_the_tier_follows_the_publishing_history(site, web, hours_apart, newest, tier, minutes):
    times = [time.time() - 3600 * (newest + n * hours_apart) for n in range(15)]
    added = add_unread(site, web.serve("/feed", rss(item(f"https://c.example/{at}", "News", at=at) for at in times)))
    poll(site)
    assert source_of(site, added)["tier"] == tier
    assert 0.9 * 60 * minutes - 30 < seconds_until_due(site, added) <= 1.1 * 60 * minutes
    assert len(poll(site, "--tier", "low")) == (tier in ("low", "dormant"))


def test_a_pinned_tier_stays_until_it_is_let_go(site, web):
    added = add_unread(site, web.serve("/feed", FEED), "--tier", "high")
    poll(site)
    assert source_of(site, added)["tier"] == "high"
    site.cli("publisher", "set", added["id"], "--tier", "auto")
    poll(site)
    assert source_of(site, added)["tier"] == "low"


def test_a_request_says_who_we_are_and_takes_compression(site, web):
    add_unread(site, web.serve("/feed", gzip.compress(FEED), headers={"Content-Encoding": "gzip"}))
    assert result(site, site_contact="desk@tidings.example") == "1 item, 1 new"
    headers = web.requests[0].headers
    assert site.url in headers["User-Agent"] and "desk@tidings.example" in headers["User-Agent"]
    assert "gzip" in headers["Accept-Encoding"]


def test_both_validators_are_sent_and_renewed_on_every_200(site, web):
    add_unread(site, web.serve("/feed", FEED, headers={"ETag": 'W/"1"', "Last-Modified": STAMP}))
    poll(site)
    web.serve("/feed", FEED, headers={"ETag": '"2"'})
    site.sql("DELETE FROM article")
    assert result(site) == "unchanged"
    assert article_count(site) == 0, "the same body was parsed again"
    web.serve("/feed", status=304)
    assert [result(site), result(site)] == ["not modified"] * 2
    assert [(r.headers["If-None-Match"], r.headers["If-Modified-Since"]) for r in web.requests] == [
        (None, None), ('W/"1"', STAMP), ('"2"', None), ('"2"', None)]


def test_a_server_that_answers_304_for_ever_is_asked_plainly_after_12_hours(site, web):
    add_unread(site, web.serve("/feed", FEED, headers={"ETag": '"stuck"'}))
    poll(site)
    newer = rss([item("https://courier.example/b", "Bridge")])
    web.serve("/feed", stuck_at_304(Reply(newer)))
    site.sql("UPDATE source SET fetched_at = fetched_at - interval '11 hours'")
    assert result(site) == "not modified"
    site.sql("UPDATE source SET fetched_at = fetched_at - interval '61 minutes'")
    assert result(site) == "1 item, 1 new"


def test_a_page_that_is_no_feed_does_not_hide_behind_a_304(site, web):
    page = Reply(b"<!doctype html><html><body>Hello</body></html>", headers={"ETag": '"page"'})
    add_unread(site, web.serve("/feed", stuck_at_304(page)))
    assert [result(site), result(site)] == ["an HTML page, not a feed"] * 2


def test_the_delay_holds_for_a_whole_domain_across_pollers(site, web):
    import_all(site, [web.serve(f"/{n}", FEED, host=f"s{n}.slow.localhost") for n in range(4)]
               + [web.serve("/other", FEED, host="other.localhost")])
    pollers = [site.popen("poll", "--quiet", env=variables(fetch_host_delay=0.3)) for _ in range(2)]
    assert [poller.wait() for poller in pollers] == [0, 0]
    times = [request.at for request in web.requests if request.path != "/other"]
    assert len(times) == 4 and min(later - earlier for earlier, later in zip(times, times[1:])) > 0.2
    assert web.asked("/other")[0].at < times[-1]


def test_overlapping_pollers_fetch_each_source_once(site, web):
    import_all(site, [web.serve(f"/{n}", rss([item(f"https://c.example/{n}", "News")])) for n in range(150)])
    pollers = [site.popen("poll", "--quiet", env=variables(fetch_concurrency=10)) for _ in range(3)]
    assert [poller.wait() for poller in pollers] == [0, 0, 0]
    assert len(web.requests) == len({request.path for request in web.requests}) == article_count(site) == 150


def test_hundreds_of_servers_that_hang_hold_up_no_other(site, web):
    gate = threading.Event()
    import_all(site, [web.serve(f"/hang{n}", rss(), gate=gate) for n in range(300)] + [web.serve("/last", FEED)])
    poller = site.popen("poll", "--quiet", env=variables(fetch_timeout=60))
    wait_until(lambda: article_count(site) == 1 and len(web.requests) == 301)
    gate.set()
    assert poller.wait() == 0
    assert site.sql("SELECT sum(failures) FROM source") == [(0,)]


def test_a_killed_poller_frees_its_sources_at_once(site, web):
    add_unread(site, web.serve("/feed", FEED, gate=threading.Event()))
    poller = site.popen("poll", "--quiet")
    wait_until(lambda: web.requests)
    web.serve("/feed", FEED)
    assert poll(site) == []
    poller.kill()
    poller.wait()
    wait_until(lambda: site.cli_json("poll"))
    assert article_count(site) == 1


def test_an_overtaken_poller_does_not_put_an_older_feed_on_top(site, web):
    gate = threading.Event()
    add_unread(site, web.serve("/feed", rss([item("https://courier.example/a", "Older")]), gate=gate))
    slow = site.popen("poll", "--quiet")
    wait_until(lambda: web.requests)
    site.sql("UPDATE source SET leased_until = now()")
    web.serve("/feed", rss([item("https://courier.example/a", "Newer")]))
    poll(site)
    gate.set()
    assert slow.wait() == 0
    assert site.sql("SELECT title FROM article") == [("Newer",)]


@pytest.mark.parametrize("retry_after", ["7200", email.utils.formatdate(time.time() + 9000, usegmt=True)],
                         ids=["seconds", "date"])
@pytest.mark.parametrize("status, left", [(429, ["/elsewhere"]), (503, ["/elsewhere", "/sibling"])])
def test_429_pauses_the_site_and_503_the_feed(site, web, status, left, retry_after):
    busy = add_unread(site, web.serve("/busy", b"", status, {"Retry-After": retry_after}, host="a.busy.localhost"))
    poll(site)
    assert seconds_until_due(site, busy) > 7000
    import_all(site, [web.serve("/sibling", FEED, host="b.busy.localhost"), web.serve("/elsewhere", FEED)])
    web.requests.clear()
    poll(site)
    assert sorted(request.path for request in web.requests) == left
    site.cli("publisher", "set", busy["id"], "--state", "active")
    site.cli("poll")
    assert web.asked("/busy")


@pytest.mark.parametrize("status, moves", [(301, True), (308, True), (302, False), (307, False)])
def test_only_a_repeated_permanent_redirect_is_stored(site, web, status, moves):
    new = web.serve("/new/feed", rss([item("story", "Ferry")]), headers={"ETag": '"1"'})
    old = web.serve("/old", status=status, headers={"Location": "/new/feed"})
    added = add_unread(site, old)
    poll(site)
    assert source_of(site, added)["feed_url"] == old
    poll(site)
    assert source_of(site, added)["feed_url"] == (new if moves else old)
    assert site.sql("SELECT url FROM article") == [(web.url("/new/story"),)]


@pytest.mark.parametrize("target", ["/parked", "/detour"])
def test_a_move_that_leads_to_no_feed_of_its_own_is_not_stored(site, web, target):
    web.serve("/parked", b"<html><body>This domain is for sale</body></html>")
    web.serve("/new", FEED)
    web.serve("/detour", status=301, headers={"Location": "/new"})
    old = web.serve("/old", status=301 if target == "/parked" else 302, headers={"Location": target})
    added = add_unread(site, old)
    for _ in range(3):
        poll(site)
    assert source_of(site, added)["feed_url"] == old


def test_a_move_onto_another_source_retires_the_old_one(site, web):
    new = add_unread(site, web.serve("/new", FEED))
    old = add_unread(site, web.serve("/old", status=301, headers={"Location": "/new"}))
    poll(site)
    poll(site)
    assert (source_of(site, old)["state"], source_of(site, new)["state"]) == ("retired", "active")
    assert article_count(site) == 1


def test_410_retires_a_source(site, web):
    added = add_unread(site, web.serve("/feed", status=410))
    assert "retired" in result(site)
    assert poll(site) == [] and source_of(site, added)["next_poll_at"] is None


def test_failures_back_off_to_a_cap_and_never_give_up(site, web):
    added = add_unread(site, web.serve("/feed", status=500), "--tier", "high")
    for minutes in (5, 10, 20):
        poll(site)
        assert 0.9 * 60 * minutes - 30 < seconds_until_due(site, added) <= 1.1 * 60 * minutes
    site.sql("UPDATE source SET failures = 5000")
    poll(site)
    assert 5 * 3600 < seconds_until_due(site, added) < 7 * 3600
    web.serve("/feed", FEED)
    poll(site)
    assert source_of(site, added)["failures"] == 0 and seconds_until_due(site, added) < 400


def test_each_failure_is_told_in_words(site, web):
    challenge = b"<!DOCTYPE html><html><head><title>Just a moment...</title></head><body>cf-chl</body></html>"
    bomb = gzip.compress(b" " * 50_000_000)
    with Publishers() as closed:
        refusing = closed.url("/feed")
    expected = {
        web.serve("/html", b"<!doctype html><html><body>Hi</body></html>"): "an HTML page, not a feed",
        web.serve("/bot", challenge, 403): "blocked by a bot check",
        web.serve("/bot503", challenge, 503): "blocked by a bot check",
        web.serve("/empty", b""): "empty",
        web.url("/missing"): "not found (HTTP 404)",
        web.serve("/error", b"x" * 1_000_000, 500): "an error on the server (HTTP 500)",
        web.serve("/304", status=304): "when asked for the whole feed",
        web.serve("/loop", status=302, headers={"Location": "/loop"}): "more than 8 redirects",
        web.serve("/ftp", status=302, headers={"Location": "ftp://127.0.0.1/"}): "other than an http or https",
        web.serve("/hang", FEED, gate=threading.Event()): "timed out",
        web.serve("/short", FEED, headers={"Content-Length": 9999, "Connection": "close"}): "hung up",
        web.serve("/large", b" " * 1_100_000): "larger than 1024 KB",
        web.serve("/bomb", bomb, headers={"Content-Encoding": "gzip"}): "larger than 1024 KB",
        web.serve("/bomb.gz", bomb): "larger than 1024 KB",
        web.serve("/damaged", b"no gzip at all", headers={"Content-Encoding": "gzip"}): "compression",
        refusing: "cannot connect",
        "https://news.invalid/feed": "fetch.public is off",
    }
    import_all(site, expected)
    poll(site, fetch_timeout=2, fetch_max_size="1MB")
    failing = site.cli_json("publisher", "list", "--failing")
    told = {source["feed_url"]: source["result"] for publisher in failing for source in publisher["sources"]}
    assert {url: told[url] for url, words in expected.items() if words not in told[url]} == {}
    assert len(web.asked("/loop")) == 9


def test_items_past_the_limit_are_left_out_and_the_status_says_so(site, web):
    add_unread(site, web.serve("/feed", rss(item(f"https://courier.example/{n}", "News") for n in range(30))))
    assert "fetch.max_items" in result(site, fetch_max_items=25)
    assert article_count(site) == 25


def test_bodies_past_the_memory_budget_arrive_whole(site, web):
    padding = "<!--" + " " * 7_000_000 + "-->"
    import_all(site, [web.serve(f"/{n}", rss([padding, item(f"https://c.example/{n}", "News")])) for n in range(8)])
    assert [line["result"] for line in poll(site)] == ["1 item, 1 new"] * 8


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]", "2130706433", "0x7f.1"])
def test_the_guard_refuses_loopback_however_it_is_spelled(site, web, host):
    add_unread(site, web.serve("/feed", FEED, host=host))
    assert "not on the public internet" in result(site, fetch_allow="127.0.0.1:1", fetch_public="on")
    assert web.requests == []


def test_the_guard_checks_each_redirect_and_no_proxy_gets_round_it(site, web):
    with Publishers() as private:
        add_unread(site, web.serve("/feed", status=302, headers={"Location": private.serve("/secret", FEED)}))
        env = {**variables(fetch_allow=f"127.0.0.1:{web.server_port}"), "http_proxy": web.url(""), "no_proxy": ""}
        assert "fetch.allow" in site.cli_json("poll", env=env)[0]["result"]
        assert [request.path for request in web.requests] == ["/feed"] and private.requests == []


def test_a_certificate_must_be_trusted(site, tmp_path):
    certificate, key = make_certificate(tmp_path)
    with Publishers((certificate, key)) as secure:
        add_unread(site, secure.serve("/feed", FEED, host="localhost"))
        assert "TLS certificate" in result(site)
        assert result(site, fetch_ca_file=certificate) == "1 item, 1 new"


def test_a_sources_password_is_sent_but_never_shown(site, web):
    web.serve("/feed", rss([item("/a", "Ferry", image="/a.jpg")], home="/"))
    added = add(site, web.url("/feed", "reader:hunter2@127.0.0.1"))
    shown = [added, poll(site), source_of(site, added), site.cli("publisher", "list").stdout,
             site.sql("SELECT * FROM article"), site.sql("SELECT * FROM publisher")]
    assert web.requests[-1].headers["Authorization"] == "Basic cmVhZGVyOmh1bnRlcjI="
    assert "hunter2" not in str(shown)


def test_run_keeps_polling_through_a_lost_connection_and_stops_on_a_signal(site, web):
    add_unread(site, web.serve("/first", FEED))
    runner = site.popen("run")
    wait_until(lambda: article_count(site) == 1)
    site.sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'tidings'")
    add_unread(site, web.serve("/second", rss([item("https://courier.example/b", "Bridge")])), "--tier", "high")
    wait_until(lambda: article_count(site) == 2)
    runner.send_signal(signal.SIGTERM)
    assert runner.wait() == 0
    wait_until(lambda: not site.sql("SELECT 1 FROM pg_stat_activity WHERE application_name = 'tidings'"))


def test_a_job_that_follows_ends_when_its_time_is_spent(site, web):
    add_unread(site, web.serve("/feed", FEED))
    done = site.cli("poll", "--follow", "--for", "1", "--quiet")
    assert (done.stdout, done.stderr, article_count(site)) == ("", "", 1)
