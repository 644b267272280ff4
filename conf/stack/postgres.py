"""A PostgreSQL cluster in STATE/NAME/data, with its socket in STATE/NAME, which only its account can enter.

For root it runs under another account, which may have no way to STATE: a home folder is often closed to others. So
it is handed its folder already open, and knows it as /proc/self/fd/N. That takes no privilege and loosens nothing."""
import contextlib
import os
import pathlib
import shutil
import signal
import subprocess
from collections.abc import Iterator, Mapping

from conf.stack import StackError
from conf.stack.account import Account
from conf.stack.server import Server
from conf.stack.state import State

INSTALLATIONS = pathlib.Path("/usr/lib/postgresql")
DATABASE = ROLE = "tidings"
PORT = 5432  # with no TCP, only a part of the socket's name
LIKES = "likes"  # the Like service's database, and its role
ROOT = pathlib.Path("/")

# Written once, so the operator's later edits to postgresql.conf hold.
TUNING = """
shared_buffers = 256MB
work_mem = 16MB
max_wal_size = 2GB
random_page_cost = 1.1
jit = off
timezone = UTC
log_timezone = UTC
log_checkpoints = off
"""

# The role can neither enter the news site's database nor take all of the server's connections.
LIKES_SETUP = f"""
SELECT 'CREATE ROLE {LIKES} LOGIN CONNECTION LIMIT 45' WHERE to_regrole('{LIKES}') IS NULL \\gexec
SELECT 'REVOKE CONNECT ON DATABASE {DATABASE} FROM PUBLIC', 'CREATE DATABASE {LIKES} OWNER {LIKES}'
WHERE NOT EXISTS (SELECT FROM pg_database WHERE datname = '{LIKES}') \\gexec
"""


class Postgres(Server):
    stop_signal = signal.SIGINT  # the "fast" shutdown, which does not wait for clients
    stop_seconds = 60.0

    def __init__(self, state: State, name: str = "postgres", env: Mapping[str, str] | None = None,
                 settings: Mapping[str, str] | None = None) -> None:
        super().__init__(state, name, env)
        self.env["LC_ALL"] = "C.UTF-8"
        self.settings = {"listen_addresses": "", "port": str(PORT), **(settings or {})}
        self.folder = state.root / name
        self.data = self.folder / "data"

    @property
    def socket(self) -> pathlib.Path:
        return self.state.short_root() / self.name / f".s.PGSQL.{self.settings['port']}"

    @property
    def url(self) -> str:
        return self.url_of(DATABASE, ROLE)

    @property
    def likes_url(self) -> str:
        return self.url_of(LIKES, LIKES)

    def url_of(self, database: str, role: str) -> str:
        return f"postgresql:///{database}?host={self.socket.parent}&port={self.settings['port']}&user={role}"

    def program(self, name: str) -> str:
        """From the release that made the cluster; for a new one, from the newest."""
        if self.data.exists():
            release = (self.data / "PG_VERSION").read_text().strip()
        else:
            releases = [path.parents[1].name for path in INSTALLATIONS.glob("*/bin/initdb")]
            release = max(releases, key=float, default="")
        path = INSTALLATIONS / release / "bin" / name
        if not path.exists():
            raise StackError(f"PostgreSQL is missing. Install the package postgresql{release and '-' + release}.")
        return str(path)

    def command(self) -> list[str]:
        return [self.program("postgres"), *(f"--{key}={value}" for key, value in self.settings.items())]

    def answers(self) -> bool:
        return subprocess.run([self.program("pg_isready"), "--quiet", "--dbname", self.url],
                              env=self.env).returncode == 0

    def query(self, statement: str) -> str:
        """The rows, a line each."""
        return self._run([self.program("psql"), "--no-psqlrc", "--tuples-only", "--no-align", self.url, "--command",
                          statement]).strip()

    def add_likes_database(self) -> None:
        """Unless it is there."""
        self._run([self.program("psql"), "--no-psqlrc", "--set=ON_ERROR_STOP=1", self.url], stdin=LIKES_SETUP)

    def launch(self) -> None:
        account = Account.unprivileged()
        account.make_folder(self.folder)
        with self.opened_folder() as (descriptor, folder):
            if not self.data.exists():
                self.create_cluster(descriptor, folder)
            # PostgreSQL would believe these if their pid had been reused.
            (self.data / "postmaster.pid").unlink(missing_ok=True)
            pathlib.Path(f"{self.socket}.lock").unlink(missing_ok=True)
            self.spawn([*self.command(), "-D", f"{folder}/data", "-k", folder], account, ROOT, [descriptor])

    @contextlib.contextmanager
    def opened_folder(self) -> Iterator[tuple[int, str]]:
        """A descriptor to pass to a child, and the path by which that child reaches our folder."""
        descriptor = os.open(self.folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            yield descriptor, f"/proc/self/fd/{descriptor}"
        finally:
            os.close(descriptor)

    def create_cluster(self, descriptor: int, folder: str) -> None:
        """Made under another name, so that an interrupted attempt is never taken for a cluster."""
        draft = self.folder / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        self._run([self.program("initdb"), "--pgdata", f"{folder}/draft", "--username", ROLE, "--encoding=UTF8",
                   "--locale=C.UTF-8", "--auth-local=trust", "--auth-host=reject"], descriptor)
        with open(draft / "postgresql.conf", "a") as conf:
            conf.write(TUNING)
        self._run([self.program("postgres"), "--single", "-D", f"{folder}/draft", "-c", "exit_on_error=on", "postgres"],
                  descriptor, f"CREATE DATABASE {DATABASE}\n")
        draft.rename(self.data)

    def _run(self, command: list[str], descriptor: int | None = None, stdin: str = "") -> str:
        """With a descriptor, runs as the server does."""
        account = Account.current() if descriptor is None else Account.unprivileged()
        done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", errors="replace", cwd=ROOT,
                              env=self.env, pass_fds=[] if descriptor is None else [descriptor],
                              **account.popen_arguments())
        if done.returncode != 0:
            raise StackError(f"{os.path.basename(command[0])} failed: {done.stderr.strip()}")
        return str(done.stdout)
