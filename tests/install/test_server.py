"""docs/install.md, followed on a bare Debian machine."""
from conf.stack.process import wait_until
from tests.install.site import OFFLINE, Site, publish
from tests.support.docs import examples
from tests.support.load import Load
from tests.support.publisher import Publishers

SERVICES = "tidings tidings-likes tidings-jobs"
SETTINGS = "/etc/tidings/tidings.conf"


def step(heading):
    return [code.replace("news.example.org", "localhost") for code in examples("install.md", heading)]


def set_up_and_check(machine, web):
    assert "Password" in machine.out(*step("2. The site"))
    machine.sh(OFFLINE.format(SETTINGS))
    machine.sh(*step("4. Before you leave it"))
    add, doctor = step("3. News")
    machine.sh(add.replace("http://courier.example.org", publish(web)))
    Site().check()
    assert wait_until(lambda: machine.sh(doctor, check=False).returncode == 0, 90), machine.out(doctor)
    assert machine.out(f"systemctl is-active {SERVICES}").split() == ["active"] * 3
    assert '"level":"error"' not in machine.out("journalctl -u 'tidings*'")


def test_the_package_serves_is_upgraded_and_is_removed(bootable, products, yard):
    machine = bootable.copy(yard / "packaged")
    machine.put(products.package, "/root")
    machine.online("apt-get install -y --download-only /root/tidings_*.deb")
    with machine.booted(), machine.network(), Publishers() as web:
        machine.sh(step("1. The package")[1])
        assert machine.out("systemctl list-units --failed --no-legend 'tidings*'") == ""
        set_up_and_check(machine, web)
        assert machine.out(f"stat -c '%U %G %a' {SETTINGS}") == "root tidings 640\n"
        assert machine.sh("command -v cc", check=False).returncode != 0

        machine.sh(r"printf '[log]\nfile = /var/log/tidings/tidings.log\n' >>" + SETTINGS)
        processes = f"systemctl show --value --property MainPID {SERVICES}"
        before = machine.out(processes).split()
        with Load(lambda: Site().get("/feed")).running() as load:
            machine.sh("dpkg --install tidings_*.deb")
            load.let_pass(100)
        assert set(load.outcomes) <= {200, 429} and load.outcomes[200], load.outcomes
        after = machine.out(processes).split()
        assert before[:2] == after[:2] and before[2] != after[2]
        assert machine.out(f"readlink /proc/{after[0]}/exe") == "/usr/lib/tidings/tidings.fcgi\n"

        machine.sh("logrotate --force /etc/logrotate.d/tidings; systemctl reload tidings")
        assert wait_until(lambda: machine.path("/var/log/tidings/tidings.log").stat().st_size, 30)
        assert machine.path("/var/log/tidings/tidings.log.1").stat().st_size

        # Each line of the cron file, the commented one too, as cron would run it; then as if there were no systemd.
        jobs, watcher, backup = (line.split(None, 6)[5:] for line in
                                 machine.path("/etc/cron.d/tidings").read_text().splitlines() if "* * *" in line)
        for user, command in jobs, watcher, backup:
            done = machine.sh(f"runuser -u {user} -- sh -c '{command}'")
            assert done.stdout + done.stderr == ""
        machine.sh("tidings restore --check /var/backups/tidings/*.tar")
        machine.sh(f"systemctl stop tidings-jobs; runuser -u tidings -- psql -c 'TRUNCATE heartbeat'\n"
                   f"unshare --mount sh -c 'mount -t tmpfs none /run/systemd; "
                   f"runuser -u {jobs[0]} -- sh -c \"{jobs[1].replace('60', '5')}\"'")
        assert int(machine.out("runuser -u tidings -- psql -Atc 'SELECT count(*) FROM heartbeat'")) >= 9

        machine.sh("apt-get remove -y tidings")
        assert "active" not in machine.sh(f"systemctl is-active {SERVICES}", check=False).stdout.split()
        machine.sh(step("1. The package")[1])
        Site().check()
        machine.sh("apt-get purge -y tidings")
        assert machine.out("find /etc /usr /var/log -name '*tidings*' -not -path '*/conf-enabled/*'") == ""
        assert machine.out("runuser -u tidings -- psql -Atc 'SELECT count(*) FROM article'") == "1\n"


def test_make_install_serves(bootable, products, yard):
    machine = bootable.copy(yard / "installed")
    machine.put(products.package, "/root")  # only for its list of libraries, which come with the compiler's packages
    machine.online('apt-get satisfy -y "$(dpkg-deb --field /root/tidings_*.deb Depends)"')
    machine.put(products.staged / "usr/local", "/usr")
    _, rest = step("Without the package")[0].split("make install\n")
    with machine.booted(), machine.network(), Publishers() as web:
        machine.sh("apt-get install -y postgresql lighttpd lighttpd-mod-deflate\n" + rest)
        set_up_and_check(machine, web)
