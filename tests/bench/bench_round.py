"""A round of 10,000 sources on as many domains, with and without the one in twenty that hangs."""
import json
import socket
import time

from conf.stack import net
from tests.bench import measure
from tests.bench.publishers import serving_feeds
from tests.support.stack import Stack

SOURCES, ITEMS = 10_000, 5
HEALTHY = SOURCES * 19 // 20


def run() -> None:
    # A socket that is never read takes connections, and answers none.
    with Stack({"TIDINGS_FETCH_HOST_DELAY": None}) as stack, serving_feeds(stack, SOURCES, ITEMS) as urls, \
            socket.create_server((net.HOST, 0), backlog=4096) as silent:
        urls[::20] = [f"http://hangs{n}.localhost:{silent.getsockname()[1]}/" for n in range(SOURCES - HEALTHY)]
        stack.cli("publisher", "import", "-", stdin="\n".join(urls))
        peaks: list[float] = []

        def until_the_healthy_finish(hanging: str) -> float:
            stack.sql("UPDATE source SET next_poll_at = now(), tier = 'medium', leased_until = '-infinity', "
                      "state = CASE WHEN url LIKE 'http://hangs%%' THEN %s ELSE 'active' END", (hanging,))
            stack.sql("VACUUM ANALYZE source, site")
            start = time.perf_counter()
            poller = stack.popen("poll", "--json", "--follow")
            for _ in range(HEALTHY):
                while not (line := json.loads(poller.stdout.readline()))["ok"]:
                    assert "hangs" in line["feed_url"], line
            taken = time.perf_counter() - start
            peaks.append(measure.megabytes(poller.pid, "VmHWM"))
            poller.terminate()
            poller.communicate()
            return taken

        first = until_the_healthy_finish("active")
        times = measure.interleave({"beside": lambda: until_the_healthy_finish("active"),
                                    "alone": lambda: until_the_healthy_finish("paused")}, rounds=3)
        measure.report(f"{HEALTHY:,} sources beside {SOURCES - HEALTHY} that hang, over their time alone",
                       times["beside"] / times["alone"],
                       f"{times['beside']:.1f} s against {times['alone']:.1f} s; the first round, which stores their "
                       f"articles, took {first:.1f} s", at_most=1.5)
        measure.report("the poller's peak memory, MB", max(peaks), at_most=150)
