"""Walks the program's own route tables, so that a new route is checked without anyone's remembering to."""
import re
import subprocess

import pytest

from tests.support import articles
from tests.support.console import Api, Visitor

ALLOWED = {"sender": {"member", "campaigns"}, "editor": {"member", "read", "edit"},
           "campaigns": {"member", "campaigns"}, "read": {"member", "read"}, "edit": {"member", "read", "edit"}}

# Public routes that never answer with JSON, and whose kind a bare GET does not show.
NOT_JSON = re.compile(r"/(region|language|logo|search\.rss|websub/.*"
                      r"|alerts|(confirm|preferences|unsubscribe|opened|follow)/.*)")


@pytest.fixture(scope="module")
def routes(stack):
    listing = subprocess.run([stack.build / "tidings.fcgi", "--routes"], capture_output=True, text=True, check=True)
    return [tuple(line.split()) for line in listing.stdout.splitlines()]


def guarded(routes, console):
    chosen = [(method, path.replace("{id}", "999").replace("{name}", "x"), access) for method, path, access in routes
              if access not in ("public", "guest") and path.startswith("/admin") == console]
    assert len(chosen) > 50
    return chosen


def test_the_console_and_the_api_have_no_open_route_but_signing_in(routes):
    ours = [route for route in routes if route[1].startswith(("/admin", "/api"))]
    assert [route for route in ours if route[2] in ("public", "guest")] == [
        ("GET", "/admin/sign-in", "guest"), ("POST", "/admin/sign-in", "guest")]
    assert [route for route in ours if route[0] != "GET" and route[2] == "read"] == []
    assert {access for _, path, access in ours if re.search("account[s_]|/key|changes|/secret", path)} == {"admin"}
    assert len({route[:2] for route in routes}) == len(routes)


def test_every_guarded_route_refuses_a_stranger(site, routes):
    admin, key = Visitor(site, "admin"), Api(site).key
    stranger = Visitor(site)
    stranger.get("/admin/sign-in")  # and so has a cookie, and a CSRF token that fits it
    for method, path, _ in guarded(routes, console=True):
        with_key = site.get(path, {"Authorization": f"Bearer {key}"}, method, "" if method == "POST" else None)
        for reply in with_key, stranger.post(path) if method == "POST" else stranger.get(path):
            assert (reply.status, reply.headers["Location"].split("?")[0], reply.body) == (303, "/admin/sign-in", b"")
    for method, path, _ in guarded(routes, console=False):
        wrong = {"Authorization": f"Bearer {key[:-2]}"}
        assert [admin.request(path, method, "").status, site.get(path, wrong, method, "").status] == [401, 401], path


@pytest.mark.parametrize("role", ["editor", "sender"])
def test_every_page_and_form_admits_only_the_right_role(site, routes, role):
    visitor = Visitor(site, role)
    for method, path, access in guarded(routes, console=True):
        if path != "/admin/sign-out":
            reply = visitor.post(path, _back="/admin/account") if method == "POST" else visitor.get(path)
            assert (reply.status == 403) == (access not in ALLOWED[role]) and reply.status < 500, path


@pytest.mark.parametrize("scope", ["read", "edit", "campaigns"])
def test_every_api_route_admits_only_the_right_scope(site, routes, scope):
    api = Api(site, scope)
    for method, path, access in guarded(routes, console=False):
        reply = api.request(method, path, "")
        assert (reply.status == 403) == (access not in ALLOWED[scope]) and reply.status < 500, (method, path)


def test_every_form_needs_its_csrf_token(site, routes):
    admin = Visitor(site, "admin")
    for method, path, _ in guarded(routes, console=True):
        if method == "POST":
            assert admin.post(path, _csrf="").status == 403, path
    assert site.sql("SELECT action FROM change_record") == [("sign_in",)]


def test_every_json_route_is_described(site, routes):
    articles.add(site)
    document = site.get("/openapi.json").json()
    described = {(method.upper(), path): entry for path, methods in document["paths"].items()
                 for method, entry in methods.items()}
    assert set(described) <= {route[:2] for route in routes}
    assert len({entry["operationId"] for entry in described.values()}) == len(described)
    missing = []
    for method, path, access in routes:
        if entry := described.get((method, path)):
            scopes = [need["apiKey"] for need in entry["security"] if "apiKey" in need]
            assert scopes == {"public": [], "member": [[]]}.get(access, [[access]]), path
        elif not path.startswith("/admin") and not NOT_JSON.fullmatch(path):
            reply = site.get(path.replace("{id}", "1"), method=method, body="")
            if reply.status >= 400 or "json" in reply.headers.get_content_type():
                missing.append((method, path))
    assert missing == []
