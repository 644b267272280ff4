"""One suite for every configuration in conf/web, at the root and under a sub-path. They share one database."""
import contextlib
import gzip
import json
import re
import types

import pytest

from conf.stack import CHECKOUT
from conf.stack.process import wait_until
from tests.support import articles, pictures
from tests.support.console import Api, Visitor, add_account, multipart
from tests.support.load import Load
from tests.support.publisher import Publishers
from tests.support.reader import Reader
from tests.support.stack import http_request
from tests.support.web import feed, ids, problem
from tests.support.web_servers import KINDS, HostedSite
from tests.support.webhook import Poster

GZIP = {"Accept-Encoding": "gzip"}
MIB = 1 << 20


@pytest.fixture(scope="module")
def news(stack):
    stack.reset()
    with Publishers() as web:
        poster = Poster(stack, web)
        [pictured] = pictures.add(stack, web, pictures.photo())
        older = articles.add_many(stack, [{"age": 60 * number} for number in range(1, 25)])
    return types.SimpleNamespace(ids=[pictured, *older], poster=poster, key=Api(stack).key)


@pytest.fixture(scope="module", params=[(kind, base) for kind in KINDS for base in ("", "/news")],
                ids=lambda param: "".join(param))
def host(request, stack, news):
    with HostedSite(stack, *request.param).serving() as site:
        yield site


def bearer(secret):
    return {"Authorization": f"Bearer {secret}"}


def in_chunks(body):
    return (body[at:at + 50_000] for at in range(0, len(body), 50_000))


def test_the_feed_is_paged_compressed_and_validated(host, news):
    plain, packed = host.get("/feed"), host.get("/feed", GZIP)
    assert ids(plain.json()) + ids(feed(host, cursor=plain.json()["next_cursor"])) == news.ids
    assert gzip.decompress(packed.body) == plain.body
    for reply, asking in (plain, {}), (packed, GZIP):
        assert reply.headers["Content-Length"] == str(len(reply.body))
        again = host.get("/feed", asking | {"If-None-Match": reply.headers["ETag"]})
        assert (again.status, again.body, again.headers["ETag"]) == (304, b"", reply.headers["ETag"])
    head = host.get("/feed", method="HEAD")
    assert [head.headers[name] for name in ("ETag", "Content-Length")] == [plain.headers["ETag"], str(len(plain.body))]
    # Of a type that Apache compresses, from a client for which we would not.
    assert host.get("/feed.rss", {"Accept-Encoding": "gzip;q=0.5, identity"}).headers["Content-Encoding"] is None


def test_the_front_page_links_only_to_what_is_there(host, news):
    reply = host.get("" if host.base else "/")
    if (host.kind, host.base) == ("cgi", "/news"):  # there it is a folder, to whose name Apache adds a slash
        assert reply.headers["Location"] == f"{host.url}/"
    else:
        assert reply.status == 200
    paths = set(re.findall(r'(?:href|src)="(/[^"]*)"', host.get("/latest").text + host.get("/").text))
    assert {f"{host.base}/assets/site.js", f"{host.base}/article/{news.ids[0]}"} < paths
    assert all(path.startswith(f"{host.base}/") for path in paths)
    for path in {re.sub(r"\d+$|\?.*", "", path): path for path in paths}.values():  # one of each kind
        assert host.get(host.origin + path, method="HEAD").status == (302 if "/article/" in path else 200), path


def test_errors_and_redirects_are_ours(host, news):
    assert "limit" in problem(host.get("/feed?limit=0"), 400)
    for path in "/nowhere", "/feed/", "/feed.inc", "/index.html", "/likes/nowhere":
        assert problem(host.get(path), 404)
    assert host.get("/readyz?--help").json() == {"status": "ok"}
    reply = host.get(f"/article/{news.ids[0]}")
    assert (reply.status, reply.headers["Location"]) == (302, "https://harbour.example/0")
    assert reply.headers["Cache-Control"] == "no-store"


def test_authorization_and_every_method_reach_the_program(host, news):
    assert problem(host.get("/api/overview"), 401) and problem(host.get("/api/overview", bearer("wrong")), 401)
    assert host.get("/api/overview", bearer(news.key)).status == 200
    for method in "PUT", "PATCH", "DELETE":
        assert problem(host.get("/feed", method=method, body=b"{}"), 405)
    assert host.get("/feed", method="OPTIONS").status == 204


@pytest.mark.parametrize("framing", [bytes, in_chunks])
def test_a_body_arrives_whole_up_to_the_limit(host, news, framing):
    def post(size):
        article = json.dumps({"url": news.poster.url("/posted"), "title": "Posted"}).encode()
        return host.get(f"/webhooks/article-published?publisher={news.poster.id}", bearer(news.poster.secret), "POST",
                        framing(article.rjust(size)))

    for size in 0, MIB:
        reply = post(size)
        assert reply.status == 202, reply.text
    assert host.get(reply.json()["status_url"]).status == 200
    for size in MIB + 1, 3 * MIB:
        assert str(MIB) in problem(post(size), 413)


def test_the_console_takes_a_large_upload(host, news, stack):
    headers, body = multipart(file=b"\n" * 3 * MIB + b"https://harbour.example/feed\n")
    reply = host.get("/api/imports", headers | bearer(news.key), "POST", body)
    assert reply.status == 202, reply.text
    stack.sql("DELETE FROM task")


def test_the_console_keeps_a_session(host, stack):
    visitor = Visitor(stack, send=host.get)
    assert visitor.get("/admin").headers["Location"].startswith(f"{host.base}/admin/sign-in")
    reply = visitor.sign_in(add_account(stack, "admin"))
    assert (reply.status, reply.headers["Location"]) == (303, f"{host.base}/admin")
    assert f"; Path={host.base}/admin;" in reply.headers["Set-Cookie"]
    assert visitor.get("/admin/account").status == 200


def test_a_reader_keeps_a_profile(host):
    reader = Reader(host)
    assert f"; Path={host.base or '/'};" in reader.post("").headers["Set-Cookie"]
    assert reader.request("/profile").status == 200 and host.get("/profile").status == 404
    assert reader.request("/profile", "DELETE").status < 300


def test_thumbnails_are_kept_for_good(host, stack):
    for url in feed(host)["articles"][0]["thumbnail"].values():
        reply = host.get(url, GZIP)
        assert reply.body == (stack.state / url.removeprefix(f"{host.url}/")).read_bytes()
        assert (reply.headers["Content-Type"], reply.headers["X-Content-Type-Options"]) == ("image/jpeg", "nosniff")
        assert reply.headers["Cache-Control"] == "public, max-age=31536000, immutable"
    missing = host.get(url.replace("600x400", "1x1"))
    assert missing.status == 404 and "immutable" not in missing.headers.get("Cache-Control", "")


def test_assets_are_typed_compressed_and_validated(host):
    types = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml", ".png": "image/png"}
    for file in (CHECKOUT / "www/assets").iterdir():
        reply = host.get(f"/assets/{file.name}")
        assert (reply.body, reply.headers.get_content_type()) == (file.read_bytes(), types[file.suffix])
        assert reply.headers["Cache-Control"] == "public, max-age=600"
    packed = host.get("/assets/site.css", GZIP)
    assert gzip.decompress(packed.body) == (CHECKOUT / "www/assets/site.css").read_bytes()
    assert packed.headers.get_content_charset() == "utf-8" and packed.headers["X-Content-Type-Options"] == "nosniff"
    assert host.get("/assets/site.css", GZIP | {"If-None-Match": packed.headers["ETag"]}).status == 304


def test_escapes_mean_the_same_everywhere(host, news):
    assert ids(host.get("/f%65ed?limit=%31").json()) == news.ids[:1]
    assert host.get(f"{host.origin}{host.base.replace('n', '%6e')}/%6Cikes/healthz").status == 200
    for path in "/caf%C3%A9", "/a%20b", "/feed%3Flimit=1", "/feed%2Fmore", "/%2566eed":
        assert host.get(path).status == 404, path
    assert "é & +/" in problem(host.get("/feed?region=%C3%A9+%26%20%2B%2F"), 400)


def test_a_like_is_counted(host):
    def ask(query, headers=None):
        reply = host.get("/likes/graphql", {"Content-Type": "application/json"} | (headers or {}), "POST",
                         json.dumps({"query": query}))
        return reply.json()["data"]

    token = ask("mutation { createViewer { token } }")["createViewer"]["token"]
    liked = ask('mutation { like(url: "%s/story/1") { likes liked } }' % host.url, bearer(token))
    assert liked == {"like": {"likes": 1, "liked": True}}
    assert host.get("/likes/button.js").headers.get_content_type() == "text/javascript"


def test_only_assets_and_pictures_are_served_as_files(host):
    """The files are put where an operator might leave them."""
    home = host.public / host.base.lstrip("/")
    home.mkdir(exist_ok=True)
    for folder in home, host.pictures:
        (folder / "tidings.conf").write_text("database.url = hidden")
    for path in ("/tidings.conf", "/pictures/tidings.conf", "/.htaccess", "/tidings.cgi", "/tidings.cgi/likes",
                 "/tidings.fcgi", "/tidings-likes.fcgi", "/assets/", "/pictures/", "/assets/../tidings.conf",
                 "/assets/%2e%2e/tidings.conf"):
        reply = host.get(path)
        assert reply.status in (400, 403, 404), path
        assert not re.search(rb"hidden|RewriteRule|/bin/sh|ELF|site\.css\W+/a", reply.body), path
    (host.pictures / "tidings.conf").unlink()


def test_the_rest_of_the_server_is_left_alone(host):
    for path in "/.well-known/acme-challenge/token", *(["/newsletter", "/feed"] if host.base else []):
        reply = http_request(host.port, path)
        assert reply.status == 404 and reply.headers["X-Request-Id"] is None, path


@pytest.mark.parametrize("kind", KINDS)
def test_forwarding_headers_from_a_stranger_change_nothing(stack, news, kind):
    def claiming(number):
        address = f"203.0.113.{number}"
        return {"X-Forwarded-For": address, "X_Forwarded_For": address, "X-Real-IP": address, "Host": "other.example",
                "Forwarded": f"for={address}", "X-Forwarded-Host": "other.example", "X-Forwarded-Proto": "https"}

    with HostedSite(stack, kind, limits_rate=1, web_proxies="192.0.2.1").serving() as site:
        first = site.get("/feed.rss", claiming(1))
        assert f"{site.url}/latest" in first.text and "other.example" not in first.text
        assert problem(site.get("/feed.rss", claiming(2)), 429)


def test_under_cgi_the_redirect_arrives_before_the_click_is_recorded(stack, news):
    article = news.ids[1]
    with HostedSite(stack, "cgi").serving() as site, contextlib.closing(stack.connect()) as gate:
        # The trigger holds the click, with no time limit, for as long as this connection holds its lock.
        gate.cursor().execute("""
            SELECT pg_advisory_lock(7001);
            CREATE FUNCTION pg_temp.hold() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0
            AS 'BEGIN PERFORM pg_advisory_xact_lock(7001); RETURN NEW; END';
            CREATE TRIGGER hold BEFORE INSERT ON click_hour FOR EACH ROW EXECUTE FUNCTION pg_temp.hold()""")
        clicks = "SELECT clicks FROM click_hour WHERE article_id = %s", (article,)
        assert site.get(f"/article/{article}").status == 302
        assert stack.sql(*clicks) == []
        assert "not being recorded" not in (site.folder / "error.log").read_text()
        gate.cursor().execute("SELECT pg_advisory_unlock(7001)")
        assert wait_until(lambda: stack.sql(*clicks) == [(1,)], 10)
        gate.cursor().execute("DROP TRIGGER hold ON click_hour")


# Not mod_fcgid or mod_cgid, whose daemons Apache ends under its running requests; docs/web-servers.md says so.
@pytest.mark.parametrize("kind", ["lighttpd", "proxy_fcgi", "mod_cgi"])
def test_a_graceful_reload_of_the_web_server_drops_no_request(stack, news, kind):
    with HostedSite(stack, kind).serving() as site, Load(lambda: site.get("/feed")).running() as load:
        for _ in range(2):
            site.reload_web_server()
            load.let_pass()
    assert set(load.outcomes) == {200}, load.outcomes


def test_under_mod_fcgid_the_program_reloads_in_place(stack, news):
    with HostedSite(stack, "fcgid").serving() as site:
        settings = site.conf.read_text()
        assert site.get("/healthz").status == 200
        site.conf.write_text(settings + "site.region = Atlantis\n")
        site.hang_up_fcgid()
        assert wait_until(lambda: "reload refused" in (site.folder / "error.log").read_text(), 30)
        assert site.get("/feed").status == 200
        site.conf.write_text(settings + "site.name = Renamed\n")
        with Load(lambda: site.get("/feed")).running(2) as load:
            for _ in range(3):
                site.hang_up_fcgid()
                load.let_pass()
        assert "Renamed" in site.get("/feed.rss").text
    assert set(load.outcomes) == {200}, load.outcomes
