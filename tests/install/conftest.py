"""What is installed comes from a clone of the last commit, which is deleted before any of it is run."""
import dataclasses
import pathlib
import shutil
import tempfile

import pytest

from conf.stack import CHECKOUT
from tests.install.machine import ENV, Machine, bootstrap, need_root, run


@dataclasses.dataclass
class Products:
    clone: pathlib.Path  # where it was
    staged: pathlib.Path  # by make install, for /usr/local
    package: pathlib.Path
    bundle: pathlib.Path


@pytest.fixture(scope="session")
def yard():
    with tempfile.TemporaryDirectory(prefix="tidings-install-", dir="/var/tmp") as folder:
        yield pathlib.Path(folder)


@pytest.fixture(scope="session")
def products(yard):
    clone = yard / "clone"
    run("git", "clone", "--quiet", CHECKOUT.as_uri(), clone)
    run("make", "install", f"DESTDIR={yard}/staged here", cwd=clone, env=ENV, umask=0o077)
    run("make", "install", f"DESTDIR={yard}/undone", "PREFIX=/opt/news", cwd=clone, env=ENV)
    run("make", "uninstall", f"DESTDIR={yard}/undone", "PREFIX=/opt/news", cwd=clone, env=ENV)
    made = [shutil.move(clone / run("make", target, cwd=clone, env=ENV).stdout.split()[-1], yard)
            for target in ("deb", "bundle")]
    shutil.rmtree(clone)
    return Products(clone, yard / "staged here", *map(pathlib.Path, made))


@pytest.fixture(scope="session")
def bare(yard):
    need_root()
    bootstrap(yard / "bare")
    return Machine(yard / "bare")


@pytest.fixture(scope="session")
def bootable(bare, yard):
    """With systemd, and the servers' packages downloaded, since a booted machine reaches nothing."""
    machine = bare.copy(yard / "bootable")
    machine.online("apt-get install -y systemd-sysv dbus\n"
                   "apt-get install -y --download-only postgresql lighttpd lighttpd-mod-deflate cron logrotate")
    return machine
