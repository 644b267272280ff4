"""Programs that run under caps. A request or command that passes one dies, and so fails its test."""
import json
import subprocess

import pytest

from tests.e2e.conftest import configure, site, web  # noqa: F401
from tests.limits.table import done
from tests.support.stack import BUILD, OFFLINE, PATIENT, Stack, environment

COMMAND_CAPS = ["prlimit", f"--as={1 << 30}", "--cpu=15"]
WORKER_CAPS = ["prlimit", f"--as={128 << 20}", "--cpu=30"]  # for all the requests of a worker's life


class CappedStack(Stack):
    def __init__(self):
        super().__init__(PATIENT)
        for part in self.app, self.likes:
            part.command = lambda plain=part.command: WORKER_CAPS + plain()

    def _command(self, args):
        return COMMAND_CAPS + super()._command(args)

    def ask(self, *args, **options):
        """The command's lines of JSON, or a Refusal."""
        return lines_of(self.cli(*args, "--json", check=False, **options))


def lines_of(process):
    return [json.loads(line) for line in done(process).split("\n") if line]


@pytest.fixture(scope="module")
def stack():
    with CappedStack() as running:
        yield running


@pytest.fixture
def read(tmp_path):
    """Runs a command that needs no stack, with a file of that text as its last argument. Gives what ask() does."""
    path = tmp_path / "input"

    def run(text, *args):
        path.write_text(text)
        return lines_of(subprocess.run([*COMMAND_CAPS, BUILD / "tidings", *args, path, "--json"], capture_output=True,
                                       env=environment(OFFLINE), encoding="utf-8", timeout=120))

    yield run
    path.unlink(missing_ok=True)


@pytest.fixture
def rated_site(site):  # noqa: F811
    """With the Like service's usual rates, which other tests lift."""
    before = site.likes.env
    site.likes.env = {name: value for name, value in before.items() if not name.startswith("TIDINGS_LIKES_VOTE")}
    site.likes.start()
    yield site
    site.likes.env = before
