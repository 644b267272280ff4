"""`tidings run` where PostgreSQL allows few connections, as on a shared host."""
import contextlib
import os
import signal
import threading

import pytest

from tests.support import pictures
from tests.support.publisher import item, rss
from tests.support.sources import titles, variables, wait_until

HELD = "SELECT count(*) FROM pg_stat_activity WHERE usename = 'tenant'"


@pytest.fixture
def tenant(site):
    """The address of the site's database, for a role that may have five connections."""
    site.sql("CREATE ROLE tenant LOGIN CONNECTION LIMIT 5 IN ROLE tidings")
    yield site.postgres.url_of("tidings", "tenant")
    site.reset()
    site.sql("DROP ROLE tenant")


@contextlib.contextmanager
def connections_held(site, url, count):
    with contextlib.ExitStack() as held:
        for _ in range(count):
            held.enter_context(contextlib.closing(site.connect(url)))
        yield


def add_feed(site, web, tier="high", gate=None):
    web.serve("/ferry.jpg", pictures.photo())
    feed = rss([item(f"https://courier.example/{tier}", f"Ferry {tier}", image=web.url("/ferry.jpg"))])
    site.cli("publisher", "import", "-", "--tier", tier, stdin=web.serve(f"/{tier}", feed, gate=gate))


def states(site):
    return {job["state"] for job in site.cli_json("status")[0]["jobs"]}


def children_of(process):
    with open(f"/proc/{process.pid}/task/{process.pid}/children") as listed:
        return listed.read().split()


def test_jobs_take_turns_and_leave_three_connections_of_five(site, web, tenant):
    for tier in "high", "medium", "low":
        add_feed(site, web, tier)
    runner = site.popen("run", "--quiet", env=variables(database_url=tenant))
    most = 0

    def all_have_run():
        nonlocal most
        most = max(most, len(children_of(runner)))
        return len(titles(site)) == 3 and site.sql("SELECT count(*) FROM heartbeat WHERE job = 'prune'") == [(1,)]

    wait_until(all_have_run, 60)
    wait_until(lambda: "never" not in states(site), 60)  # those whose turn comes after prune's
    assert 1 <= most <= 2
    runner.terminate()
    assert runner.communicate() == ("", "") and runner.returncode == 0

    site.sql("UPDATE heartbeat SET seen_at = now() - interval '20 minutes'")
    assert "stopped" not in states(site)
    site.sql("UPDATE heartbeat SET seen_at = now() - interval '40 minutes'")
    assert states(site) == {"stopped"}


def test_a_run_that_is_killed_leaves_its_work_to_the_next(site, web, tenant):
    gate = threading.Event()
    add_feed(site, web, gate=gate)
    first = site.popen("run", "--quiet", env=variables(database_url=tenant), start_new_session=True)
    wait_until(lambda: web.asked("/high"))

    overlapping = site.cli("run", "--for", "1", env=variables(database_url=tenant))
    assert "left to another" in overlapping.stderr

    os.killpg(first.pid, signal.SIGKILL)
    wait_until(lambda: site.sql(HELD) == [(0,)])
    gate.set()
    assert titles(site) == []
    site.popen("run", "--quiet", env=variables(database_url=tenant))
    assert wait_until(lambda: titles(site), 60) == ["Ferry high"]


def test_a_command_waits_for_a_connection_that_requests_are_holding(site, tenant):
    log = site.state / "log/postgres.log"
    refusals = log.read_text().count("too many connections")
    with connections_held(site, tenant, 5):
        command = site.popen("status", env=variables(database_url=tenant))
        wait_until(lambda: log.read_text().count("too many connections") > refusals)
    assert command.communicate()[1] == "" and command.returncode == 0
