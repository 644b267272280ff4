"""A Debian machine of our own: a bare debootstrap root, booted with systemd, whose only network is its loopback."""
import contextlib
import ctypes
import os
import pathlib
import re
import subprocess

from conf.stack.process import wait_until

CLONE_NEWNET = 0x40000000
ENV = {"PATH": "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", "DEBIAN_FRONTEND": "noninteractive"}
NSPAWN = ["systemd-nspawn", "--quiet", "--register=no", "--keep-unit", "--link-journal=no", "--timezone=off"]


def run(*command, check=True, timeout=1800, **options):
    done = subprocess.run(list(map(str, command)), stdin=subprocess.DEVNULL, capture_output=True, text=True,
                          errors="replace", timeout=timeout, **options)
    assert not check or done.returncode == 0, f"{command}\n{done.stdout[-6000:]}{done.stderr[-6000:]}"
    return done


def bootstrap(folder):
    """This machine's release, from the mirror and with the settings that its own apt uses."""
    release = re.search(r"^VERSION_CODENAME=(\w+)", pathlib.Path("/etc/os-release").read_text(), re.MULTILINE)[1]
    mirror = run("apt-get", "indextargets", "--format", "$(REPO_URI)", f"Codename: {release}", "Component: main",
                 "Origin: Debian").stdout.split()
    assert mirror, "These tests need a Debian machine, with its package lists: apt-get update"
    run("debootstrap", "--variant=minbase", release, folder, mirror[0])
    settings = [line for line in run("apt-config", "dump", "Acquire").stdout.splitlines()
                if re.search("proxy|::Check-", line, re.IGNORECASE)]
    (folder / "etc/apt/apt.conf.d/50tests").write_text("\n".join([*settings, 'APT::Install-Recommends "false";\n']))
    Machine(folder).online("apt-get update")


class Machine:
    def __init__(self, root):
        self.root, self.leader = root, None

    def copy(self, root):
        run("cp", "-a", self.root, root)
        return Machine(root)

    def path(self, name):
        return self.root / name.lstrip("/")

    def put(self, source, folder):
        run("cp", "-a", source, self.path(folder))

    def online(self, script, **options):
        """Before it is booted, and with this machine's network, for apt. Installing starts no service then."""
        return run(*NSPAWN, "--directory", self.root, "--resolv-conf=copy-host", "--console=pipe", "--as-pid2",
                   "--setenv=DEBIAN_FRONTEND=noninteractive", "sh", "-ec", script, **options).stdout

    @contextlib.contextmanager
    def booted(self):
        with open(self.root.with_suffix(".console"), "w") as console, subprocess.Popen(
                [*NSPAWN, "--directory", self.root, "--boot", "--private-network", "--console=pipe"],
                stdin=subprocess.DEVNULL, stdout=console, stderr=console) as container:
            try:
                assert wait_until(lambda: self._is_up(container.pid), 120), pathlib.Path(console.name).read_text()
                yield self
            finally:
                container.terminate()

    def _is_up(self, container):
        children = pathlib.Path(f"/proc/{container}/task/{container}/children").read_text().split()
        self.leader = children[-1] if children else None
        with contextlib.suppress(OSError):
            if pathlib.Path(f"/proc/{self.leader}/comm").read_text() == "systemd\n":
                return self.sh("systemctl is-system-running", check=False).stdout in ("running\n", "degraded\n")
        return False

    def sh(self, script, user="root", **options):
        return run("nsenter", "--all", "--target", self.leader, "runuser", "--login", user, "--command",
                   f"set -e; export DEBIAN_FRONTEND=noninteractive\n{script}", env=ENV, **options)

    def out(self, script, user="root"):
        return self.sh(script, user).stdout

    @contextlib.contextmanager
    def network(self):
        """The sockets that this thread opens meanwhile, and those of the threads that it starts, are the machine's."""
        def enter(namespace):
            assert ctypes.CDLL(None).setns(namespace.fileno(), CLONE_NEWNET) == 0

        with open("/proc/thread-self/ns/net") as ours, open(f"/proc/{self.leader}/ns/net") as its:
            enter(its)
            try:
                yield
            finally:
                enter(ours)


def need_root():
    assert os.geteuid() == 0, "These tests need root, to make and boot a machine."
