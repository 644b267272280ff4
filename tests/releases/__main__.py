"""Keeps a small site of the present schema in tests/releases/VERSION, for later releases to upgrade and restore."""
import gzip
import json
import pathlib
import re
import subprocess
import sys

from tests.support.keepsakes import furnish, observe
from tests.support.publisher import Publishers
from tests.support.stack import Stack
from tests.support.tenant import Tenant


def dump(stack, database):
    done = subprocess.run([stack.postgres.program("pg_dump"), "--no-owner", "--no-privileges", database],
                          check=True, capture_output=True)
    return gzip.compress(re.sub(rb"(?m)^\\(un)?restrict .*\n", b"", done.stdout), mtime=0)


def main():
    with Stack() as stack, Tenant(stack, databases=2) as site, Publishers() as web:
        made = site.init()
        folder = pathlib.Path(__file__).parent / f"{made['news_version']:04}-{made['likes_version']:04}"
        if folder.exists():
            sys.exit(f"{folder} is there already; a release's files never change")
        held = furnish(site, web)
        secret = re.search(r"(?m)^secret = (.*)", site.conf.read_text())[1]
        record = {"likes_secret": secret, "held": held, "served": observe(site, held)}
        files = {"site.json": json.dumps(record, indent=1, ensure_ascii=False).encode() + b"\n",
                 "news.sql.gz": dump(stack, site.database), "likes.sql.gz": dump(stack, site.likes_database)}
        site.conf.write_text(f"[likes]\nsecret = {secret}\n")  # so that no path of this machine is kept
        site.cli("backup", site.home / "backup.tar",
                 env={"TIDINGS_SITE_URL": site.url, "TIDINGS_DATABASE_URL": site.database,
                      "TIDINGS_LIKES_DATABASE": site.likes_database, "TIDINGS_PICTURES_FOLDER": site.pictures})
        files["backup.tar.gz"] = gzip.compress((site.home / "backup.tar").read_bytes(), mtime=0)
        folder.mkdir()
        for name, content in files.items():
            (folder / name).write_bytes(content)
        print(f"Wrote {folder}")


main()
