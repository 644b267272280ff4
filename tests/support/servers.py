"""More real servers beside a stack: replicas, Sentinels, Varnish."""
import contextlib
import socket
import time

import redis

from conf.stack import CHECKOUT, net
from conf.stack.caches import Redis
from conf.stack.postgres import Postgres
from conf.stack.server import Server, find_program


@contextlib.contextmanager
def running(*servers):
    with contextlib.ExitStack() as started:
        for server in servers:
            started.callback(server.stop)
            server.start()
        yield servers


def redis_client(server):
    return redis.Redis(unix_socket_path=str(server.socket), socket_timeout=30)


def redis_calls(server, command):
    return redis_client(server).info("commandstats").get(f"cmdstat_{command}", {"calls": 0})["calls"]


def memcached_stat(server, name):
    with contextlib.closing(socket.socket(socket.AF_UNIX)) as connection:
        connection.connect(str(server.socket))
        connection.sendall(b"stats\r\nquit\r\n")
        return next(int(line.split()[2]) for line in connection.makefile() if line.split()[1:2] == [name])


class NetworkRedis(Redis):
    """On a loopback port too, which replication and Sentinel need."""

    def __init__(self, site, name, master=None):
        self.port = net.free_port()
        follows = ["--replicaof", net.HOST, str(master.port)] if master else []
        super().__init__(site.private.state, f"{name}-{self.port}", site.env,
                         ["--port", str(self.port), "--repl-diskless-sync-delay", "0", *follows])


class Sentinel(Redis):
    def __init__(self, site, master):
        self.port = net.free_port()
        self.master = master
        super().__init__(site.private.state, f"sentinel-{self.port}", site.env)

    def command(self):
        return [find_program("redis-server", "redis-server"), str(self.socket.with_suffix(".conf")), "--sentinel"]

    def launch(self):
        self.socket.with_suffix(".conf").write_text(
            f"port {self.port}\nbind {net.HOST}\nunixsocket {self.socket}\ndir {self.socket.parent}\n"
            f"sentinel monitor tidings {net.HOST} {self.master.port} 1\n"
            "sentinel down-after-milliseconds tidings 1000\nsentinel failover-timeout tidings 3000\n")
        super().launch()


class Standby(Postgres):
    """A streaming replica of the stack's PostgreSQL."""

    def __init__(self, site):
        super().__init__(site.private.state, f"standby-{time.time_ns() % 10**6}", site.env)
        self.primary = site.postgres

    def create_cluster(self, descriptor, folder):
        self._run([self.program("pg_basebackup"), "--dbname", self.primary.url, "--pgdata", f"{folder}/data",
                   "--write-recovery-conf", "--checkpoint=fast", "--no-sync"], descriptor)


class Varnish(Server):
    """With the shipped configuration, but for the backend's port."""

    def __init__(self, site):
        self.port = net.free_port()
        super().__init__(site.private.state, f"varnish-{self.port}", site.env)
        self.backend_port = site.port

    def command(self):
        return [find_program("varnishd", "varnish"), "-F", "-j", "none", "-T", "none", "-a", f"{net.HOST}:{self.port}",
                "-n", str(self.socket.with_suffix("")), "-f", str(self.socket.with_suffix(".vcl")), "-s", "malloc,64m",
                "-p", "http_gzip_support=off"]

    def launch(self):
        shipped = (CHECKOUT / "conf/varnish.vcl").read_text()
        self.socket.with_suffix(".vcl").write_text(shipped.replace('"8080"', f'"{self.backend_port}"'))
        super().launch()

    def answers(self):
        return net.http_get(self.port, "/healthz")[0] == 200
