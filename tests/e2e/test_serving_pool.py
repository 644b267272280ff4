"""The pool of workers: how it follows the load, and how it is reloaded."""
import concurrent.futures
import contextlib
import json
import os
import pathlib
import signal
import socket
import struct
import subprocess

import pytest

from conf.stack.process import wait_until
from conf.stack.programs import FastCgi
from tests.support.load import Load
from tests.support.servers import running

PATIENCE = 30


class Pool(FastCgi):
    """In the place of the stack's own, with a program and settings that a test may change."""

    def __init__(self, site, folder):
        super().__init__(site.private.state, "app", site.env, folder / "tidings.fcgi")
        self.site, self.conf, self.options = site, folder / "tidings.conf", []
        self.path.symlink_to(site.build / "tidings.fcgi")

    def command(self):
        return [str(self.path), "--config", str(self.conf), "--listen", str(self.socket), *self.options]

    def configure(self, *lines):
        self.conf.write_text("\n".join([self.site.conf.read_text(), *lines, ""]))

    def install(self, content):
        """As a package manager does."""
        draft = self.path.with_name("draft")
        draft.write_bytes(content)
        draft.chmod(0o755)
        draft.replace(self.path)

    def children(self):
        return self.process.members() - {self.process.pid}

    def await_size(self, count):
        assert wait_until(lambda: len(self.children()) == count, PATIENCE), self.children()

    def events(self, name):
        lines = self.log.read_bytes()[self._log_start:].splitlines()
        return [line for line in map(json.loads, lines) if line["event"] == name]

    def reload(self, outcome="reloaded"):
        """Returns the line of the log."""
        before = len(self.events(outcome))
        os.kill(self.process.pid, signal.SIGHUP)
        assert wait_until(lambda: len(self.events(outcome)) > before, PATIENCE), self.log.read_text()[-2000:]
        return self.events(outcome)[-1]


@pytest.fixture
def pool(site, tmp_path):
    site.app.stop()
    pool = Pool(site, tmp_path)
    pool.configure()
    pool.env |= {"TIDINGS_WEB_MIN_WORKERS": "2", "TIDINGS_WEB_MAX_WORKERS": "5", "TIDINGS_WEB_PAGE_TTL": "0"}
    return pool


@contextlib.contextmanager
def held_up(site, requests):
    """Each keeps a worker busy, if it gets one, until the block ends. All must then be answered."""
    with concurrent.futures.ThreadPoolExecutor(requests) as clients, contextlib.closing(site.connect()) as connection:
        connection.cursor().execute("BEGIN; LOCK article")
        replies = [clients.submit(site.get, f"/feed?limit={number + 1}") for number in range(requests)]
        yield lambda count: wait_until(lambda: len(site.sql("SELECT 1 FROM pg_locks WHERE NOT granted")) == count,
                                       PATIENCE)
    assert [reply.result().status for reply in replies] == [200] * requests


def test_the_pool_grows_to_its_limit_and_shrinks_when_idle(site, pool):
    pool.env["TIDINGS_WEB_WORKER_IDLE"] = "0.3"
    with running(pool):
        pool.await_size(2)
        with held_up(site, 8) as waiting:
            assert waiting(5) and len(pool.children()) == 5
        pool.await_size(2)
        assert max(line["workers"] for line in pool.events("workers changed")) == 5
        assert site.get("/readyz").status == 200 and not pool.events("worker died")


def test_a_fixed_number_stays_fixed(site, pool):
    pool.options = ["--workers", "1"]
    with running(pool), held_up(site, 3) as waiting:
        assert waiting(1)
        pool.configure("site.region = Atlantis")
        for _ in range(2):  # between the two, the master has seen that its one worker is busy
            pool.reload("reload refused")
        assert len(pool.children()) == 1


def test_a_reload_under_load_takes_new_settings_and_a_new_program(site, pool):
    with running(pool), Load(lambda: site.get("/feed.rss")).running() as load:
        master = pool.process.pid
        for number in range(3):
            old = pool.children()
            pool.configure(f"site.name = Edition {number}")
            pool.install((site.build / "tidings.fcgi").read_bytes())
            pool.reload()
            assert wait_until(lambda: not old & pool.children(), PATIENCE)
            assert f"Edition {number}" in site.get("/feed.rss").text
            assert all(pool.path.samefile(f"/proc/{pid}/exe") for pid in pool.process.members())
            load.let_pass()
        assert pool.process.pid == master and not pool.events("worker died")
    assert set(load.outcomes) == {200}


def test_a_refused_reload_says_why_and_changes_nothing(site, pool):
    program = site.build / "tidings.fcgi"
    with running(pool):
        pool.await_size(2)
        old = pool.children()
        pool.configure("site.region = Atlantis")
        assert "Atlantis" in pool.reload("reload refused")["cause"]
        checked = subprocess.run([*pool.command(), "--check"], env=pool.env, capture_output=True, text=True)
        assert checked.returncode == 1 and "Atlantis" in checked.stderr

        pool.configure()
        pool.install(b"\x7fELF, cut short")
        assert "Exec format error" in pool.reload("reload refused")["cause"]

        # The settings go bad between the check and the start.
        pool.install(f'#!/bin/sh\n[ "$1" = --check ] || echo site.region = Lemuria >> {pool.conf}\n'
                     f'exec {program} "$@"\n'.encode())
        assert "Lemuria" in pool.reload("reload refused")["cause"]
        assert pool.children() == old and site.get("/feed").status == 200

        pool.configure("site.name = Mended")
        pool.reload()
        assert wait_until(lambda: not old & pool.children(), PATIENCE) and "Mended" in site.get("/feed.rss").text


def test_a_connection_that_is_still_silent_outlives_a_reload(site, pool):
    def record(kind, content=b""):
        return struct.pack(">BBHHBx", 1, kind, 1, len(content), 0) + content

    def sockets(pid):
        return sum(os.readlink(fd).startswith("socket:") for fd in pathlib.Path(f"/proc/{pid}/fd").iterdir())

    pool.options = ["--workers", "1"]
    with running(pool), socket.socket(socket.AF_UNIX) as server:
        pool.await_size(1)
        [worker] = pool.children()
        assert site.get("/healthz").status == 200 and wait_until(lambda: sockets(worker) == 1, PATIENCE)
        server.connect(str(pool.socket))
        assert wait_until(lambda: sockets(worker) == 2, PATIENCE)
        pool.reload()
        assert wait_until(lambda: sockets(worker) < 2, PATIENCE)  # it has let go of the listener
        variables = b"\x0e\x03REQUEST_METHODGET\x0b\x08REQUEST_URI/healthz"
        server.sendall(record(1, struct.pack(">HB5x", 1, 0)) + record(4, variables) + record(4) + record(5))
        assert b"Status: 200" in server.makefile("rb").read()
        server.close()
        assert wait_until(lambda: worker not in pool.children(), PATIENCE)
