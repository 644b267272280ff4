"""`make soak`: one stack under load, while its processes are killed and frozen. Exits 1 if a promise is broken.

The seed fixes the order and length of the blows, and what the clients ask; it cannot fix where a blow lands."""
import argparse
import collections
import contextlib
import os
import pathlib
import random
import signal
import statistics
import sys
import time

from conf.stack.programs import Scheduler
from tests.bench.measure import megabytes
from tests.cluster import report
from tests.cluster.ledger import Ledger
from tests.cluster.load import PACE, PATIENCE, Load
from tests.cluster.mailings import Mailings
from tests.support.providers import Gateway, MailServer, subscribe
from tests.support.publisher import Publishers
from tests.support.servers import running
from tests.support.sources import variables, wait_until
from tests.support.stack import Stack

# From the run's second quarter to its last. The first is for filling caches and opening connections.
MOST_MEGABYTES, MOST_DESCRIPTORS = 4, 4
RANK_MEGABYTES_PER_ARTICLE = 0.004  # it holds every open story, and each of these articles may be one


def children(part):
    return sorted(part.process.members() - {part.process.pid})


def title(pid):
    """Such as "tidings poll"."""
    program, *words = pathlib.Path(f"/proc/{pid}/cmdline").read_text().split("\0")
    command = next((word for word in words if word.isalpha()), "")
    return f"{os.path.basename(program)} {command}".strip()


class Veterans:
    """A process of each kind that is frozen like the others but never killed, so that a leak has time to show."""

    def __init__(self, pids):
        self.titles = {pid: title(pid) for pid in pids}
        self.samples = collections.defaultdict(list)

    def weigh(self):
        for pid in self.titles:
            with contextlib.suppress(OSError, StopIteration):
                self.samples[pid].append((megabytes(pid, "RssAnon"), len(os.listdir(f"/proc/{pid}/fd"))))

    def growth(self, pid):
        """In megabytes and in descriptors."""
        samples = self.samples[pid]
        quarter = len(samples) // 4
        return [statistics.median(late) - statistics.median(early)
                for early, late in zip(zip(*samples[quarter:2 * quarter]), zip(*samples[-quarter:]))]

    def judge(self, articles):
        """Prints their growth, and gives the faults."""
        faults = []
        for pid, name in self.titles.items():
            if not os.path.exists(f"/proc/{pid}"):
                faults.append(f"{name} ended by itself")
                continue
            memory, descriptors = self.growth(pid)
            print(f"  {name:22}{self.samples[pid][-1][0]:6.1f} MB ({memory:+.1f}), "
                  f"{self.samples[pid][-1][1]:3} descriptors ({descriptors:+.0f})")
            allowed = MOST_MEGABYTES + (articles * RANK_MEGABYTES_PER_ARTICLE if name == "tidings rank" else 0)
            if memory > allowed or descriptors > MOST_DESCRIPTORS:
                faults.append(f"{name} keeps growing")
        return faults


class Harasser:
    def __init__(self, stack, second_jobs, veterans, seed):
        self.chance, self.spared = random.Random(seed), veterans.titles.keys()
        self.servers = [stack.postgres, stack.redis, stack.memcached, stack.web]
        self.pools = [stack.app, stack.likes, stack.private.jobs, second_jobs]
        self.mortal_pools = [stack.app, stack.likes, second_jobs, second_jobs, second_jobs]
        self.whole = [*self.servers, second_jobs]
        self.blows = collections.Counter()

    def strike(self):
        blow = self.chance.choice([self._kill_part, self._freeze_part, self._kill_process, self._kill_process])
        self.blows[blow(self.chance.uniform(0.5, 5))] += 1
        time.sleep(self.chance.uniform(1, 4))

    def _kill_part(self, seconds):
        part = self.chance.choice(self.whole)
        part.kill()
        time.sleep(seconds)
        part.start()
        return f"killed {part.name}"

    def _freeze_part(self, seconds):
        part = self.chance.choice(self.servers + self.pools)
        part.freeze()
        time.sleep(seconds)
        part.thaw()
        return f"froze {part.name}"

    def _kill_process(self, _seconds):
        """Its parent must replace it."""
        pool, where = self.chance.choice(self.mortal_pools), self.chance.random()
        pids = wait_until(lambda: [pid for pid in children(pool) if pid not in self.spared], PATIENCE)
        with contextlib.suppress(ProcessLookupError):
            os.kill(pids[int(where * len(pids))], signal.SIGKILL)
        return f"killed a process of {pool.name}"


def soak(stack, second_jobs, load, mailings, minutes, seed):
    """Gives the promises that were broken."""
    subscribe(stack, mailings.audience)
    with load.running():
        load.await_service([stack], PACE)
        veterans = Veterans([*children(stack.private.jobs), children(stack.app)[0], children(stack.likes)[0]])
        harasser, began = Harasser(stack, second_jobs, veterans, seed), time.monotonic()
        while (elapsed := time.monotonic() - began) < 60 * minutes:
            if elapsed >= len(mailings.campaigns) / 2 * Mailings.EVERY:
                mailings.start_two(stack)
                print(f"{elapsed / 60:.0f} min: {harasser.blows.total()} blows", flush=True)
            harasser.strike()
            veterans.weigh()
        load.await_service([stack], PACE)
    tallies, audit = load.ledger.take_tallies(), load.audit()
    wait_until(lambda: mailings.are_done(stack) or time.sleep(1), 2 * PATIENCE)
    messages, mailing_faults = mailings.audit(stack)

    print("Blows:", ", ".join(f"{blow} x {count}" for blow, count in sorted(harasser.blows.items())))
    print("Requests:", *report.describe_requests(tallies), sep="\n")
    print(f"Lost: {len(audit.lost)} of {len(load.ledger.posted)} acknowledged articles, {len(audit.lost_votes)} votes")
    print("Messages:", ", ".join(f"{count} {state}" for state, count in messages.items()))
    print("Processes that were never killed, and their growth:")
    return report.broken_promises(tallies, audit, may_fail=PACE) + mailing_faults + veterans.judge(len(audit.stored))


def main():
    parser = argparse.ArgumentParser(prog="make soak")
    parser.add_argument("MINUTES", type=float)
    parser.add_argument("SEED", type=int)
    given = parser.parse_args()
    if not given.MINUTES >= 1:
        parser.error("MINUTES must be at least 1")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with Publishers() as web, MailServer() as mail, Gateway() as gateway:
        mailings = Mailings(mail, gateway)
        with Stack(mailings.settings | variables(pictures_from_pages="off"), schedule=True) as stack:
            stack.name = "site"
            with running(Scheduler(stack.private.state, "jobs2", stack.env, stack.build / "tidings")) as (second_jobs,):
                load = Load(Ledger(), [stack], web, given.SEED)
                broken = soak(stack, second_jobs, load, mailings, given.MINUTES, given.SEED)
    report.conclude(broken)


try:
    main()
except KeyboardInterrupt:
    sys.exit("Interrupted.")
