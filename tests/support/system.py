"""For tests/system."""
import pathlib

from tests.support import docs
from tests.support.stack import OFFLINE, PATIENT, environment

PICTURES = pathlib.Path("/var/lib/tidings/pictures")


def shell(script):
    return docs.shell(script, env=environment({"PATH": "/usr/sbin:/usr/bin:/sbin:/bin"}), umask=0o022)


def write_settings(stack, url, *more):
    lines = [f"{name.removeprefix('TIDINGS_')} = {value}" for name, value in (OFFLINE | PATIENT).items()]
    lines += [f"site.url = {url}", f"database.url = {stack.postgres.url}", f"likes.url = {url}/likes",
              f"likes.database = {stack.postgres.likes_url}", "likes.secret = a secret for the tests alone", *more]
    pathlib.Path("/etc/tidings/tidings.conf").write_text("\n".join(lines) + "\n")
