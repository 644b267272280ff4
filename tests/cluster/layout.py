"""Two regions and the link between them, as docs/scaling.md draws them."""
import concurrent.futures
import contextlib
import secrets

from conf.stack import net, settings
from conf.stack.caches import Memcached
from conf.stack.postgres import LIKES, ROLE
from conf.stack.programs import Scheduler
from tests.cluster import promotion
from tests.cluster.link import Link
from tests.cluster.load import PATIENCE
from tests.cluster.parts import Balancer, NetworkPostgres, NewsDatabase, Redis, Sentinel, WebHost, conninfo
from tests.support.seaweedfs import SeaweedFS
from tests.support.sources import wait_until
from tests.support.stack import Stack

PEER = "likes_peer"


def together(*tasks):
    with concurrent.futures.ThreadPoolExecutor(len(tasks)) as pool:
        return [future.result() for future in [pool.submit(task) for task in tasks]]


class Region(Stack):
    """It has a stack's folder, commands and requests, but parts of its own. Its port is its balancer's."""

    def __init__(self, cluster, name):
        super().__init__()
        self.cluster, self.name = cluster, name
        state, password = self.private.state, cluster.password
        state.create()
        master = Redis(self, "redis1", password)
        self.redises = [master, Redis(self, "redis2", password, master)]
        self.sentinels = [Sentinel(self, f"sentinel{n}", password, master) for n in (1, 2, 3)]
        self.memcached = Memcached(state, "memcached", self.env)
        self.likes_database = NetworkPostgres(self, "likes-db", password, wal_level="logical")
        self.web_hosts = [WebHost(self, f"web{n}") for n in (1, 2)]
        self.job_hosts = [Scheduler(state, f"jobs{n}", self.env, self.build / "tidings") for n in (1, 2)]
        self.balancer = Balancer(self, self.port, [host.port for host in self.web_hosts])

    def reach(self, *databases, **who):
        """How this region's machines name these servers: its own first, and the other region's across the link."""
        ports = [each.port if each.region is self else self.cluster.link.to(each.port)
                 for each in sorted(databases, key=lambda each: each.region is not self)]
        return conninfo(ports, self.cluster.password, **who)

    @property
    def primary_url(self):
        return f"{self.reach(*self.cluster.databases)} target_session_attrs=primary"

    def write_settings(self):
        cluster = self.cluster
        own = [database for database in cluster.databases if database.region is self]
        settings.write(self.private.state, {
            "site.url": cluster.east.url,
            "database.url": self.primary_url,
            "database.read_url": f"{self.reach(*own)} target_session_attrs=prefer-standby",
            "redis.url": f"redis://:{cluster.password}@{net.HOST}",
            "redis.sentinels": ", ".join(f"redis://:{cluster.password}@{net.HOST}:{each.port}"
                                         for each in self.sentinels),
            "redis.deployment": self.name,
            "memcached.servers": str(self.memcached.socket),
            "web.proxies": f"{net.HOST}/32",
            "web.shared_file": str(self.private.state.run / "commands-shared"),
            "pictures.url": cluster.s3.url,
            "pictures.from_pages": "off",
            **{name.replace("_", ".", 1): value for name, value in cluster.s3.settings.items()},
            "likes.database": self.reach(self.likes_database, role=LIKES, database=LIKES),
            "likes.site": self.name,
            "likes.secret": cluster.likes_secret,
            "likes.url": f"{cluster.east.url}/likes",
        })

    def sql(self, statement, params=None, url=None):
        """On the primary, by its own socket, so that the link makes no difference."""
        return super().sql(statement, params, url or self.cluster.primary.url)

    def redis_master(self):
        port = self.sentinels[0].client.sentinel_get_master_addr_by_name("tidings")[1]
        return next(each for each in self.redises if each.port == port)

    def sentinels_are_ready(self):
        """Each knows the others, and a replica that could take over."""
        return all(each.client.sentinel_master("tidings")["num-other-sentinels"] == 2 and
                   [(seen["flags"], seen["master-link-status"]) for seen in each.client.sentinel_slaves("tidings")]
                   == [("slave", "ok")] for each in self.sentinels)

    def start_stores(self):
        for part in self.memcached, *self.redises, self.likes_database:
            part.start()
        wait_until(lambda: self.redises[1].client.info("replication")["master_link_status"] == "up", PATIENCE)
        for sentinel in self.sentinels:
            sentinel.start()
        self.likes_database.add_likes_database()
        self.likes_database.query(f"CREATE ROLE {PEER} LOGIN REPLICATION IN ROLE pg_read_all_data")
        for role in LIKES, PEER:
            self.likes_database.allow(role)
        self.cli("likes", "migrate")

    def start(self):
        self.cli("likes", "link", "--admin", self.likes_database.url_of(LIKES, ROLE),
                 *(self.reach(each.likes_database, role=PEER, database=LIKES) for each in self.cluster.regions))
        for part in *self.job_hosts, *self.web_hosts, self.balancer:
            part.start()
        wait_until(self.sentinels_are_ready, PATIENCE)

    def stop(self):
        for part in (self.balancer, *self.web_hosts, *self.job_hosts, self.likes_database, *self.sentinels,
                     *self.redises, self.memcached):
            part.stop()


class Cluster:
    """If it ends in an error, its folders are kept for their logs."""

    def __init__(self):
        self.password, self.likes_secret = secrets.token_hex(16), secrets.token_hex(32)
        self.link = Link()
        self.regions = self.east, self.west = Region(self, "east"), Region(self, "west")
        self.databases = [NewsDatabase(region, f"db{n}", self.password)
                          for n, region in enumerate([self.east, self.east, self.west], 1)]
        self.primary = self.databases[0]
        (self.east.state / "s3").mkdir()
        self.s3 = SeaweedFS(self.east.state / "s3")

    @property
    def replicas(self):
        return [database for database in self.databases if database is not self.primary]

    def other(self, region):
        return self.west if region is self.east else self.east

    def _start_databases(self):
        self.primary.start()
        self.primary.allow(ROLE)
        self.east.cli("migrate")
        for replica in self.replicas:
            promotion.copy_again(replica)

    def _stop(self):
        for part in *self.regions, *self.databases:
            part.stop()
        if self.s3.process:
            self.s3.kill()

    @contextlib.contextmanager
    def running(self):
        try:
            with self.link:
                try:
                    for region in self.regions:
                        region.write_settings()
                    together(self.s3.start, self._start_databases, self.east.start_stores, self.west.start_stores)
                    together(self.east.start, self.west.start)
                    yield self
                finally:
                    self.link.mend()
                    self._stop()
        except BaseException:
            print(f"The logs are in {self.east.state}/log and {self.west.state}/log.", flush=True)
            raise
        for region in self.regions:
            region.close()
