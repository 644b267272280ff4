"""Replacing the primary. `make cluster` does it under load, and across a link that has fallen silent."""
import concurrent.futures
import contextlib
import shutil
import subprocess

import psycopg2

from conf.stack import CHECKOUT, net
from tests.support import articles, providers
from tests.support.servers import Standby, running
from tests.support.sources import variables, wait_until
from tests.support.web import feed, ids

NEXT_ARTICLE = "SELECT nextval(pg_get_serial_sequence('article', 'id'))"


def promote(server, database="tidings"):
    return subprocess.run([server.program("psql"), "--no-psqlrc", server.url_of(database, "tidings"), "-f",
                           CHECKOUT / "conf/cluster/promote.sql"], capture_output=True, text=True, timeout=120)


def is_streaming(standby):
    return standby.query("SELECT 1 FROM pg_stat_wal_receiver WHERE status = 'streaming'")


def first_id_given(site, standby):
    """As a job does that has been waiting for a primary."""
    def attempt():
        with contextlib.suppress(psycopg2.errors.ReadOnlySqlTransaction):
            return site.sql(NEXT_ARTICLE, url=standby.url)[0][0]

    return wait_until(attempt, 120)


def test_a_promoted_replica_reuses_no_id_and_the_caches_drop_what_it_never_had(site, configure, monkeypatch):
    configure(web_page_ttl=0, mail_url=f"smtp://{net.HOST}:{net.free_port()}", mail_from="news@courier.example")
    kept = articles.add_series(site, 3)
    providers.subscribe(site, providers.addresses(3))
    with running(Standby(site)) as (standby,):
        wait_until(lambda: is_streaming(standby))
        assert "still connected to its primary" in promote(standby).stderr
        assert "is a primary already" in promote(site.postgres).stderr
        assert "not the news database" in promote(standby, "postgres").stderr

        standby.query("ALTER SYSTEM SET primary_conninfo = ''")
        standby.query("SELECT pg_reload_conf()")
        wait_until(lambda: not is_streaming(standby))
        lost = articles.add_many(site, [{"age": -1}] * 80)  # more than the 32 that a sequence logs ahead
        providers.subscribe(site, providers.addresses(80))
        (last_subscriber,), = site.sql("SELECT max(id) FROM subscriber")
        assert site.get(f"/article/{lost[-1]}").status == 302

        with concurrent.futures.ThreadPoolExecutor() as pool:
            eager = pool.submit(first_id_given, site, standby)
            done = promote(standby)
            assert done.returncode == 0 and "Promoted" in done.stdout, done.stderr
            assert eager.result() > int(lost[-1])

        with monkeypatch.context() as patch:
            patch.setattr(site, "postgres", standby)
            configure(database_url=standby.url)
            new = articles.add(site, age=-2)
            assert ids(feed(site, limit=100)) == [new, *kept]
            assert {site.get(f"/article/{each}").status for each in lost} == {404}
            providers.subscribe(site, ["newcomer@example.org"])
            assert site.sql("SELECT count(*) FROM subscriber WHERE id > %s", (last_subscriber,)) == [(1,)]
            [preview] = site.cli_json("campaign", "preview", "--channel", "email", "--title", "T", "--body", "B")
            assert (preview["audience"], preview["estimated"]) == (4, False)
    shutil.rmtree(standby.folder)


def test_a_failure_to_connect_says_what_each_host_did(site):
    port = net.free_port()
    hosts = (f"host={site.postgres.socket.parent},{net.HOST} port={site.postgres.settings['port']},{port} "
             "dbname=tidings user=tidings target_session_attrs=standby")
    refusal = site.cli("status", env=variables(database_url=hosts), check=False).stderr
    assert "not in hot standby mode; " in refusal and f"port {port} failed: Connection refused" in refusal
    assert "Is the server running" not in refusal
