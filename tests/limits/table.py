"""The rows of docs/limits.md, and the case that tries each.

A case is a function of a size, `n`, and of any fixtures. It gives the product an input of that size, and then:

- for a limit that refuses, returns if the input was taken, or raises Refusal;
- for one that cuts, returns how much was kept;
- for one that cuts or ignores a thing of which only the end can be seen, returns whether that was read."""
import dataclasses
import re
from collections.abc import Callable

from conf.stack import CHECKOUT

UNITS = {"KiB": 1 << 10, "MiB": 1 << 20}
CASES = {}


class Refusal(Exception):
    """`how` is as the table has it: a status, a GraphQL code, or "Refused"."""

    def __init__(self, how, message):
        super().__init__(str(how), message)
        self.how, self.message = self.args


@dataclasses.dataclass(frozen=True)
class Row:
    name: str
    value: int
    past: str


@dataclasses.dataclass(frozen=True)
class Case:
    attempt: Callable
    says: str | None  # a part of the refusal's message
    slack: int | None  # how far either side of the figure to try; None where the edge moves with time
    times: int  # how far past it is "far"
    value: int | None  # for a setting whose default would take too long to reach; the case sets it to this


def limit(name, says=None, slack=0, times=100, value=None):
    def register(attempt):
        assert name not in CASES, name
        CASES[name] = Case(attempt, says, slack, times, value)
        return attempt
    return register


def read_rows():
    text = (CHECKOUT / "docs/limits.md").read_text()
    for table in re.findall(r"^\| Limit \| Value \| Past it \|\n.*\n((?:\|.*\n)+)", text, re.MULTILINE):
        for line in table.splitlines():
            name, value, past = line.strip("| ").split(" | ")
            figure, unit = re.match(r"(\d+(?:,\d{3})*) ?(\w*)", value).groups()
            yield Row(name, int(figure.replace(",", "")) * UNITS.get(unit, 1), re.search(r"\w+", past)[0])


def taken(reply):
    """The reply, if it is a success."""
    if reply.status < 400:
        return reply
    is_problem = reply.headers.get_content_type() == "application/problem+json"
    raise Refusal(reply.status, reply.json()["detail"] if is_problem else reply.text)


def done(process):
    """The command's output, if it succeeded. One that a cap has ended is no refusal."""
    assert process.returncode in (0, 1, 2), (process.returncode, process.stderr[-500:])
    if process.returncode:
        raise Refusal("Refused", process.stderr)
    return process.stdout


def padded(start, size, end="", filler="x"):
    return start + filler * (size - len(start) - len(end)) + end
