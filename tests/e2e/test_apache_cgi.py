"""The smallest installation: plain CGI under Apache, at a sub-path, with PostgreSQL alone."""
import contextlib
import gzip
import re
import shutil

import pytest

from conf.stack import CHECKOUT, net
from conf.stack.account import Account
from conf.stack.process import wait_until
from conf.stack.server import Server, find_program
from tests.support import articles
from tests.support.stack import http_request
from tests.support.web import ids, problem

CONF = """
LoadModule mpm_event_module {modules}/mod_mpm_event.so
LoadModule authz_core_module {modules}/mod_authz_core.so
LoadModule alias_module {modules}/mod_alias.so
LoadModule env_module {modules}/mod_env.so
LoadModule cgid_module {modules}/mod_cgid.so
ServerRoot {folder}
ServerName 127.0.0.1
Listen 127.0.0.1:{port}
DefaultRuntimeDir {folder}
PidFile httpd.pid
ScriptSock cgid.sock
ErrorLog error.log
DocumentRoot www

Alias /news/assets {folder}/www/assets
ScriptAlias /news {folder}/tidings.fcgi
SetEnv TIDINGS_CONF {folder}/tidings.conf
PassEnv ASAN_OPTIONS UBSAN_OPTIONS
"""


class Apache(Server):
    """It runs CGI under no root account, and another may have no way to the checkout, so it is given copies."""

    def __init__(self, stack):
        super().__init__(stack.private.state, "apache", stack.env)
        self.port = net.free_port()
        self.folder = stack.state / "apache"
        Account.unprivileged().make_folder(self.folder)
        shutil.copy(stack.build / "tidings.fcgi", self.folder)
        shutil.copytree(CHECKOUT / "www", self.folder / "www")
        (self.folder / "httpd.conf").write_text(
            CONF.format(modules="/usr/lib/apache2/modules", folder=self.folder, port=self.port))
        (self.folder / "tidings.conf").write_text(
            f"[site]\nurl = http://127.0.0.1:{self.port}/news\n[database]\nurl = {stack.postgres.url}\n")
        for path in self.folder.rglob("*"):
            path.chmod(0o755)

    def command(self):
        return [find_program("apache2", "apache2-bin"), "-DFOREGROUND", "-f", str(self.folder / "httpd.conf")]

    def launch(self):
        self.env = {name: value for name, value in self.env.items() if not name.startswith("TIDINGS_")}
        self.spawn(self.command(), Account.unprivileged(), self.folder)

    def answers(self):
        return net.http_get(self.port, "/news/assets/site.css")[0] != 0

    def get(self, path, *args):
        return http_request(self.port, path, *args)


@pytest.fixture(scope="module")
def apache(stack):
    server = Apache(stack)
    try:
        server.start()
        yield server
    finally:
        server.stop()


def test_the_site_works_at_a_sub_path(site, apache):
    added = articles.add_series(site, 25)
    assert apache.get("/news/readyz?--help").json() == {"status": "ok"}
    first = apache.get("/news/feed")
    assert ids(first.json()) + ids(apache.get("/news/feed?cursor=" + first.json()["next_cursor"]).json()) == added
    assert apache.get("/news/feed", {"If-None-Match": first.headers["ETag"]}).status == 304
    assert gzip.decompress(apache.get("/news/feed", {"Accept-Encoding": "gzip"}).body) == first.body
    assert "limit" in problem(apache.get("/news/feed?limit=0"), 400)
    assert problem(apache.get("/news/feed", {}, "POST", b"x" * 300_000), 405)
    assert problem(apache.get("/news/feed", {}, "POST", iter([b"in", b"chunks"])), 405)

    paths = set(re.findall(r'(?:href|src)="(/[^"]*)"', apache.get("/news").text))
    assert {"/news/assets/site.js", "/news/feed.atom?region=all", f"/news/article/{added[0]}"} < paths
    for path in paths:
        assert apache.get(path, {}, "HEAD").status == (302 if "/article/" in path else 200), path


def test_the_redirect_arrives_before_the_click_is_recorded(site, apache):
    article = articles.add(site, url="https://harbour.example/ferry")
    with contextlib.closing(site.connect()) as gate:
        # The trigger holds the click, with no time limit, for as long as this connection holds its lock.
        gate.cursor().execute("""
            SELECT pg_advisory_lock(7001);
            CREATE FUNCTION pg_temp.hold() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0
            AS 'BEGIN PERFORM pg_advisory_xact_lock(7001); RETURN NEW; END';
            CREATE TRIGGER hold BEFORE INSERT ON click_hour FOR EACH ROW EXECUTE FUNCTION pg_temp.hold()""")
        assert apache.get(f"/news/article/{article}").headers["Location"] == "https://harbour.example/ferry"
        assert articles.clicks(site) == {}
        assert "not being recorded" not in (apache.folder / "error.log").read_text()
        gate.cursor().execute("SELECT pg_advisory_unlock(7001)")
        assert wait_until(lambda: articles.clicks(site) == {article: 1}, 10)
        gate.cursor().execute("DROP TRIGGER hold ON click_hour")
