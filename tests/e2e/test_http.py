"""What holds for every reply: methods, validators, compression, headers and errors."""
import gzip

import pytest

from tests.support import articles
from tests.support.web import cgi, problem

LISTS = ["/", "/latest", "/feed", "/feed.rss", "/feed.atom", "/feed.json"]
GZIP = {"Accept-Encoding": "gzip"}
BROWSER = {"Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"}


def test_lists_are_cacheable_and_have_a_tag_for_each_coding(site):
    articles.add_series(site, 5)
    for path in (f"{path}?region=all" for path in LISTS):
        plain, packed = site.get(path), site.get(path, GZIP)
        assert plain.headers["Content-Encoding"] is None and packed.headers["Content-Encoding"] == "gzip"
        assert gzip.decompress(packed.body) == plain.body
        for reply, asking, other in (plain, {}, packed), (packed, GZIP, plain):
            headers, tag = reply.headers, reply.headers["ETag"]
            assert headers["Cache-Control"].startswith("public, max-age=")
            assert headers["Vary"] == "Accept-Encoding" + ("" if "/feed" in path else ", Accept-Language, Cookie")
            assert headers["X-Content-Type-Options"] == "nosniff" and headers["Set-Cookie"] is None
            for held in tag, f"W/{tag}", f'"other", {tag}', "*":
                again = site.get(path, asking | {"If-None-Match": held})
                assert (again.status, again.body) == (304, b"")
                assert all(again.headers[name] == headers[name] for name in ("ETag", "Vary", "Cache-Control"))
            assert site.get(path, asking | {"If-None-Match": other.headers["ETag"]}).status == 200


def test_a_tag_holds_until_the_content_changes(site):
    articles.add(site)
    tags = {path: site.get(path).headers["ETag"] for path in LISTS}
    assert tags == {path: cgi(site, path).headers["ETag"] for path in LISTS}
    articles.add(site)
    assert {site.get(path, {"If-None-Match": tag}).status for path, tag in tags.items()} == {200}


def test_gzip_follows_the_weights(site):
    articles.add(site)
    for offer, coding in ("br, gzip;q=0.1", "gzip"), ("gzip;q=0, *", None), ("gzip;q=0.5, identity", None):
        assert site.get("/feed", {"Accept-Encoding": offer}).headers["Content-Encoding"] == coding


def test_head_has_the_headers_of_get_and_no_body(site):
    articles.add(site)
    for path in *LISTS, "/healthz", "/article/1", "/nowhere":
        get, head = cgi(site, path), cgi(site, path, {"REQUEST_METHOD": "HEAD"})
        del get.headers["X-Request-Id"], head.headers["X-Request-Id"]
        assert (head.headers.items(), head.body) == (get.headers.items(), b"")
        assert int(get.headers["Content-Length"]) == len(get.body)


@pytest.mark.parametrize("method", ["POST", "PUT", "DELETE"])
def test_another_method_gets_405_with_allow(stack, method):
    for path, allowed in ("/latest", "GET, HEAD"), ("/article/1", "GET, HEAD"), ("/feed", "GET, HEAD, OPTIONS"):
        reply = stack.get(path, method=method, body=b"x" * 200_000)
        assert problem(reply, 405) and reply.headers["Allow"] == allowed


def test_a_body_past_the_limit_is_refused(stack):
    assert "1048576" in problem(stack.get("/feed", method="POST", body=b"x" * 1_100_000), 413)


def test_an_error_is_json_for_a_program_and_a_page_for_a_browser(stack):
    for path in "/nowhere", "/feed/", "/feeds", "/article", "/article/":
        assert problem(stack.get(path, {"Accept": "*/*"}), 404)
    page = stack.get("/latest?region=%3Cb%3E", BROWSER)
    assert (page.status, page.headers["Content-Type"]) == (400, "text/html; charset=utf-8")
    assert "region &quot;&lt;b&gt;&quot; is not" in page.text and page.headers["ETag"] is None


def test_pages_forbid_inline_and_foreign_code(stack):
    for path in "/", "/nowhere":
        policy = stack.get(path, BROWSER).headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
        assert f"script-src 'self' {stack.url};" in policy  # the second is the Like service


def test_feeds_are_open_to_other_origins(stack):
    for path in *LISTS[2:], "/feed?limit=0":
        assert stack.get(path).headers["Access-Control-Allow-Origin"] == "*"
    assert stack.get("/latest").headers["Access-Control-Allow-Origin"] is None
    preflight = stack.get("/feed", {"Access-Control-Request-Headers": "if-none-match"}, "OPTIONS")
    assert (preflight.status, preflight.headers["Access-Control-Allow-Headers"]) == (204, "*")


def test_links_come_from_the_settings_and_never_from_the_host_header(site):
    articles.add_series(site, 21)
    env = {"TIDINGS_SITE_URL": "https://paper.example/news/", "HTTP_HOST": "other.example",
           "HTTP_X_FORWARDED_HOST": "other.example", "SERVER_NAME": "other.example"}
    for path in "/news", "/news/", "/news/latest", "/news/feed.rss", "/news/feed.atom", "/news/feed.json":
        text = cgi(site, path, env).text
        assert f"https://paper.example/news/{'latest' if path[6:] else '?region='}" in text
        assert "other.example" not in text
    assert cgi(site, "http://other.example/news/feed?limit=1", env).status == 200
    for path in "/feed", "/newsfeed", "/":
        assert problem(cgi(site, path, env), 404)
