"""Migrations, and the sites that earlier releases made (tests/releases)."""
import contextlib
import gzip
import json
import subprocess
import tarfile

import pytest

from conf.stack import CHECKOUT
from tests.support import articles
from tests.support.keepsakes import observe
from tests.support.sources import wait_until
from tests.support.tenant import Tenant
from tests.support.web import cgi_output, parse_cgi

RELEASES = sorted(path.parent for path in (CHECKOUT / "tests/releases").glob("*/site.json"))
FOLDERS = {"news": CHECKOUT / "sql/migrations", "likes": CHECKOUT / "sql/likes/migrations"}
LATER = "INSERT INTO schema_migration SELECT max(version) + 1, 'later', gen_random_uuid() FROM schema_migration"
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def migrations(name):
    return sorted(path.name for path in FOLDERS[name].iterdir())


def load(site, release):
    for name, database in ("news", site.database), ("likes", site.likes_database):
        subprocess.run([site.stack.postgres.program("psql"), "--no-psqlrc", "--set=ON_ERROR_STOP=1", "-1", database],
                       input=gzip.decompress((release / f"{name}.sql.gz").read_bytes()), check=True,
                       stdout=subprocess.DEVNULL)


def test_migrations_are_numbered_without_a_gap_and_recorded_in_order(stack):
    for name, sql in ("news", stack.sql), ("likes", stack.likes_sql):
        recorded = sql("SELECT version, name FROM schema_migration ORDER BY version")
        assert recorded == [(int(file[:4]), file) for file in migrations(name)]
        assert [version for version, _ in recorded] == list(range(1, len(recorded) + 1))
    assert int(RELEASES[0].name[:4]) < len(migrations("news")), "the oldest release must need an upgrade"


@each_release
def test_a_released_site_is_upgraded_in_turn_or_not_at_all_and_then_served(stack, release):
    record = json.loads((release / "site.json").read_text())
    version = int(release.name[:4])
    with Tenant(stack, databases=2) as site:
        load(site, release)
        site.env |= {"TIDINGS_SITE_URL": site.url, "TIDINGS_DATABASE_URL": site.database, "TIDINGS_CONF": "/dev/null",
                     "TIDINGS_LIKES_DATABASE": site.likes_database, "TIDINGS_LIKES_SECRET": record["likes_secret"],
                     "TIDINGS_PICTURES_FOLDER": str(site.pictures)}
        with tarfile.open(release / "backup.tar.gz") as archive:
            for member in archive:
                if file := member.name.partition("/pictures/")[2]:
                    (site.pictures / file).parent.mkdir(parents=True, exist_ok=True)
                    (site.pictures / file).write_bytes(archive.extractfile(member).read())

        if version < len(migrations("news")):
            assert "run: tidings migrate" in site.refusal("status") and site.get("/readyz").status == 503
            site.cli("backup", site.home / "before.tar")
            objects = site.sql("SELECT count(*) FROM pg_class")
            site.sql(f"ALTER TABLE schema_migration ADD CONSTRAINT trip CHECK (version < {len(migrations('news'))})")
            assert "trip" in site.refusal("migrate")  # at its very last step
            assert site.sql("SELECT count(*) FROM pg_class") == objects
            site.sql("ALTER TABLE schema_migration DROP CONSTRAINT trip")

            with site.connect() as backup, site.connect() as old_program:
                backup.cursor().execute("SELECT pg_advisory_lock_shared(1, 0)")
                old_program.cursor().execute("SELECT pg_advisory_lock_shared(1, %s)", (version,))
                alive = f"SELECT 1 FROM pg_stat_activity WHERE pid = {old_program.get_backend_pid()}"
                racing = [subprocess.Popen(site.command("migrate", "--json"), env=site.env, stdout=subprocess.PIPE)
                          for _ in range(2)]
                wait_until(lambda: stack.sql("SELECT count(*) FROM pg_locks WHERE NOT granted") == [(2,)], 60)
                assert stack.sql(alive)
                backup.close()
                began_at = sorted(json.loads(process.communicate()[0])["from"] for process in racing)
                assert began_at == [version, len(migrations("news"))]
                assert wait_until(lambda: not stack.sql(alive), 60)
        site.cli("likes", "migrate")
        site.cli("index")
        assert observe(site, record["held"]) == record["served"]


@each_release
def test_a_released_backup_is_restored_and_served(stack, release):
    record = json.loads((release / "site.json").read_text())
    with Tenant(stack) as site:
        site.conf.write_text(f"site.url = {site.url}\ndatabase.url = {site.database}\n"
                             f"likes.database = {site.database}\npictures.folder = {site.pictures}\n")
        (site.home / "backup.tar").write_bytes(gzip.decompress((release / "backup.tar.gz").read_bytes()))
        site.cli("restore", site.home / "backup.tar")
        site.cli("index")
        assert observe(site, record["held"]) == record["served"]
        assert [site.get(path).status for path in ("/readyz", "/likes/readyz")] == [200, 200]


@contextlib.contextmanager
def later_release(site):
    """Does to both databases what its `migrate` would."""
    ending = (CHECKOUT / "sql/queries/schema_end_sessions.sql").read_text().replace("$1", "%(kind)s")
    try:
        for name, sql, kind in ("news", site.sql, 1), ("likes", site.likes_sql, 11):
            sql(LATER)
            ours = "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND classid = %s AND objid > 0"
            assert sql(ours, (kind,))
            sql(ending.replace("$2", "%(newest)s"), {"kind": kind, "newest": len(migrations(name))})
            assert wait_until(lambda: not sql(ours, (kind,)), 60)
        yield
    finally:
        for sql in site.sql, site.likes_sql:
            sql("DELETE FROM schema_migration WHERE name = 'later'")


def test_all_three_programs_refuse_a_newer_schema_even_those_that_are_running(site):
    def statuses():
        vote = json.dumps({"query": 'mutation { createViewer { id } like(url: "https://a.example/") { likes } }'})
        return {site.get("/profile", method="POST").status, site.get("/readyz").status,
                site.get("/likes/graphql", {"Content-Type": "application/json"}, "POST", vote).status,
                site.get("/likes/readyz").status}

    articles.add_series(site, 1)
    assert all(statuses() == {200} for _ in range(4))
    written = site.sql("SELECT count(*) FROM reader"), site.likes_sql("SELECT count(*) FROM vote")
    with later_release(site):
        assert all(statuses() == {503} for _ in range(4))
        output, log = cgi_output(site, "/search?q=story")
        assert parse_cgi(output).status == 503 and "upgrade Tidings" in log
        for command in ["poll"], ["migrate"], ["likes", "status"], ["likes", "migrate"], ["backup", "-"]:
            done = site.cli(*command, check=False)
            assert done.returncode == 1 and "upgrade Tidings" in done.stderr
        assert (site.sql("SELECT count(*) FROM reader"), site.likes_sql("SELECT count(*) FROM vote")) == written
    assert wait_until(lambda: statuses() == {200}, 60)


def test_an_edited_migration_of_the_likes_is_refused(stack):
    [(checksum,)] = stack.likes_sql("SELECT checksum FROM schema_migration WHERE version = 2")
    stack.likes_sql("UPDATE schema_migration SET checksum = gen_random_uuid() WHERE version = 2")
    try:
        assert "0002_sites.sql differs" in stack.cli("likes", "migrate", check=False).stderr
    finally:
        stack.likes_sql("UPDATE schema_migration SET checksum = %s WHERE version = 2", (checksum,))
