"""Readers who keep asking, in threads, and check every answer."""
import itertools
import threading

from tests.support.sources import wait_until


def essence(reply):
    return reply.status, reply.headers["Location"], reply.body


class Crowd:
    """`expected` maps each path to what essence() must give. Leaving the `with` fails the test if any reply did not."""

    def __init__(self, site, expected, readers=8):
        self.site, self.expected = site, expected
        self.answered = 0
        self.wrong = []
        self._stop = threading.Event()
        self._threads = [threading.Thread(target=self._read, args=(number,)) for number in range(readers)]

    def _read(self, number):
        for path in itertools.islice(itertools.cycle(self.expected), 7 * number, None):
            if self._stop.is_set():
                return
            try:
                got = essence(self.site.get(path))
            except OSError as error:
                got = (repr(error),)
            if got != self.expected[path]:
                self.wrong.append((path, str(got)[:200]))
            self.answered += 1

    def go_on(self, requests=None):
        """Returns once so many more have been answered: by default, each path a few times."""
        goal = self.answered + (requests or 4 * len(self.expected))
        wait_until(lambda: self.answered >= goal or self.wrong, 60)

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        self.go_on()
        return self

    def __exit__(self, error, *_):
        self._stop.set()
        for thread in self._threads:
            thread.join()
        assert error or not self.wrong, f"{len(self.wrong)} of {self.answered} were wrong: {self.wrong[:3]}"
