"""Reading /metrics, directly and through a real Prometheus."""
import shutil
import urllib.parse

from conf.stack import CHECKOUT, net
from conf.stack.server import Server, find_program
from tests.support.stack import http_request

MONITORING = CHECKOUT / "conf/monitoring"


def samples(reply):
    """By name and labels as they are written, less "tidings_"."""
    assert reply.status == 200, reply.text
    lines = [line.removeprefix("tidings_").rsplit(" ", 1) for line in reply.text.splitlines() if line[0] != "#"]
    assert len(dict(lines)) == len(lines), "a series is repeated"
    return {name: float(value) for name, value in lines}


def scrape(site, path="/metrics"):
    return samples(site.get(path))


class Prometheus(Server):
    """With the shipped configuration, but for the site's port and the pace."""

    def __init__(self, site):
        self.port = net.free_port()
        super().__init__(site.private.state, f"prometheus-{self.port}", site.env)
        self.folder = site.state / self.name
        self.site_port = site.port
        self.moment = {}

    def command(self):
        return [find_program("prometheus", "prometheus"), f"--config.file={self.folder}/prometheus.yml",
                f"--storage.tsdb.path={self.folder}/data", f"--web.listen-address={net.HOST}:{self.port}"]

    def launch(self):
        shutil.copytree(MONITORING, self.folder)
        shipped = (MONITORING / "prometheus.yml").read_text()
        (self.folder / "prometheus.yml").write_text(
            shipped.replace('"127.0.0.1:80"', f'"{net.HOST}:{self.site_port}"').replace("15s", "2s"))
        super().launch()

    def answers(self):
        return net.http_get(self.port, "/-/ready")[0] == 200

    def ask(self, call, **query):
        reply = http_request(self.port, f"/api/v1/{call}?{urllib.parse.urlencode(query)}")
        assert reply.status == 200, (query, reply.text)
        return reply.json()["data"]

    def query(self, expression):
        """A (labels, value) for each series."""
        result = self.ask("query", query=expression, **self.moment)["result"]
        return [(found["metric"], float(found["value"][1])) for found in result]

    def settles_on(self, *expressions):
        """Whether both jobs' last scrapes worked, and each expression finds something. Later queries are about that
        moment, since on a busy machine any scrape may time out."""
        self.moment = {}
        for _, at in self.query("min(timestamp(up))"):
            self.moment = {"time": at}
        return bool(self.moment) and all(map(self.query, ("sum(up) == 2", *expressions)))
