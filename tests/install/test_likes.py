"""docs/likes.md and likes-sites.md, followed on a bare Debian machine, with its own PostgreSQL's access rules."""
import re

from conf.stack import net
from conf.stack.process import wait_until
from tests.support import docs
from tests.support.likes import Voter

LIKED = "https://courier.example/ferry"
PORTS = {"eu": 5432, "us": 5433, "asia": 5434}


def prepare(machine, name, port):
    """The three numbered steps. The other sites are further servers on this machine, with settings like the first's."""
    [role] = re.findall(r"`(CREATE ROLE .*?)`", docs.PAGES["likes-sites.md"].read_text())
    here = f"export PGPORT={port} TIDINGS_LIKES_SITE={name}\n"
    cluster = "$(ls /usr/lib/postgresql) " + ("main" if name == "eu" else name)
    if name != "eu":
        machine.sh(f"{here}pg_createcluster --start --port {port} {cluster}\n"
                   "runuser -u postgres -- psql -c 'CREATE USER tidings' -c 'CREATE DATABASE likes OWNER tidings "
                   "ENCODING UTF8 TEMPLATE template0'")
    machine.sh(f"{here}runuser -u postgres -- psql -c 'ALTER SYSTEM SET wal_level = logical' -c \"{role}\"\n"
               f"pg_ctlcluster {cluster} restart; runuser -u tidings -- tidings likes migrate")
    return here


def test_a_machine_for_likes_alone_is_upgraded_and_linked(bootable, products, yard):
    machine = bootable.copy(yard / "likes")
    machine.put(products.package, "/root")
    machine.online("apt-get install -y --download-only /root/tidings_*.deb")
    with machine.booted(), machine.network():
        machine.sh(docs.examples("install.md", "1. The package")[1])
        machine.sh(docs.adapted(*docs.examples("likes.md", "Installing"), {"likes.example.org": "localhost"}))
        assert wait_until(lambda: net.http_get(80, "/likes/readyz")[0] == 200, 30)
        assert Voter(80).vote(LIKED) == 1
        assert "could not" not in machine.sh("dpkg --install tidings_*.deb").stderr
        assert machine.sh("systemctl is-active tidings-likes tidings tidings-jobs", check=False).stdout.split() == [
            "active", "inactive", "inactive"]

        sites = [prepare(machine, name, port) for name, port in PORTS.items()]
        machine.sh("echo '*:*:*:likes_peer:...' > .pgpass; chmod 600 .pgpass", "postgres")
        link = docs.adapted(*docs.examples("likes-sites.md", "Linking"),
                            {f"{name}.example": f"localhost:{port}" for name, port in PORTS.items()})
        for here in sites:
            assert machine.out(here + link).count("its votes now come here") == 2
            assert LIKED.removeprefix("https://") in machine.out(here + "runuser -u tidings -- tidings likes top")
