"""`tidings backup` and `restore`, as an ordinary role with no pg_dump on the path."""
import contextlib
import gzip
import os
import resource
import signal
import stat
import subprocess
import tarfile

import pytest

from conf.stack.account import Account
from tests.support import articles, pictures, providers
from tests.support.bucket import Bucket
from tests.support.console import Visitor
from tests.support.keepsakes import LIKED, furnish, observe
from tests.support.likes import Voter, counts
from tests.support.publisher import Publishers
from tests.support.sources import variables, wait_until
from tests.support.tenant import Tenant, graphql
from tests.support.web import feed

pytestmark = pytest.mark.lengthy

SHAPE = """
SELECT indexdef FROM pg_indexes WHERE schemaname <> 'pg_catalog'
UNION ALL SELECT conname || pg_get_constraintdef(oid) || convalidated FROM pg_constraint WHERE contype = 'f'
UNION ALL SELECT pg_get_triggerdef(oid) || tgenabled::text FROM pg_trigger WHERE NOT tgisinternal
UNION ALL SELECT oid::regprocedure::text FROM pg_proc WHERE proowner = current_user::regrole
UNION ALL SELECT tablename || rowfilter FROM pg_publication_tables ORDER BY 1"""
TABLES = """SELECT oid::regclass::text FROM pg_class WHERE relowner = current_user::regrole AND relkind = 'r'
            AND relname NOT IN ('schema_migration', 'heartbeat', 'neighbour')"""
WAITING = "SELECT pid FROM pg_locks WHERE NOT granted"


def contents(site):
    """Of every table there is, so one that a backup overlooks is noticed."""
    parts = [f"SELECT '{name}', it::text FROM {name} AS it" for name, in site.sql(TABLES)]
    return sorted(site.sql(" UNION ALL ".join(parts)))


def set_up(tenant):
    tenant.env |= {"PATH": "/nonexistent", "TIDINGS_WEB_PAGE_TTL": "0"}
    tenant.init()
    return tenant


@pytest.fixture(scope="module")
def old(stack):
    """A site on one database, beside another program's table; and its backup."""
    with Tenant(stack) as site, Publishers() as web:
        set_up(site).sql("CREATE TABLE neighbour AS SELECT 'theirs' AS word")
        site.conf.write_text(site.conf.read_text() + "[limits]\nkeys = key-one-of-sixteen,\n  key-two-of-sixteen\n")
        site.held = furnish(site, web)
        site.likes_sql("INSERT INTO peer VALUES ('far')")
        site.console = Visitor(site, "editor")
        site.served = observe(site, site.held)
        assert len(site.served["pictures"]) == 12 and len(site.served["subscribers"]) == 3 and site.served["found"]
        assert site.served["votes"] == {"likes": 1, "liked": True} and site.served["follows_science"]
        site.contents, site.backup = contents(site), site.home / "backup.tar"
        site.cli("backup", site.backup, umask=0, env={"TIDINGS_GATEWAY_SECRET": providers.SECRET})
        yield site


@pytest.fixture
def new(stack):
    with Tenant(stack) as site:
        yield set_up(site)


def test_a_restored_site_is_the_same_and_what_people_hold_still_works(old, new):
    assert stat.S_IMODE(old.backup.stat().st_mode) == 0o600
    with tarfile.open(old.backup) as archive:
        assert "tidings-backup/news/article.000001.gz" in archive.getnames()
    new.conf.write_bytes((new.conf.read_text() + "[Limits]\nKeys = ours-of-sixteen-a,\n  ours-of-sixteen-b\n")
                         .replace("\n", "\r\n").encode("utf-16"))
    [done] = new.cli_json("restore", old.backup, umask=0o077)
    assert contents(new) == old.contents and new.sql(SHAPE) == old.sql(SHAPE)
    assert new.sql("SELECT to_regclass('neighbour')") == [(None,)]
    assert observe(new, old.held) == old.served
    assert {stat.S_IMODE(path.stat().st_mode) for path in new.pictures.rglob("*")} == {0o755, 0o644}
    editor = Visitor(new)
    editor.cookies = old.console.cookies
    assert editor.get("/admin/account").status == 200

    settings = new.conf.read_text()
    assert providers.SECRET in settings and "key-two-of-sixteen" in settings and new.database in settings
    assert "# before a restore:   ours-of-sixteen-b" in settings and stat.S_IMODE(new.conf.stat().st_mode) == 0o600
    assert (new.home / "tidings.conf.from-backup").read_bytes() == old.conf.read_bytes()
    assert any("Reload" in note for note in done["notes"])

    # Its triggers work, and no id that the old site may have given out since is given again.
    added = articles.add_many(new, [{"regions": ["FR"]}], drain=False)
    assert [article["id"] for article in feed(new, region="FR")["articles"]] == added and int(added[0]) > 1_000_000
    assert graphql(new, 'mutation { createViewer { id } like(url: "%s") { likes } }' % LIKED)["like"]["likes"] == 2


def test_a_bad_file_is_refused_by_name_and_nothing_changes(old, tmp_path):
    whole = old.backup.read_bytes()

    def flipped(at):
        return whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1:]

    before = contents(old), old.conf.read_bytes()
    for content, words in [(whole[:len(whole) // 2], "cut short"), (whole[:-2048], "cut short"), (b"", "empty"),
                           (whole[:-1], "cut short"), (flipped(whole.rindex(b"JFIF")), "damaged"),
                           (flipped(1024 + 130), "damaged"), (gzip.compress(whole), "gunzip"),
                           (whole.replace(b"\n", b"\r\n"), "damaged"), (b"-- a dump\n" * 99, "not a backup")]:
        (tmp_path / "bad.tar").write_bytes(content)
        refusal = old.refusal("restore", tmp_path / "bad.tar", "--force")
        assert f"{tmp_path}/bad.tar" in refusal and words in refusal
    assert "No such file" in old.refusal("restore", tmp_path / "none.tar")
    assert "must be one" in old.refusal("restore", "-")
    assert "has data" in old.refusal("restore", old.backup)
    assert "--no-likes" in old.refusal("restore", old.backup, "--force", env={"TIDINGS_LIKES_DATABASE": ""})
    assert "overrides likes.secret" in old.refusal("restore", old.backup, "--force",
                                                   env={"TIDINGS_LIKES_SECRET": "another of sixteen"})
    as_superuser = old.stack.postgres.url + f"&dbname={old.role}"
    old.stack.sql("CREATE SUBSCRIPTION likes_far__main CONNECTION '' PUBLICATION likes "
                  "WITH (connect = false, slot_name = NONE)", url=as_superuser)
    refusal = old.cli("restore", old.backup, "--force", check=False).stderr
    old.stack.sql("DROP SUBSCRIPTION likes_far__main", url=as_superuser)
    assert "likes unlink" in refusal
    assert not old.cli_json("restore", "--check", old.backup, env={"TIDINGS_CONF": "/nonexistent"})[0]["restored"]
    assert (contents(old), old.conf.read_bytes()) == before and not list(old.home.glob("*.partial-*"))


@contextlib.contextmanager
def held_at(site, table, *args):
    """Runs a command, which waits at that table until the block ends."""
    with site.connect() as holder:
        holder.cursor().execute(f"BEGIN; LOCK {table}")
        process = subprocess.Popen(site.command(*args), env=site.env, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                                   text=True)
        assert wait_until(lambda: site.stack.sql(WAITING), 60)
        yield process, holder.cursor()
    process.output = "".join(process.communicate(timeout=120))


def test_a_backup_that_does_not_finish_leaves_nothing_that_looks_whole(old, tmp_path):
    with held_at(old, "task", "backup", tmp_path / "a.tar") as (process, _):
        process.send_signal(signal.SIGTERM)
    assert "interrupted" in process.output
    with held_at(old, "task", "backup", tmp_path / "a.tar") as (process, _):
        old.stack.sql(f"SELECT pg_terminate_backend(pid) FROM ({WAITING}) AS waiting")
    assert process.returncode == 1
    full = old.refusal("backup", tmp_path / "a.tar",
                       preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)))
    assert "a.tar: File too large" in full
    assert "pictures.folder" in old.refusal("backup", tmp_path, env={"TIDINGS_PICTURES_FOLDER": tmp_path / "unmounted"})
    assert list(tmp_path.iterdir()) == []

    (tmp_path / "a.tar").write_text("yesterday's")
    assert "--force" in old.refusal("backup", tmp_path / "a.tar")
    with held_at(old, "task", "backup", tmp_path / "a.tar", "--force") as (process, _):
        process.kill()
    [partial] = tmp_path.glob("a.tar.partial-*")
    assert (tmp_path / "a.tar").read_text() == "yesterday's"
    assert "cut short" in old.refusal("restore", "--check", partial)


def test_a_folder_keeps_the_newest_and_a_pipe_takes_a_whole_one(old, tmp_path):
    for name in "tidings-20200101-000000.tar", "tidings-20210101-000000.tar", "tidings-first.tar":
        (tmp_path / name).touch()
    [made] = old.cli_json("backup", tmp_path, "--keep", 2)
    assert {path.name for path in tmp_path.iterdir()} == {"tidings-20210101-000000.tar", "tidings-first.tar",
                                                          os.path.basename(made["file"])}
    old.cli("backup", tmp_path / "new", "--keep", 2)
    assert len(list((tmp_path / "new").iterdir())) == 1 and (tmp_path / "new").stat().st_mode & 0o777 == 0o700
    piped = subprocess.run(old.command("backup", "-"), env=old.env, capture_output=True, check=True).stdout
    (tmp_path / "piped").write_bytes(piped)
    assert "A whole backup" in old.cli("restore", "--check", tmp_path / "piped").stdout


def test_a_backup_is_of_one_moment_and_a_restore_is_all_or_nothing(new, web):
    new.pictures.rmdir()  # as on a site that has had no picture yet
    new.cli("backup", new.home / "first.tar")
    pictures.add(new, web, pictures.photo(1))
    new.cli("thumbs")
    new.sql("INSERT INTO tombstone SELECT gen_random_uuid() FROM generate_series(1, 70000)")  # more than one part
    new.sql("CREATE TABLE neighbour AS SELECT 'theirs' AS word")
    providers.subscribe(new, providers.addresses(2))
    campaign = new.cli_json("campaign", "create", "--channel", "email", "--title", "T", "--body", "B",
                            env={"TIDINGS_MAIL_URL": f"smtp://127.0.0.1:{web.server_port}",
                                 "TIDINGS_MAIL_FROM": "news@courier.example"})[0]["id"]
    backup = new.home / "backup.tar"
    with held_at(new, "reader", "backup", backup, "--no-pictures") as (process, _):  # past article, before task
        articles.add_many(new, [{"regions": ["FR"]}], drain=False)
        new.sql("DELETE FROM tombstone")
    assert process.returncode == 0, process.output

    before = contents(new)
    with held_at(new, "reader", "restore", backup, "--force") as (process, _):
        process.kill()
    assert contents(new) == before

    next(new.pictures.rglob("*.jpg")).unlink()
    (new.pictures / "00").mkdir(exist_ok=True)
    (new.pictures / "00/00aa-150x100.jpg").touch()
    notes = " ".join(new.cli_json("restore", backup, "--force")[0]["notes"])
    assert new.sql("SELECT (SELECT count(*) FROM article), count(*) FROM tombstone") == [(1, 70000)]
    assert new.sql("SELECT word FROM neighbour") == [("theirs",)]
    assert "Campaigns paused" in notes and providers.show(new, campaign)["state"] == "paused"
    assert "fetched again: 1" in notes and feed(new, region="all")["articles"][0]["thumbnail"] is None
    new.cli("thumbs")
    assert pictures.paths_in(new.pictures) == pictures.paths_in_use(new) != set()


def test_a_running_site_with_caches_serves_the_backup_at_once(old, site, tmp_path):
    articles.add_series(site, 3, regions=["GB"])
    Voter(site.port).vote(LIKED), Voter(site.port).vote(LIKED)
    assert len(feed(site, region="GB")["articles"]) == 3 and counts(site.port, LIKED) == [2]
    (tmp_path / "tidings.conf").write_bytes(site.conf.read_bytes())
    with Bucket() as bucket:
        site.cli("restore", old.backup, "--force", "--config", tmp_path / "tidings.conf",
                 env=variables(**bucket.settings))
        assert set(bucket.objects) == set(old.served["pictures"])
    assert [article["id"] for article in feed(site, region="GB")["articles"]] == [
        article["id"] for article in old.served["feed"]]
    assert counts(site.port, LIKED) == [1]
    site.postgres.stop()  # so it is Redis that answers
    assert feed(site, region="GB", limit=2)["articles"][0]["title"] == old.served["feed"][0]["title"]
    site.postgres.start()
    site.likes_sql("DELETE FROM peer")


def test_what_root_restores_belongs_to_the_site(old, stack):
    user = Account.unprivileged()
    with Tenant(stack) as site:
        site.home.chmod(0o755)
        site.init("--data", site.home / "data", *(["--user", "postgres"] if os.geteuid() == 0 else []))
        before = site.conf.stat()
        site.cli("restore", old.backup)
        assert {path.stat().st_uid for path in (site.home / "data").rglob("*")} == {user.uid}
        after = site.conf.stat()
        assert (after.st_uid, after.st_gid, after.st_mode) == (before.st_uid, before.st_gid, before.st_mode)
        assert site.cli_json("backup", site.home)[0]["picture_files"] == 12
