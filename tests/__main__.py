"""`make test`: runs the cmocka programs and pytest, or the tests with a given word in their name, and counts them.

Whatever did not pass has failed: a skipped test, and a program that crashed or leaked after its last test.
End-to-end tests often wait, so a few processes share them, each with a stack of its own."""
import concurrent.futures
import json
import os
import pathlib
import re
import subprocess
import sys
import tempfile

from conf.stack import CHECKOUT
from tests.support.stack import BUILD, environment

UNIT_SECONDS = 300
# Each process compiles every test file, which takes seconds, unless the bytecode is kept.
PYTEST = [sys.executable, "-X", f"pycache_prefix={BUILD / 'bytecode'}", "-m", "pytest"]
WORKERS = int(os.environ.get("JOBS", min(len(os.sched_getaffinity(0)) + 2, 6)))


def run_unit_program(name):
    """Gives what to print, the tests that passed, and those that did not."""
    try:
        done = subprocess.run([BUILD / "unit" / name], env=environment({"CMOCKA_MESSAGE_OUTPUT": "STDOUT"}),
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=UNIT_SECONDS, cwd=CHECKOUT)
        output, finished = done.stdout.decode(errors="replace"), done.returncode == 0
    except (OSError, subprocess.TimeoutExpired) as error:
        output, finished = str(error), False
    begun = re.findall(r"\[ RUN      \] (.+)", output)
    passed = re.findall(r"\[       OK \] (.+)", output)
    failed = set(begun) - set(passed) or (set() if finished and passed else {"the program as a whole"})
    return (output if failed else f"{name}: {len(passed)} ok",
            {f"{name}::{test}::{number}" for number, test in enumerate(passed)}, {f"{name}::{test}" for test in failed})


def run_share(folder, number, word):
    """The same for one pytest process; see tests/support/share.py."""
    tally = pathlib.Path(folder, f"tally-{number}.json")
    env = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "SHARE_FOLDER": folder, "SHARE_TALLY": str(tally)}
    env.pop("PYTHONDONTWRITEBYTECODE", None)  # or with PYTEST's prefix each would compile the standard library too
    with tempfile.TemporaryFile() as output:  # not a pipe, which a server that it left behind would hold open
        subprocess.run(
            [*PYTEST, "tests/e2e", "-qq", "-k", word, "-p", "tests.support.share"],
            env=env, cwd=CHECKOUT, stdout=output, stderr=subprocess.STDOUT)
        output.seek(0)
        printed = output.read().decode(errors="replace")
    passed, failed = json.loads(tally.read_text()) if tally.exists() else ([], ["pytest itself"])
    return printed if failed else "", set(passed), set(failed)


def main(word=""):
    units = [source.stem for source in sorted((CHECKOUT / "tests/unit").glob("test_*.c")) if word in source.stem]
    passed, failed = set(), set()
    with tempfile.TemporaryDirectory(prefix="tidings-shares-") as folder:
        with concurrent.futures.ThreadPoolExecutor(WORKERS) as pool:
            runs = [pool.submit(run_unit_program, name) for name in units]
            runs += [pool.submit(run_share, folder, number, word) for number in range(WORKERS)]
            shown = set()
            for run in runs:
                while not concurrent.futures.wait([run], timeout=2).done:
                    for finished in sorted(set(pathlib.Path(folder).glob("*.done")) - shown):
                        print(finished.read_text(), flush=True)
                        shown.add(finished)
                printed, its_passed, its_failed = run.result()
                print(printed, end="\n" if printed else "", flush=True)
                passed |= its_passed
                failed |= its_failed

    for test in sorted(failed):
        print("FAILED", test)
    print(f"{len(passed - failed)} passed, {len(failed)} failed")
    return bool(failed or not passed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
