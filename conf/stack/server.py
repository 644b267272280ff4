"""What every part of the stack has in common. A new kind of server gives its command() and answers()."""
import abc
import hashlib
import os
import pathlib
import shutil
import signal
from collections.abc import Mapping, Sequence

from conf.stack import CHECKOUT, StackError
from conf.stack.account import Account
from conf.stack.process import Process, wait_until
from conf.stack.state import State

START_SECONDS = 120  # time for PostgreSQL to recover from a crash on a slow disk
LARGEST_LOG = 16 << 20


def find_program(name: str, package: str) -> str:
    path = shutil.which(name) or shutil.which(name, path="/usr/local/sbin:/usr/sbin")
    if not path:
        raise StackError(f"{name} is missing. Install the package {package}.")
    return path


def inherited_environment() -> dict[str, str]:
    """Ours, without what would point a part at another installation."""
    return {name: value for name, value in os.environ.items()
            if name not in ("TIDINGS_CONF", "NOTIFY_SOCKET") and not name.startswith("PG")}


class Server(abc.ABC):
    """Its files are STATE/run/NAME.* and STATE/log/NAME.log, so a STATE holds any number under different names."""

    stop_signal = signal.SIGTERM
    stop_seconds = 10.0

    def __init__(self, state: State, name: str, env: Mapping[str, str] | None = None) -> None:
        self.state = state
        self.name = name
        self.env = dict(inherited_environment() if env is None else env)
        self.log = state.log / f"{name}.log"
        self.process = Process(state.run, name)
        self._log_start = 0

    @abc.abstractmethod
    def command(self) -> list[str]:
        """Runs the server in the foreground."""

    @abc.abstractmethod
    def answers(self) -> bool:
        """Whether it is ready for clients."""

    def inputs(self) -> object:
        """What it reads only as it starts. When this changes, start() replaces a running server."""
        return self.command()

    @property
    def socket(self) -> pathlib.Path:
        return self.state.short_root() / "run" / f"{self.name}.sock"

    def launch(self) -> None:
        """Called when no process of this server is left."""
        self.socket.unlink(missing_ok=True)
        self.spawn(self.command())

    def spawn(self, command: Sequence[str], account: Account | None = None, cwd: pathlib.Path = CHECKOUT,
              descriptors: Sequence[int] = ()) -> None:
        self.process.spawn(command, env=self.env, log=self.log, account=account or Account.current(), cwd=cwd,
                           descriptors=descriptors, version=self._version())

    def _version(self) -> str:
        return hashlib.sha256(repr(self.inputs()).encode()).hexdigest()

    def is_current(self) -> bool:
        return self.process.version == self._version()

    def start(self) -> None:
        """Returns once it answers. One that is running and up to date is kept."""
        self.state.create()
        if self.is_current():
            self.thaw()
            self.process.pid_file.write_text(f"{self.process.pid}\n")
            # One that was killed a moment ago may not have gone yet.
            if self._await_answer():
                return
        self.stop()
        self._trim_log()
        self.launch()
        if not self._await_answer():
            raise StackError(f"{self.name} ended as it started.{self._last_words()}")

    def _await_answer(self) -> bool:
        """False if it ends first."""
        if not wait_until(lambda: not self.process.pid or self.answers(), START_SECONDS):
            raise StackError(f"{self.name} gave no answer in {START_SECONDS} seconds.{self._last_words()}")
        return bool(self.process.pid)

    def stop(self) -> None:
        self.process.stop(self.stop_signal, self.stop_seconds)

    def kill(self) -> None:
        self.process.kill()

    def freeze(self) -> None:
        self.process.signal_all(signal.SIGSTOP)

    def thaw(self) -> None:
        self.process.signal_all(signal.SIGCONT)

    def _trim_log(self) -> None:
        if self.log.exists() and self.log.stat().st_size > LARGEST_LOG:
            self.log.replace(self.log.with_suffix(".log.1"))
        self.log.touch()
        self._log_start = self.log.stat().st_size

    def _last_words(self) -> str:
        lines = self.log.read_bytes()[self._log_start:].decode(errors="replace").splitlines()[-8:]
        return f" From {self.log}:" + "".join(f"\n  {line}" for line in lines) if lines else f" See {self.log}."
