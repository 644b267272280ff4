"""The commands and examples of docs/web-servers.md, taken from that page, with Debian's own configurations."""
import contextlib
import pathlib
import re
import subprocess

import pytest

from conf.stack import net
from conf.stack.process import wait_until
from tests.support import articles, docs
from tests.support.load import Load
from tests.support.stack import environment, http_request
from tests.support.system import PICTURES, shell, write_settings
from tests.support.web import ids

NAME = "news.example.org"
KEYS = f"/etc/letsencrypt/live/{NAME}"
CHALLENGE = "/.well-known/acme-challenge/token"
RELOAD = {"lighttpd": "kill -USR1 $(cat /run/lighttpd.pid)", "apache2": "service apache2 reload"}
SOCKETS = {"tidings.fcgi": "/run/tidings/web.sock", "tidings-likes.fcgi": "/run/tidings-likes/likes.sock"}


def examples(heading):
    return docs.examples("web-servers.md", heading)


def curl(*arguments):
    """The reply's head, in lower case, and its body."""
    done = subprocess.run(["curl", "-sSi", "--noproxy", "*", "--cacert", f"{KEYS}/fullchain.pem",
                           "--connect-to", f"{NAME}::{net.HOST}:", *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    head, _, body = done.stdout.partition("\n\n")
    return head.lower(), body


@pytest.fixture
def programs(site):
    write_settings(site, f"https://{NAME}")
    shell(f"""mkdir -p {KEYS} {PICTURES}/ab /var/www/html/.well-known/acme-challenge
              echo proof > /var/www/html{CHALLENGE}; echo picture > {PICTURES}/ab/ab-1x1.jpg
              openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={NAME} \\
                  -keyout {KEYS}/privkey.pem -out {KEYS}/fullchain.pem
              install -d -o tidings -g www-data -m 750 /run/tidings /run/tidings-likes""")
    with contextlib.ExitStack() as started:
        for program, socket in SOCKETS.items():
            process = started.enter_context(subprocess.Popen([f"/usr/lib/tidings/{program}", "--listen", socket],
                                                             env=environment(), user="tidings", group="www-data"))
            started.callback(process.terminate)
            assert wait_until(lambda: net.socket_answers(pathlib.Path(socket)), 30)
        yield


@pytest.mark.parametrize("heading, service", [
    ("lighttpd", "lighttpd"), ("Apache with mod_proxy_fcgi", "apache2"), ("Apache with mod_fcgid", "apache2")])
def test_the_page_leads_to_a_secure_site(site, programs, heading, service):
    article = articles.add(site)
    try:
        shell(*examples(heading))
        assert wait_until(lambda: net.http_get(80, "/healthz")[0] == 200, 30)
        assert ids(http_request(80, "/feed").json()) == [article]
        if "fcgid" not in heading:
            with Load(lambda: http_request(80, "/feed")).running() as load:
                shell(RELOAD[service])
                load.let_pass(200)
            assert set(load.outcomes) == {200}, load.outcomes

        if service == "lighttpd":
            pathlib.Path("/etc/lighttpd/conf-enabled/60-tls.conf").write_text(*examples("TLS in lighttpd"))
            shell("service lighttpd restart")
        else:
            hosts, commands = examples("TLS in Apache")
            pathlib.Path("/etc/apache2/sites-available/news.conf").write_text(hosts)
            shell(commands)
        assert wait_until(lambda: net.http_get(80, CHALLENGE)[0], 30)
        assert curl(f"http://{NAME}{CHALLENGE}")[1] == "proof\n"
        assert f"location: https://{NAME}/feed?limit=1\n" in curl(f"http://{NAME}/feed?limit=1")[0] + "\n"
        for path in "/", "/feed", "/likes/readyz", "/assets/site.css", "/pictures/ab/ab-1x1.jpg":
            head, _ = curl(f"https://{NAME}{path}")
            assert head.split()[1] == "200" and "strict-transport-security: max-age=" in head, path
        assert re.search("set-cookie: .*; secure", curl("-d", "", f"https://{NAME}/profile")[0])
    finally:
        shell(f"service {service} stop; rm -f /etc/apache2/sites-enabled/news.conf")


def test_the_check_passes_good_settings(site):
    write_settings(site, site.url)
    assert shell(f"runuser -u tidings -- {examples('Reloading')[0]}") == ""
