"""Tidings at the paths that the shipped files name. These tests change the system, so they run only in apart.sh."""
import os
import pathlib
import shutil

import pytest

from conf.stack import CHECKOUT
from tests.support.stack import Stack
from tests.support.system import PICTURES, shell
from tests.support.web_servers import PROGRAMS


@pytest.fixture(scope="session")
def installed():
    if not os.path.isdir("/run/apart"):
        pytest.exit("Run these with: make test-system", 1)
    with Stack() as stack:
        stack.postgres.folder.chmod(0o711)  # its clients are other users here
        shell(f"id tidings || useradd --system --create-home tidings; install -d -o tidings {PICTURES};"
              "mkdir -p /etc/tidings /usr/lib/tidings")
        for source, name in ("www", "www"), ("conf/web", "web"):
            shutil.copytree(CHECKOUT / source, pathlib.Path("/usr/share/tidings", name), dirs_exist_ok=True)
        for program in PROGRAMS:
            shutil.copy(stack.build / program, "/usr/lib/tidings")
        shutil.copy(stack.build / "tidings", "/usr/bin")
        yield stack


@pytest.fixture
def site(installed):
    installed.reset()
    return installed
