"""The programs' logs are JSON, tie a line to its request, and hold no secret."""
import base64
import json
import subprocess

import aiosmtpd.smtp
import pytest

from tests.support import providers, signup
from tests.support.console import PASSWORD, Api, Visitor
from tests.support.likes import Voter
from tests.support.publisher import item, rss
from tests.support.sources import add, variables
from tests.support.stack import environment
from tests.support.web import cgi_output, parse_cgi
from tests.support.webhook import Poster

SETTINGS = {name: f"planted-{name.replace('_', '-')}-0123456789"
            for name in ("likes_secret", "metrics_key", "limits_keys", "s3_secret_key")}


def events(text):
    lines = [json.loads(line) for line in text.splitlines()]
    assert all({"time", "level", "program", "pid", "event"} <= set(line) for line in lines)
    return lines


def as_cgi(site, program, uri, env, method="GET", body=b""):
    request = {"GATEWAY_INTERFACE": "CGI/1.1", "REQUEST_METHOD": method, "REQUEST_URI": uri,
               "REMOTE_ADDR": "192.0.2.77", "CONTENT_LENGTH": len(body)}
    done = subprocess.run([site.build / program], env=environment(site.env, request, env), input=body,
                          capture_output=True, timeout=60)
    return parse_cgi(done.stdout), done.stderr.decode()


def test_no_log_holds_a_secret(site, web, configure, tmp_path):
    """Each secret is used with all well, and again with PostgreSQL, Redis and the mail server refusing."""
    log = tmp_path / "tidings.log"
    secrets = [*SETTINGS.values(), PASSWORD, "database-password", "redis-password", "smtp-password", "feed-password",
               "feed-key", "path-key", "gateway-key", providers.SECRET, "192.0.2.77", "ann@example.org",
               base64.b64encode(b"\0news\0smtp-password").decode()]
    earlier = {path: path.stat().st_size for path in site.private.state.log.glob("*.log")}
    accepting = [True]
    with providers.MailServer(auth_require_tls=False,
                              authenticator=lambda *_: aiosmtpd.smtp.AuthResult(success=accepting[0], handled=False)
                              ) as server:
        configure(**SETTINGS, log_level="debug", log_file=log, likes_log_file=log, mail_tls="off",
                  mail_from="news@courier.example", watch_to="operator@example.org", notify_backoff=0,
                  mail_url=f"smtp://news:smtp-password@127.0.0.1:{server.controller.port}",
                  gateway_url=web.url("/send?key=gateway-key"), gateway_secret=providers.SECRET,
                  database_url=site.postgres.url + "&password=database-password")
        feed = web.serve("/path-key/feed?key=feed-key", rss([item("https://courier.example/a", "Ferry")]))
        add(site, feed.replace("//", "//courier:feed-password@"), "--no-check")
        add(site, web.url("/missing?key=feed-key"), "--no-check")
        poster, api, admin, voter = Poster(site, web), Api(site), Visitor(site, "admin"), Voter(site.port)
        assert poster.publish({"url": poster.url("/pushed"), "title": "Pushed"}) == ["added"]
        assert Visitor(site).sign_in(PASSWORD, "admin").status != 303  # each in the other's field
        reader = site.get("/profile", method="POST", body="").headers["Set-Cookie"].split(";")[0]
        preferences = signup.sign_up(site, server, "ann@example.org")
        confirmation = signup.link_in(signup.last_mail(site, server), "confirm")
        providers.create(site, "email")
        follow = signup.link_in(signup.last_mail(site, server), "follow", "html").replace("&amp;", "&")
        secrets += [poster.secret, api.key, admin.token, voter.token, *filter(None, admin.cookies.values()),
                    reader.split("=")[1], preferences[-32:], confirmation[-32:], follow.split("?")[0][-32:],
                    follow.split("sig=")[1]]

        down = variables(database_url=f"postgresql://tidings:database-password@/tidings?host={tmp_path}",
                         likes_database=f"host={tmp_path} user=likes password=database-password",
                         redis_url=f"unix://:redis-password@{site.redis.socket}")
        cookies = {"HTTP_COOKIE": "; ".join([reader, *(f"{name}={value}" for name, value in admin.cookies.items())])}
        json_with = {"CONTENT_TYPE": "application/json"}
        calls = [("/admin/keys", cookies), ("/my/news", cookies), (preferences, {}),
                 (confirmation.removeprefix(site.url), {}), (follow.removeprefix(site.url), {}),
                 (f"/admin/keys?next={preferences}", cookies),
                 (f"/api/keys?access_token={api.key}", {"HTTP_AUTHORIZATION": f"Bearer {api.key}"}),
                 ("/feed", {"HTTP_AUTHORIZATION": f"Bearer {SETTINGS['limits_keys']}"}),
                 ("/metrics", {"HTTP_AUTHORIZATION": f"Bearer {SETTINGS['metrics_key']}"}),
                 (f"/webhooks/article-published?publisher={poster.id}&secret={poster.secret}",
                  json_with | {"HTTP_AUTHORIZATION": f"Bearer {poster.secret}"}, "POST", b'{"url": 1}')]
        vote = json.dumps({"query": 'mutation { like(url: "https://courier.example/a") { likes } }'}).encode()
        voting = json_with | {"HTTP_AUTHORIZATION": f"Bearer {voter.token}", "TIDINGS_LIKES_SECRET": None}
        answers = [as_cgi(site, "tidings.fcgi", uri, state | env, *more) for state in ({}, down)
                   for uri, env, *more in calls]
        answers += [as_cgi(site, "tidings-likes.fcgi", "/likes/graphql", state | voting, "POST", vote)
                    for state in ({}, down)]

        accepting[0] = False
        providers.create(site, "email")
        providers.create(site, "gateway")
        site.sql("UPDATE source SET failures = 1, created_at = now() - interval '2 days' WHERE url LIKE '%%missing%%'")
        runs = [site.cli(*job, "--quiet", env=state, check=False) for state in ({}, down)
                for job in (["poll", "--force"], ["send"], ["likes", "sync"], ["watch"])]
        runs.append(site.cli("index", "--quiet", env={"TIDINGS_REDIS_URL": down["TIDINGS_REDIS_URL"]}, check=False))

    lines = events(log.read_text())
    assert {"answered", "request failed", "sign-in refused", "polled", "messages were not taken", "job failed",
            "service does not answer"} <= {line["event"] for line in lines}
    assert {line["program"] for line in lines if line["level"] == "error"} == {
        "tidings", "tidings.fcgi", "tidings-likes.fcgi"}
    failed = [reply.headers["X-Request-Id"] for reply, _ in answers if reply.status >= 500]
    assert len(failed) >= 7 and set(failed) <= {line.get("request_id") for line in lines if line["level"] == "error"}

    written = "\n".join([log.read_text(), *(said for _, said in answers), *(run.stdout + run.stderr for run in runs),
                         *(path.read_bytes()[size:].decode(errors="replace") for path, size in earlier.items())])
    assert all(len(secret) >= 8 for secret in secrets)
    assert [line for line in written.splitlines() if any(secret in line for secret in secrets)] == []


@pytest.mark.parametrize("address", ["postgresql://tidings:left@right@/tidings", "postgresql://:left/right@/tidings",
                                     "postgresql://tidings:left%right@/tidings", "password='left right"])
def test_a_mistyped_database_password_is_not_quoted(stack, address):
    said = stack.cli("status", env=variables(database_url=address), check=False).stderr
    said += cgi_output(stack, "/feed", variables(database_url=address))[1]
    assert said.count("the database's address") == 2 and "left" not in said and "right" not in said


def test_a_log_that_is_rotated_is_begun_anew(site, configure, tmp_path):
    log = tmp_path / "tidings.log"
    configure(log_level="debug", log_file=log)
    for _ in range(20):
        site.get("/healthz")
    log.rename(tmp_path / "old.log")
    ids = [site.get("/nowhere").headers["X-Request-Id"] for _ in range(20)]
    assert [line["request_id"] for line in events(log.read_text()) if line["event"] == "answered"] == ids
