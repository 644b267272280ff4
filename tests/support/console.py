"""Ways into the console and the operator's API."""
import base64
import hashlib
import http.cookies
import json
import re
import urllib.parse

from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.support import node

PASSWORD = "correct horse battery"


def add_account(site, role, name=None):
    """Named after its role. Its hash is Python's, and cheap, since a hash states its own cost."""
    key = hashlib.scrypt(PASSWORD.encode(), salt=b"salt", n=16, r=1, p=1, dklen=32)
    stored = "scrypt$4$1$1$salt$" + base64.urlsafe_b64encode(key).decode().rstrip("=")
    site.sql("INSERT INTO account (name, role, password_hash) VALUES (%s, %s, %s) ON CONFLICT DO NOTHING",
             (name or role, role, stored))
    return name or role


class Visitor:
    """A browser without the browser: it keeps cookies and sends the CSRF token. With a role, it signs in."""

    def __init__(self, site, role=None, send=None):
        self.send = send or site.get
        self.cookies = {}
        self.token = ""
        if role:
            assert self.sign_in(add_account(site, role)).status == 303
            self.get("/admin/account")

    def request(self, path, method="GET", body=None, headers=None):
        cookie = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        reply = self.send(path, {"Cookie": cookie, "Accept": "text/html"} | (headers or {}), method, body)
        for line in reply.headers.get_all("Set-Cookie", []):
            self.cookies |= {name: morsel.value for name, morsel in http.cookies.SimpleCookie(line).items()}
        if found := re.search(rb'name="_csrf" value="([^"]+)"', reply.body):
            self.token = found[1].decode()
        return reply

    def get(self, path):
        return self.request(path)

    def post(self, path, headers=None, **fields):
        body = urllib.parse.urlencode({"_csrf": self.token} | fields, doseq=True)
        return self.request(path, "POST", body, {"Content-Type": "application/x-www-form-urlencoded"} | (headers or {}))

    def do(self, operation, **fields):
        """Sends an operation's form; `_id` is the id in its path."""
        return self.post(f"/admin/do/{operation}", **{"_back": "/admin/account"} | fields)

    def sign_in(self, name, password=PASSWORD, **fields):
        self.get("/admin/sign-in")
        return self.post("/admin/sign-in", name=name, password=password, **fields)


def multipart(**fields):
    """The headers and body of an upload; a value in bytes is a file."""
    body = b""
    for name, value in fields.items():
        filename = '; filename="a; name=b.txt"' if isinstance(value, bytes) else ""
        body += f'--cut\r\nContent-Disposition: form-data; name="{name}"{filename}\r\n\r\n'.encode()
        body += (value if filename else str(value).encode()) + b"\r\n"
    return {"Content-Type": "multipart/form-data; boundary=cut"}, body + b"--cut--\r\n"


class Api:
    """A client with a key of those scopes. It remembers each reply, for validate()."""

    def __init__(self, site, scopes="admin"):
        self.site = site
        self.key = site.cli("key", "add", "tests", "--scopes", scopes).stdout.strip()
        self.replies = []

    def request(self, method, path, body=None, headers=None):
        reply = self.site.get(path, {"Authorization": f"Bearer {self.key}"} | (headers or {}), method, body)
        self.replies.append((method, path, reply))
        return reply

    def call(self, method, path, fields=None):
        """The JSON of a reply that must be a success. With a value in bytes, the fields go as an upload."""
        if any(isinstance(value, bytes) for value in (fields or {}).values()):
            headers, body = multipart(**fields)
        else:
            headers, body = None, json.dumps(fields) if fields else None
        reply = self.request(method, path, body, headers)
        assert reply.status < 300, reply.text
        return reply.json()

    def get(self, path, **query):
        return self.call("GET", path + ("?" + urllib.parse.urlencode(query) if query else ""))

    def post(self, path, **fields):
        return self.call("POST", path, fields)

    def put(self, path, **fields):
        return self.call("PUT", path, fields)

    def patch(self, path, **fields):
        return self.call("PATCH", path, fields)

    def delete(self, path):
        return self.call("DELETE", path)

    def refusal(self, method, path, status=400, **fields):
        """Why that request is refused."""
        reply = self.request(method, path, json.dumps(fields) if fields else None)
        assert reply.status == status, reply.text
        return reply.json()["detail"]

    def finish(self, errand, state="done"):
        """Runs the job, and gives the errand's result, or its error."""
        self.site.cli("errands")
        errand = self.get(f"/api/errands/{errand['id']}")
        assert errand["state"] == state, errand
        return errand["result"] or errand["error"]

    def validate(self):
        """Checks every reply so far against /openapi.json, and returns the ids of the operations that succeeded."""
        document = self.site.get("/openapi.json").json()
        operations = {entry["operationId"]: entry for path in document["paths"].values() for entry in path.values()}
        cases, succeeded = [], set()
        for method, path, reply in self.replies:
            entry = next(methods[method.lower()] for pattern, methods in document["paths"].items()
                         if method.lower() in methods and re.fullmatch(
                             pattern.replace("{id}", r"\d+").replace("{name}", "[^/]+"), path.split("?")[0]))
            response = entry["responses"][str(reply.status) if reply.status < 400 else "default"]
            if reply.status < 400:
                succeeded.add(entry["operationId"])
            if "json" in reply.headers.get_content_type():
                schema = response["content"][reply.headers.get_content_type()]["schema"]
                cases.append({"name": f"{method} {path}", "schema": schema, "value": reply.json()})
            if entry["operationId"] == "errand_get" and (errand := reply.json()).get("result"):
                cases.append({"name": errand["kind"], "schema": operations[errand["kind"]]["x-errand-result"],
                              "value": errand["result"]})
        assert node.ask("validate_replies.js", {"components": document["components"], "cases": cases}) == []
        return succeeded


def sign_in(driver, site, role="admin"):
    """In Chromium."""
    driver.get(f"{site.url}/admin/sign-in")
    driver.find_element(By.NAME, "name").send_keys(add_account(site, role))
    driver.find_element(By.NAME, "password").send_keys(PASSWORD)
    press(driver, "Sign in")


def press(driver, caption, within=None):
    """Clicks the visible button or link with that caption, and waits for the page that it leads to."""
    button, leaves, page = driver.execute_script("""
        const button = [...(arguments[1] ?? document).querySelectorAll("button, a")].find((node) =>
            node.checkVisibility() && node.textContent.trim().replace(/\\s+/g, " ") == arguments[0]);
        return [button, !button.hasAttribute("popovertarget"), performance.timeOrigin]""", caption, within)
    button.click()
    if leaves:
        WebDriverWait(driver, 30, 0.02, [WebDriverException]).until(lambda _: driver.execute_script(
            "return document.readyState == 'complete' && performance.timeOrigin != arguments[0]", page))
