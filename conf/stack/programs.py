"""Our own programs: the FastCGI workers, the scheduler, and single commands."""
import os
import pathlib
import subprocess
from collections.abc import Mapping

from conf.stack import StackError, net
from conf.stack.server import Server
from conf.stack.state import State

WORKERS = min(max(2 * len(os.sched_getaffinity(0)), 4), 32)  # each holds one of PostgreSQL's 100 connections
MOST_WORKERS = max(WORKERS, 16)
LIKES_WORKERS = min(2 * WORKERS, 32)  # most are waiting for the disk, and those that wait together share one write


def built(path: pathlib.Path) -> str:
    if not os.access(path, os.X_OK):
        raise StackError(f"{path} is not built. Run make.")
    return str(path)


def run_command(build: pathlib.Path, state: State, env: Mapping[str, str], *arguments: str, given: str = "") -> None:
    """Runs `tidings ARGUMENTS` with `given` as its input, and adds what it says to STATE/log/setup.log."""
    done = subprocess.run([built(build / "tidings"), *arguments], env={**env, "TIDINGS_CONF": str(state.conf)},
                          input=given.encode(), stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    with open(state.log / "setup.log", "ab") as log:
        log.write(done.stdout)
    if done.returncode != 0:
        words = "".join(f"\n  {line}" for line in done.stdout.decode(errors="replace").splitlines()[-8:])
        raise StackError(f"`tidings {' '.join(arguments)}` failed:{words}")


class Program(Server):
    """Replaced at the next start once it is rebuilt or its settings change."""

    def __init__(self, state: State, name: str, env: Mapping[str, str], path: pathlib.Path) -> None:
        super().__init__(state, name, {**env, "TIDINGS_CONF": str(state.conf)})
        self.path = path

    def inputs(self) -> object:
        overrides = sorted(item for item in self.env.items() if item[0].startswith("TIDINGS_"))
        return self.command(), self.path.stat().st_mtime_ns, self.state.conf.read_bytes(), overrides


class FastCgi(Program):
    workers: int | None = WORKERS  # None follows the load, within the settings

    def command(self) -> list[str]:
        return [built(self.path), "--config", str(self.state.conf), "--listen", str(self.socket),
                *(["--workers", str(self.workers)] if self.workers else [])]

    def answers(self) -> bool:
        return net.socket_answers(self.socket)


class NewsSite(FastCgi):
    workers = None


class LikeService(FastCgi):
    workers = LIKES_WORKERS


class Scheduler(Program):
    def command(self) -> list[str]:
        return [built(self.path), "run"]

    def answers(self) -> bool:
        return True  # it has no clients
