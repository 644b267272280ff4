"""A client of the Like service, and what a partner's server does."""
import base64
import hashlib
import hmac
import json
import subprocess
import time

from tests.support.stack import environment, http_request
from tests.support.web import parse_cgi

READ = "query($urls: [String!]!) { entities(urls: $urls) { likes liked } }"


def post(port, query, variables=None, token=None, headers=None, **more):
    headers = {"Content-Type": "application/json", **({"Authorization": f"Bearer {token}"} if token else {}),
               **(headers or {})}
    body = json.dumps({"query": query, "variables": variables, **more})
    return http_request(port, "/likes/graphql", headers, "POST", body)


def data(reply):
    assert reply.status == 200 and "errors" not in reply.json(), reply.text
    return reply.json()["data"]


def error(reply, status, code):
    """Checks the first error, and returns its message."""
    first = reply.json()["errors"][0]
    assert (reply.status, first["extensions"]["code"]) == (status, code), reply.text
    return first["message"]


class Voter:
    """A new anonymous one, unless a token is given."""

    def __init__(self, port, token=None):
        self.port = port
        made = data(post(port, "mutation { createViewer { id token } }", token=token))["createViewer"]
        self.id, self.token = made["id"], made["token"]

    def vote(self, url, liked=True, port=None):
        """Returns the count."""
        query = "mutation($url: String!) { vote: %s(url: $url) { likes liked } }" % ("like" if liked else "unlike")
        answer = data(post(port or self.port, query, {"url": url}, self.token))["vote"]
        assert answer["liked"] == liked
        return answer["likes"]

    def sees(self, *urls, port=None):
        answer = data(post(port or self.port, READ, {"urls": urls}, self.token))
        return [(entity["likes"], entity["liked"]) for entity in answer["entities"]]


def counts(port, *urls):
    return [entity["likes"] for entity in data(post(port, READ, {"urls": urls}))["entities"]]


def jwt(secret, header=None, **claims):
    """A claim of None is left out."""
    def encoded(raw):
        return base64.urlsafe_b64encode(raw).rstrip(b"=").decode()

    claims = {name: value for name, value in ({"exp": int(time.time()) + 600} | claims).items() if value is not None}
    signed = ".".join(encoded(json.dumps(part).encode()) for part in (header or {"alg": "HS256", "typ": "JWT"}, claims))
    return f"{signed}.{encoded(hmac.digest(secret.encode(), signed.encode(), hashlib.sha256))}"


def metrics(port):
    reply = http_request(port, "/likes/metrics")
    assert reply.status == 200, reply.text
    lines = (line.removeprefix("tidings_likes_").rsplit(" ", 1) for line in reply.text.splitlines() if line[0] != "#")
    return {name: float(value) for name, value in lines}


def cgi(site, query, variables=None, token=None, env=None):
    """One request through plain CGI, with settings of its own."""
    body = json.dumps({"query": query, "variables": variables}).encode()
    request = {"GATEWAY_INTERFACE": "CGI/1.1", "REQUEST_METHOD": "POST", "REQUEST_URI": "/likes/graphql",
               "CONTENT_TYPE": "application/json", "CONTENT_LENGTH": len(body),
               "HTTP_AUTHORIZATION": token and f"Bearer {token}"}
    done = subprocess.run([site.build / "tidings-likes.fcgi"], env=environment(site.env, request, env), input=body,
                          capture_output=True, timeout=30)
    return parse_cgi(done.stdout)
