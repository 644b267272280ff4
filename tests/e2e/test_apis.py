"""Publishers' JSON APIs, and sitemaps that take more than one request."""
import gzip
import json
import threading

import pytest

from tests.support.publisher import Publishers, Reply, article_page, front_page
from tests.support.sources import add, poll, source_of, titles, wait_until

SECRET = "Bearer hush-hush"


def post(n):
    return {"url": f"https://courier.example/{n}", "title": f"Story {n:02}"}


def stories(numbers):
    return [f"Story {n:02}" for n in sorted(numbers)]


def dumped(value):
    return json.dumps(value).encode()


class Api:
    """Three posts a page, newest first, in one of several styles of paging."""
    OPTIONS = {"field": ["--next", "page.after"], "usual field": [], "header": [], "number": ["--page-param", "p"],
               "offset": ["--page-param", "offset"], "cursor": ["--next", "page.cursor", "--page-param", "c"]}

    def __init__(self, web, style, count, pinned=()):
        self.web, self.style, self.count, self.pinned = web, style, count, list(pinned)
        self.url = web.serve("/api", self.page(0))
        for n in range(1, 30):
            for query in (f"p={n + 1}", f"offset={3 * n}", f"c=k%2F{n}"):
                web.serve(f"/api?{query}", self.page(n))

    def page(self, n):
        def reply(request):
            numbers = self.pinned + [k for k in range(self.count, 0, -1) if k not in self.pinned]
            after = f"?p={n + 2}" if len(numbers) > 3 * n + 3 else None
            body = {"items": [post(k) for k in numbers[3 * n:3 * n + 3]],
                    "page": {"after": after, "cursor": after and f"k/{n + 1}"},
                    "next": after if self.style == "usual field" else None}
            links = {"Link": f'</api>; rel="first", </api{after}>; rel="next"'}
            return Reply(dumped(body), headers=links if after and self.style == "header" else {})
        return reply

    def add(self, site):
        return add(site, self.url, "--kind", "json", *self.OPTIONS[self.style])


@pytest.mark.parametrize("style", Api.OPTIONS)
def test_paging_goes_on_until_known_items(site, web, style):
    api = Api(web, style, 11, pinned=[1])
    added = api.add(site)
    [line] = poll(site)
    assert titles(site) == stories(range(1, 12)) and line["added"] == 11
    api.count = 15
    web.requests.clear()
    poll(site)
    assert titles(site) == stories(range(1, 16)) and len(web.requests) == 2
    assert source_of(site, added)["links"]["problem"] is None


def test_paging_has_a_limit_and_says_so(site, web):
    added = Api(web, "header", 80).add(site)
    poll(site)
    assert titles(site) == stories(range(21, 81)) and "past the limit" in source_of(site, added)["links"]["problem"]


def test_an_api_that_ignores_the_page_parameter_is_asked_twice(site, web):
    web.serve("/api?p=2", dumped([post(1)]))
    add(site, web.serve("/api", dumped([post(1)])), "--page-param", "p", "--no-check")
    poll(site)
    assert [request.path for request in web.requests] == ["/api", "/api?p=2"]


def test_a_poller_killed_between_pages_loses_nothing_though_the_pages_then_shift(site, web):
    api = Api(web, "header", 12)
    api.add(site)
    web.serve("/api?p=2", gate=threading.Event())
    poller = site.popen("poll")
    wait_until(lambda: web.asked("/api?p=2"))
    poller.kill()
    poller.wait()
    assert titles(site) == stories([10, 11, 12])
    web.replies["/api?p=2"].gate.set()
    web.serve("/api?p=2", api.page(1))
    api.count = 15
    wait_until(lambda: site.cli_json("poll"))
    poll(site)
    assert titles(site) == stories(range(1, 16))


def test_a_page_that_fails_is_shown_and_tried_again(site, web):
    api = Api(web, "header", 5)
    api.add(site)
    web.serve("/api?p=2", status=500)
    assert "HTTP 500" in site.cli("poll").stdout and "HTTP 500" in site.cli("publisher", "list", "--failing").stdout
    assert site.cli_json("poll") == []
    web.serve("/api?p=2", api.page(1))
    site.sql("UPDATE source_link SET due_at = now()")
    site.cli("poll")
    assert titles(site) == stories(range(1, 6)) and site.cli("publisher", "list", "--failing").stdout == ""


def test_fields_are_read_by_their_paths_and_a_path_that_stops_matching_is_named(site, web):
    entry = {"head": {"text": "Ferry &amp; bridge"}, "slug": "ferry", "when": "2 March 2026 11:00",
             "art": [{"src": "/small.jpg"}, {"src": "/big.jpg"}], "by": [{"n": "A. Writer"}, {"n": "B. Writer"}]}
    url = web.serve("/api", dumped({"out": {"rows": [entry]}}))
    added = add(site, url, "--item", "out.rows", "--link", "https://courier.example/news/{slug}", "--title",
                "head.text", "--date", "when", "--picture", "art[-1].src", "--author", "by[*].n", "--tags", "gone",
                "--timezone", "Europe/Prague")
    assert added["kind"] == "json" and added["warning"] == 'the tags path "gone" matches nothing'
    poll(site)
    assert site.sql("SELECT title, url, to_char(published_at AT TIME ZONE 'UTC', 'MM-DD HH24'), image_url, author "
                    "FROM article") == [("Ferry & bridge", "https://courier.example/news/ferry", "03-02 10",
                                         web.url("/big.jpg"), "A. Writer, B. Writer")]
    web.serve("/api", dumped({"out": {"entries": [entry]}}))
    poll(site)
    assert source_of(site, added)["result"] == 'the item path "out.rows" matches nothing'
    site.cli("publisher", "set", added["id"], "--item", "out.entries", "--tags", "none")
    assert site.cli_json("poll")[0]["result"] == "1 item, 0 new"


def test_the_header_goes_only_to_the_sources_origin_and_is_never_shown(site, web, tmp_path):
    with Publishers() as other:
        web.serve("/api", status=302, headers={"Location": "/v2"})
        web.serve("/v2", dumped({"items": [post(3)], "next": "/v2?p=2"}))
        web.serve("/v2?p=2", status=307, headers={"Location": other.url("/2")})
        other.serve("/2", dumped({"items": [post(2)], "next": other.url("/3")}))
        other.serve("/3", dumped({"items": [post(1)]}))
        (tmp_path / "key").write_bytes(f"X-Api-Key: {SECRET}\r\n".encode("utf-16"))
        said = [site.cli(*command, env={"TIDINGS_LOG_LEVEL": "debug"}) for command in (
            ["publisher", "add", web.url("/api"), "--header", f"@{tmp_path / 'key'}"], ["poll", "--json"],
            ["publisher", "preview", "1"], ["publisher", "show", "1"], ["publisher", "list", "--json"],
            ["publisher", "export"], ["publisher", "export", "--format", "csv"])]
        assert titles(site) == stories([1, 2, 3]) and not any("hush" in done.stdout + done.stderr for done in said)
        assert {request.headers["X-Api-Key"] for request in web.requests} == {SECRET}

        web.serve("/api", status=301, headers={"Location": other.url("/3")})
        for _ in range(3):
            poll(site)
        assert {request.headers["X-Api-Key"] for request in other.requests} == {None}
    done = site.cli("publisher", "set", "1", "--header", "hush\r\nHost: x", check=False)
    assert done.returncode == 2 and "hush" not in done.stderr


WORDPRESS_POST = {
    "id": 7, "date": "2026-03-02T19:00:00", "date_gmt": "2026-03-02T10:00:00", "link": "https://courier.example/ferry/",
    "guid": {"rendered": "https://courier.example/?p=7"}, "author": 3, "tags": [4],
    "title": {"rendered": "Ferry&#8217;s <em>last</em> run"}, "excerpt": {"rendered": "<p>It ends in May.</p>\n"},
    "_embedded": {"author": [{"name": "A. Writer"}], "wp:featuredmedia": [{"source_url": "https://c.example/f.jpg"}],
                  "wp:term": [[{"name": "Harbour"}], [{"name": "Boats &amp; ships"}]]},
}


@pytest.mark.parametrize("path, options", [
    ("/", ["--preset", "wordpress"]), ("/wp-json", ["--preset", "WordPress", "--no-check"]),
    ("/wp-json/wp/v2/posts", []), ("/", []), ("/proxy/posts", ["--preset", "wordpress"])])
def test_wordpress_is_read_by_its_preset(site, web, path, options):
    web.serve("/", front_page([], '<link rel="https://api.w.org/" href="/wp-json/">'))
    web.serve("/wp-json/wp/v2/posts?_embed=1", dumped([WORDPRESS_POST]))
    web.serve("/proxy/posts?_embed=1", dumped([WORDPRESS_POST]))
    added = add(site, web.url(path), "--timezone", "Asia/Tokyo", *options)
    poll(site)
    assert source_of(site, added)["options"]["preset"].lower() == "wordpress"
    assert site.sql("SELECT title, summary, extract(hour FROM published_at AT TIME ZONE 'UTC')::int, author, image_url,"
                    " tags FROM article") == [("Ferry’s last run", "It ends in May.", 10, "A. Writer",
                                               "https://c.example/f.jpg", ["Harbour", "Boats & ships"])]


def index(*children):
    entries = "".join(f"<sitemap><loc>{url}</loc>{f'<lastmod>{day}</lastmod>' if day else ''}</sitemap>"
                      for url, day in children)
    return f'<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</sitemapindex>'.encode()


def news_sitemap(*numbers):
    entries = "".join(f"<url><loc>{post(n)['url']}</loc><news:news><news:title>{post(n)['title']}</news:title>"
                      "</news:news></url>" for n in numbers)
    return f'<urlset xmlns:news="http://www.google.com/schemas/sitemap-news/0.9">{entries}</urlset>'.encode()


def test_an_index_leads_to_its_newest_sitemaps_gzipped_or_not(site, web):
    children = [(web.serve(f"/{n}.xml.gz", gzip.compress(news_sitemap(n))), f"2026-03-{n:02}") for n in range(1, 8)]
    add(site, web.serve("/index.xml.gz", gzip.compress(index(*children))))
    poll(site)
    assert titles(site) == stories(range(3, 8))
    web.requests.clear()
    children[3] = web.serve("/4.xml.gz", news_sitemap(4, 40)), "2026-03-09"
    web.serve("/index.xml.gz", index(*children))
    poll(site)
    assert [request.path for request in web.requests] == ["/index.xml.gz", "/4.xml.gz"] and "Story 40" in titles(site)


def test_an_undated_sitemap_is_asked_for_at_each_poll_and_an_index_cannot_loop(site, web):
    child = web.serve("/a.xml", news_sitemap(1), headers={"ETag": '"1"'})
    add(site, web.serve("/index.xml", index((child, None), (web.url("/index.xml"), None))))
    poll(site)
    assert len(web.requests) <= 6
    web.requests.clear()
    web.serve("/a.xml", news_sitemap(1, 2))
    poll(site)
    assert titles(site) == stories([1, 2]) and web.asked("/a.xml")[0].headers["If-None-Match"] == '"1"'


def test_a_plain_sitemaps_pages_are_read_once(site, web):
    urls = [web.serve("/ferry", article_page("Ferry", at=None)), web.serve("/", front_page([]))]
    entries = "".join(f"<url><loc>{url}</loc><lastmod>2026-03-02</lastmod></url>" for url in urls)
    add(site, web.serve("/sitemap.xml", f"<urlset>{entries}</urlset>".encode()))
    poll(site)
    web.serve("/sitemap.xml", f"<urlset>{entries.replace('03-02', '03-05')}</urlset>".encode())
    poll(site)
    assert site.sql("SELECT title, to_char(published_at AT TIME ZONE 'UTC', 'MM-DD') FROM article") == [
        ("Ferry", "03-02")]
    assert len(web.asked("/ferry")) == len(web.asked("/")) == 1


def test_a_site_with_no_feed_is_read_by_the_news_sitemap_that_it_advertises(site, web):
    sitemap = web.serve("/maps/news.xml", news_sitemap(1))
    web.serve("/robots.txt", f"Sitemap: {web.url('/all.xml')}\r\nSITEMAP: {sitemap} # ours\r\n".encode())
    said = site.cli("publisher", "add", web.serve("/", front_page([]))).stdout
    assert f"Added {sitemap}" in said and "No feed was found, so it is read as a news sitemap" in said
