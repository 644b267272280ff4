"""Who gets in: accounts, sessions, CSRF, throttling and API keys."""
import concurrent.futures
import json

import pytest

from conf.stack.console import sign_in_words
from tests.support.console import PASSWORD, Api, Visitor, add_account
from tests.support.web import cgi, problem


def from_address(site, address):
    """A visitor who comes through plain CGI, where a test can say who the client is."""
    def send(path, headers, method, body):
        body = (body or "").encode()
        variables = {"HTTP_" + name.upper().replace("-", "_"): value for name, value in headers.items()}
        return cgi(site, path, variables | {"REMOTE_ADDR": address, "REQUEST_METHOD": method,
                                            "CONTENT_LENGTH": len(body)}, body=body)
    return Visitor(site, send=send)


def is_signed_in(visitor):
    return visitor.get("/admin/account").status == 200


def test_there_is_no_way_in_until_the_shell_makes_one(site):
    visitor = Visitor(site)
    assert "password is wrong" in visitor.sign_in("admin", "admin").text
    password = site.cli("account", "add", "Ada").stdout.strip()
    (stored,), = site.sql("SELECT password_hash FROM account")
    assert stored.startswith("scrypt$15$8$3$") and password not in stored

    before = visitor.cookies["console"]
    reply = visitor.sign_in(" ADA ", password, next="/admin/keys?x=1")
    assert (reply.status, reply.headers["Location"]) == (303, "/admin/keys?x=1")
    assert all("HttpOnly; SameSite=Lax" in line and "Path=/admin" in line
               for line in reply.headers.get_all("Set-Cookie"))
    assert visitor.cookies["console"] != before and is_signed_in(visitor)
    assert visitor.cookies["console"] not in str(site.sql("SELECT * FROM account_session"))


def test_the_private_stack_tells_its_password_for_as_long_as_it_holds(site):
    words = sign_in_words(site.private)
    assert sign_in_words(site.private) == words
    assert Visitor(site).sign_in("admin", words.split()[-1]).status == 303
    assert (site.state / "console-password").read_text().split() == words.split()[-1:]
    assert (site.state / "console-password").stat().st_mode & 0o077 == 0
    site.cli("account", "password", "admin")
    assert "that you set" in sign_in_words(site.private) and not (site.state / "console-password").exists()


@pytest.mark.parametrize("target", ["//elsewhere.example/admin", "https://elsewhere.example", "/administer",
                                    "/admin/\\elsewhere.example", "/admin\r\nSet-Cookie: a=b"])
def test_signing_in_leads_only_into_the_console(site, target):
    assert Visitor(site).sign_in(add_account(site, "admin"), next=target).headers["Location"] == "/admin"


def test_a_session_ends_with_time_idleness_or_signing_out(site):
    for ending in "expires_at = now()", "seen_at = now() - interval '13 hours'":
        visitor = Visitor(site, "editor")
        site.sql(f"UPDATE account_session SET {ending}")
        assert visitor.get("/admin/account").headers["Location"] == "/admin/sign-in?next=%2Fadmin%2Faccount"
    visitor = Visitor(site, "editor")
    stolen = dict(visitor.cookies)
    visitor.post("/admin/sign-out")
    visitor.cookies = stolen
    assert not is_signed_in(visitor)


def test_a_new_password_ends_every_other_session(site):
    here, there = Visitor(site, "editor"), Visitor(site, "editor")
    new = "café au lait, s'il vous plaît"
    assert "Current password is wrong" in here.do("password_change", current="guess", password=new, repeat=new).text
    assert "12 to 256" in here.do("password_change", current=PASSWORD, password="short", repeat="short").text
    assert is_signed_in(there)
    assert here.do("password_change", current=PASSWORD, password=new, repeat=new).status == 303
    assert (is_signed_in(here), is_signed_in(there)) == (True, False)
    assert there.sign_in("editor", new.replace("é", "e\u0301")).status == 303
    assert "lait" not in str(site.sql("SELECT * FROM change_record"))

    site.cli("account", "password", "editor", "--stdin", stdin=PASSWORD + "\r\n")
    assert not is_signed_in(here) and here.sign_in("editor").status == 303


def test_a_form_needs_its_own_sessions_token_and_our_own_page(site):
    admin, other = Visitor(site, "admin"), Visitor(site, "admin")
    key = {"name": "x", "scopes": "read"}
    assert admin.do("key_add", _csrf=other.token, **key).status == 403
    assert admin.do("key_add", headers={"Sec-Fetch-Site": "same-site"}, **key).status == 403
    assert Visitor(site).post("/admin/sign-in", name="admin", password=PASSWORD).status == 403
    assert admin.request("/api/keys", "POST", json.dumps(key)).status == 401
    assert site.sql("SELECT count(*) FROM api_key") == [(0,)]
    assert "tdk_" in admin.do("key_add", **key).text


def test_one_client_is_throttled_and_locks_nobody_else_out(site):
    add_account(site, "admin")
    stranger = from_address(site, "192.0.2.7")
    stranger.get("/admin/sign-in")
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: stranger.post("/admin/sign-in", name="admin", password="guess"), range(13)))
    assert sorted(reply.status for reply in replies) == [200] * 10 + [429] * 3
    refused = stranger.sign_in("admin")
    assert refused.status == 429 and 0 < int(refused.headers["Retry-After"]) <= 900
    assert site.sql("SELECT attempts FROM sign_in_attempt ORDER BY 1") == [(10,), (14,)]
    assert "192.0.2" not in str(site.sql("SELECT * FROM sign_in_attempt"))
    assert from_address(site, "198.51.100.9").sign_in("admin").status == 303
    site.sql("UPDATE sign_in_attempt SET until = now()")
    assert stranger.sign_in("admin").status == 303


def test_an_account_under_attack_still_admits_its_own_browser(site):
    owner = Visitor(site, "admin")
    owner.post("/admin/sign-out")
    for client in range(3):
        stranger = from_address(site, f"192.0.2.{client}")
        stranger.get("/admin/sign-in")
        for _ in range(10):
            assert stranger.post("/admin/sign-in", name="admin", password="guess").status == 200
    assert from_address(site, "198.51.100.9").sign_in("admin").status == 429
    assert owner.sign_in("admin").status == 303
    password = site.cli("account", "password", "admin").stdout.strip()
    assert from_address(site, "198.51.100.9").sign_in("admin", password).status == 303


def test_the_last_admin_stays(site):
    add_account(site, "admin", "ada")
    api = Api(site)
    assert "last admin" in api.refusal("DELETE", "/api/accounts/1")
    assert "last admin" in api.refusal("PATCH", "/api/accounts/1", role="editor")
    assert "last admin" in site.cli("account", "remove", "ada", check=False).stderr
    add_account(site, "admin", "grace")
    with concurrent.futures.ThreadPoolExecutor(2) as pool:
        replies = pool.map(lambda number: api.request("DELETE", f"/api/accounts/{number}"), (1, 2))
    assert sorted(reply.status for reply in replies) == [200, 400]


def test_a_changed_or_removed_account_loses_its_rights_at_once(site):
    add_account(site, "admin", "ada")
    visitor = Visitor(site, "admin")
    site.cli("account", "role", "admin", "sender")
    assert visitor.get("/admin/keys").status == 403
    site.cli("account", "remove", "admin")
    assert not is_signed_in(visitor)
    assert [account["name"] for account in site.cli_json("account", "list")] == ["ada"]


def test_a_key_is_hashed_and_can_expire_be_rotated_and_be_revoked(site):
    api = Api(site)

    def status(key):
        return site.get("/api/errands/1", {"Authorization": f"Bearer {key['key']}"}).status

    old = api.post("/api/keys", name="deploy", scopes=["edit"], days=30)
    new = api.post(f"/api/keys/{old['id']}/rotate", overlap_hours=1)
    assert (status(old), status(new), new["scopes"]) == (404, 404, ["edit"])
    assert old["key"] not in str([site.sql(f"SELECT * FROM {table}") for table in ("api_key", "change_record")])
    site.sql("UPDATE api_key SET expires_at = expires_at - interval '61 minutes'")
    assert (status(old), status(new)) == (401, 404)
    site.cli("key", "revoke", new["id"])
    assert "revoked" in problem(site.get("/api/keys", {"Authorization": f"Bearer {new['key']}"}), 401)
    assert [key["state"] for key in site.cli_json("key", "list")] == ["active", "revoked", "expired"]
    assert [(change["actor"], change["action"]) for change in api.get("/api/changes")["changes"]] == [
        ("the shell", "key_revoke"), ("key 1", "key_rotate"), ("key 1", "key_add"), ("the shell", "key_add")]
    api.validate()
