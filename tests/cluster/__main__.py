"""`make cluster`: runs every drill, or those that are named. Exits 1 if a promise is broken."""
import signal
import sys
import time

from tests.cluster import report
from tests.cluster.drills import DRILLS, await_news
from tests.cluster.layout import Cluster
from tests.cluster.ledger import Ledger
from tests.cluster.load import Load
from tests.support.publisher import Publishers


def counted_clicks(cluster):
    return cluster.east.sql("SELECT coalesce(sum(clicks), 0)::int FROM click_hour")[0][0]


def run_drill(drill, cluster, load):
    """Gives the promises that it broke."""
    ledger, began = load.ledger, time.monotonic()
    posted, clicks, counted = len(ledger.posted), ledger.clicks, counted_clicks(cluster)
    print(f"Losing {drill.title}", flush=True)
    drill.prepare(cluster)
    with load.running():
        await_news(cluster.regions, load)
        drill.run(cluster, load)
        await_news(cluster.regions, load)
    tallies, audit = ledger.take_tallies(), load.audit()
    for region in cluster.regions:
        region.cli("index")  # rolls up the last clicks; only now, so that it mends nothing before the audit

    clicks, counted = ledger.clicks - clicks, counted_clicks(cluster) - counted
    print(*report.describe_requests(tallies), sep="\n")
    print(f"  lost: {len(audit.lost)} of {len(ledger.posted) - posted} acknowledged articles, "
          f"{len(audit.lost_votes)} votes, {clicks - counted} of {clicks} clicks ({time.monotonic() - began:.0f} s)")
    broken = report.broken_promises(tallies, audit, drill.may_fail, drill.may_lose)
    if drill.must_lose and not audit.lost:
        broken.append("nothing was lost, so this was not the worst case")
    audit.write_off()
    return [f"losing {drill.title}: {promise}" for promise in broken]


def main(names):
    if set(names) - {drill.name for drill in DRILLS}:
        sys.exit("The drills are: " + ", ".join(drill.name for drill in DRILLS))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    print("Starting two regions", flush=True)
    with Publishers() as web, Cluster().running() as cluster:
        load = Load(Ledger(), cluster.regions, web)
        report.conclude([promise for drill in DRILLS if not names or drill.name in names
                         for promise in run_drill(drill, cluster, load)])


try:
    main(sys.argv[1:])
except KeyboardInterrupt:
    sys.exit("Interrupted.")
