"""Clients that keep asking while something is done to the server."""
import collections
import contextlib
import http.client
import threading

from conf.stack.process import wait_until


class Load:
    """`outcomes` counts each status, and each exception by its text. No request is tried twice."""

    def __init__(self, ask):
        self._ask = ask
        self._seen = []
        self._done = threading.Event()

    def _keep_asking(self):
        while not self._done.is_set():
            try:
                self._seen.append(self._ask().status)
            except (OSError, http.client.HTTPException) as error:
                self._seen.append(repr(error))

    @contextlib.contextmanager
    def running(self, clients=4):
        threads = [threading.Thread(target=self._keep_asking) for _ in range(clients)]
        for thread in threads:
            thread.start()
        try:
            self.let_pass()
            yield self
            self.let_pass()
        finally:
            self._done.set()
            for thread in threads:
                thread.join()

    def let_pass(self, requests=8):
        goal = len(self._seen) + requests
        assert wait_until(lambda: len(self._seen) >= goal, 60), self.outcomes

    @property
    def outcomes(self):
        return collections.Counter(self._seen)
