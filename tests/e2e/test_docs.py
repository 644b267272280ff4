"""Every command in the docs, taken from its page and typed into a shell, with loopback for the hosts that it names."""
import json
import re
import subprocess

import pytest

from conf.stack import CHECKOUT
from tests.support import articles, docs, usage
from tests.support.providers import MailServer, make_certificate
from tests.support.publisher import Publishers, article_page, front_page, item, rss
from tests.support.sources import add, poll, run_every_job, titles, variables
from tests.support.stack import BUILD, environment
from tests.support.tenant import Tenant
from tests.support.webhook import Poster

# The sections whose commands take root, several servers or a checkout of their own, and what runs them.
ELSEWHERE = {
    "README.md": ["Tidings"],  # tests/install/test_readme.py and test_stack.py
    "development.md": ["The private stack",  # test_stack.py
                       "Tests"],  # nothing: it runs tests
    "install.md": ["1. The package", "2. The site", "3. News", "4. Before you leave it",
                   "Without the package"],  # tests/install/test_server.py
    "likes.md": ["Installing"],  # tests/install/test_likes.py
    "likes-sites.md": ["Linking"],  # the same
    "scaling.md": ["Replacing the primary", "What asynchronous replication can lose"],  # tests/cluster/promotion.py
    "shared-host.md": ["Setting up", "Upgrading and moving"],  # tests/install/test_shared_host.py
    "upkeep.md": ["Keeping a release for the tests"],  # nothing: it adds to the tree
    "web-servers.md": ["lighttpd", "Apache with mod_proxy_fcgi", "Apache with mod_fcgid", "TLS in Apache",
                       "Reloading"],  # tests/system/test_debian_servers.py
}
followed = set()


def commands_of(page):
    return [block.code.removeprefix("$ ") for block in docs.blocks(page)
            if block.language in ("sh", "console") and block.heading not in ELSEWHERE.get(page, [])]


def follows(page):
    """The test unpacks `examples`, so it fails when the page gains one."""
    followed.add(page)
    return pytest.mark.parametrize("examples", [commands_of(page)], ids=[page])


@pytest.fixture
def run(stack, tmp_path):
    def typed(code, swaps=None, env=None, site=stack):
        env = environment(site.env, {"PATH": f"{BUILD}:{site.env['PATH']}", "no_proxy": "*"}, env)
        return docs.shell(docs.adapted(code, swaps or {}), env=env, cwd=tmp_path)

    return typed


@pytest.fixture
def secure(site, tmp_path, monkeypatch):
    """Publishers on https://localhost, for the examples that leave out the scheme."""
    certificate, key = make_certificate(tmp_path)
    monkeypatch.setitem(site.env, "TIDINGS_FETCH_CA_FILE", str(certificate))
    with Publishers((certificate, key)) as server:
        server.host = f"localhost:{server.server_port}"
        yield server


def test_no_page_is_left_out():
    assert {page for page in docs.PAGES if commands_of(page)} == followed
    for page, headings in ELSEWHERE.items():
        assert set(headings) <= {block.heading for block in docs.blocks(page)}


def test_what_the_prose_names_is_there(stack):
    """Commands within a sentence are seldom whole, so only their names and options are checked."""
    prose = " ".join(" ".join(path.read_text().split()) for path in docs.PAGES.values())
    known = usage.commands(stack.cli("--help").stdout)
    options = {}
    for line in re.findall(r"(?<!`)`(?:build/)?tidings ([^`]+?)(?: \.\.\.)?`", prose):
        names = [name for name in known if f"{line} ".startswith(f"{name} ")]
        assert names or any(name.startswith(f"{line} ") for name in known), f"no command: tidings {line}"
        for option in re.findall(r"--[\w-]+", line):
            options.setdefault(max(names, key=len), set()).add(option)
    assert len(options) > 5
    for name, named in options.items():
        assert named <= usage.options(stack.cli(*name.split(), "--help").stdout), name

    rules = subprocess.run(["make", "--print-data-base", "--question", "no-such-target"], cwd=CHECKOUT, text=True,
                           capture_output=True, env=environment({"MAKEFLAGS": None})).stdout
    named = set(re.findall(r"(?<!`)`make ([a-z][\w-]*)", prose))
    assert len(named) > 10 and named <= set(re.search(r"^\.PHONY:(.*)", rules, re.MULTILINE)[1].split())


@follows("api.md")
def test_the_feed_has_the_fields_shown(site, run, examples):
    [fetch] = examples
    articles.add_series(site, 2, regions=["US", "US-VT"])
    shown = json.loads(docs.examples("api.md", "Articles")[1])
    served = json.loads(run(fetch, {"http://127.0.0.1:8080": site.url}))
    assert served.keys() == shown.keys() and [list(each) for each in served["articles"]] == [list(*shown["articles"])]


@follows("categories.md")
def test_corrections_and_rules(site, web, run, examples):
    correct, rules = examples
    add(site, web.serve("/feed", rss([item("https://courier.example/premium/a", "Horoscopes for May")])))
    poll(site)
    run(correct, {"1234": 1})
    printed = run(rules, {"example.org": 1, "remove 3": "remove 2"})
    assert "Horoscopes for May" in printed and site.sql("SELECT labels FROM article") == [(["paywalled"],)]


@follows("console.md")
def test_an_account_and_a_key(site, web, run, examples):
    [access] = examples
    broken = web.url("/missing")
    add(site, broken, "--no-check")
    poll(site)
    assert broken in run(access, {"https://news.example.org": site.url})


@follows("likes.md")
def test_a_partner(site, run, examples):
    [partner] = examples
    run(partner, {"courier.example": "courier.localhost"})
    assert "https://*.courier.localhost" in site.cli("likes", "partner", "list").stdout


@follows("monitoring.md")
def test_the_watcher_and_its_watcher(site, run, examples):
    watch, probe = examples
    run_every_job(site)
    with MailServer() as server:
        run(watch, env=server.settings | variables(watch_to="you@example.org"))
    assert server.recipients() == ["you@example.org"]
    run(probe, {"https://news.example.org": site.url})


@follows("notifications.md")
def test_a_first_campaign(site, run, tmp_path, examples):
    [campaign] = examples
    (tmp_path / "readers.csv").write_text("email,name\nann@example.org,Ann\nbo@example.org,\n")
    with MailServer() as server:
        run(campaign, {"example.org": "courier.localhost"}, server.settings)
    assert [server.mail_to(each)["Subject"] for each in server.recipients()] == ["Hello Ann", "Hello reader"]


@follows("pages.md")
def test_a_saved_page(run, tmp_path, examples):
    [extract] = examples
    (tmp_path / "saved.html").write_bytes(article_page("The ferry returns"))
    assert json.loads(run(extract, {"example.org": "courier.localhost"}))["title"] == "The ferry returns"


@follows("publisher-apis.md")
def test_wordpress_and_a_mapped_api(site, secure, run, tmp_path, examples):
    [both] = examples
    story = {"slug": "ferry", "headline": {"main": "The ferry returns"}, "published": "2026-03-02T10:00:00Z",
             "images": [{"url": "/ferry.jpg"}], "authors": [{"name": "City desk"}]}
    post = {"link": f"https://{secure.host}/a", "title": {"rendered": "A"}}
    secure.serve("/wp-json/wp/v2/posts?_embed=1", json.dumps([post]).encode())
    secure.serve("/v2/stories", json.dumps({"data": {"stories": [story]}, "meta": {"next": None}}).encode())
    (tmp_path / "key.txt").write_text("X-Api-Key: sesame\n")
    printed = run(both, dict.fromkeys(["blog.example.org", "api.example.org", "example.org"], secure.host))
    assert "The ferry returns" in printed and f"https://{secure.host}/news/ferry" in printed
    assert secure.asked("/v2/stories")[0].headers["X-Api-Key"] == "sesame"
    poll(site)
    assert titles(site) == ["A"]


@follows("retention.md")
def test_taking_down_and_showing_less(site, run, examples):
    take_down, limit = examples
    gone, kept = articles.add_series(site, 2, summary="It sails at noon.")
    assert "letter of 3 March" in run(take_down, {"5512": gone, "rumour.example": "rumour.localhost"})
    run(limit, {"12": 1})
    site.cli("drain")
    assert [(each["id"], each["summary"]) for each in site.get("/feed").json()["articles"]] == [(kept, None)]


@follows("scraping.md")
def test_a_site_with_no_feed(site, web, run, examples):
    plain, with_selectors = examples
    paths = [f"/news/2026/03/the-ferry-returns-part-{number}" for number in range(4)]
    for number, path in enumerate(paths):
        web.serve(path, article_page(f"Part {number}"))
    swaps = {"https://example.org/news": web.serve("/news", front_page(paths))}
    assert paths[0] in run(with_selectors, swaps) and paths[0] in run(plain, swaps)
    poll(site)
    assert titles(site) == [f"Part {number}" for number in range(4)]


@follows("sources.md")
def test_a_publisher_with_two_feeds(site, secure, run, examples):
    [publisher] = examples
    secure.serve("/", front_page([], '<link rel="alternate" type="application/rss+xml" href="/rss">'))
    for path in "/rss", "/sport/rss":
        secure.serve(path, rss([item(f"https://{secure.host}{path}/1", "Ferry")], f"https://{secure.host}/"))
    run(publisher, {"news.example.org": secure.host})
    assert site.sql("SELECT name, count(*) FROM publisher JOIN source ON publisher_id = publisher.id GROUP BY 1") == [
        ("Example News", 2)]


@follows("subscribing.md")
def test_an_app_subscribes(site, configure, run, examples):
    [subscribe] = examples
    configure(fcm_key_file="/nonexistent.json")
    run(subscribe, {"https://news.example": site.url, "...": "device-0123456789ab"})
    assert site.sql("SELECT address, timezone FROM subscriber") == [("device-0123456789ab", "Europe/Prague")]


@follows("upkeep.md")
def test_a_site_is_checked_backed_up_and_restored_to_a_new_one(site, run, tmp_path, examples):
    init, doctor, backup, restore = examples
    articles.add_many(site, [{"title": "The ferry returns"}], drain=False)
    run_every_job(site)
    assert "web.site" in run(doctor)
    run(backup, {"/var/backups/tidings": "backups"})
    assert len(list(tmp_path.glob("backups/*.tar"))) == 1
    with Tenant(site) as new:
        assert "Password" in run(init, {"https://news.example.org": site.url, "dbname=tidings": new.database}, site=new)
        run(restore, site=new)
        assert titles(new) == ["The ferry returns"]


@follows("webhooks.md")
def test_posting_and_its_secret(site, web, run, examples):
    *posts, secrets = examples
    courier = Poster(site, web)
    swaps = {"https://news.example.org": site.url, "https://courier.example": courier.url(""), "=12": f"={courier.id}"}
    assert [json.loads(run(post, swaps, {"SECRET": courier.secret}))["accepted"] for post in posts] == [1, 1]
    assert courier.secret in run(secrets, {" 12": f" {courier.id}"})
    assert courier.post({"url": courier.url("/late"), "title": "Late"}).status == 401
