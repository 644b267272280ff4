"""docs/shared-host.md, followed by an ordinary user of a machine with suEXEC, cron and no compiler."""
import json
import re
import threading

from conf.stack.process import wait_until
from tests.install.machine import run
from tests.install.site import OFFLINE, TITLE, Site, japanese_feed, publish
from tests.support.docs import examples
from tests.support.publisher import Publishers, item

HOST = r"""
adduser --disabled-password --gecos '' me; chmod 711 /home/me; chown me /home/me/tidings-*
runuser -u postgres -- psql -c "CREATE ROLE me LOGIN PASSWORD 'secret' CONNECTION LIMIT 5" \
    -c "CREATE DATABASE news OWNER me ENCODING UTF8 TEMPLATE template0"
a2enmod userdir suexec cgid rewrite headers
echo '<Directory /home/*/public_html>
AllowOverride FileInfo AuthConfig Options=ExecCGI
</Directory>' > /etc/apache2/conf-enabled/hosting.conf
systemctl restart apache2
install -d -m 1777 /var/mail/cron
printf '#!/bin/sh\ncat > /var/mail/cron/$$\n' > /usr/sbin/sendmail; chmod 755 /usr/sbin/sendmail
"""


def test_the_bundle_needs_nothing_of_the_host(bare, products, yard):
    """It is put in an empty root, beside only a static shell."""
    root = yard / "empty"
    (root / "some where").mkdir(parents=True)
    (root / "bin").mkdir()
    run("tar", "-xzf", products.bundle, "-C", root / "some where")
    run("cp", bare.online("apt-get install -y --download-only busybox-static >&2\n"
                          "dpkg-deb --extract /var/cache/apt/archives/busybox-static_*.deb /root/busybox\n"
                          f"echo {bare.root}$(find /root/busybox -type f -name busybox -perm -100 -path '*bin/*')"
                          ).strip(), root / "bin/sh")
    (root / "feed.xml").write_bytes(japanese_feed([item("http://example.org/1", TITLE)], "http://example.org/"))
    parsed = run("chroot", "--userspec=4321:4321", root, "/some where/tidings/bin/tidings", "parse", "/feed.xml",
                 "--url", "http://example.org/feed.xml")
    assert json.loads(parsed.stdout)["title"] == TITLE


def test_an_ordinary_user_gets_a_site(bootable, products, yard):
    machine = bootable.copy(yard / "shared")
    machine.online("apt-get install -y --download-only apache2 apache2-suexec-pristine procps; mkdir /home/me")
    machine.put(products.bundle, "/home/me")
    _, set_up, line, add, doctor = examples("shared-host.md", "Setting up")
    site = Site("/~me/news")
    with machine.booted(), machine.network(), Publishers() as web:
        machine.sh("apt-get install -y postgresql apache2 apache2-suexec-pristine cron procps\n"
                   "chown 1000:1000 /home/me\n" + HOST)
        assert machine.sh("command -v cc gcc", check=False).stdout == ""
        assert "Password" in machine.out(set_up.replace("example.org/news", "localhost/~me/news"), "me")
        machine.sh(OFFLINE.format("tidings/tidings.conf"), "me")
        machine.sh(add.replace("http://courier.example.org", publish(web)), "me")
        assert machine.out("stat -c %a tidings/tidings.conf", "me") == "600\n"

        # The first start is killed outright while the publisher keeps it waiting. The second is cron's.
        picture = web.replies["/ferry.jpg"]
        picture.gate = threading.Event()
        machine.sh(f"{line.split(None, 5)[5].strip()} >first 2>&1 &", "me")
        assert wait_until(lambda: web.asked("/ferry.jpg"), 120)
        machine.sh("pkill -KILL --uid me")
        picture.gate.set()
        machine.path("/home/me/line").write_text(line.replace("*/15", "*"))  # or the test would wait as long
        machine.sh("crontab line", "me")
        site.check()
        assert wait_until(lambda: machine.sh(doctor, "me", check=False).returncode == 0, 120), machine.out(doctor, "me")
        assert site.get("/tidings.cgi").status == site.get("/../../tidings/tidings.conf").status == 404

        maps = machine.out("for pid in $(pgrep --uid me tidings); do cat /proc/$pid/maps || true; done")
        mapped = set(re.findall(r" (/\S+\.so\S*)", maps))
        assert len(mapped) > 50 and {name for name in mapped if not name.startswith("/home/me/tidings/")} == set()

        machine.sh(*examples("shared-host.md", "Upgrading and moving"), "me")
        site.check()
        assert "too many connections" not in machine.out("cat /var/log/postgresql/*.log")
        machine.sh("crontab -r; pkill --uid me tidings", "me")
        assert wait_until(lambda: machine.sh("pgrep --uid me", check=False).returncode == 1, 60)
        assert machine.out("cat /home/me/first; find /var/mail/cron -type f | xargs -r cat") == ""

        machine.sh("""mv tidings "it's moved"; "it's moved/bin/tidings-publish" public_html/news""", "me")
        site.check()
