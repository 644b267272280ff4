"""The web program as a process: its workers, its signals, and life without its database."""
import concurrent.futures
import contextlib
import json
import os
import signal
import socket
import stat
import subprocess

import pytest

from conf.stack import net
from conf.stack.process import wait_until
from conf.stack.programs import WORKERS
from tests.support import articles
from tests.support.web import cgi, cgi_output, feed, ids, parse_cgi, problem


def run(site, *args):
    return subprocess.run([site.build / "tidings.fcgi", *args], env=site.env, stdin=subprocess.DEVNULL,
                          capture_output=True, text=True, timeout=30)


def workers(site):
    return site.app.process.members() - {site.app.process.pid}


def test_it_links_no_http_client_or_xml_parser(stack):
    needed = subprocess.run(["ldd", stack.build / "tidings.fcgi"], capture_output=True, text=True, check=True).stdout
    assert "libfcgi" in needed and "libcurl" not in needed and "libxml2" not in needed


@pytest.mark.parametrize("args, words", [
    ([], "needs --listen"), (["--listen"], "needs a value"), (["--listen", "s", "--workers", "0"], "1 to 256"),
    (["--workers", "2"], "needs --listen"), (["--port=80"], "unknown option --port"), (["serve"], "unexpected")])
def test_a_wrong_call_is_explained(stack, args, words):
    done = run(stack, *args)
    assert done.returncode == 2 and words in done.stderr


def test_under_cgi_arguments_are_not_options(stack):
    for args in ["--help"], ["--config", "/nowhere"]:
        assert cgi(stack, "/readyz?" + "+".join(args), args=args).json() == {"status": "ok"}


def test_under_cgi_bad_settings_go_to_the_log_alone(stack):
    output, log = cgi_output(stack, "/feed", {"TIDINGS_SITE_REGION": "Atlantis"})
    assert parse_cgi(output).json()["status"] == 500 and b"Atlantis" not in output and "Atlantis" in log


def test_the_socket_is_private_and_only_a_stale_one_is_replaced(site, tmp_path):
    assert stat.S_IMODE(site.app.socket.stat().st_mode) == 0o660
    assert "in use" in run(site, "--listen", site.app.socket).stderr
    assert "not a socket" in run(site, "--listen", site.conf).stderr and site.conf.is_file()
    assert "107 bytes" in run(site, "--listen", tmp_path / ("s" * 108)).stderr

    os.kill(site.app.process.pid, signal.SIGKILL)
    assert wait_until(lambda: not site.app.process.members(), 10), "the workers outlived their parent"
    with subprocess.Popen(site.app.command(), env=site.env) as successor:
        answered = wait_until(lambda: site.get("/healthz").status == 200, 10)
        successor.terminate()
    assert answered and successor.returncode == 0 and not site.app.socket.exists()


def test_dead_workers_are_replaced(site):
    assert wait_until(lambda: len(workers(site)) >= WORKERS, 10)
    first = workers(site)
    for pid in first:
        with contextlib.suppress(ProcessLookupError):  # an idle one may have been let go
            os.kill(pid, signal.SIGKILL)
    assert wait_until(lambda: len(workers(site) - first) >= WORKERS, 10)
    assert site.get("/readyz").status == 200


@pytest.mark.parametrize("whole_group", [False, True])
def test_sigterm_lets_a_request_finish(site, whole_group):
    [article] = articles.add_many(site, [{}], drain=False)
    with contextlib.closing(site.connect()) as connection, concurrent.futures.ThreadPoolExecutor() as pool:
        connection.cursor().execute("BEGIN; LOCK article")
        waiting = pool.submit(feed, site)
        assert wait_until(lambda: site.sql("SELECT 1 FROM pg_locks WHERE NOT granted"), 10)
        (os.killpg if whole_group else os.kill)(site.app.process.pid, signal.SIGTERM)
        assert wait_until(lambda: not site.app.socket.exists(), 10)
        connection.cursor().execute("ROLLBACK")
        assert ids(waiting.result()) == [article]
    assert wait_until(lambda: not site.app.process.members(), 5)


def test_it_serves_a_socket_that_it_inherits_with_no_other_descriptor(site):
    site.app.stop()
    command = ["sh", "-c", 'exec "$0" >&- 2>&-', site.build / "tidings.fcgi"]
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(site.app.socket))
        listener.listen()
        with subprocess.Popen(command, stdin=listener, env=site.env) as child:
            try:
                assert site.get("/readyz").status == 200 and feed(site)["articles"] == []
            finally:
                child.terminate()
    assert child.returncode == 0 and not net.socket_answers(site.app.socket)


def test_it_starts_without_the_database_and_recovers_by_itself(site):
    [article] = articles.add_many(site, [{}], drain=False)
    site.app.stop()
    site.postgres.stop()
    site.app.start()
    assert site.get("/healthz").json() == {"status": "ok"}
    for path in "/readyz", "/feed", "/latest", f"/article/{article}":
        reply = site.get(path)
        assert "PostgreSQL" not in problem(reply, 503) and reply.headers["Retry-After"] == "5"
    line, = [line for line in site.app.log.read_text().splitlines() if reply.json()["request_id"] in line]
    assert json.loads(line)["cause"].startswith("PostgreSQL")
    assert "Back in a moment" in site.get("/", {"Accept": "text/html"}).text
    site.postgres.start()
    assert all(ids(feed(site)) == [article] for _ in range(2 * WORKERS))


def test_a_database_that_does_not_answer_in_time_gives_503(site):
    with contextlib.closing(site.connect()) as connection:
        connection.cursor().execute("BEGIN; LOCK article")
        assert problem(cgi(site, "/feed", {"TIDINGS_DATABASE_TIMEOUT": "0.1"}), 503)
        # Or each such request would leave a connection behind, until the server had none to give.
        assert wait_until(lambda: not site.sql("SELECT 1 FROM pg_locks WHERE NOT granted"), 10)


def test_without_its_schema_it_is_alive_but_not_ready(stack):
    elsewhere = {"PGOPTIONS": "-c search_path=nowhere"}
    assert cgi(stack, "/healthz", elsewhere).status == 200
    output, log = cgi_output(stack, "/readyz", elsewhere)
    assert problem(parse_cgi(output), 503) and "tidings migrate" in log
    output, log = cgi_output(stack, "/feed", elsewhere)
    assert "does not exist" not in problem(parse_cgi(output), 500) and "does not exist" in log
