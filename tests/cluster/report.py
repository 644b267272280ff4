"""What a stretch of load came to, beside what was promised."""
import sys

from tests.cluster.load import PACE

PLURALS = {"read": "pages", "search": "searches", "click": "clicks", "webhook": "webhooks", "vote": "votes"}


def describe_requests(tallies):
    """A line for each kind of request."""
    for kind in PACE:
        by_site = {site: tally for (its_kind, site), tally in sorted(tallies.items()) if its_kind == kind}
        all_sites = by_site.values()
        causes = "".join(f"; {site}: {count} x {cause}" for site, tally in by_site.items()
                         for cause, count in tally.causes.items())
        yield (f"  {PLURALS[kind]:9}{sum(each.failed for each in all_sites):4} failed of "
               f"{sum(each.asked for each in all_sites):5}, "
               f"the slowest in {max((each.slowest for each in all_sites), default=0):.1f} s{causes}")


def broken_promises(tallies, audit, may_fail, may_lose=False):
    broken = [f"{tally.failed} {PLURALS[kind]} failed at {site}" for (kind, site), tally in tallies.items()
              if tally.failed and kind not in may_fail]
    if audit.lost and not may_lose:
        broken.append(f"{len(audit.lost)} acknowledged articles were lost")
    return broken + audit.faults


def conclude(broken):
    if broken:
        sys.exit("\n".join(f"BROKEN: {promise}" for promise in broken))
    print("Every promise was kept.")
