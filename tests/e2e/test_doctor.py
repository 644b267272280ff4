"""`tidings doctor`: each thing is broken in turn, and must be the one that is named."""
import email.utils
import http.server
import socket
import threading
import time

import aiosmtpd.smtp
import pytest

from tests.support.bucket import Bucket
from tests.support.providers import MailServer
from tests.support.servers import redis_client
from tests.support.sources import run_every_job, variables, wait_until
from tests.support.tenant import Tenant


def doctor(site, *checks, **settings):
    return site.cli_json("doctor", *checks, env=variables(**settings), check=False)


def trouble(site, *checks, state="failed", **settings):
    """The one finding in that state, as a line."""
    findings = doctor(site, *checks, **settings)
    found = [finding for finding in findings if finding["state"] == state]
    assert len(found) == 1 and found[0]["mend"], findings
    return "{check}: {message} -> {mend}".format(**found[0])


@pytest.fixture
def closed_port():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        yield ours.getsockname()[1]


class Relay(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        front, site = self.server, self.server.site
        headers = {name: value for name, value in self.headers.items() if name not in front.dropped}
        reply = site.get(self.path, headers)
        answer = {"status": reply.status, "Content-Type": reply.headers["Content-Type"], "Date": None,
                  "body": reply.body.replace(site.url.encode(), front.links.encode())}
        for start, change in front.changes.items():
            answer |= change if self.path.startswith(start) else {}
        self.send_response_only(answer.pop("status"))
        body = answer.pop("body")
        for name, value in answer.items():
            if value:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def front(site):
    """A web server before the stack's, which can be set up wrongly."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Relay) as server:
        server.site, server.dropped, server.changes = site, (), {}
        server.url = server.links = f"http://127.0.0.1:{server.server_port}"
        server.settings = {"site_url": server.url, "likes_url": f"{server.url}/likes"}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_sound_site_passes_and_is_left_as_it_was(site):
    run_every_job(site)
    pictures = set((site.state / "pictures").rglob("*.jpg"))
    with MailServer() as mail:
        settings = mail.settings | variables(watch_to="operator@courier.example")
        findings = site.cli_json("doctor", env=settings)
        assert "Nothing failed" in site.cli("doctor", "settings", "mail", env=settings).stdout and mail.mails == []
    of_the_machine = {"clock", "disks"}  # which may deserve a warning
    assert of_the_machine < {finding["check"] for finding in findings}
    assert {finding["check"]: finding["state"] for finding in findings if finding["check"] not in of_the_machine} == {
        name: "ok" for name in "settings database.news database.likes caches.redis caches.memcached folders.pictures "
        "jobs sources mail web.site web.authorization web.assets web.pictures web.settings web.likes".split()}
    assert set((site.state / "pictures").rglob("*.jpg")) == pictures
    assert site.cli("doctor", "--quiet", "database").stdout == ""
    assert site.cli("doctor", "weather", check=False).returncode == 2


def test_settings_folders_and_disks(site, tmp_path):
    conf = tmp_path / "tidings.conf"
    assert "tidings init" in trouble(site, "settings", conf=conf)
    conf.write_text("[site]\ncolour = red\n")
    assert "line 2" in trouble(site, "settings", conf=conf)
    conf.write_bytes(site.conf.read_bytes())
    conf.chmod(0o644)
    assert f"chmod o-rw {conf}" in trouble(site, "settings", conf=conf)
    done = site.cli("doctor", "settings", "--config", conf, check=False)
    assert done.returncode == 1 and "To mend: chmod" in done.stdout and "1 check failed" in done.stderr

    site.cli("doctor", "folders")
    site.sql("INSERT INTO picture (name, bytes, stored) VALUES ('00aa', 1, true)")
    assert "mount it" in trouble(site, "folders", pictures_folder=tmp_path / "unmounted")
    assert "cannot write in" in trouble(site, "folders", pictures_folder=conf)
    assert "log.file" in trouble(site, "folders", log_file=tmp_path / "none/log")
    assert "fcm.key_file" in trouble(site, "folders", fcm_key_file=tmp_path / "key.json")
    with Bucket() as bucket:
        assert "s3.url" in trouble(site, "folders", **bucket.settings | {"s3_secret_key": "wrong"})
    assert "watch.disks" in trouble(site, "disks", watch_disks=tmp_path / "unmounted")
    fullest = doctor(site, "disks", watch_disks=tmp_path, watch_disk_percent=1)[0]
    assert fullest["state"] == "warning" and "pictures.budget" in fullest["mend"]
    assert list(tmp_path.iterdir()) == [conf]


def test_databases_and_their_clock(site, closed_port):
    url = site.postgres.url
    down = f"host=127.0.0.1 port={closed_port} password=hush"
    for check, setting in ("news", "database_url"), ("replica", "database_read_url"), ("likes", "likes_database"):
        line = trouble(site, "database", **{setting: down})
        assert line.startswith(f"database.{check}") and "start PostgreSQL" in line and "hush" not in line
    assert "createdb" in trouble(site, "database", database_url=url + "&dbname=missing")
    assert "read-only" in trouble(site, "database", database_url=url + "&options=-cdefault_transaction_read_only%3Don")
    with Tenant(site) as empty:
        assert "`tidings migrate`" in trouble(site, "database", database_url=empty.database)
        assert "`tidings likes migrate`" in trouble(site, "database", likes_database=empty.database)
        empty.sql("CREATE FUNCTION clock_timestamp() RETURNS timestamptz RETURN now() - interval '1 hour'")
        line = trouble(site, "clock", database_url=empty.database + "&options=-csearch_path%3Dpublic,pg_catalog")
        assert "behind" in line and "NTP" in line
        empty.sql("CREATE TABLE schema_migration AS SELECT generate_series(1, 999) AS version")
        assert "install the release" in trouble(site, "database", database_url=empty.database)


def test_caches(site, closed_port):
    down = f"127.0.0.1:{closed_port}"
    assert "start Redis" in trouble(site, "caches", redis_url=down)
    assert trouble(site, "caches", redis_replicas=down).startswith("caches.replica")
    line = trouble(site, "caches", memcached_servers=f"{site.memcached.socket}, {down}")
    assert line.startswith(f"caches.memcached: {down}")
    redis = redis_client(site.redis)
    for name, value, state, words in [("maxmemory-policy", "allkeys-lru", "warning", "noeviction"),
                                      ("maxmemory", "1", "failed", "raise maxmemory")]:
        before = redis.config_get(name)[name]
        redis.config_set(name, value)
        try:
            assert words in trouble(site, "caches", state=state)
        finally:
            redis.config_set(name, before)
    assert {finding["state"] for finding in doctor(site, "caches", redis_url="", memcached_servers="")} == {"skipped"}


def test_jobs(site):
    assert "last seen: never" in trouble(site, "jobs")
    run_every_job(site)
    site.sql("UPDATE heartbeat SET problem = E'no room\\x1b[2J' WHERE job = 'thumbs'")
    assert "thumbs fails: no room[2J" in trouble(site, "jobs")
    site.sql("UPDATE heartbeat SET problem = NULL, seen_at = now() - interval '1 hour' WHERE job = 'thumbs'")
    line = trouble(site, "jobs")
    assert "not running: thumbs (" in line and "crontab" in line


@pytest.mark.parametrize("job, table", [("poll", "source"), ("index", "outbox")])
def test_a_job_that_ends_in_an_error_is_failing(site, job, table):
    run_every_job(site)
    site.sql(f"ALTER TABLE {table} RENAME TO aside")
    try:
        assert site.cli(job, check=False).returncode == 1
    finally:
        site.sql(f"ALTER TABLE aside RENAME TO {table}")
    assert all(f["message"].startswith(job) and "fails: PostgreSQL" in f["message"] for f in doctor(site, "jobs"))
    site.cli(job)
    assert [finding["state"] for finding in doctor(site, "jobs")] == ["ok"]


def test_sources(site, closed_port):
    said = site.cli("publisher", "add", f"http://127.0.0.1:{closed_port}/feed", "--no-check",
                    env=variables(site_region="IE")).stdout
    assert "It has no region, so the pages for IE leave it out" in said
    assert "1 of 1 have no region" in trouble(site, "sources", state="warning", site_region="IE")
    assert [finding["state"] for finding in doctor(site, "sources")] == ["ok"]
    site.cli("poll")
    assert "1 of 1 are failing" in trouble(site, "sources", state="warning")


def test_mail(site, closed_port):
    assert "mail.url" in trouble(site, "mail", state="warning")
    down = {"mail_url": f"smtp://127.0.0.1:{closed_port}", "mail_from": "news@courier.example"}
    assert "start the server" in trouble(site, "mail", **down)
    assert "mail.from" in trouble(site, "mail", **down | {"mail_from": "news"})

    def authenticator(server, session, envelope, mechanism, given):
        return aiosmtpd.smtp.AuthResult(success=given.password == b"right", handled=False)

    with MailServer(authenticator=authenticator, auth_require_tls=False) as mail:
        def as_user(password, **more):
            return down | {"mail_url": f"smtp://news:{password}@127.0.0.1:{mail.controller.port}"} | more

        assert "STARTTLS" in trouble(site, "mail", **as_user("right"))
        line = trouble(site, "mail", **as_user("hush", mail_tls="off"))
        assert "535" in line and "hush" not in line
        assert "watch.to" in trouble(site, "mail", state="warning", **as_user("right", mail_tls="off"))


def test_the_web_server(site, front, closed_port, tmp_path):
    site.cli("doctor", "folders")  # which makes the pictures' folder, if no test has
    assert "start the web server" in trouble(site, "web", site_url=f"http://127.0.0.1:{closed_port}")
    assert "another sub-path" in doctor(site, "web", site_url=f"{site.url}/news")[0]["mend"]
    assert trouble(site, "web", pictures_folder=tmp_path).startswith("web.pictures: a picture was stored")
    assert "tidings-likes.fcgi" in trouble(site, "web", likes_url=f"{site.url}/elsewhere")
    assert {finding["state"] for finding in doctor(site, "web", **front.settings)} == {"ok"}

    for start, change, words in [
        ("/", {"status": 301, "Location": f"{site.url}/readyz"}, f"redirects to {site.url}"),
        ("/readyz", {"status": 200, "body": b"It works!"}, "shipped configurations"),
        ("/readyz", {"Date": email.utils.formatdate(time.time() + 3600, usegmt=True)}, "ahead of"),
        ("/assets/", {"status": 404}, "web.assets"),
        ("/assets/site.js", {"Content-Type": "text/plain"}, "browsers refuse"),
        ("/pictures/", {"status": 403}, "web.pictures"),
        (f"/{site.state.name}/tidings.conf", {"status": 200, "body": site.conf.read_bytes()}, "anyone can read"),
    ]:
        front.changes = {start: change}
        assert words in trouble(site, "web", **front.settings)
    front.changes, front.links = {}, "http://localhost"
    assert "another site.url" in trouble(site, "web", **front.settings)
    front.links, front.dropped = front.url, ["Authorization"]
    assert [(finding["check"], "CGIPassAuth" in finding["mend"]) for finding in doctor(site, "web", **front.settings)
            if finding["mend"]] == [("web.authorization", True), ("web.likes", True)]

    for program, check in (site.likes, "web.likes"), (site.app, "web.site"):
        program.stop()
        line = trouble(site, "web")
        assert line.startswith(check) and "start the program" in line
        program.start()
        wait_until(lambda: site.get("/likes/healthz").status == site.get("/healthz").status == 200)
