"""Pruning, takedowns and limits."""
from tests.support import articles
from tests.support.publisher import item, rss
from tests.support.sources import add, poll, variables
from tests.support.web import feed, ids, problem
from tests.support.webhook import Poster

LONG = "A summary that goes on. " * 12


def age(site, days, where="true"):
    site.sql(f"UPDATE article SET first_seen_at = now() - %s * interval '1 day' WHERE {where}", (days,))


def shown(site, field="url"):
    site.cli("drain")
    return [article[field] for article in feed(site)["articles"]]


def test_old_articles_go_and_stay_away_but_their_links_work(site, web):
    courier = Poster(site, web)
    old, withdrawn, new = (courier.url(f"/{name}") for name in ("old", "withdrawn", "new"))
    courier.list([item(new, "New", at=1e9), item(withdrawn, "Withdrawn", at=1e9), item(old, "Old", at=1e9)])
    poll(site)
    by_url = dict(zip(shown(site), shown(site, "id")))
    age(site, 366, "title <> 'New'")
    assert site.cli_json("prune", env=variables(retention_articles=0))[0]["articles"] == 0
    assert site.cli_json("prune")[0]["articles"] == 2

    courier.list([item(old, "Old, and edited"), item(new, "New")])
    poll(site)
    assert shown(site) == [new]
    assert site.get(f"/article/{by_url[old]}").headers["Location"] == old
    courier.publish({"url": withdrawn, "retracted": True})
    problem(site.get(f"/article/{by_url[withdrawn]}"), 404)
    site.cli("article", "remove", by_url[old])
    problem(site.get(f"/article/{by_url[old]}"), 404)


def test_pruning_takes_many_batches_and_passes_a_locked_row_by(site):
    kept = articles.add_series(site, 1300)
    age(site, 400, "id <= 1200")
    with site.connect() as other:
        other.cursor().execute("BEGIN; SELECT FROM article WHERE id = 7 FOR UPDATE")
        assert site.cli_json("prune")[0]["articles"] == 1199
    other.close()
    site.cli("drain")
    assert ids(feed(site, limit=100)) == kept[1200:]
    assert site.sql("SELECT count(*) FROM placement") == [(100,)]


def test_only_finished_tasks_are_pruned(site):
    site.sql("INSERT INTO task (queue, subject, state, state_at) "
             "SELECT 'test', days, state, now() - days * interval '1 day' "
             "FROM unnest('{ready,delayed,done,dead}'::text[]) AS state, unnest('{6,8,29}'::int[]) AS days")
    assert site.cli_json("prune")[0]["tasks"] == 3
    assert site.sql("SELECT state, subject FROM task WHERE state IN ('done', 'dead') ORDER BY 1, 2") == [
        ("dead", 6), ("dead", 8), ("done", 6)]


def test_a_blocked_domain_leaves_and_stays_out(site, web):
    gone = ["https://rumour.example/a", "http://www.rumour.example/b", "https://deep.blog.rumour.example:8443/c",
            "https://medium.com/@rumour/d"]
    kept = ["https://norumour.example/a", "https://other.example/rumour.example", "https://medium.com/@other/d"]
    add(site, web.serve("/feed", rss(item(url, url) for url in ["https://rumour.example/pruned"] + gone + kept)))
    poll(site)
    pruned, *_ = before = shown(site, "id")
    age(site, 400, f"id = {pruned}")
    site.cli("prune")

    assert site.cli_json("domain", "block", " https://WWW.Rumour.example/ ", "--reason", "A court's order") == [
        {"domain": "rumour.example", "removed": 3, "paused": 0}]
    assert site.cli_json("domain", "block", "medium.com/@rumour")[0]["removed"] == 1
    web.serve("/feed", rss(item(url, url) for url in gone + kept + ["https://rumour.example/later"]))
    poll(site)
    assert shown(site) == kept
    assert {site.get(f"/article/{article}").status for article in before[:5]} == {404}
    assert [(line["domain"], line["reason"], line["sweeping"]) for line in site.cli_json("domain", "list")] == [
        ("medium.com/@rumour", None, False), ("rumour.example", "A court's order", False)]

    site.cli("domain", "unblock", "rumour.example")
    poll(site)
    assert set(shown(site)) == {*gone[:3], *kept, "https://rumour.example/later"}


def test_blocking_pauses_the_sources_there_and_refuses_what_was_queued(site, web):
    courier = Poster(site, web)
    receipt = courier.post({"url": courier.url("/a"), "title": "A"}).json()["status_url"]
    assert site.cli_json("domain", "block", "courier.localhost")[0]["paused"] == 2
    assert shown(site) == [] and site.get(receipt).json()["items"][0]["fate"] == "refused"
    assert "paused" in problem(courier.post({"url": courier.url("/b"), "title": "B"}), 403)


def test_a_source_on_a_blocked_domain_is_not_added_and_is_imported_paused(site, web, tmp_path):
    blocked, other = (web.serve("/feed", rss([]), host=host) for host in ("rumour.localhost", "other.localhost"))
    site.cli("domain", "block", "rumour.localhost")
    for options in [], ["--no-check"], ["--kind", "webhook"]:
        done = site.cli("publisher", "add", blocked, *options, check=False)
        assert done.returncode == 1 and "is on a blocked domain" in done.stderr
    assert site.sql("SELECT count(*) FROM source") == [(0,)]

    (tmp_path / "feeds.txt").write_text(f"{blocked}\n{other}\n")
    site.cli("publisher", "import", tmp_path / "feeds.txt")
    assert dict(site.sql("SELECT url, state FROM source")) == {blocked: "paused", other: "active"}


def test_what_is_no_domain_is_refused(site):
    for typed, words in [("co.uk", "many owners"), ("https://example.org/2026/story", "is a page"),
                         ("a b", "not a domain")]:
        done = site.cli("domain", "block", typed, check=False)
        assert done.returncode == 2 and words in done.stderr
    assert "not blocked" in site.cli("domain", "unblock", "example.org", check=False).stderr


def test_limits_cover_past_articles_in_every_form(site):
    first, second = articles.add_publisher(site, "First"), articles.add_publisher(site, "Second")
    media = ["https://harbour.example/a.mp3", "audio/mpeg"]
    articles.add_many(site, [{"publisher_id": publisher, "summary": LONG.strip(), "age": publisher, "media": media}
                             for publisher in (first, second)])

    def lengths():
        return [len(summary or "") for summary in shown(site, "summary")]

    site.cli("limit", "short", "--publisher", first)
    short, full = lengths()
    assert 100 < short <= 120 and full == len(LONG) - 1
    site.cli("limit", "Headlines")
    assert lengths() == [0, 0] and shown(site, "media") == [[], []]
    assert all("goes on" not in site.get(path).text for path in ("/latest", "/feed.rss", "/feed.atom", "/feed.json"))
    later = articles.add_publisher(site, "Third")
    assert site.cli_json("limit", "--publisher", later) == [
        {"id": str(later), "limit": "full", "in_force": "headlines"}]
    site.cli("limit", "full")
    assert lengths() == [short, full]
    assert site.cli("limit", "some", check=False).returncode == 2
