"""Runs a script of tests/node/, which may require the packages of tests/package.json."""
import json
import subprocess

from conf.stack import CHECKOUT
from tests.support.stack import environment

MODULES = CHECKOUT / "build/npm/node_modules"


def ask(script, question, timeout=120):
    """The script reads one JSON value from its standard input, and writes one."""
    done = subprocess.run(["node", CHECKOUT / "tests/node" / script], input=json.dumps(question), text=True,
                          capture_output=True, env=environment({"NODE_PATH": MODULES}), timeout=timeout)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
