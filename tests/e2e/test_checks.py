"""The checks that guard the other tests: each must be seen to fail."""
import os
import re
import subprocess

import pytest

from conf.lint import includes
from conf.stack import CHECKOUT
from tests.support import sanitizers

FAULTS = r"""
#include <limits.h>
#include <stdlib.h>
int main(int count, char **arguments)
{
    char *volatile block = malloc(1);
    if (arguments[1][0] == 'o')
        block[count] = 0;
    if (arguments[1][0] == 'u')
        count += INT_MAX;
    if (arguments[1][0] == 'l')
        for (int i = 0; i < 100; i++)
            block = malloc(1);
    free(block);
    return count == 0;
}
"""


def test_a_sanitizers_report_is_kept_though_the_output_is_thrown_away(tmp_path):
    program, reports = tmp_path / "faults", tmp_path / "reports"
    reports.mkdir()
    subprocess.run(["cc", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-xc", "-", "-o", program],
                   input=FAULTS, text=True, check=True)

    def report_of(fault):
        subprocess.run([program, fault], env=os.environ | sanitizers.options(reports), stderr=subprocess.DEVNULL)
        return sanitizers.take_reports(reports)

    assert report_of("none") == ""
    assert "heap-buffer-overflow" in report_of("overrun")
    assert "add_overflow" in report_of("undefined")
    assert "detected memory leaks" in report_of("leak")


@pytest.mark.parametrize("path, header, allowed", [
    ("app/store/a.c", "app/core/text.h", True),
    ("app/core/a.c", "app/store/db.h", False),
    ("app/site/a.c", "app/admin/a.h", False),
    ("app/main.c", "app/admin/a.h", True),
    ("app/main.c", "jobs/parse/feed.h", False),
    ("app/http/a.c", "app/site/site.h", False),
    ("app/http/a.c", "app/http/../site/site.h", False),
    ("jobs/fetch/a.c", "jobs/parse/feed.h", True),
    ("jobs/fetch/a.c", "jobs/cli/command.h", False),
    ("jobs/cli/a.c", "app/http/route.h", False),
    ("jobs/parse/a.c", "app/store/db.h", False),
    ("app/unlisted/a.c", "app/core/text.h", False),
])
def test_includes_point_one_way(path, header, allowed):
    assert (includes.problem(path, header, None) is None) == allowed


def test_the_web_program_includes_no_http_client():
    assert includes.problem("app/site/a.c", None, "curl/curl.h")
    assert not includes.problem("jobs/fetch/a.c", None, "curl/curl.h")


def test_every_library_that_is_linked_has_its_package_listed():
    """A machine that already has the library would never show the omission."""
    linked = re.findall(r"^\w+_LIBRARIES := (.*)", (CHECKOUT / "conf/build/programs.mk").read_text(), re.MULTILINE)
    listed = re.findall(r"^build .* library (.*)", (CHECKOUT / "conf/build/packages.sh").read_text(), re.MULTILINE)
    assert {name for name in " ".join(linked).split() if not name.startswith("$")} == set(" ".join(listed).split())
