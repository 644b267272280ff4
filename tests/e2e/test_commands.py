"""What all commands share: help, exit codes, settings and the schema."""
import re

import pytest

from conf.stack import CHECKOUT
from tests.support import usage
from tests.support.publisher import item, rss
from tests.support.sources import add, poll

NOWHERE = {"TIDINGS_DATABASE_URL": "host=/nonexistent"}


def test_every_command_has_help_and_refuses_an_unknown_option(stack):
    commands = usage.commands(stack.cli("--help").stdout)
    assert {"poll", "publisher add", "parse", "migrate"} <= set(commands)
    for command in commands:
        assert f"Usage: tidings {command}" in stack.cli(*command.split(), "--help", env=NOWHERE).stdout
        done = stack.cli(*command.split(), "--frobnicate", env=NOWHERE, check=False)
        assert done.returncode == 2 and "unknown option --frobnicate" in done.stderr


@pytest.mark.parametrize("arguments, words", [
    ([], "Usage"), (["pol"], 'unknown command "pol"'), (["publisher"], "publisher add"),
    (["publisher", "add"], "missing URL"), (["publisher", "add", "javascript:alert(1)"], "not an http or https"),
    (["poll", "--tier"], "needs a value"), (["poll", "--tier", "top"], '"top"'), (["poll", "now"], 'unexpected "now"'),
    (["poll", "--for", "soon"], '"soon"'), (["parse", "feed.xml"], "--url"),
])
def test_a_wrong_call_exits_with_2(stack, arguments, words):
    done = stack.cli(*arguments, check=False)
    assert done.returncode == 2 and words in done.stderr


def test_a_database_that_is_down_exits_with_1(stack):
    done = stack.cli("poll", env=NOWHERE, check=False)
    assert done.returncode == 1 and "PostgreSQL" in done.stderr


def test_a_bad_setting_is_named_with_its_line(stack, tmp_path):
    path = tmp_path / "tidings.conf"
    path.write_text("[fetch]\n\nhost_dealy = 2\n")
    done = stack.cli("--config", path, "status", check=False)
    assert done.returncode == 1 and "line 3: unknown setting fetch.host_dealy" in done.stderr


def test_the_docs_list_every_setting(stack):
    in_force = stack.cli_json("settings")[0]
    documented = re.findall(r"^\| `(\w+\.\w+)`", (CHECKOUT / "docs/settings.md").read_text(), re.M)
    assert sorted(documented) == sorted(in_force)
    assert in_force["database.url"] == "***"


def test_status_counts_the_sources(site, web):
    add(site, web.serve("/feed", rss([item("https://courier.example/a", "Ferry")])), "--tier", "high")
    add(site, web.url("/missing"), "--no-check")
    site.cli("index")
    poll(site)
    [status] = site.cli_json("status")
    assert [status["sources"][name] for name in ("total", "high", "failing")] == [2, 1, 1]
    assert status["articles_today"] == status["redis"][0]["outbox"] == 1
    assert "publisher list --failing" in site.cli("status").stdout


@pytest.fixture
def fresh(stack):
    """The settings for an empty database."""
    stack.sql("CREATE DATABASE fresh")
    yield {"TIDINGS_DATABASE_URL": stack.postgres.url + "&dbname=fresh"}
    stack.sql("DROP DATABASE fresh WITH (FORCE)")


def test_migrations_are_asked_for_and_run_once(stack, fresh):
    assert "run: tidings migrate" in stack.cli("poll", env=fresh, check=False).stderr
    racing = [stack.popen("migrate", env=fresh) for _ in range(3)]
    assert [process.wait() for process in racing] == [0, 0, 0]
    assert "up to date" in stack.cli("migrate", env=fresh).stdout
    stack.cli("poll", env=fresh)


@pytest.mark.parametrize("change, undo, words", [
    ("INSERT INTO schema_migration VALUES (999, 'later', gen_random_uuid())",
     "DELETE FROM schema_migration WHERE version = 999", "upgrade Tidings"),
    ("UPDATE schema_migration SET checksum = gen_random_uuid() WHERE version = 1",
     "UPDATE schema_migration SET checksum = %(checksum)s WHERE version = 1", "0001_news.sql differs"),
], ids=["newer", "edited"])
def test_a_schema_that_is_not_ours_is_refused(stack, change, undo, words):
    [(checksum,)] = stack.sql("SELECT checksum FROM schema_migration WHERE version = 1")
    stack.sql(change)
    try:
        assert all(words in stack.cli(command, check=False).stderr for command in ("migrate", "poll"))
    finally:
        stack.sql(undo, {"checksum": checksum})
