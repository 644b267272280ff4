"""Redis and memcached. Neither keeps anything on disk: all that they hold comes from PostgreSQL."""
import os
import signal
from collections.abc import Mapping, Sequence

from conf.stack import StackError, net
from conf.stack.server import Server, find_program
from conf.stack.state import State


class Cache(Server):
    """`arguments` come last on the server's command line, and so override ours."""

    ping: tuple[bytes, bytes]
    flush: tuple[bytes, bytes]

    def __init__(self, state: State, name: str, env: Mapping[str, str] | None = None,
                 arguments: Sequence[str] = ()) -> None:
        super().__init__(state, name, env)
        self.arguments = list(arguments)

    def answers(self) -> bool:
        return net.socket_answers(self.socket, *self.ping)

    def empty(self) -> None:
        if not net.socket_answers(self.socket, *self.flush):
            raise StackError(f"{self.name} could not be emptied. See {self.log}.")


class Redis(Cache):
    ping = b"PING\r\n", b"+PONG"
    flush = b"FLUSHALL\r\n", b"+OK"

    def command(self) -> list[str]:
        return [find_program("redis-server", "redis-server"), "--port", "0", "--bind", net.HOST,
                "--unixsocket", str(self.socket), "--unixsocketperm", "700", "--dir", str(self.socket.parent),
                "--dbfilename", f"{self.name}.rdb", "--save", "", *self.arguments]


class Memcached(Cache):
    ping = b"version\r\n", b"VERSION"
    flush = b"flush_all\r\n", b"OK"
    stop_signal = signal.SIGKILL  # it has nothing to save, and takes a second over any other signal

    def command(self) -> list[str]:
        return [find_program("memcached", "memcached"), f"--unix-socket={self.socket}", "--unix-mask=700",
                "--memory-limit=64", "--threads=2", *(["--user=root"] if os.geteuid() == 0 else []), *self.arguments]
