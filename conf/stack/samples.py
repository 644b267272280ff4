"""The sample publishers of tests/samples. Their port is remembered, since it is in every stored address."""
import pathlib
import sys

from conf.stack import CHECKOUT, StackError, net
from conf.stack.server import Server


class Samples(Server):
    @property
    def port(self) -> int | None:
        """None until this STATE has asked for samples."""
        port = self.state.recall("samples_port")
        return int(port) if port else None

    def choose_port(self) -> None:
        self.state.remember("samples_port", self.port or net.free_port())

    def command(self) -> list[str]:
        return [sys.executable, "-B", "-m", "tests.samples", "--port", str(self.port)]

    def inputs(self) -> object:
        files = sorted((CHECKOUT / "tests/samples").rglob("*"))
        return self.command(), [path.stat().st_mtime_ns for path in files if path.suffix in (".py", ".txt")]

    def launch(self) -> None:
        if problem := net.port_problem(self.port or 0):
            raise StackError(f"Port {self.port}, where this stack's sample publishers live, {problem}. "
                             "Free it, or choose another STATE.")
        super().launch()

    def answers(self) -> bool:
        return net.http_get(self.port or 0, "/samples.opml")[0] == 200

    def save_list(self) -> pathlib.Path:
        path = self.state.root / "samples.opml"
        path.write_bytes(net.http_get(self.port or 0, "/samples.opml")[1])
        return path
