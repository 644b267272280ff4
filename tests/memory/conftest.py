"""A stack whose programs fail an allocation when they are told to."""
import itertools
import mmap
import struct
import tempfile
import time

import pytest

from tests.e2e.conftest import configure, no_sanitizer_report, sanitizer_folder, site, web  # noqa: F401
from tests.support.stack import PATIENT, Stack


class Famine:
    def __init__(self, file):
        self.path = file.name
        file.truncate(8)
        self.count = mmap.mmap(file.fileno(), 8)

    def each(self, work, before=lambda: None):
        """Does the work with its first allocation failing, then its second, and so on. Yields what each try gave."""
        for number in itertools.count(1):
            before()
            struct.pack_into("=q", self.count, 0, number)
            result = work()
            if self.is_waiting():
                time.sleep(0.5)  # for what a worker does after its reply
            is_past_the_last = self.is_waiting()
            struct.pack_into("=q", self.count, 0, 0)
            if is_past_the_last:
                assert number > 3, "the programs are not the starved ones"
                return
            yield number, result

    def is_waiting(self):
        return struct.unpack("=q", self.count)[0] > 0


@pytest.fixture(scope="session")
def famine():
    with tempfile.NamedTemporaryFile() as file:
        yield Famine(file)


@pytest.fixture(scope="session")
def stack(sanitizer_folder, famine):  # noqa: F811
    with Stack(PATIENT | {"STARVE_FILE": famine.path}) as running:
        yield running
