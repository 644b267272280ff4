"""The bare responder (bare.c), behind the same lighttpd set-up and with as many workers as the real program."""
import contextlib
import pathlib
import tempfile
from collections.abc import Iterator, Mapping, Sequence

from conf.stack import net
from conf.stack.lighttpd import Lighttpd
from conf.stack.programs import WORKERS, built
from conf.stack.server import Server
from tests.support.stack import Reply, Stack


class Bare(Server):
    def __init__(self, stack: Stack, name: str, files: Sequence[pathlib.Path]) -> None:
        super().__init__(stack.private.state, name, stack.env)
        self.arguments = [built(stack.build / "bench" / "bare"), str(self.socket), str(WORKERS), *map(str, files)]

    def command(self) -> list[str]:
        return self.arguments

    def answers(self) -> bool:
        return net.socket_answers(self.socket)


def as_cgi(reply: Reply) -> bytes:
    lines = [f"{name}: {value}" for name, value in reply.headers.items() if name != "Date"]
    return "\r\n".join([f"Status: {reply.status}", *lines, "", ""]).encode() + reply.body


@contextlib.contextmanager
def bare_serving(stack: Stack, replies: Sequence[Reply]) -> Iterator[int]:
    """Yields a port that gives these in turn, byte for byte."""
    port = net.free_port()
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as running:
        files = [pathlib.Path(folder, str(number)) for number in range(len(replies))]
        for file, reply in zip(files, replies):
            file.write_bytes(as_cgi(reply))
        bare = Bare(stack, f"bare-{port}", files)
        for server in bare, Lighttpd(stack.private.state, f"bare-web-{port}", stack.env, port, bare):
            running.callback(server.stop)
            server.start()
        yield port


def bare_copy(stack: Stack, paths: Sequence[str], headers: Mapping[str, str] | None = None):
    """The same with what the stack gives for these paths."""
    return bare_serving(stack, [stack.get(path, headers) for path in paths])
