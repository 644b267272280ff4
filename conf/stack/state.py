"""The STATE folder: where things are in it, and what the stack remembers between starts."""
import contextlib
import fcntl
import json
import os
import pathlib
import re
import tempfile
from collections.abc import Iterator
from typing import Any

from conf.stack import StackError

# A socket's path has at most 107 bytes, and ours add up to 40. Plain ones need no quoting in any server's syntax.
PLAIN_PATH = re.compile(r"[A-Za-z0-9_./-]{1,67}")


def write_atomically(path: pathlib.Path, text: str) -> None:
    """The file is for its owner alone, and a crash leaves the old one or the new."""
    path = path.resolve()
    with tempfile.NamedTemporaryFile("wb", dir=path.parent, prefix=f".{path.name}.", delete=False) as file:
        file.write(text.encode(errors="surrogateescape"))
        file.flush()
        os.fsync(file.fileno())
    os.replace(file.name, path)


class State:
    def __init__(self, root: pathlib.Path) -> None:
        self.root = root.resolve()
        self.run = self.root / "run"
        self.log = self.root / "log"
        self.conf = self.root / "tidings.conf"
        self._memory = self.root / "stack.json"

    def create(self) -> None:
        self.root.mkdir(parents=True, exist_ok=True)
        for folder in self.run, self.log:
            folder.mkdir(mode=0o700, exist_ok=True)
            if folder.stat().st_uid != os.geteuid():
                raise StackError(f"{self.root} is another user's stack. Run as that user, or choose another STATE.")
            folder.chmod(0o700)

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Two starts or stops of one stack take turns."""
        self.create()
        with open(self.run / "stack.lock", "wb") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def recall(self, key: str, default: Any = None) -> Any:
        return self._recall_all().get(key, default)

    def remember(self, key: str, value: Any) -> None:
        memory = self._recall_all()
        if memory.get(key) != value:
            write_atomically(self._memory, json.dumps(memory | {key: value}, indent=2) + "\n")

    def _recall_all(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self._memory.read_bytes()))
        except FileNotFoundError:
            return {}
        except (ValueError, TypeError) as error:
            raise StackError(f"{self._memory} is damaged ({error}). Mend it or remove it.") from None

    def short_root(self) -> pathlib.Path:
        """A name for the folder that suits socket paths: its own, or else a link to it in /tmp."""
        if PLAIN_PATH.fullmatch(str(self.root)):
            return self.root
        link = self._own_link()
        if not link:
            link = pathlib.Path(tempfile.mkdtemp(prefix="tidings-", dir="/tmp")) / "state"
            link.symlink_to(self.root)
            self.remember("link", str(link))
        return link

    def remove_link(self) -> None:
        if link := self._own_link():
            link.unlink()
            link.parent.rmdir()

    def _own_link(self) -> pathlib.Path | None:
        """Once /tmp has been emptied, anyone may have taken the remembered name."""
        link = pathlib.Path(self.recall("link", self.root))
        with contextlib.suppress(OSError):
            if link.parent.lstat().st_uid == self.run.stat().st_uid and link.readlink() == self.root:
                return link
        return None
