"""The steps of docs/scaling.md for replacing the primary. The commands are read from that page, and run unchanged."""
import os
import subprocess

from conf.stack import CHECKOUT
from tests.support import docs
from tests.support.sources import wait_until


def documented(server, telltale, **variables):
    """The page's one command that has `telltale` in it, for a shell with `variables` and the server's programs."""
    blocks = "".join(block.code for block in docs.blocks("scaling.md") if block.language == "sh")
    [line] = [line for line in blocks.splitlines() if telltale in line]
    path = f"{os.path.dirname(server.program('psql'))}:{os.defpath}"
    return ["env", f"PATH={path}", *(f"{name}={value}" for name, value in variables.items()), "sh", "-c", line]


def run(server, telltale, **variables):
    done = subprocess.run(documented(server, telltale, **variables), cwd=CHECKOUT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def position(replica):
    return int(run(replica, "pg_last_wal_receive_lsn", REPLICA=replica.url))


def promote(cluster, reachable):
    """Steps 2 and 3. The furthest of the `reachable` replicas becomes the primary."""
    wait_until(lambda: not any(each.query("SELECT 1 FROM pg_stat_wal_receiver WHERE status = 'streaming'")
                               for each in reachable), 60)
    chosen = max(reachable, key=position)
    run(chosen, "promote.sql", REPLICA=chosen.url)
    cluster.primary = chosen


def copy_again(server):
    """Step 4."""
    if server.data.exists():
        server.remove()
    server.copy = lambda run_as_server, data: run_as_server(
        documented(server, "pg_basebackup", PRIMARY=server.region.primary_url, PGDATA=data))
    server.start()


def make_synchronous(cluster):
    """Step 5: a commit waits for one of the other region's servers."""
    primary = cluster.primary
    far = [each.name for each in cluster.replicas if each.region is not primary.region]
    run(primary, "synchronous_standby_names", PRIMARY=primary.url, OTHERS=", ".join(far))
    wait_until(lambda: primary.query("SELECT count(*) FROM pg_stat_replication WHERE sync_state = 'quorum'")
               == str(len(far)), 60)
