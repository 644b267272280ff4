"""`tidings extract`, which needs no settings, database or network."""
import gzip
import json
import subprocess

import pytest

from tests.support.stack import BUILD, environment

URL = "https://example.org/2026/03/ferry"
PAGE = """<!doctype html>
<title>Přívoz zase jezdí | Example</title>
<meta name="robots" content="noindex">
<h1>Přívoz zase jezdí</h1><time>2. března 2026 9:30</time>
"""


def run(command, folder, body, *options):
    (folder / "saved").write_bytes(body)
    return subprocess.run([BUILD / "tidings", command, folder / "saved", *options], env=environment(), text=True,
                          capture_output=True, timeout=30)


@pytest.mark.parametrize("body", [PAGE.encode(), PAGE.replace("\n", "\r\n").encode("utf-8-sig"), PAGE.encode("utf-16"),
                                  PAGE.encode("cp1250"), gzip.compress(PAGE.encode())],
                         ids=["plain", "windows", "utf-16", "legacy", "gzip"])
def test_extract_prints_the_object_that_parse_does(tmp_path, body):
    page = json.loads(run("extract", tmp_path, body, "--url", URL, "--timezone", "Europe/Prague",
                          "--content-type", "text/html; charset=windows-1250").stdout)
    assert (page["title"], page["url"], page["published_at"]) == ("Přívoz zase jezdí", URL, "2026-03-02T08:30:00Z")
    assert page["noindex"] is True
    feed = b"<rss><channel><item><title>Ferry</title></item></channel></rss>"
    assert json.loads(run("parse", tmp_path, feed, "--url", URL).stdout).keys() < page.keys()


def test_extract_names_what_is_wrong(tmp_path):
    done = run("extract", tmp_path, b"%PDF-1.7", "--url", URL)
    assert done.returncode == 1 and "saved: a PDF document, not an HTML page" in done.stderr
    done = run("extract", tmp_path, PAGE.encode())
    assert done.returncode == 2 and "--url" in done.stderr
