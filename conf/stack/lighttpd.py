"""The web server: lighttpd.conf in this folder, around the configuration that we ship."""
import pathlib
import re
from collections.abc import Mapping

from conf.stack import CHECKOUT, net
from conf.stack.server import Server, find_program
from conf.stack.state import State

CONF = pathlib.Path(__file__).resolve().with_name("lighttpd.conf")
SHIPPED = CHECKOUT / "conf/web/lighttpd.conf"
PLACE = re.compile(r'^var\.tidings_(\w+) = ".*"$', re.MULTILINE)


class Lighttpd(Server):
    path = "/"

    def __init__(self, state: State, name: str, env: Mapping[str, str], port: int, backend: Server,
                 likes: Server | None = None) -> None:
        super().__init__(state, name, env)
        self.port = port
        self.backend = backend
        self.likes = likes or backend

    def _variables(self) -> dict[str, str]:
        return {"STACK_PORT": str(self.port), "STACK_RUN": str(self.socket.parent),
                "STACK_SITE": str(self.socket.with_suffix(".site.conf")), "STACK_PATH": self.path,
                "STACK_WWW": str(CHECKOUT / "www"), "STACK_PICTURES": str(self.state.root / "pictures"),
                "STACK_SOCKET": str(self.backend.socket), "STACK_LIKES_SOCKET": str(self.likes.socket)}

    def command(self) -> list[str]:
        return [find_program("lighttpd", "lighttpd"), "-D", "-f", str(CONF)]

    def inputs(self) -> object:
        return self.command(), self._variables(), CONF.read_bytes(), SHIPPED.read_bytes()

    def launch(self) -> None:
        self.env |= self._variables()
        # From the environment, a path needs no quoting, whatever is in it.
        site = PLACE.sub(lambda line: f"var.tidings_{line[1]} = env.STACK_{line[1].upper()}", SHIPPED.read_text())
        pathlib.Path(self.env["STACK_SITE"]).write_text(site)
        super().launch()

    def answers(self) -> bool:
        return net.http_get(self.port, f"{self.path}assets/")[0] != 0
