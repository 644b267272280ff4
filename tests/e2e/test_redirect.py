"""GET /article/{id}: the redirect, and the click that is counted after it."""
import contextlib

from conf.stack.process import wait_until
from tests.support import articles
from tests.support.web import cgi, cgi_output, parse_cgi, problem

URL = "https://harbour.example/ferry?id=7&x=%C3%A9#top"


def test_it_redirects_to_the_stored_address_alone_and_counts_gets(site):
    article = articles.add(site, url=URL)
    for method in "HEAD", "GET", "GET":
        reply = site.get(f"/article/{article}?url=https://other.example/", {"If-None-Match": "*"}, method)
        assert (reply.status, reply.headers["Location"], reply.headers["Cache-Control"]) == (302, URL, "no-store")
    site.app.stop()  # which lets the workers finish
    assert articles.clicks(site) == {article: 2}
    assert site.sql("SELECT bool_and(hour = date_trunc('hour', hour) AND hour > now() - interval '2 hours') "
                    "FROM click_hour") == [(True,)]


def test_anything_else_is_not_found(site):
    article = articles.add(site)
    script = articles.add(site, url="javascript:alert(1)")
    for tail in "999", "0", "-1", f"0{article}", f"{article}/", f"{article}x", "9" * 30, "/other.example", script:
        assert problem(site.get(f"/article/{tail}"), 404)
    assert articles.clicks(site) == {}


def test_a_stored_address_cannot_add_a_header(site):
    article = articles.add(site, url="https://harbour.example/é\r\nSet-Cookie: a=b")
    reply = cgi(site, f"/article/{article}")
    assert reply.headers["Set-Cookie"] is None and reply.body == b""
    assert reply.headers["Location"].startswith("https://harbour.example/%C3%A9")


def test_a_locked_table_neither_blocks_nor_fails_the_redirect(site):
    article = articles.add(site, url=URL)
    with contextlib.closing(site.connect()) as connection:
        connection.cursor().execute("BEGIN; LOCK click_hour")
        assert {site.get(f"/article/{article}").status for _ in range(40)} == {302}
        # With ten minutes allowed for a statement, only the click's own limit can end this one.
        output, log = cgi_output(site, f"/article/{article}", {"TIDINGS_DATABASE_TIMEOUT": "600"})
        assert parse_cgi(output).headers["Location"] == URL and "lock timeout" in log
    assert site.get(f"/article/{article}").status == 302
    assert wait_until(lambda: articles.clicks(site), 10)


def test_a_failure_to_record_is_logged_and_the_reader_goes_on(site):
    article = articles.add(site, url=URL)
    read_only = {"PGOPTIONS": "-c default_transaction_read_only=on"}
    output, log = cgi_output(site, f"/article/{article}", read_only)
    assert parse_cgi(output).headers["Location"] == URL and "clicks are not being recorded" in log
