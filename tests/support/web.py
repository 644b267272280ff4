"""Ways to ask the web program something, and to check what it says."""
import http.client
import io
import subprocess
import urllib.parse

from tests.support.stack import Reply, environment


def cgi_output(site, uri, env=None, args=(), body=b""):
    """What the program writes when it is run as a web server runs CGI, and what it logs."""
    request = {"GATEWAY_INTERFACE": "CGI/1.1", "REQUEST_METHOD": "GET", "REQUEST_URI": uri}
    done = subprocess.run([site.build / "tidings.fcgi", *args], env=environment(site.env, request, env), input=body,
                          capture_output=True, timeout=30)
    return done.stdout, done.stderr.decode()


def parse_cgi(output):
    stream = io.BytesIO(output)
    headers = http.client.parse_headers(stream)
    return Reply(int(headers["Status"].split()[0]), headers, stream.read())


def cgi(site, uri, env=None, **options):
    """The reply as no server has touched it. `env` may hold settings, which costs no restart."""
    return parse_cgi(cgi_output(site, uri, env, **options)[0])


def feed(site, **query):
    reply = site.get("/feed?" + urllib.parse.urlencode({key: value for key, value in query.items() if value}))
    assert reply.status == 200, reply.text
    return reply.json()


def ids(page):
    return [article["id"] for article in page["articles"]]


def problem(reply, status):
    """Checks that the reply is that error, in the form of RFC 9457, and returns its detail."""
    assert (reply.status, reply.headers["Content-Type"]) == (status, "application/problem+json"), reply.text
    assert reply.headers["Cache-Control"] == "no-store"
    body = reply.json()
    assert body["status"] == status and body["title"] and body["request_id"] == reply.headers["X-Request-Id"]
    return body["detail"]
