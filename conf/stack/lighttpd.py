"""The web server, set up by lighttpd.conf in this folder."""
import pathlib
from collections.abc import Mapping

from conf.stack import CHECKOUT, net
from conf.stack.server import Server, find_program
from conf.stack.state import State

CONF = pathlib.Path(__file__).resolve().with_name("lighttpd.conf")


class Lighttpd(Server):
    def __init__(self, state: State, name: str, env: Mapping[str, str], port: int, backend: Server,
                 likes: Server | None = None) -> None:
        super().__init__(state, name, env)
        self.port = port
        self.backend = backend
        self.likes = likes or backend

    def _variables(self) -> dict[str, str]:
        return {"STACK_PORT": str(self.port), "STACK_WWW": str(CHECKOUT / "www"), "STACK_RUN": str(self.socket.parent),
                "STACK_BACKEND": str(self.backend.socket), "STACK_LIKES": str(self.likes.socket),
                "STACK_STATE": str(self.state.root)}

    def command(self) -> list[str]:
        return [find_program("lighttpd", "lighttpd"), "-D", "-f", str(CONF)]

    def inputs(self) -> object:
        return self.command(), self._variables(), CONF.read_bytes()

    def launch(self) -> None:
        self.env |= self._variables()
        super().launch()

    def answers(self) -> bool:
        return net.http_get(self.port, "/assets/")[0] != 0
