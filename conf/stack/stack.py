"""The parts together: what starts, in which order, and what is done in between."""
import dataclasses
import hashlib
import pathlib
import secrets
from collections.abc import Mapping

from conf.stack import CHECKOUT, StackError, net, settings
from conf.stack.caches import Memcached, Redis
from conf.stack.lighttpd import Lighttpd
from conf.stack.postgres import Postgres
from conf.stack.process import wait_until
from conf.stack.programs import MOST_WORKERS, WORKERS, LikeService, NewsSite, Scheduler, run_command
from conf.stack.samples import Samples
from conf.stack.server import Server, inherited_environment
from conf.stack.state import State


@dataclasses.dataclass(frozen=True)
class Options:
    state: pathlib.Path
    build: pathlib.Path = CHECKOUT / "build"
    port: int = 8080
    schedule: bool = True
    feeds: str = "samples"  # or "starter", "none", or a file's path
    env: Mapping[str, str] = dataclasses.field(default_factory=inherited_environment)


class PrivateStack:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.url = f"http://{net.HOST}:{options.port}"
        self.build = options.build.resolve()
        self.state = state = State(options.state)
        self.postgres = Postgres(state, "postgres", options.env)
        self.redis = Redis(state, "redis", options.env)
        self.memcached = Memcached(state, "memcached", options.env)
        self.samples = Samples(state, "samples", options.env)
        self.app = NewsSite(state, "app", options.env, self.build / "tidings.fcgi")
        self.likes = LikeService(state, "likes", options.env, self.build / "tidings-likes.fcgi")
        self.web = Lighttpd(state, "web", options.env, options.port, self.app, self.likes)
        self.jobs = Scheduler(state, "jobs", options.env, self.build / "tidings")
        self.parts: list[Server] = [self.postgres, self.redis, self.memcached, self.samples, self.app, self.likes,
                                    self.web, self.jobs]

    def settings(self) -> dict[str, str]:
        return {
            "site.url": self.url,
            "database.url": self.postgres.url,
            "redis.url": str(self.redis.socket),
            "memcached.servers": str(self.memcached.socket),
            "web.shared_file": str(self.app.socket.with_name("shared")),
            "web.min_workers": str(WORKERS),
            "web.max_workers": str(MOST_WORKERS),
            "pictures.folder": str(self.state.root / "pictures"),
            "likes.database": self.postgres.likes_url,
            "likes.secret": self.state.recall("settings", {}).get("likes.secret") or secrets.token_urlsafe(32),
            "likes.url": f"{self.url}/likes",
            "fetch.allow": f"{net.HOST}:{self.samples.port}" if self.samples.port else "",
        }

    def start(self) -> None:
        """Returns when the site serves. If it fails, it stops the parts that were not running before."""
        with self.state.locked():
            self._check_port()
            idle = [part for part in self.parts if not part.process.pid]
            try:
                self._start()
            except BaseException:
                self._stop(idle)
                raise

    def stop(self) -> None:
        if self.state.run.is_dir() or self.running():  # our own children outlive a folder that was removed
            with self.state.locked():
                self._stop(self.parts)

    def running(self) -> list[str]:
        return [part.name for part in self.parts if part.process.pid]

    def _check_port(self) -> None:
        if self.web.process.pid and self.state.recall("port") == self.options.port:
            return
        if problem := net.port_problem(self.options.port):
            raise StackError(f"Port {self.options.port} {problem}. Choose another, as in: "
                             f"make run PORT={net.free_port()}")

    def _start(self) -> None:
        if self.options.feeds == "samples":
            self.samples.choose_port()
        if not self.postgres.data.exists():
            self.state.remember("imported", [])
        settings.write(self.state, self.settings())

        for server in self.postgres, self.redis, self.memcached:
            server.start()
        self._tidings("migrate")  # the first to read the settings, so bad ones replace nothing that runs
        self.postgres.add_likes_database()
        self._tidings("likes", "migrate")
        if not self.options.schedule or not self.jobs.is_current():
            self.jobs.stop()
        if self.samples.port:
            self.samples.start()
        self._import_feeds()

        self.app.start()
        self.likes.start()
        self.web.start()
        self.state.remember("port", self.options.port)
        self._await_site()
        if self.options.schedule:
            if not self.jobs.process.pid:
                self._poll_samples()
            self.jobs.start()

    def _stop(self, parts: list[Server]) -> None:
        for part in reversed(parts):
            part.stop()
        if not self.running():
            self.state.remove_link()

    def _tidings(self, *arguments: str, **overrides: str) -> None:
        run_command(self.build, self.state, {**self.options.env, **overrides}, *arguments)

    def _import_feeds(self) -> None:
        """A list is imported once, so that a source which the operator removes stays removed."""
        if self.options.feeds == "none":
            return
        if self.options.feeds == "samples":
            path = self.samples.save_list()
        elif self.options.feeds == "starter":
            path = CHECKOUT / "conf/starter.opml"
        else:
            path = pathlib.Path(self.options.feeds)
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
        imported = self.state.recall("imported", [])
        if digest not in imported:
            self._tidings("publisher", "import", str(path.resolve()))
            self.state.remember("imported", [*imported, digest])

    def _poll_samples(self) -> None:
        """Fills the first page. Real sources are owed their host delay, so with any of those it is left to the jobs."""
        if not self.samples.port:
            return
        ours = f"http://{net.HOST}:{self.samples.port}/"
        if self.postgres.query(f"SELECT bool_and(starts_with(url, '{ours}')) FROM source") == "t":
            self._tidings("poll", "--force", TIDINGS_FETCH_HOST_DELAY="0")
            self._tidings("thumbs", "--for", "10", TIDINGS_FETCH_HOST_DELAY="0")
            self._tidings("rank")

    def _await_site(self) -> None:
        if not wait_until(lambda: net.http_get(self.options.port, "/readyz")[0] == 200 or not self.app.process.pid, 20):
            raise StackError(f"{self.url}/readyz does not say that the site is ready. See {self.app.log}.")
        if not self.app.process.pid:
            raise StackError(f"app ended as it started. See {self.app.log}.")
