"""Load from wrk. A rate means nothing without its errors, so a Load keeps both."""
import dataclasses
import json
import pathlib
import subprocess
import tempfile
from collections.abc import Mapping, Sequence

from conf.stack import net
from conf.stack.server import find_program
from tests.bench import measure

SCRIPT = pathlib.Path(__file__).with_name("load.lua")
ANY_CLIENT = "ANY-CLIENT"  # as a header's value


@dataclasses.dataclass
class Load:
    """Calling it asks for the paths in turn for some seconds, and gives the good replies a second."""

    port: int
    paths: Sequence[str]
    headers: Mapping[str, str] = dataclasses.field(default_factory=dict)
    seconds: int = 2
    connections: int = 64
    replies: int = 0  # over all calls, each of which goes on through the paths from where the last stopped
    errors: int = 0  # over all calls: statuses from 400 up, time-outs and broken connections
    worst_p99_ms: float = 0

    def __call__(self) -> float:
        return self.run(SCRIPT)

    def run(self, script: pathlib.Path, *arguments: str) -> float:
        with tempfile.NamedTemporaryFile("w") as paths:
            print(*self.paths, sep="\n", file=paths, flush=True)
            command = [find_program("wrk", "wrk"), "--threads=1", f"--connections={self.connections}",
                       f"--duration={self.seconds}s", f"--script={script}",
                       *(f"--header={name}: {value}" for name, value in self.headers.items()),
                       f"http://{net.HOST}:{self.port}", "--", paths.name, str(self.replies), *arguments]
            output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        result = json.loads(output.splitlines()[-1])
        self.replies += result["replies"]
        self.errors += result["bad_statuses"] + result["socket_errors"]
        self.worst_p99_ms = max(self.worst_p99_ms, result["p99_ms"])
        return (result["replies"] - result["bad_statuses"]) / result["seconds"]


def compare(what: str, first: Load, second: Load, *, at_least: float | None = None,
            at_most: float | None = None) -> None:
    """Reports the rate of `first` over that of `second`. Any error misses the target."""
    rates = measure.interleave({"first": first, "second": second})
    errors = first.errors + second.errors
    measure.report(what, rates["first"] / rates["second"],
                   f"{rates['first']:,.0f} against {rates['second']:,.0f} requests/s, {errors} errors, "
                   f"p99 {first.worst_p99_ms:.0f} ms", at_least=at_least, at_most=at_most)
    if errors:
        measure.report(f"{what}, errors", errors, at_most=0)
