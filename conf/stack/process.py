"""A background process and its descendants, which a later run of this program can find again.

A pid alone proves nothing, since pids are reused. The leader is known by its pid and its time of birth. Its descendants
are known by a descriptor that they inherit, open on the file NAME.tag, so orphans are found too."""
import contextlib
import fcntl
import json
import os
import pathlib
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from conf.stack import StackError
from conf.stack.account import Account

LOWEST_TAG_DESCRIPTOR = 100


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def stat_of(pid: int) -> list[bytes]:
    """The fields of /proc/PID/stat, from its state on."""
    try:
        return pathlib.Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    except (FileNotFoundError, ProcessLookupError):
        return [b"X"]


def birth_of(pid: int) -> str | None:
    """None once the process has ended, reaped or not."""
    fields = stat_of(pid)
    if fields[0] in (b"Z", b"X"):
        return None
    boot = pathlib.Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    return f"{boot}+{int(fields[19])}"


class Process:
    def __init__(self, folder: pathlib.Path, name: str) -> None:
        self.name = name
        self.pid_file = folder / f"{name}.pid"
        self._tag = folder / f"{name}.tag"
        self._child: subprocess.Popen[bytes] | None = None

    def spawn(self, command: Sequence[str], *, env: Mapping[str, str], log: pathlib.Path, account: Account,
              cwd: pathlib.Path, descriptors: Sequence[int], version: str) -> None:
        """`version` is any text by which the caller will later tell whether the process is out of date."""
        with open(self._tag, "w") as tag, open(self._tag) as reader, open(log, "ab") as output:
            inherited = fcntl.fcntl(reader, fcntl.F_DUPFD_CLOEXEC, LOWEST_TAG_DESCRIPTOR)
            record: dict[str, Any] = {"descriptor": inherited, "account": [account.uid, account.gid]}
            try:
                self._child = subprocess.Popen(command, env=env, cwd=cwd, stdin=subprocess.DEVNULL, stdout=output,
                                               stderr=output, pass_fds=[inherited, *descriptors],
                                               start_new_session=True, **account.popen_arguments())
                record |= {"pid": self._child.pid, "birth": birth_of(self._child.pid), "version": version}
            finally:
                os.close(inherited)
                json.dump(record, tag)
        self.pid_file.write_text(f"{self._child.pid}\n")

    def _record(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self._tag.read_bytes()))
        except (FileNotFoundError, ValueError):
            return {}

    @property
    def pid(self) -> int | None:
        """The leader, while it lives."""
        if self._child and self._child.poll() is None:
            return self._child.pid
        record = self._record()
        return int(record["pid"]) if record.get("birth") and birth_of(record["pid"]) == record["birth"] else None

    @property
    def version(self) -> str | None:
        return self._record().get("version") if self.pid else None

    def is_frozen(self) -> bool:
        return stat_of(self.pid or 0)[0] == b"T"

    def members(self) -> set[int]:
        """The leader and all its descendants that still live."""
        record = self._record()
        found = {leader} if (leader := self.pid) else set()
        if not record:
            return found
        tag = self._tag.stat()
        with Account(*record["account"]).assumed():
            for pid in filter(str.isdigit, os.listdir("/proc")):
                with contextlib.suppress(OSError):
                    if os.path.samestat(os.stat(f"/proc/{pid}/fd/{record['descriptor']}"), tag):
                        found.add(int(pid))
        return found - {os.getpid()}

    def signal_all(self, number: signal.Signals) -> None:
        for pid in self.members():
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, number)

    def kill(self) -> None:
        """Ends every member at once, as a crash would, and leaves their files behind."""
        def none_left() -> bool:
            self.signal_all(signal.SIGKILL)
            return not self.members()

        if not wait_until(none_left, 30):
            raise StackError(f"{self.name} will not end: see process {min(self.members(), default=0)}.")

    def stop(self, number: signal.Signals, patience: float) -> None:
        """Asks the leader to end, then kills whatever is left."""
        if pid := self.pid:
            self.signal_all(signal.SIGCONT)  # first: it would hang the leak check of a process that is exiting
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, number)
            wait_until(lambda: not self.pid, patience)
        self.kill()
        self.pid_file.unlink(missing_ok=True)
        self._tag.unlink(missing_ok=True)
