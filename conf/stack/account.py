"""The account that a server runs under when it refuses to be root."""
import contextlib
import dataclasses
import os
import pathlib
import pwd
from collections.abc import Iterator
from typing import Any

from conf.stack import StackError


@dataclasses.dataclass(frozen=True)
class Account:
    uid: int
    gid: int

    @staticmethod
    def current() -> "Account":
        return Account(os.geteuid(), os.getegid())

    @staticmethod
    def unprivileged() -> "Account":
        """Whoever we are; but for root, the account that PostgreSQL's package made."""
        if os.geteuid() != 0:
            return Account.current()
        try:
            entry = pwd.getpwnam("postgres")
        except KeyError:
            raise StackError("PostgreSQL will not run as root, and there is no account named postgres. "
                             "Install the package postgresql, or run as an ordinary user.") from None
        return Account(entry.pw_uid, entry.pw_gid)

    def popen_arguments(self) -> dict[str, Any]:
        return {} if self == Account.current() else {"user": self.uid, "group": self.gid, "extra_groups": []}

    def make_folder(self, path: pathlib.Path) -> None:
        """A folder for this account alone."""
        path.mkdir(mode=0o700, exist_ok=True)
        if path.stat().st_uid != self.uid:
            try:
                os.chown(path, self.uid, self.gid)
            except OSError as error:
                raise StackError(f"Cannot hand {path} to user {self.uid}: {error.strerror}. "
                                 "Choose a STATE on another file system, or run as an ordinary user.") from None

    @contextlib.contextmanager
    def assumed(self) -> Iterator[None]:
        """Acts as this account for a moment. A container's root may not look into other users' processes."""
        before = Account.current()
        if self == before:
            yield
            return
        os.setegid(self.gid)
        os.seteuid(self.uid)
        try:
            yield
        finally:
            os.seteuid(before.uid)
            os.setegid(before.gid)
