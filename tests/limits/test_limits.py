"""Each row of docs/limits.md, just within its figure, just past it, and far past it."""
import inspect

import pytest

from tests.limits import fetching, files, likes, operating, requests  # noqa: F401
from tests.limits.table import CASES, Refusal, read_rows

ROWS = list(read_rows())


def test_every_row_has_its_case_and_every_case_its_row():
    assert sorted(row.name for row in ROWS) == sorted(CASES)


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.name)
def test_a_limit(row, request):
    case = CASES[row.name]
    fixtures = [request.getfixturevalue(name) for name in list(inspect.signature(case.attempt).parameters)[1:]]
    value = case.value or row.value
    within = value - (case.slack or 0)
    beyond = ([] if case.slack is None else [value + case.slack + 1]) + [value * case.times]

    kept = case.attempt(within, *fixtures)
    if row.past in ("Cut", "Ignored"):
        assert kept is True or kept == within
        for size in beyond:
            rest = case.attempt(size, *fixtures)
            assert rest is False if kept is True else within <= rest <= value, (size, rest)
        return
    for size in beyond:
        with pytest.raises(Refusal) as refusal:
            case.attempt(size, *fixtures)
            pytest.fail(f"{size} was taken")
        assert refusal.value.how == row.past and case.says in refusal.value.message, size
