"""`make test`: runs the cmocka programs and pytest, or the tests with a given word in their name, and counts them.

Whatever did not pass has failed: a skipped test, and a program that crashed or leaked after its last test."""
import os
import re
import subprocess
import sys

import pytest

from conf.stack import CHECKOUT
from tests.support.stack import BUILD, environment

UNIT_SECONDS = 300


class Tally:
    """Also a pytest plugin."""

    def __init__(self):
        self.passed = set()
        self.failed = set()

    def pytest_collectreport(self, report):
        if not report.passed:
            self.failed.add(report.nodeid)

    def pytest_runtest_logreport(self, report):
        if not report.passed or hasattr(report, "wasxfail"):
            self.failed.add(report.nodeid)
        elif report.when == "call":
            self.passed.add(report.nodeid)


def run_unit_program(name, tally):
    try:
        done = subprocess.run([BUILD / "unit" / name], env=environment({"CMOCKA_MESSAGE_OUTPUT": "STDOUT"}),
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=UNIT_SECONDS, cwd=CHECKOUT)
        output, finished = done.stdout.decode(errors="replace"), done.returncode == 0
    except (OSError, subprocess.TimeoutExpired) as error:
        output, finished = str(error), False
    begun = re.findall(r"\[ RUN      \] (.+)", output)
    passed = re.findall(r"\[       OK \] (.+)", output)
    failed = set(begun) - set(passed) or (set() if finished and passed else {"the program as a whole"})
    tally.passed |= {f"{name}::{test}::{number}" for number, test in enumerate(passed)}
    tally.failed |= {f"{name}::{test}" for test in failed}
    print(output if failed else f"{name}: {len(passed)} ok", flush=True)


def main(word=""):
    tally = Tally()
    for source in sorted((CHECKOUT / "tests/unit").glob("test_*.c")):
        if word in source.stem:
            run_unit_program(source.stem, tally)

    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    outcome = pytest.main([str(CHECKOUT / "tests/e2e"), "-q", "-k", word], plugins=[tally])
    if outcome not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED) and not tally.failed:
        tally.failed.add(f"pytest itself, with exit status {int(outcome)}")

    for test in sorted(tally.failed):
        print("FAILED", test)
    print(f"{len(tally.passed - tally.failed)} passed, {len(tally.failed)} failed")
    return bool(tally.failed or not tally.passed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
