"""Page sources: which links are fetched, when, and with whose leave; and `publisher preview`."""
import threading

import pytest

from tests.support.publisher import article_page, front_page, item, rss
from tests.support.sources import add, poll, seconds_until_due, source_of, titles, variables, wait_until

NAMES = ["bridge", "ferry", "market"]
SELECTORS = ["--item", "main > .story", "--link", "h2 a"]


def path_of(name):
    return f"/news/2026/03/02/{name}-plan-is-agreed-by-the-board"


def publish(web, names=NAMES, host="127.0.0.1"):
    for name in names:
        if path_of(name) not in web.replies:
            web.serve(path_of(name), article_page(name))
    return web.serve("/", front_page(map(path_of, names)), host=host)


def add_page(site, url, *options):
    return add(site, url, "--kind", "page", "--no-check", *options)


def test_a_site_with_no_feed_is_scraped_and_each_link_is_fetched_once(site, web):
    said = site.cli("publisher", "add", publish(web), "--region", "GB").stdout
    assert "No feed was found, so it is read as a web page" in said and "(The Courier)" in said
    [line] = poll(site)
    assert line["result"] == "3 links, 3 new; 3 more requests, 3 new articles" and titles(site) == NAMES
    publish(web, ["quay", *NAMES])
    assert poll(site)[0]["added"] == 1
    assert [len(web.asked(path_of(name))) for name in ["quay", *NAMES]] == [1] * 4 and not web.asked("/about")
    assert len(web.asked("/robots.txt")) == 2, "once to add it, and once for every poll of a day"
    site.cli("drain")
    assert len(site.get("/feed?region=GB").json()["articles"]) == 4


def test_what_is_no_article_or_asks_to_be_left_out_is_fetched_once_too(site, web):
    odd = ["meta", "header", "gone", "pdf", "list"]
    web.serve(path_of("meta"), article_page("meta", head='<meta name="robots" content="NOINDEX, follow">'))
    web.serve(path_of("header"), article_page("header"), headers={"X-Robots-Tag": "noindex"})
    web.serve(path_of("gone"), status=404)
    web.serve(path_of("pdf"), b"%PDF-1.7")
    web.serve(path_of("list"), front_page(map(path_of, NAMES * 4)))
    added = add_page(site, publish(web, odd + NAMES))
    poll(site)
    publish(web, NAMES + odd)
    poll(site)
    assert titles(site) == NAMES and [len(web.asked(path_of(name))) for name in odd] == [1] * 5
    assert source_of(site, added)["links"] == {"waiting": 0, "read": 3, "skipped": 5, "failed": 0, "problem": None}


def test_robots_txt_is_obeyed_for_links_for_their_redirects_and_for_the_page(site, web):
    web.serve("/robots.txt", b"User-agent: *\nDisallow: /\n\nUser-agent: tidings\nDisallow: /*ferry\nDisallow: /paid")
    web.serve(path_of("bridge"), status=302, headers={"Location": "/paid/bridge"})
    web.serve(path_of("market"), status=301, headers={"Location": web.serve("/moved", article_page("market"))})
    added = add_page(site, publish(web))
    poll(site)
    assert titles(site) == ["market"] and not web.asked(path_of("ferry")) and not web.asked("/paid/bridge")

    web.serve("/robots.txt", b"User-agent: *\nDisallow: /")
    site.sql("UPDATE robots SET expires_at = expires_at - interval '24 hours'")
    web.requests.clear()
    assert [poll(site)[0]["ok"], poll(site)[0]["ok"]] == [False, False]
    assert source_of(site, added)["result"] == "its robots.txt forbids it"
    assert [request.path for request in web.requests] == ["/robots.txt"]
    assert "robots.txt forbids" in site.cli("publisher", "preview", added["source_id"], check=False).stderr


@pytest.mark.parametrize("status, allowed", [(403, True), (500, False)])
def test_a_robots_txt_that_is_refused_allows_and_one_that_fails_forbids(site, web, status, allowed):
    web.serve("/robots.txt", b"User-agent: *\nDisallow: /", status=status)
    add_page(site, publish(web))
    [line] = poll(site)
    assert line["ok"] == bool(web.asked("/")) == allowed and ("robots.txt cannot be read" in line["result"]) != allowed
    web.serve("/robots.txt", b"")
    poll(site)
    assert titles(site) == NAMES


def test_crawl_delay_holds_across_pollers_and_holds_up_no_other_site(site, web):
    web.serve("/robots.txt", b"User-agent: *\nCrawl-delay: 1")
    add_page(site, publish(web, NAMES[:2], host="slow.localhost"), *SELECTORS)
    first = site.popen("poll")
    wait_until(lambda: web.asked("/robots.txt"))
    first.kill()
    first.wait()
    add(site, web.serve("/feed", rss(), host="quick.localhost"), "--no-check")
    pollers = [site.popen("poll", "--follow") for _ in range(2)]
    wait_until(lambda: titles(site) == NAMES[:2])
    times = [request.at for request in web.requests if request.path not in ("/feed", "/robots.txt")]
    assert len(times) == 3 and min(b - a for a, b in zip(times, times[1:])) > 0.9
    assert web.asked("/feed")[0].at < times[1] and all(poller.poll() is None for poller in pollers)


def test_links_to_another_site_wait_for_that_sites_turn_and_robots_txt(site, web):
    links = [web.serve(path_of(name), article_page(name), host="other.localhost") for name in NAMES]
    add_page(site, web.serve("/", front_page(links)), *SELECTORS)
    poll(site, fetch_host_delay=0.1)
    asked = [request for request in web.requests if request.headers["Host"].startswith("other")]
    assert titles(site) == NAMES and asked[0].path == "/robots.txt"
    assert min(b.at - a.at for a, b in zip(asked, asked[1:])) >= 0.09


def test_a_poller_killed_midway_loses_no_link_and_blocks_no_source(site, web):
    add_page(site, publish(web))
    web.serve(path_of("ferry"), article_page("ferry"), gate=threading.Event())
    add(site, web.serve("/feed", rss([item("https://herald.example/a", "herald")])))
    poller = site.popen("poll")
    wait_until(lambda: titles(site) == ["bridge", "herald"] and web.asked(path_of("ferry")))
    poller.kill()
    web.replies[path_of("ferry")].gate.set()
    wait_until(lambda: site.cli_json("poll"))
    assert titles(site) == ["bridge", "ferry", "herald", "market"]
    assert len(web.asked("/")) == len(web.asked(path_of("bridge"))) == 1


def test_a_page_that_fails_is_tried_again_and_then_given_up_on(site, web):
    web.serve(path_of("ferry"), status=500)
    added = add_page(site, publish(web))
    for _ in range(7):
        poll(site)
    links = source_of(site, added)["links"]
    assert len(web.asked(path_of("ferry"))) == 6 and links["failed"] == 1 and "HTTP 500" in links["problem"]


def test_a_429_ends_the_sites_requests(site, web):
    web.serve(path_of("bridge"), status=429, headers={"Retry-After": "600"})
    added = add_page(site, publish(web))
    poll(site)
    assert poll(site) == [] and web.requests[-1].path == path_of("bridge")
    assert source_of(site, added)["links"]["waiting"] == 3


@pytest.mark.parametrize("tier, minutes", [("high", 15), ("medium", 15), ("low", 60)])
def test_pages_are_polled_every_15_minutes_or_hourly(site, web, tier, minutes):
    added = add_page(site, publish(web), "--tier", tier)
    poll(site)
    assert 0.9 * 60 * minutes - 30 < seconds_until_due(site, added) <= 1.1 * 60 * minutes


def test_selectors_fill_in_and_a_redesign_shows_in_the_status_until_they_are_mended(site, web):
    web.serve(path_of("ferry"), article_page("ferry", at=None))
    added = add(site, publish(web, ["ferry"]), *SELECTORS, "--title", "h2", "--date", "time", "--picture", "img.lead")
    poll(site)
    assert site.sql("SELECT left(title, 9), to_char(published_at AT TIME ZONE 'UTC', 'MM-DD') FROM article") == [
        ("Listed as", "03-01")]
    assert '"img.lead" matches nothing' in poll(site)[0]["result"]

    publish(web)
    web.serve("/", front_page(map(path_of, NAMES)).replace(b'"story"', b'"teaser"'))
    poll(site)
    assert '"main > .story" matches nothing' in site.cli("publisher", "list", "--failing").stdout
    assert len(site.cli_json("publisher", "preview", added["source_id"], "--item", ".teaser")) == 3
    site.cli("publisher", "set", added["id"], "--item", ".teaser")
    assert site.cli_json("poll")[0]["added"] == 2


@pytest.mark.parametrize("options, code, words", [
    (["--item", "a::before"], 2, "::before"),
    (["--kind", "page", "--no-check", "--link", "a["], 2, "a["),
    (["--kind", "json", "--title", "a..b"], 2, '--title: "a..b"'),
    (["--kind", "page", "--author", "b"], 2, "--author"),
    (["--kind", "feed", "--item", "b"], 2, "--item"),
    (["--kind", "blog"], 2, '"blog"'),
    (["--preset", "drupal"], 2, '"drupal"'),
    (["--item", "li", "--no-check"], 2, "--kind"),
    (["--item", ".nothing"], 1, '".nothing" matches nothing'),
    (["--kind", "json"], 1, "not JSON"),
    (["--kind", "feed"], 1, "no feed was found"),
])
def test_options_that_cannot_be_followed_are_named(site, web, options, code, words):
    done = site.cli("publisher", "add", publish(web), *options, check=False)
    assert done.returncode == code and words in done.stderr and site.sql("SELECT id FROM source") == []


def test_a_preview_shows_what_a_poll_stores_and_stores_nothing(site, web):
    web.serve("/robots.txt", b"User-agent: *\nDisallow: /*market")
    url = publish(web)
    shown = site.cli_json("publisher", "preview", url, "--region", "GB")
    said = site.cli("publisher", "preview", url, *SELECTORS).stdout
    assert f"Left out {web.url(path_of('market'))}: its robots.txt forbids it" in said and "2 articles" in said
    assert "2 more links" in site.cli("publisher", "preview", url, *SELECTORS, "--limit", "1").stdout
    for table in ("publisher", "source", "source_link", "article", "site", "robots"):
        assert site.sql(f"SELECT count(*) FROM {table}") == [(0,)]
    assert "fetch.allow" in site.cli("publisher", "preview", url, env=variables(fetch_allow=""), check=False).stderr
    add(site, url)
    poll(site)
    assert [(one["title"], one["url"]) for one in shown] == site.sql("SELECT title, url FROM article ORDER BY title")
