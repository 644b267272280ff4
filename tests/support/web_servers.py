"""The site behind each configuration in conf/web, changed only in the lines that an operator would change."""
import contextlib
import os
import pathlib
import re
import shutil
import signal

from conf.stack import CHECKOUT, net
from conf.stack.account import Account
from conf.stack.lighttpd import Lighttpd
from conf.stack.process import wait_until
from conf.stack.programs import FastCgi
from conf.stack.server import Server, find_program
from tests.support.servers import running
from tests.support.stack import OFFLINE, PATIENT, http_request

SHIPPED = CHECKOUT / "conf/web"
PROGRAMS = "tidings.fcgi", "tidings-likes.fcgi"
KINDS = "lighttpd", "proxy_fcgi", "fcgid", "cgi"

# What Debian turns on for every site, less what has no bearing on ours.
MODULES = "mpm_event authz_core alias autoindex deflate dir env filter mime negotiation".split()
HTTPD_CONF = """
ServerRoot {folder}
ServerName 127.0.0.1
Listen 127.0.0.1:{port}
DefaultRuntimeDir {folder}
PidFile httpd.pid
ErrorLog {folder}/error.log
TypesConfig /etc/mime.types
AddOutputFilterByType DEFLATE text/html text/plain text/xml text/css text/javascript application/rss+xml application/xml
DocumentRoot public
<Directory />
    Options FollowSymLinks
    AllowOverride None
    Require all denied
</Directory>
<Directory {folder}/public>
    Options Indexes FollowSymLinks
    Require all granted
</Directory>
PassEnv ASAN_OPTIONS UBSAN_OPTIONS
"""


def filled_in(name, line, **values):
    """A shipped file, with a value in each line that is `line` for a key."""
    text = (SHIPPED / name).read_text()
    for key, value in values.items():
        text, count = re.subn(f'^({line % key})".*"$', rf'\1"{value}"', text, flags=re.MULTILINE)
        assert count == 1, f"{name} has no one line for {key}"
    return text


def descendants(pid):
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        for child in map(int, pathlib.Path(f"/proc/{pid}/task/{pid}/children").read_text().split()):
            yield child
            yield from descendants(child)


class Unprivileged(Server):
    """Apache runs nothing as root, and must be able to reach the programs' sockets."""

    @property
    def socket(self):
        return self.state.short_root() / "installed" / f"{self.name}.sock"

    def launch(self):
        self.spawn(self.command(), Account.unprivileged(), self.socket.parent)


class Pool(Unprivileged, FastCgi):
    def __init__(self, site, program):
        super().__init__(site.state, f"{program}-{site.port}", site.env, site.installed / program)
        self.env["TIDINGS_CONF"] = str(site.conf)

    def command(self):
        return [str(self.path), "--listen", str(self.socket), "--workers", "2"]


class Apache(Unprivileged):
    def __init__(self, site, modules, more):
        super().__init__(site.state, f"apache-{site.port}", site.env)
        self.port = site.port
        self.conf = site.folder / "httpd.conf"
        self.conf.write_text("".join(f"LoadModule {name}_module /usr/lib/apache2/modules/mod_{name}.so\n"
                                     for name in MODULES + modules)
                             + HTTPD_CONF.format(folder=site.folder, port=site.port) + more)

    def command(self):
        return [find_program("apache2", "apache2-bin"), "-DFOREGROUND", "-f", str(self.conf)]

    def answers(self):
        return net.http_get(self.port, "/.well-known/acme-challenge/none")[0] != 0


def install(stack):
    """Another account may have no way to the checkout, so it is given copies."""
    folder = stack.private.state.short_root() / "installed"
    if not folder.exists():
        Account.unprivileged().make_folder(folder)
        shutil.copytree(CHECKOUT / "www", folder / "www")
        (folder / "lib").mkdir()
        for program in PROGRAMS:
            shutil.copy(stack.build / program, folder / "lib")
        for path in folder.rglob("*"):
            path.chmod(0o755)
    return folder


class HostedSite:
    """A second way into a stack's databases and pictures. `base` is "" or a sub-path such as "/news"."""

    def __init__(self, stack, kind, base="", scheme="http", **settings):
        self.kind, self.base, self.state = kind, base, stack.private.state
        self.port = net.free_port()
        self.origin = f"{scheme}://{net.HOST}:{self.port}"
        self.url = self.origin + base
        self.env = {name: value for name, value in stack.env.items() if not name.startswith("TIDINGS_")}
        self.www = install(stack) / "www"
        self.installed = self.www.with_name("lib")
        self.pictures = self.state.short_root() / "pictures"
        self.folder = self.www.with_name(f"{kind}-{self.port}")
        self.public = self.folder / "public"
        Account.unprivileged().make_folder(self.folder)
        self.public.mkdir()
        self.conf = self.folder / "tidings.conf"
        self._write_settings(stack, settings)
        self.pools = [Pool(self, program) for program in PROGRAMS] if kind in ("lighttpd", "proxy_fcgi") else []
        self.web = getattr(self, f"_{kind}")()
        for path in self.folder.rglob("*"):
            if not path.is_symlink():
                path.chmod(0o755)

    def _write_settings(self, stack, more):
        values = {name.removeprefix("TIDINGS_"): value for name, value in (OFFLINE | PATIENT).items()}
        values |= {"site.url": self.url, "database.url": stack.postgres.url, "web.shared_file": self.folder / "shared",
                   "likes.database": stack.postgres.likes_url, "likes.url": f"{self.url}/likes",
                   "likes.secret": "a secret for the tests alone", "web.page_ttl": 0}
        self.conf.write_text("".join(f"{key} = {value}\n" for key, value in (
            {key.upper().replace(".", "_"): value for key, value in (*values.items(), *more.items())}).items()))

    def _lighttpd(self):
        server = Lighttpd(self.state, f"web-{self.port}", self.env, self.port, *self.pools)
        server.path = f"{self.base}/"
        return server

    def _included(self, name, **values):
        text = filled_in(name, "Define tidings_%s ", path=f"{self.base}/", www=self.www, pictures=self.pictures,
                         **values)
        (self.folder / name).write_text(text)
        return f"Include {name}\n"

    def _proxy_fcgi(self):
        return Apache(self, ["headers", "proxy", "proxy_fcgi"], self._included(
            "apache-proxy-fcgi.conf", socket=self.pools[0].socket, likes_socket=self.pools[1].socket))

    def _fcgid(self):
        sanitizers = "".join(f"FcgidInitialEnv {name} {value}\n" for name, value in self.env.items() if "SAN_" in name)
        return Apache(self, ["headers", "fcgid"], f"FcgidIPCDir {self.folder}/ipc\nFcgidProcessTableFile fcgid.shm\n"
                      + sanitizers + self._included("apache-fcgid.conf", programs=self.installed, conf=self.conf))

    def _cgi(self, module="cgid"):
        home = self.public / self.base.lstrip("/")
        home.mkdir(parents=True, exist_ok=True)
        shutil.copy(SHIPPED / "htaccess", home / ".htaccess")
        (home / "tidings.cgi").write_text(
            filled_in("tidings.cgi", "(?:export )?%s=", programs=self.installed, TIDINGS_CONF=self.conf))
        (home / "assets").symlink_to(self.www / "assets")
        (home / "pictures").symlink_to(self.pictures)
        return Apache(self, ["headers", "rewrite", module],
                      f"<IfModule cgid_module>\nScriptSock cgid.sock\n</IfModule>\n<Directory {self.public}>\n"
                      "AllowOverride FileInfo AuthConfig Options=ExecCGI\n</Directory>\n")

    def _mod_cgi(self):
        """Without the daemon of mod_cgid, which is Debian's usual choice."""
        return self._cgi("cgi")

    @contextlib.contextmanager
    def serving(self):
        with running(*self.pools, self.web):
            yield self

    def reload_web_server(self):
        """Gracefully, as their systemd units do."""
        log, words = ((self.web.log, "server started") if self.kind == "lighttpd" else
                      (self.folder / "error.log", "resuming normal operations"))
        before = log.read_text().count(words)
        os.kill(self.web.process.pid, signal.SIGUSR1)
        assert wait_until(lambda: log.read_text().count(words) > before, 60), log.read_text()

    def hang_up_fcgid(self):
        """Sends SIGHUP to each process of ours that this Apache has started."""
        for pid in descendants(self.web.process.pid):
            with contextlib.suppress(FileNotFoundError, ProcessLookupError):
                if pathlib.Path(f"/proc/{pid}/comm").read_text() == "tidings.fcgi\n":
                    os.kill(pid, signal.SIGHUP)

    def get(self, path, headers=None, method="GET", body=None):
        """`path` is below the site, or else one of its whole addresses."""
        target = path.removeprefix(self.origin) if path.startswith(self.origin) else self.base + path
        return http_request(self.port, target, headers, method, body)
