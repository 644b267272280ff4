"""Each drill loses something, sees what must go on meanwhile, and mends it. The load runs throughout."""
import dataclasses
import time
from collections.abc import Callable

from tests.cluster import promotion
from tests.cluster.link import FAR_SIDE
from tests.cluster.load import PATIENCE
from tests.support.sources import wait_until

KINDS = ("read", "search", "webhook", "vote")  # not clicks, which wait for news
OUTAGE = 5  # seconds that a host stays away, at least
LONG_OUTAGE = 15  # enough for both ends of a silent connection to give it up


def await_news(regions, load):
    """Each region serves everything, and shows an article that is acknowledged from now on."""
    known = set(load.ledger.posted)
    load.await_service(regions, KINDS)

    def has_news(region):
        reply = region.get("/feed?region=all&limit=100")
        return reply.status == 200 and any(each["url"] in load.ledger.posted and each["url"] not in known
                                           for each in reply.json()["articles"])

    wait_until(lambda: all(map(has_news, regions)), PATIENCE)


def await_replicas(cluster):
    wait_until(lambda: cluster.primary.query("SELECT count(*) FROM pg_stat_replication WHERE state = 'streaming'")
               == str(len(cluster.replicas)), PATIENCE)


def do_without(cluster, load, part):
    part.kill()
    time.sleep(OUTAGE)
    await_news(cluster.regions, load)
    part.start()


def lose_nothing(cluster, load):
    time.sleep(OUTAGE)


def lose_web_host(cluster, load):
    do_without(cluster, load, cluster.east.web_hosts[0])


def lose_redis_master(cluster, load):
    region = cluster.west
    master = region.redis_master()
    master.kill()
    wait_until(lambda: region.redis_master() is not master, PATIENCE)
    heir = region.redis_master().client
    edits = heir.hget("feeds", "edits")
    wait_until(lambda: heir.hget("feeds", "edits") != edits, PATIENCE)  # the indexer has found it
    await_news(cluster.regions, load)
    master.start()
    wait_until(lambda: master.client.info("replication").get("master_link_status") == "up", PATIENCE)


def lose_job_host(cluster, load):
    do_without(cluster, load, cluster.west.job_hosts[0])


def lose_link(cluster, load):
    far_sessions = f"SELECT count(*) FROM pg_stat_activity WHERE client_addr = '{FAR_SIDE}'"
    assert int(cluster.primary.query(far_sessions)) > 1
    cluster.link.cut()
    time.sleep(LONG_OUTAGE)
    wait_until(lambda: cluster.primary.query(far_sessions) == "0", PATIENCE)  # and so their locks and leases
    await_news([cluster.primary.region], load)
    load.await_service(cluster.regions, ["read", "search", "vote"])
    cluster.link.mend()
    await_replicas(cluster)


def lose_primary(cluster, load):
    old = cluster.primary
    old.kill()
    time.sleep(OUTAGE)
    promotion.promote(cluster, cluster.replicas)
    await_news(cluster.regions, load)
    promotion.copy_again(old)
    await_replicas(cluster)


def lose_link_then_primary(cluster, load):
    """The worst case: the primary goes on alone for a while, and what it did meanwhile never crosses the link."""
    cut_off = cluster.primary.region
    survivor = cluster.other(cut_off)
    cluster.link.cut()
    time.sleep(LONG_OUTAGE)
    cluster.primary.kill()
    promotion.promote(cluster, [each for each in cluster.replicas if each.region is survivor])
    await_news([survivor], load)
    stranded = [each for each in cluster.databases if each.region is cut_off]
    cluster.link.mend()
    for database in stranded:
        database.stop()
    for database in stranded:
        promotion.copy_again(database)
    await_replicas(cluster)


@dataclasses.dataclass
class Drill:
    name: str
    title: str
    run: Callable
    prepare: Callable = lambda cluster: None
    may_lose: bool = False  # acknowledged articles
    must_lose: bool = False  # or else the drill after it would prove nothing
    may_fail: tuple[str, ...] = ("webhook", "vote")  # these are sent again


WITHOUT_DATABASE = ("webhook", "vote", "search")
DRILLS = [
    Drill("nothing", "nothing", lose_nothing),
    Drill("web", "a web host", lose_web_host),
    Drill("redis", "a Redis master", lose_redis_master),
    Drill("jobs", "a job host", lose_job_host),
    Drill("link", "the link", lose_link),
    Drill("primary", "the primary", lose_primary, may_lose=True),
    Drill("async", "the link, then the primary", lose_link_then_primary, may_lose=True, must_lose=True,
          may_fail=WITHOUT_DATABASE),
    Drill("sync", "the same, with synchronous_standby_names", lose_link_then_primary, promotion.make_synchronous,
          may_fail=WITHOUT_DATABASE),
]
