"""A pytest plugin by which several processes share the test files: each takes the next that nobody has."""
import itertools
import json
import os
import pathlib
import time

import pytest

FOLDER = pathlib.Path(os.environ["SHARE_FOLDER"])
passed, failed = set(), set()


def claim(name):
    try:
        (FOLDER / f"{name}.claim").touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


def weight(items):
    """The longest files go first, so that none is left to run alone at the end. A browser takes the most time."""
    return sum(10 if {"browser", "driver"} & set(item.fixturenames) or item.get_closest_marker("lengthy") else 1
               for item in items)


def pytest_runtestloop(session):
    files = [list(items) for _, items in itertools.groupby(session.items, lambda item: item.path)]
    waiting = (items for items in sorted(files, key=weight, reverse=True) if claim(items[0].path.stem))
    items = next(waiting, None)
    while items:
        started, before = time.monotonic(), len(failed)
        for item, following in zip(items, items[1:]):
            item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        # pytest keeps the fixtures that the next test needs, so it must know that test now.
        upcoming = next(waiting, None)
        items[-1].ihook.pytest_runtest_protocol(item=items[-1], nextitem=upcoming and upcoming[0])
        name, bad = items[0].path.stem, len(failed) - before
        line = f"{name}: {len(items) - bad} ok{f', {bad} FAILED' if bad else ''}, {time.monotonic() - started:.0f} s"
        (FOLDER / f"{name}.part").write_text(line)
        (FOLDER / f"{name}.part").rename(FOLDER / f"{name}.done")
        items = upcoming
    return True


def pytest_collectreport(report):
    if not report.passed:
        failed.add(report.nodeid)


def pytest_runtest_logreport(report):
    if not report.passed or hasattr(report, "wasxfail"):
        failed.add(report.nodeid)
    elif report.when == "call":
        passed.add(report.nodeid)


def pytest_sessionfinish(exitstatus):
    if exitstatus not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED) and not failed:
        failed.add(f"pytest itself, with exit status {int(exitstatus)}")
    pathlib.Path(os.environ["SHARE_TALLY"]).write_text(json.dumps([sorted(passed), sorted(failed)]))
