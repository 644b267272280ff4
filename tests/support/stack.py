"""A private stack for a test or a benchmark: `with Stack() as stack:`."""
import contextlib
import dataclasses
import http.client
import json
import os
import pathlib
import select
import shutil
import struct
import subprocess
import tempfile
import time

import psycopg2

from conf.stack import CHECKOUT, net
from conf.stack.process import wait_until
from conf.stack.server import inherited_environment
from conf.stack.stack import Options, PrivateStack

BUILD = CHECKOUT / os.environ.get("BUILD", "build")
OFFLINE = {"TIDINGS_FETCH_PUBLIC": "off", "TIDINGS_FETCH_ALLOW": "127.0.0.0/8", "TIDINGS_FETCH_HOST_DELAY": "0",
           "TIDINGS_LIMITS_RATE": "0", "TIDINGS_LIKES_VOTER_RATE": "0", "TIDINGS_LIKES_VOTE_RATE": "0",
           "TIDINGS_WATCH_DISK_PERCENT": "0"}
# On a busy machine the usual limits would now and then send a request to another tier than the one that a test counts.
PATIENT = {f"TIDINGS_{store}_TIMEOUT": "10" for store in ("DATABASE", "REDIS", "MEMCACHED")}
# Most tests leave these empty, and looking is quicker than truncating.
# TRUNCATE makes a new file for every table and index, which takes longer than most tests, so it is kept for large data.
EMPTY = """SET lock_timeout = '20s'; SET synchronous_commit = off; SET session_replication_role = replica;
DO $$ DECLARE
    tables regclass[] := ARRAY(SELECT oid FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind = 'r'
                               AND relname <> 'schema_migration');
    one regclass;
BEGIN
    IF (SELECT sum(pg_relation_size(name)) > 4e6 FROM unnest(tables) AS name) THEN
        EXECUTE 'TRUNCATE ' || array_to_string(tables, ', ');
    END IF;
    FOR one IN SELECT name FROM unnest(tables) AS name WHERE pg_relation_size(name) > 0 LOOP
        EXECUTE format('DELETE FROM %s', one);
    END LOOP;
    PERFORM setval(seqrelid, seqstart, false) FROM pg_sequence;
END $$"""
EMPTY_LIKES = """DO $$ BEGIN
    IF EXISTS (SELECT FROM entity UNION ALL SELECT FROM partner_version UNION ALL SELECT FROM command) THEN
        TRUNCATE vote, entity, standing, tally, partner_version, command, command_done;
    END IF;
END $$"""


def environment(*changes):
    """Ours without the developer's own settings, then each mapping of changes, where None removes a variable."""
    env = {name: value for name, value in inherited_environment().items() if not name.startswith("TIDINGS_")}
    for change in changes:
        env |= change or {}
    return {name: str(value) for name, value in env.items() if value is not None}


@dataclasses.dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    def json(self):
        return json.loads(self.body)


def http_request(port, path, headers=None, method="GET", body=None):
    """Follows no redirect and undoes no compression."""
    with contextlib.closing(http.client.HTTPConnection(net.HOST, port, timeout=30)) as connection:
        connection.request(method, path, body, headers or {})
        reply = connection.getresponse()
        return Reply(reply.status, reply.headers, reply.read())


class Connection(psycopg2.extensions.connection):
    def close(self):
        """Also waits for the server to hang up, since until then the session may still hold its locks."""
        if self.closed:
            return super().close()
        with open(os.dup(self.fileno()), "rb", buffering=0) as server:
            super().close()
            select.select([server], [], [], 2)  # not for ever: it may be frozen


class Stack:
    """Its parts (.postgres, .redis, .memcached, .app, .likes, .web) each have start, stop, kill, freeze and thaw."""

    def __init__(self, env=None, feeds="none", schedule=False, build=BUILD):
        self.state = pathlib.Path(tempfile.mkdtemp(prefix="tidings-test-")).resolve()
        self.state.chmod(0o711)  # so that a server running as Account.unprivileged() can reach PostgreSQL
        self.conf = self.state / "tidings.conf"
        self.port = net.free_port()
        self.build = pathlib.Path(build)
        self.env = environment(OFFLINE, env, {"TIDINGS_CONF": self.conf})
        self.private = PrivateStack(Options(self.state, self.build, self.port, schedule, str(feeds), self.env))
        self.url = self.private.url
        self.postgres, self.redis, self.memcached = self.private.postgres, self.private.redis, self.private.memcached
        self.app, self.likes, self.web = self.private.app, self.private.likes, self.private.web
        self._children = []
        self._idle = {}  # connections by address, since a new one costs more than most statements

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_):
        self.close()

    def start(self):
        """Also restarts or thaws any part that needs it."""
        self.private.start()

    def close(self):
        self._end_children()
        while self._idle:
            self._idle.popitem()[1].close()
        self.private.stop()
        shutil.rmtree(self.state)

    def _command(self, args):
        return [str(self.build / "tidings"), *map(str, args)]

    def cli(self, *args, env=None, check=True, stdin=None, timeout=300):
        done = subprocess.run(self._command(args), env=self._env_with(env), input=stdin or "", capture_output=True,
                              encoding="utf-8", errors="replace", timeout=timeout)
        assert not check or done.returncode == 0, f"{done.args} exited with {done.returncode}:\n{done.stderr}"
        return done

    def cli_json(self, *args, **options):
        # Not splitlines(), which also splits at characters that JSON leaves bare.
        return [json.loads(line) for line in self.cli(*args, "--json", **options).stdout.split("\n") if line]

    def popen(self, *args, env=None, **options):
        """Its output is piped, as text. If it is still running at reset() or close(), it is killed."""
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        self._children.append(subprocess.Popen(self._command(args), env=self._env_with(env), encoding="utf-8",
                                               errors="replace", **options))
        return self._children[-1]

    def _env_with(self, changes):
        return {name: str(value) for name, value in (self.env | (changes or {})).items() if value is not None}

    def _end_children(self):
        while self._children:
            with self._children.pop() as child:
                child.kill()

    def connect(self, url=None):
        """A psycopg2 connection of the caller's own, in autocommit."""
        connection = psycopg2.connect(url or self.postgres.url, connection_factory=Connection)
        connection.autocommit = True
        return connection

    def sql(self, statement, params=None, url=None):
        """The rows, as tuples. Nothing that it sets outlasts it."""
        url = url or self.postgres.url
        connection = self._idle.pop(url, None)
        if not connection or select.select([connection], [], [], 0)[0]:  # only a server that has hung up speaks unasked
            connection = self.connect(url)
        with contextlib.ExitStack() as unless_kept, connection.cursor() as cursor:
            unless_kept.callback(connection.close)
            cursor.execute(statement, params)
            rows = [] if cursor.description is None else cursor.fetchall()
            if url in (self.postgres.url, self.postgres.likes_url):
                cursor.execute("DISCARD ALL")
                self._idle[url] = connection
                unless_kept.pop_all()
        return rows

    def likes_sql(self, statement, params=None):
        return self.sql(statement, params, self.postgres.likes_url)

    def get(self, path, headers=None, method="GET", body=None):
        return http_request(self.port, path.removeprefix(self.url), headers, method, body)

    def reset(self):
        """Empties the tables and the caches, after reviving any part that a test left dead or frozen."""
        self._end_children()
        for part in self.postgres, self.redis, self.memcached, self.app, self.likes, self.web:
            if not part.is_current() or part.process.is_frozen():
                part.start()
        # lighttpd shuns a program that it has found dead until its clock next ticks.
        assert wait_until(lambda: self.get("/healthz").status == self.get("/likes/healthz").status == 200, 30)
        self.sql(EMPTY)
        self.likes_sql(EMPTY_LIKES)
        self.private.state.remember("imported", [])
        self.redis.empty()
        self.memcached.empty()
        self.forget_shared()

    def forget_shared(self):
        """Closes the breakers, and has the web processes forget clients and pages. See app/core/shared.h."""
        for path in self.private.state.run.glob("shared.*"):
            with open(path, "r+b") as file:
                file.write(struct.pack("=Qq", 1, time.time_ns() // 1_000_000).ljust(path.stat().st_size, b"\0"))
