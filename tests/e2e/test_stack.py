"""`make run`, `make start` and `make stop`, as an operator uses them."""
import contextlib
import gzip
import os
import pathlib
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile

import pytest

from conf.stack import CHECKOUT, net, settings
from conf.stack.account import Account
from conf.stack.process import birth_of, wait_until
from conf.stack.stack import Options, PrivateStack
from conf.stack.state import State
from tests.samples import newsroom
from tests.support import docs
from tests.support.publisher import rss
from tests.support.stack import BUILD, OFFLINE, environment, http_request

PARTS = ["postgres", "redis", "memcached", "app", "likes", "web"]
IS_ROOT = os.geteuid() == 0
NOBODY = pwd.getpwnam("nobody")
# Without the outer make's flags, and with the stack's own fetch.allow.
ENV = {"MAKEFLAGS": None, "MFLAGS": None, "MAKELEVEL": None, "TIDINGS_FETCH_PUBLIC": "off"}


class Checkout:
    """A copy of the tree, already built, in a home folder that only its owner can enter."""

    def __init__(self, home, account):
        self.home, self.account = home, account
        self.path = home / "my projects" / ("long-" * 20) / "it's tidings"
        for name in "conf", "www", "tests/samples":
            shutil.copytree(CHECKOUT / name, self.path / name)
        (self.path / "build").mkdir()
        for name in "Makefile", "tests/__init__.py":
            shutil.copy(CHECKOUT / name, self.path / name)
        for name in "tidings", "tidings.fcgi", "tidings-likes.fcgi":
            shutil.copy(BUILD / name, self.path / "build")
        (self.path / "conf/build/programs.mk").write_text("BUILD = build\nprograms:\n\t@:\n")
        (self.path / "conf/build/likes.mk").write_text("")
        for path in home, *home.rglob("*"):
            os.chown(path, account.uid, account.gid)
        self.port = net.free_port()
        self.state = self.path / "var"
        self.stack = PrivateStack(Options(self.state))

    def popen(self, target, *variables, env=None, prefix=()):
        command = [*prefix, "make", target, f"PORT={self.port}", "FEEDS=none", "SCHEDULE=off", *variables]
        return subprocess.Popen(command, cwd=self.path, env=environment(ENV, env), encoding="utf-8",
                                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                start_new_session=True, **self.account.popen_arguments())

    def make(self, *arguments, succeeds=True, **options):
        with self.popen(*arguments, **options) as make:
            output = make.stdout.read()
        assert (make.returncode == 0) == succeeds and "Traceback" not in output, output
        return output

    def pids(self):
        return {name: int((self.state / f"run/{name}.pid").read_text()) for name in PARTS}

    def processes(self):
        return {pid for part in self.stack.parts for pid in part.process.members()}

    def get(self, path, headers=None):
        return http_request(self.port, path, headers)


@contextlib.contextmanager
def checkout_of(account):
    with tempfile.TemporaryDirectory(prefix="tidings-home-") as home:
        copy = Checkout(pathlib.Path(home), account)
        try:
            yield copy
        finally:
            copy.make("stop")


@pytest.fixture(scope="module")
def shared_checkout():
    with checkout_of(Account.current()) as copy:
        yield copy


@pytest.fixture
def running(shared_checkout):
    shared_checkout.make("start")
    return shared_checkout


def alive(pids):
    return [pid for pid in pids if birth_of(pid)]


def read_until_announced(make):
    lines = []
    while not lines or "To stop" not in lines[-1]:
        lines.append(make.stdout.readline())
        assert lines[-1], "".join(lines)
    return "".join(lines)


def test_run_shows_news_at_once_and_ctrl_c_ends_everything():
    """For an ordinary user, even when root runs the tests."""
    with checkout_of(Account(NOBODY.pw_uid, NOBODY.pw_gid) if IS_ROOT else Account.current()) as copy:
        with copy.popen("run", "FEEDS=samples", "SCHEDULE=on") as make:
            try:
                assert f"http://127.0.0.1:{copy.port}/" in read_until_announced(make)
                articles = copy.get("/feed?limit=100").json()["articles"]
                assert len({article["title"] for article in articles}) == 100
                assert int(copy.stack.postgres.query("SELECT count(*) FROM article")) >= len(newsroom.STORIES)
                assert f"allow = 127.0.0.1:{copy.stack.samples.port}\n" in copy.stack.state.conf.read_text()
                assert copy.stack.running() == ["postgres", "redis", "memcached", "samples", "app", "likes",
                                                "web", "jobs"]
                processes = copy.processes()
            finally:
                os.killpg(make.pid, signal.SIGINT)
        assert alive(processes) == []
        assert list(copy.state.glob("run/*.pid")) == []


def test_the_docs_lead_to_a_second_stack_of_real_news(shared_checkout, web):
    copy, port = shared_checkout, net.free_port()
    (copy.path / "real.txt").write_text(web.url("/listed"))
    added = web.serve("/added", rss(home=web.url("/", "added.localhost")))
    swaps = {"starter": "real.txt SCHEDULE=off", "8081": port, "8080": port, "news.example.org": added}
    in_background = docs.adapted(*docs.examples("development.md", "The private stack"), swaps)
    run, meanwhile = docs.adapted(docs.examples("README.md", "Tidings")[1], swaps).split("\n\n")
    env = OFFLINE | {"no_proxy": "*"}
    try:
        assert "Sources" in docs.shell(in_background, cwd=copy.path, env=environment(ENV, env))
        with copy.popen(*run.partition("#")[0].split()[1:], f"PORT={port}", env=env) as make:
            try:
                read_until_announced(make)
                assert '"stories":' in docs.shell(meanwhile, cwd=copy.path, env=environment(ENV, env))
                assert PrivateStack(Options(copy.state / "real")).postgres.query("SELECT count(*) FROM source") == "2"
            finally:
                os.killpg(make.pid, signal.SIGINT)
    finally:
        copy.make("stop", "STATE=var/real")


def test_it_serves_from_a_closed_home_folder_beside_another_stack(running, stack):
    assert running.get("/readyz").status == stack.get("/readyz").status == 200
    assert running.home.stat().st_mode & 0o777 == 0o700
    assert running.stack.running() == PARTS
    assert running.stack.postgres.query("SELECT current_setting('fsync'), current_setting('server_encoding'), "
                                        "current_setting('listen_addresses')") == "on|UTF8|"


def test_assets_are_compressed_and_cacheable(running):
    path = max((CHECKOUT / "www/assets").glob("*.css"), key=lambda each: each.stat().st_size)
    reply = running.get(f"/assets/{path.name}", {"Accept-Encoding": "gzip"})
    assert gzip.decompress(reply.body) == path.read_bytes()
    assert "max-age" in reply.headers["Cache-Control"] and reply.headers["Content-Type"].startswith("text/css")


def test_other_users_cannot_reach_the_servers(stack):
    for server in stack.postgres, stack.redis, stack.memcached, stack.app, stack.likes:
        assert server.socket.is_socket()
        assert server.socket.parent.stat().st_mode & 0o077 == 0
    assert stack.conf.stat().st_mode & 0o077 == 0


def test_start_keeps_what_runs_and_replaces_what_was_killed(running):
    running.stack.postgres.query("CREATE TABLE kept AS SELECT 42")
    first = running.pids()
    running.stack.redis.freeze()
    running.make("start")
    assert running.pids() == first

    # Frozen, the children of PostgreSQL and of the FastCGI program cannot notice that they are orphans.
    old_processes = running.processes()
    running.stack.postgres.freeze()
    running.stack.app.freeze()
    for pid in first.values():
        os.kill(pid, signal.SIGKILL)
    running.make("start")
    assert len(old_processes) > len(PARTS) and alive(old_processes) == []
    assert running.get("/feed").status == 200
    assert running.stack.postgres.query("TABLE kept") == "42"


def test_a_reused_pid_is_left_alone(running):
    old = running.pids()["postgres"]
    running.stack.postgres.kill()
    with subprocess.Popen(["sleep", "600"], cwd="/", **Account.unprivileged().popen_arguments()) as bystander:
        try:
            for path in [*running.state.glob("run/postgres.*"), running.state / "postgres/data/postmaster.pid",
                         *running.state.glob("postgres/*.lock")]:
                path.write_text(path.read_text().replace(str(old), str(bystander.pid), 1))
            running.make("start")
            assert running.get("/readyz").status == 200
            running.make("stop")
            assert bystander.poll() is None
        finally:
            bystander.kill()


def test_as_root_it_needs_no_more_than_a_container_gives(running):
    """An ordinary user has no capabilities to drop, so for one this is a plain restart."""
    container = ["setpriv", "--bounding-set=-all,+chown,+dac_override,+fowner,+kill,+setgid,+setuid"] if IS_ROOT else []
    running.make("stop")
    running.make("start", prefix=container)
    orphans = running.stack.postgres.process.members()
    running.stack.postgres.freeze()
    os.kill(running.pids()["postgres"], signal.SIGKILL)
    running.make("start", prefix=container)
    assert alive(orphans) == [] and running.get("/readyz").status == 200


def test_edits_and_variables_reach_the_site_and_the_port_moves(running):
    conf = running.state / "tidings.conf"
    conf.write_text(conf.read_text().replace("[site]\n", "[site]\nname = Edited Gazette\n"))
    old_port, running.port = running.port, net.free_port()
    running.make("start", env={"TIDINGS_CONF": "/no/such/file", "PGHOST": "/nowhere"})
    assert "Edited Gazette" in running.get("/latest").text
    assert f"http://127.0.0.1:{running.port}/" in running.get("/feed.atom").text
    assert net.port_problem(old_port) is None

    running.make("start", env={"TIDINGS_SITE_NAME": "Variable Herald"})
    assert "Variable Herald" in running.get("/latest").text


def test_a_site_of_real_news_gets_no_samples_unasked(running):
    (running.path / "feeds.txt").write_text("https://courier.example/feed\n")
    running.make("start", "FEEDS=feeds.txt")
    assert "invented" not in running.make("start", "FEEDS=")
    assert running.stack.postgres.query("SELECT count(*) FROM source") == "1"


def test_a_failed_start_stops_only_what_it_began(running):
    kept = running.pids()["postgres"]
    running.stack.redis.stop()
    output = running.make("start", env={"TIDINGS_FETCH_TIMEOUT": "soon"}, succeeds=False)
    assert "TIDINGS_FETCH_TIMEOUT" in output
    assert "redis" not in running.stack.running() and running.stack.postgres.process.pid == kept


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_run_stops_it_all_on_other_signals_too(shared_checkout, number):
    with shared_checkout.popen("run") as make:
        try:
            read_until_announced(make)
            processes = shared_checkout.processes()
        finally:
            os.killpg(make.pid, number)
    assert wait_until(lambda: not alive(processes), 60)


@pytest.mark.parametrize("variable, words", [
    ("PORT=http", "PORT=http is not a port"),
    ("PORT=65536", "PORT=65536 is not a port"),
    ("SCHEDULE=daily", "SCHEDULE=daily is neither on nor off"),
    ("FEEDS=sampels", "FEEDS=sampels is not samples, starter, none or a file"),
    ("STATE=Makefile", "STATE=Makefile is not a folder"),
    ("STATE=", "STATE is empty"),
])
def test_a_bad_value_is_named(shared_checkout, variable, words):
    assert words in shared_checkout.make("start", variable, succeeds=False)


def test_a_port_in_use_is_named_before_anything_starts(shared_checkout):
    with socket.create_server((net.HOST, 0)) as taken:
        port = taken.getsockname()[1]
        output = shared_checkout.make("start", f"PORT={port}", "STATE=other", succeeds=False)
    assert f"Port {port} is already in use" in output
    assert list(shared_checkout.path.glob("other/run/*.pid")) == []


def test_plain_make_names_a_missing_package(shared_checkout, tmp_path):
    output = shared_checkout.make("all", env={"PKG_CONFIG_LIBDIR": tmp_path, "PKG_CONFIG_PATH": None}, succeeds=False)
    assert "Missing packages:" in output and "libpq-dev" in output


@pytest.mark.parametrize("edited, expected", [
    ("[site]\nurl = old\n", "[site]\nurl = new\n"),
    ("[ Site ]\r\n  URL: old ; ours\r\nname = A\r\n", "[ Site ]\r\n  URL: new ; ours\r\nname = A\r\n"),
    ("\ufeff[site]\nurl = old\n", "\ufeff[site]\nurl = new\n"),
    ("site.url = old", "site.url = new\n"),
    ("[site]\nurl = https://news.example\n", "[site]\nurl = https://news.example\n"),
    ("[site]\n# url = old\n", "[site]\nurl = new\n# url = old\n"),
    ("[database]\nurl = old\n", "[database]\nurl = old\n\n[site]\nurl = new\n"),
])
def test_the_stack_changes_only_the_values_that_it_wrote(tmp_path, edited, expected):
    state = State(tmp_path)
    settings.write(state, {"site.url": "old"})
    state.conf.write_bytes(edited.encode())
    settings.write(state, {"site.url": "new"})
    assert state.conf.read_bytes().decode() == expected
