"""A site as a shared host gives it: an ordinary role with five connections, its own databases, and plain CGI."""
import contextlib
import json
import pathlib
import secrets
import shutil
import subprocess
import tempfile

from tests.support.stack import OFFLINE, PATIENT, environment
from tests.support.web import parse_cgi

URL = "http://127.0.0.1:9/news"  # never asked


class Tenant:
    """It borrows the stack's PostgreSQL, and has the parts of Stack that the other helpers use."""

    def __init__(self, stack, databases=1):
        self.stack, self.build, self.url = stack, stack.build, URL
        self.role = f"tenant_{secrets.token_hex(4)}"
        self.names = [self.role, f"{self.role}_likes"][:databases]
        self.database, self.likes_database = (stack.postgres.url_of(self.names[at], self.role) for at in (0, -1))
        self.home = pathlib.Path(tempfile.mkdtemp(prefix="tidings-tenant-")).resolve()
        self.conf, self.pictures = self.home / "tidings.conf", self.home / "pictures"
        self.env = environment(OFFLINE, PATIENT, {"TIDINGS_CONF": self.conf,
                                                  "TIDINGS_WEB_SHARED_FILE": self.home / "shared"})

    def __enter__(self):
        self.stack.sql(f"CREATE ROLE {self.role} LOGIN CONNECTION LIMIT 5")
        for name in self.names:
            self.stack.sql(f"CREATE DATABASE {name} OWNER {self.role}")
        return self

    def __exit__(self, *_):
        for name in self.names:
            self.stack.sql(f"DROP DATABASE {name} WITH (FORCE)")
        self.stack.sql(f"DROP ROLE {self.role}")
        shutil.rmtree(self.home)

    def command(self, *args):
        return [str(self.build / "tidings"), *map(str, args)]

    def cli(self, *args, env=None, check=True, stdin="", **options):
        done = subprocess.run(self.command(*args), env=environment(self.env, env), input=stdin, capture_output=True,
                              encoding="utf-8", errors="replace", timeout=300, **options)
        assert not check or done.returncode == 0, f"{done.args} exited with {done.returncode}:\n{done.stderr}"
        return done

    def cli_json(self, *args, **options):
        return [json.loads(line) for line in self.cli(*args, "--json", **options).stdout.split("\n") if line]

    def refusal(self, *args, code=1, **options):
        done = self.cli(*args, check=False, **options)
        assert done.returncode == code, done.stdout + done.stderr
        return done.stderr

    @property
    def init_options(self):
        likes = ["--likes-database", self.likes_database] if len(self.names) > 1 else []
        return ["--url", self.url, "--database", self.database, *likes]

    def init(self, *more, **options):
        return self.cli_json("init", *self.init_options, *more, **options)[0]

    def connect(self):
        return contextlib.closing(self.stack.connect(self.database))

    def sql(self, statement, params=None):
        return self.stack.sql(statement, params, self.database)

    def likes_sql(self, statement, params=None):
        return self.stack.sql(f"SET search_path = tidings_likes, public; {statement}", params, self.likes_database)

    def get(self, path, headers=None, method="GET", body=None):
        body = body.encode() if isinstance(body, str) else body or b""
        request = {f"HTTP_{name.upper().replace('-', '_')}": value for name, value in (headers or {}).items()}
        request |= {"GATEWAY_INTERFACE": "CGI/1.1", "REQUEST_METHOD": method, "REQUEST_URI": f"/news{path}",
                    "CONTENT_LENGTH": len(body), "CONTENT_TYPE": request.pop("HTTP_CONTENT_TYPE", None)}
        program = "tidings-likes.fcgi" if path.startswith("/likes/") else "tidings.fcgi"
        return parse_cgi(subprocess.run([self.build / program], env=environment(self.env, request), input=body,
                                        capture_output=True, timeout=60).stdout)


def graphql(site, query, token=None):
    """For a Tenant or a Stack."""
    headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
    reply = site.get("/likes/graphql", headers, "POST", json.dumps({"query": query}))
    assert reply.status == 200 and "errors" not in reply.json(), reply.text
    return reply.json()["data"]
