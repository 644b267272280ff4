"""What make install, make deb and make bundle give, looked at without running a site."""
import json
import re

import pytest

from tests.install.machine import run
from tests.support import usage


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


@pytest.fixture(scope="module")
def unpacked(products, yard):
    (yard / "unpacked").mkdir()
    run("dpkg-deb", "--extract", products.package, yard / "unpacked")
    run("tar", "-xzf", products.bundle, "-C", yard / "unpacked")
    return yard / "unpacked"


def test_nothing_refers_to_the_checkout(products, unpacked):
    files = files_in(products.staged) + files_in(unpacked)
    assert len(files) > 200
    assert [path for path in files if bytes(products.clone) in path.read_bytes()] == []


def test_the_examples_name_the_prefix_and_all_may_read_them(products):
    assert [path.name for path in products.staged.iterdir()] == ["usr"]
    assert [path for path in products.staged.rglob("*") if path.stat().st_mode & 0o006 != 0o004] == []
    prefix = products.staged / "usr/local"
    named = {name for path in files_in(prefix / "share/tidings/web") + files_in(prefix / "lib/systemd")
             for name in re.findall(r"/usr/[\w/.-]*tidings[\w/.-]*", path.read_text())}
    assert "/usr/local/lib/tidings/tidings.fcgi" in named
    assert [name for name in named if not (products.staged / name[1:]).exists()] == []


def test_uninstalling_leaves_no_file(products, yard):
    assert (yard / "undone/opt/news/bin").is_dir() and files_in(yard / "undone") == []


def test_the_manual_has_every_command_option_and_setting(products):
    def page(name):
        shown = run("man", "--warnings", "-l", products.staged / "usr/local/share/man" / name,
                    env={"PATH": "/usr/bin", "MANWIDTH": "200", "LC_ALL": "C.UTF-8"})
        assert shown.stderr == ""
        return shown.stdout

    tidings = products.staged / "usr/local/bin/tidings"
    commands = usage.commands(run(tidings, "--help").stdout)
    sections = dict(re.findall(r"^   (\w.*)\n((?:\n|       .*\n)+)", page("man1/tidings.1"), re.MULTILINE))
    assert len(commands) == len(sections) > 40
    for command, (heading, text) in zip(commands, sections.items()):
        options = usage.options(run(tidings, *command.split(), "--help").stdout)
        assert heading.startswith(command)
        assert set(re.findall(r"^ {7}(--[\w-]+)", text, re.MULTILINE)) == options - {"--json", "--help", "--config"}
    keys = json.loads(run(tidings, "settings", "--json", "--config", "/dev/null").stdout)
    assert set(keys) == set(re.findall(r"^ {7}(\w+\.\w+)", page("man5/tidings.conf.5"), re.MULTILINE)) - {
        "tidings.conf"}
    assert "--listen SOCKET" in page("man8/tidings-likes.fcgi.8")


def test_lintian_finds_no_error_and_no_want_of_hardening(products):
    found = run("lintian", "--display-info", "--fail-on", "error", products.package).stdout
    assert "hardening" not in found
