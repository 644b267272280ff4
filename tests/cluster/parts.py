"""The servers of a region, run from the files in conf/cluster with only their addresses and passwords changed."""
import re
import shutil

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from conf.stack import CHECKOUT, net
from conf.stack.lighttpd import Lighttpd
from conf.stack.postgres import DATABASE, ROLE, Postgres
from conf.stack.programs import FastCgi, LikeService
from conf.stack.server import Server, find_program

SHIPPED = CHECKOUT / "conf/cluster"


def adapted(name, changes):
    """The shipped file without its comments. No example address may be left in it."""
    text = re.sub(r"#.*", "", (SHIPPED / name).read_text())
    for old, new in changes.items():
        assert old in text, f"{name} no longer has {old!r}"
        text = text.replace(old, new)
    assert not re.search(r"\.example|\*|change-me|bind :", text), f"{name} has an address or a password left:\n{text}"
    return text


class Balancer(Server):
    def __init__(self, site, port, web_ports):
        super().__init__(site.private.state, "haproxy", site.env)
        self.port, self.web_ports = port, web_ports
        self.file = self.socket.with_suffix(".cfg")

    def command(self):
        return [find_program("haproxy", "haproxy"), "-db", "-f", str(self.file)]

    def launch(self):
        servers = {f"web{n}.example:80": f"{net.HOST}:{port}" for n, port in enumerate(self.web_ports, 1)}
        self.file.write_text(adapted("haproxy.cfg", {"bind :80": f"bind {net.HOST}:{self.port}", "user haproxy": "",
                                                     "group haproxy": "", "maxconn 4000": "maxconn 400", **servers}))
        super().launch()

    def answers(self):
        return net.http_get(self.port, "/readyz")[0] == 200


class Redis(Server):
    """It keeps its file when it is started again, since Sentinel writes its role there."""

    options = ()

    def __init__(self, site, name, password, master=None):
        super().__init__(site.private.state, name, site.env)
        self.port, self.password, self.master = net.free_port(), password, master
        self.file = self.socket.with_suffix(".conf")
        # Sentinel drops a server's clients when it changes its role.
        self.client = redis.Redis(net.HOST, self.port, password=password, socket_timeout=30,
                                  retry=Retry(NoBackoff(), 3), retry_on_error=[redis.ConnectionError])

    def settings(self):
        return (adapted("redis.conf", {"* -::*": net.HOST, "change-me": self.password})
                + f"port {self.port}\ndbfilename {self.name}.rdb\n"
                + (f"replicaof {net.HOST} {self.master.port}\n" if self.master else ""))

    def command(self):
        return [find_program("redis-server", "redis-server"), str(self.file), *self.options]

    def launch(self):
        if not self.file.exists():
            self.file.write_text(f"{self.settings()}dir {self.file.parent}\n")
        super().launch()

    def answers(self):
        try:
            return self.client.ping()
        except redis.RedisError:
            return False


class Sentinel(Redis):
    options = ("--sentinel",)

    def settings(self):
        return adapted("sentinel.conf", {"* -::*": net.HOST, "26379": str(self.port), "change-me": self.password,
                                         "redis1.example 6379": f"{net.HOST} {self.master.port}"})


class NetworkPostgres(Postgres):
    """On a loopback port too, where it asks for a password."""

    def __init__(self, site, name, password, **settings):
        self.port, self.password, self.region = net.free_port(), password, site
        super().__init__(site.private.state, name, site.env,
                         {"listen_addresses": net.HOST, "port": str(self.port), **settings})

    def create_cluster(self, descriptor, folder):
        super().create_cluster(descriptor, folder)
        (self.data / "pg_hba.conf").write_text(
            "local all,replication all trust\nhost all,replication all 127.0.0.0/8 scram-sha-256\n")

    def allow(self, role):
        self.query(f"ALTER ROLE {role} PASSWORD '{self.password}'")

    def remove(self):
        self.stop()
        shutil.rmtree(self.data)


class NewsDatabase(NetworkPostgres):
    """`copy` makes its data, given a function that runs a command as the server would, and the folder's path."""

    copy = None

    def create_cluster(self, descriptor, folder):
        if self.copy:
            self.copy(lambda command: self._run(command, descriptor), f"{folder}/data")
        else:
            super().create_cluster(descriptor, folder)
            with open(self.data / "postgresql.conf", "a") as conf:
                conf.write("include 'tidings.conf'\n")
            (self.data / "tidings.conf").touch(0o644)
        (self.data / "tidings.conf").write_text(adapted("postgresql.conf", {"*": net.HOST, "db1": self.name}))


def conninfo(ports, password, role=ROLE, database=DATABASE):
    return (f"host={','.join(net.HOST for _ in ports)} port={','.join(map(str, ports))} dbname={database} "
            f"user={role} password={password} connect_timeout=2")


class WebHost:
    """lighttpd and both programs, which share memory with no other host."""

    def __init__(self, site, name):
        state, self.name, self.port = site.private.state, name, net.free_port()
        env = site.env | {"TIDINGS_WEB_SHARED_FILE": str(state.run / f"{name}-shared")}
        app = FastCgi(state, f"{name}-app", env, site.build / "tidings.fcgi")
        likes = LikeService(state, f"{name}-likes", env, site.build / "tidings-likes.fcgi")
        app.workers, likes.workers = 4, 2
        self.parts = [app, likes, Lighttpd(state, name, env, self.port, app, likes)]

    def start(self):
        for part in self.parts:
            part.start()

    def stop(self):
        for part in reversed(self.parts):
            part.stop()

    def kill(self):
        for part in reversed(self.parts):
            part.kill()
