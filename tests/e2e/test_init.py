"""`tidings init`, on a database as a shared host gives it."""
import os
import stat

import pytest

from conf.stack.account import Account
from tests.support.console import Visitor
from tests.support.likes import jwt
from tests.support.tenant import Tenant, graphql

pytestmark = pytest.mark.lengthy


@pytest.fixture
def host(stack):
    with Tenant(stack) as tenant:
        yield tenant


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_one_database_serves_news_and_likes_and_a_repeat_changes_nothing(host):
    made = host.init(umask=0o077)
    assert (mode(host.conf), mode(host.pictures)) == (0o600, 0o755)
    assert sorted(path.name for path in host.home.iterdir()) == ["pictures", "tidings.conf"]
    assert [host.get(path).status for path in ("/", "/feed", "/readyz", "/likes/readyz")] == [200] * 4
    assert Visitor(host).sign_in(made["account"], made["password"]).status == 303
    voter = graphql(host, 'mutation { createViewer { token } like(url: "https://a.example/") { likes } }')
    assert voter["like"] == {"likes": 1}
    secret = host.cli_json("likes", "partner", "add", "paper", "https://a.example")[0]["secret"]
    report = graphql(host, "{ mostLiked { likes } }", jwt(secret, iss="paper", sub="desk", scope="reports"))
    assert report["mostLiked"] == [{"likes": 1}]
    assert host.cli_json("likes", "sync")[0]["likes_read"] and host.cli_json("likes", "status")[0]["likes"] == 1
    host.cli("likes", "rebuild")
    host.cli("drain")
    assert host.sql("SELECT extname FROM pg_extension") == [("plpgsql",)]

    settings = host.conf.read_bytes()
    assert host.init() == made | {"wrote_settings": False, "account": None, "password": None}
    assert "kept as it was" in host.cli("init").stdout
    for option, value in ("--url", "https://other.example"), ("--database", "dbname=x"), ("--data", host.home / "x"):
        assert f"{option} differs" in host.refusal("init", option, value)
    assert host.conf.read_bytes() == settings
    assert Visitor(host).sign_in(made["account"], made["password"]).status == 303


def test_a_wrong_call_or_database_leaves_no_settings_to_get_in_the_way(host):
    assert "--url and --database" in host.refusal("init", code=2)
    assert "--url" in host.refusal("init", "--url", "news example", "--database", host.database, code=2)
    assert "one line" in host.refusal("init", "--url", host.url, "--database", "dbname=a\nb", code=2)
    assert "no user nobody-at-all" in host.refusal("init", *host.init_options, "--user", "nobody-at-all")
    missing = host.database + "&dbname=missing&password=hush"
    words = host.refusal("init", *host.init_options, "--likes-database", missing)
    assert "likes.database" in words and '"missing" does not exist' in words and "hush" not in words
    assert "--config" in host.refusal("init", *host.init_options, "--config", "/dev/null/tidings.conf")
    assert list(host.home.iterdir()) == [] and host.sql("SELECT to_regclass('article')") == [(None,)]


def test_awkward_values_and_relative_paths_are_read_back(host):
    socket = host.stack.postgres.socket.parent
    host.database = f"host={socket} dbname={host.role} user={host.role} password='a #\" ;b'"
    made = host.init("--config", "etc/my site.conf", "--data", "./data #1/", "--no-likes", cwd=host.home)
    assert made["config"] == f"{host.home}/etc/my site.conf" and (host.home / "data #1/pictures").is_dir()
    assert not host.init("--config", made["config"])["wrote_settings"]  # which compares the values
    settings = host.cli("settings", "--config", made["config"]).stdout
    assert f"pictures.folder = {host.home}/data #1/pictures\n" in settings and "likes.url = \n" in settings


def test_the_site_is_made_for_its_user(stack):
    """Root hands it over, and anyone else may name only themselves."""
    user = Account.unprivileged()
    with Tenant(stack, databases=2) as host:
        host.home.chmod(0o755)
        if os.geteuid() == 0:
            host.init("--user", "postgres", "--data", host.home / "data")
            assert (host.conf.stat().st_uid, host.conf.stat().st_gid, mode(host.conf)) == (0, user.gid, 0o640)
        else:
            assert "only root" in host.refusal("init", *host.init_options, "--user", "root")
            host.init("--data", host.home / "data")
        (host.home / "data/pictures").rmdir()
        host.cli("init")
        assert [(host.home / name).stat().st_uid for name in ("data", "data/pictures")] == [user.uid] * 2
        assert host.likes_sql("SELECT to_regnamespace('tidings_likes'), name FROM public.home") == [(None, "main")]
