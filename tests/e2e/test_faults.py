"""Each store killed and frozen under load, replicas and failover. How long requests take then is in `make bench`."""
import time

import pytest

from conf.stack import net
from conf.stack.postgres import DATABASE, ROLE
from tests.support import articles
from tests.support.crowd import Crowd, essence
from tests.support.servers import NetworkRedis, Sentinel, Standby, memcached_stat, redis_calls, redis_client, running
from tests.support.sources import wait_until
from tests.support.web import feed, ids, problem

USUAL_TIMEOUTS = {"redis_timeout": "", "memcached_timeout": "", "database_timeout": ""}


def store_some(site):
    articles.add_many(site, [{"age": n // 3, "regions": [("GB", "US")[n % 2]]} for n in range(130)])


def usual_answers(site):
    """What a spread of requests must be answered with."""
    paths = ["/latest", "/latest?region=GB", "/feed.atom?region=US", "/feed?region=JP", "/feed?region=all&page=3"]
    cursor = ""
    for _ in range(5):
        paths.append(f"/feed?region=all&cursor={cursor}")
        cursor = site.get(paths[-1]).json()["next_cursor"]
    paths += [f"/article/{article}" for article in ids(feed(site, limit=5))]
    return {path: essence(site.get(path)) for path in paths}


def await_replica(master, replica):
    written = redis_client(master).info("replication")["master_repl_offset"]
    wait_until(lambda: redis_client(replica).info("replication")["slave_repl_offset"] >= written)


def for_a_while(crowd, seconds=0.7):
    """Long enough for pages to expire and breakers to be probed."""
    time.sleep(seconds)
    crowd.go_on()


@pytest.mark.parametrize("fault", ["kill", "freeze"])
@pytest.mark.parametrize("names", [["memcached"], ["redis"], ["memcached", "redis"], ["postgres"]], ids="+".join)
def test_no_request_fails_and_all_recovers_with_no_restart(site, configure, names, fault):
    configure(web_page_ttl=0.1, web_min_workers=4, web_max_workers=4, **USUAL_TIMEOUTS)
    store_some(site)
    expected = usual_answers(site)
    workers = site.app.process.members()
    follower = site.popen("index", "--follow", "--quiet")
    wait_until(lambda: site.sql("SELECT 1 FROM pg_stat_activity WHERE query LIKE '-- A row of the outbox%%'"))
    with Crowd(site, expected) as crowd:
        for name in names:
            getattr(getattr(site, name), fault)()
        for_a_while(crowd)
        for name in names:
            getattr(site, name).start()
        stored = memcached_stat(site.memcached, "cmd_set")
        wait_until(lambda: redis_client(site.redis).hget("feeds", "view:all") == b"130")
        read = redis_calls(site.redis, "zrevrangebylex")
        wait_until(lambda: redis_calls(site.redis, "zrevrangebylex") > read)
        wait_until(lambda: memcached_stat(site.memcached, "cmd_set") > stored)
    [new] = articles.add_many(site, [{"age": -5}], drain=False)
    wait_until(lambda: ids(feed(site))[0] == new)
    assert site.get("/readyz").json() == {"status": "ok"}
    assert site.app.process.members() == workers and follower.poll() is None


@pytest.mark.parametrize("fault", ["kill", "freeze"])
def test_without_postgres_the_whole_cached_depth_is_served_and_the_rest_is_503(site, configure, fault):
    configure(database_timeout=0.3)
    stored = articles.add_series(site, 2050, regions=["GB"])
    getattr(site.postgres, fault)()

    seen, cursor = [], ""
    while (reply := site.get(f"/feed?region=GB&limit=90&cursor={cursor}")).status == 200:
        seen += ids(reply.json())
        cursor = reply.json()["next_cursor"]
    assert seen == stored[:2000]
    assert feed(site, category="general", page=100)["total_pages"] == 100
    assert site.get(f"/article/{stored[1999]}").status == 302 and "Story 0" in site.get("/").text
    for refused in reply, site.get(f"/article/{stored[2000]}"):
        assert problem(refused, 503) and refused.headers["Retry-After"]
    assert site.get("/readyz").json() == {"status": "degraded"}
    if fault == "freeze":
        assert "PostgreSQL has stopped answering" in site.app.log.read_text(), "each request waited for it"

    site.postgres.start()
    wait_until(lambda: site.get(f"/article/{stored[2000]}").status == 302)
    assert ids(feed(site, region="GB", limit=90, cursor=cursor)) == stored[2000:]


@pytest.mark.parametrize("back", ["redis", "postgres"])
def test_on_a_quiet_site_the_first_request_after_an_outage_is_answered(site, configure, back):
    configure(web_page_ttl=0, **USUAL_TIMEOUTS)
    article = articles.add(site)
    site.redis.freeze()
    site.postgres.freeze()
    assert site.get("/feed?region=all").status == 503
    time.sleep(3.5)  # both probes fail, and fall due again
    getattr(site, back).thaw()
    assert ids(feed(site, region="all")) == [article]


def test_a_redis_that_missed_a_removal_does_not_bring_the_article_back(site, configure):
    configure(web_page_ttl=0, **USUAL_TIMEOUTS)
    kept, removed = articles.add_series(site, 2)
    site.redis.freeze()
    site.cli("article", "remove", removed)
    assert ids(feed(site)) == [kept]
    assert "Redis was left as it is" in site.cli("drain").stderr
    site.redis.thaw()
    logged = len(site.app.log.read_text())
    wait_until(lambda: site.get("/healthz") and "answers again" in site.app.log.read_text()[logged:])
    assert ids(feed(site)) == [kept] and site.get(f"/article/{removed}").status == 404


def test_a_full_redis_goes_on_serving(site, configure):
    configure(web_page_ttl=0)
    store_some(site)
    expected = usual_answers(site)
    site.forget_shared()
    client = redis_client(site.redis)
    client.config_set("maxmemory", 1)
    try:
        site.postgres.stop()
        with Crowd(site, expected) as crowd:
            crowd.go_on()
    finally:
        client.config_set("maxmemory", 0)


def test_with_only_memcached_left_its_pages_are_served_however_old(site, configure):
    configure(web_page_ttl=0.05)
    store_some(site)
    expected = {path: essence(site.get(path)) for path in ("/", "/latest?region=GB", "/stories?region=GB")}
    site.app.stop()
    site.redis.kill()
    site.postgres.stop()
    site.app.start()
    with Crowd(site, expected) as crowd:
        for_a_while(crowd, 0.1)
    assert problem(site.get("/feed?region=DE"), 503) and problem(site.get("/readyz"), 503)


def test_reads_go_to_a_listed_replica_and_to_the_master_without_it(site, configure):
    master = NetworkRedis(site, "master")
    with running(master, NetworkRedis(site, "replica", master)) as (_, replica):
        configure(web_page_ttl=0, redis_url=f"redis://{net.HOST}:{master.port}/2",
                  redis_replicas=f"{net.HOST}:{replica.port}")
        wait_until(lambda: redis_client(replica).info("replication")["master_link_status"] == "up")
        store_some(site)
        await_replica(master, replica)
        expected = usual_answers(site)
        before = redis_calls(master, "zrevrangebylex")
        with Crowd(site, expected) as crowd:
            assert redis_calls(replica, "zrevrangebylex") and redis_calls(master, "zrevrangebylex") == before
            replica.kill()
            crowd.go_on()
        assert redis_calls(master, "zrevrangebylex") > before


def test_a_password_is_sent_to_redis(site):
    client = redis_client(site.redis)
    client.config_set("requirepass", "p@ss word")
    try:
        assert "NOAUTH" in site.cli("index", check=False).stderr
        site.cli("index", env={"TIDINGS_REDIS_URL": f"unix://:p%40ss%20word@{site.redis.socket}"})
    finally:
        client.config_set("requirepass", "")


@pytest.mark.parametrize("fault", ["kill", "freeze"])
def test_no_request_fails_while_sentinel_replaces_the_master(site, configure, fault):
    master = NetworkRedis(site, "master")
    replica, sentinel = NetworkRedis(site, "replica", master), Sentinel(site, master)
    with running(master, replica):
        wait_until(lambda: redis_client(replica).info("replication")["master_link_status"] == "up")
        with running(sentinel), redis_client(sentinel) as watcher:
            wait_until(lambda: [seen["master-link-status"] for seen in watcher.sentinel_slaves("tidings")] == ["ok"])
            configure(web_page_ttl=0.1, redis_url="", **USUAL_TIMEOUTS,
                      redis_sentinels=f"{net.HOST}:{net.free_port()}, {net.HOST}:{sentinel.port}")
            store_some(site)
            await_replica(master, replica)
            expected = usual_answers(site)
            site.popen("index", "--follow", "--quiet")
            with Crowd(site, expected) as crowd:
                wait_until(lambda: redis_calls(replica, "zrevrangebylex"))
                getattr(master, fault)()
                wait_until(lambda: watcher.sentinel_get_master_addr_by_name("tidings")[1] == replica.port)
                for_a_while(crowd)
            [new] = articles.add_many(site, [{"age": -5}], drain=False)
            wait_until(lambda: redis_client(replica).zcard("feed:all") == 131)
            site.postgres.stop()
            wait_until(lambda: site.get(f"/article/{new}").status == 302)


def test_reads_go_to_a_standby_and_survive_the_loss_of_either_server(site, configure):
    with running(Standby(site)) as (standby,):
        hosts = f"dbname={DATABASE} user={ROLE} host=/nowhere,{site.postgres.socket.parent},{standby.socket.parent}"
        configure(web_page_ttl=0, redis_url="", database_url=f"{hosts} target_session_attrs=primary",
                  database_read_url=f"{hosts} target_session_attrs=standby")
        articles.add_publisher(site)
        standby.query("SELECT pg_wal_replay_pause()")
        unreplicated = articles.add(site, age=9999)
        assert feed(site)["articles"] == [] and site.get(f"/article/{unreplicated}").status == 302
        standby.query("SELECT pg_wal_replay_resume()")

        store_some(site)
        (written,), = site.sql("SELECT pg_current_wal_insert_lsn()::text")
        wait_until(lambda: standby.query(f"SELECT pg_last_wal_replay_lsn() >= '{written}'") == "t")
        expected = usual_answers(site)
        with Crowd(site, expected) as crowd:
            site.postgres.stop()
            crowd.go_on()
            site.postgres.start()
            standby.kill()
            crowd.go_on()
