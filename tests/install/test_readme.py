"""The README's two commands, for an ordinary user with sudo, on a root that has only make. It takes ten minutes."""
import re
import shutil

from conf.stack import CHECKOUT, net
from tests.install.machine import run

RUN = """
make run PORT={port} >run.log 2>&1 &
until grep -q http://127.0.0.1:{port} run.log; do kill -0 $! || {{ cat run.log; exit 1; }}; sleep 1; done
python3 -c "import urllib.request as u; print(u.urlopen('http://127.0.0.1:{port}/feed').read().decode())"
kill $!; wait
"""


def test_readme_commands(bare, yard):
    machine = bare.copy(yard / "fresh")
    machine.online("apt-get install -y make sudo; useradd --create-home me\n"
                   "echo 'me ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/me")
    run("git", "clone", "--quiet", CHECKOUT.as_uri(), machine.path("/home/me/tidings"))
    # Where this machine trusts a mirror by an authority of its own, npm there must too.
    shutil.copy("/etc/ssl/certs/ca-certificates.crt", machine.path("/home/me/authorities.crt"))
    machine.path("/home/me/run.sh").write_text(RUN.format(port=net.free_port()))
    machine.online("chown -R me /home/me")

    def as_user(command):
        return machine.online("runuser --login me --command "
                              f"'cd tidings && NODE_EXTRA_CA_CERTS=~/authorities.crt {command}'", timeout=5400)

    assert as_user("sh -e ../run.sh").count('"title":') == 20
    assert re.search(r"^\d{3,} passed, 0 failed$", as_user("make test"), re.MULTILINE)
