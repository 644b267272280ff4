"""The operator's API. Every reply here is also checked against /openapi.json."""
import json
import time
import xml.etree.ElementTree as ElementTree

import pytest

from tests.support import articles, sources
from tests.support.console import Api, multipart
from tests.support.publisher import item, rss
from tests.support.web import feed

PAGE = b"""<!DOCTYPE html><title>Harbour Post</title>
<div class="teaser"><b>Ferry returns</b><a href="/a/1">More</a></div>
<div class="teaser"><b>Bridge reopens</b><a href="/a/2">More</a></div>"""
SVG = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"/>'


@pytest.fixture
def api(site):
    client = Api(site)
    yield client
    client.validate()


def courier(site, web):
    """A source with two articles."""
    home = web.url("/")
    items = [item(home + "ferry", "Ferry returns", summary="At seven.", at=time.time() - 60),
             item(home + "cup", "World Cup draw made", at=time.time() - 120)]
    added = sources.add(site, web.serve("/feed", rss(items, home)))
    sources.poll(site)
    return added


def shown(site, **query):
    site.cli("drain")
    site.forget_shared()
    return feed(site, **{"region": "all"} | query)["articles"]


def test_a_preview_stores_nothing_and_adding_then_does(site, web, api):
    web.serve("/feed", rss([item(web.url("/ferry"), "Ferry returns")], web.url("/")))
    home = web.serve("/", b'<!DOCTYPE html><link rel="alternate" type="application/rss+xml" href="/feed">')
    errand = api.post("/api/previews", url=home, secret_header="X-Key: hush")
    assert errand["state"] == "waiting" and not web.requests
    preview = api.finish(errand)
    assert (preview["found_url"], [each["title"] for each in preview["items"]]) == (web.url("/feed"), ["Ferry returns"])
    assert api.get("/api/sources")["sources"] == []

    added = api.finish(api.post("/api/sources", url=home, region="United Kingdom", secret_header="X-Key: hush"))
    source = api.get(f"/api/sources/{added['source_id']}")
    assert (source["region"], source["health"], source["has_secret_header"]) == ("GB", "new", True)
    assert api.finish(api.post("/api/previews", url=home))["known_source_id"] == added["source_id"]
    api.get("/api/changes")
    assert not any(b"hush" in reply.body for _, _, reply in api.replies)
    assert "404" in api.finish(api.post("/api/previews", url=web.url("/gone"), kind="json"), "failed")


def test_selectors_are_tried_on_the_page_alone(web, api):
    url = web.serve("/news", PAGE, headers={"Content-Type": "text/html"})
    found = api.finish(api.post("/api/selector-trials", url=url, rule_item=".teaser", rule_title="b"))
    assert [(each["title"], each["url"]) for each in found["items"]] == [
        ("Ferry returns", web.url("/a/1")), ("Bridge reopens", web.url("/a/2"))]
    assert not web.asked("/a/1")
    assert '".story" matches nothing' in api.finish(api.post("/api/selector-trials", url=url, rule_item=".story"),
                                                    "failed")


def test_lists_go_in_and_come_out(site, api):
    listed = "feed_url;title;region\r\nhttps://a.example/rss;Žurnál;CZ\r\nftp://b.example/;Bad;\r\n".encode("utf-16")
    result = api.finish(api.post("/api/imports", file=listed, category="sports"))
    assert (result["added_count"], result["left_out_count"]) == (1, 1) and "line 3" in result["problems"][0]
    assert api.finish(api.post("/api/imports/starter"))["added_count"] > 100
    assert api.finish(api.post("/api/imports", file=b"<html>"), "failed")

    exported = api.request("GET", "/api/sources.opml").text

    def outlines(text):
        return sorted(sorted(each.attrib.items()) for each in ElementTree.fromstring(text).iter("outline"))
    assert outlines(exported) == outlines(site.cli("publisher", "export").stdout)
    again = api.finish(api.post("/api/imports", file=exported))
    assert (again["added_count"], again["known_count"]) == (0, len(outlines(exported)))


def test_a_sources_life(site, web, api):
    added = courier(site, web)
    path = f"/api/sources/{added['source_id']}"
    web.serve("/feed", status=500)
    sources.poll(site)
    failing, = api.get("/api/sources", health="failing", q="COURIER")["sources"]
    assert "500" in failing["result"] and sources.seconds_until_due(site, added) > 10
    api.post(path + "/retry")
    assert sources.seconds_until_due(site, added) <= 0
    assert (api.post(path + "/pause")["next_poll_at"], sources.poll(site)) == (None, [])
    assert api.post(path + "/resume")["health"] == "failing"

    api.finish(api.patch(path, region="fr", tier="low"))
    assert len(shown(site, region="FR")) == 2
    api.finish(api.patch(path, tier=None))
    assert [api.get(path)[key] for key in ("region", "tier")] == ["FR", None]
    assert "Mars" in api.finish(api.patch(path, timezone="Mars/Base"), "failed")
    api.finish(api.delete(path))
    assert "no source" in api.refusal("GET", path, 404) and len(shown(site)) == 2


def test_a_publishers_life(site, web, api):
    path = f"/api/publishers/{courier(site, web)['id']}"
    api.finish(api.patch(path, name="Harbour Post", shows="headlines", domains="Harbour.example, b.example"))
    assert api.get(path)["domains"] == ["b.example", "harbour.example"]
    assert {(each["publisher"]["name"], each["summary"]) for each in shown(site)} == {("Harbour Post", None)}
    assert [each["name"] for each in api.get("/api/publishers", q="b.exa")["publishers"]] == ["Harbour Post"]

    def post_with(issued, query=""):
        body = json.dumps({"url": "https://harbour.example/new", "title": "New"})
        return api.request("POST", issued["webhook_url"].removeprefix(site.url) + query, body,
                           {"Authorization": f"Bearer {issued['secret']}"})
    old = api.post(path + "/secret")
    assert post_with(old, "&dry_run=1").status == 200
    receipt = post_with(old).json()["status_url"].removeprefix(site.url)
    site.cli("ingest")
    assert api.get(receipt)["state"] == "done"
    new = api.post(path + "/secret/rotate", overlap_hours=0)
    assert (post_with(old).status, post_with(new).status) == (401, 202)
    api.delete(path + "/secret")
    assert post_with(new).status == 401
    assert "whsec_" not in json.dumps(api.get("/api/changes"))
    api.finish(api.delete(path))
    assert shown(site) == []


def test_correcting_hiding_and_pinning(site, web, api):
    courier(site, web)
    cup, = api.get("/api/articles", q="world cup")["articles"]
    ferry, = api.get("/api/articles", q=web.url("/ferry?utm_source=x"))["articles"]
    api.put(f"/api/articles/{cup['id']}/categories", category="Money", second_category="travel")
    assert [each["id"] for each in shown(site, category="money")] == [cup["id"]]
    assert api.delete(f"/api/articles/{cup['id']}/categories")["grounds"]["corrected"] == []
    assert "money" not in api.get(f"/api/articles/{cup['id']}")["categories"]

    def top():
        return [story["id"] for story in api.get("/api/stories")["stories"]]
    first, second = top()
    api.put(f"/api/stories/{second}/pin")
    assert top() == [second, first]
    api.delete(f"/api/stories/{second}/pin")
    api.put(f"/api/stories/{first}/hidden")
    assert top() == [second]
    api.delete(f"/api/stories/{first}/hidden")
    assert top() == [first, second]

    api.delete(f"/api/articles/{ferry['id']}")
    site.sql("UPDATE source SET body_key = NULL")
    sources.poll(site)
    assert [each["id"] for each in shown(site)] == [cup["id"]]
    assert api.get("/api/changes", q="article hide")["changes"][0]["subject"].startswith("Ferry returns")


def test_rules_blocks_and_limits(site, web, api):
    courier(site, web)
    rule = {"title": "ferry", "label": "sponsored"}
    assert api.finish(api.post("/api/rule-trials", **rule))["titles"] == ["Ferry returns"]
    added = api.post("/api/rules", **rule)
    assert [each["labels"] for each in shown(site)] == [["sponsored"], []]
    api.delete(f"/api/rules/{added['id']}")
    assert api.get("/api/rules") == {"rules": []}

    api.finish(api.put("/api/limit", shows="headlines"))
    assert (api.get("/api/limit")["shows"], shown(site)[0]["summary"]) == ("headlines", None)
    articles.add(site, url="https://medium.com/@ada/post")
    api.finish(api.post("/api/blocks", domain="medium.com/@ada", reason="They asked"))
    assert (api.get("/api/blocks")["blocks"][0]["removed"], len(shown(site))) == (1, 2)
    api.delete("/api/blocks/medium.com%2F%40ada")
    assert api.get("/api/blocks") == {"blocks": []}


def test_dead_letters_and_missing_pictures_are_retried(site, web, api):
    articles.add(site, image_url=web.url("/gone.jpg"), published_at="now")
    site.sql("INSERT INTO task (queue, subject, state, result) "
             "SELECT 'post', 1, 'dead', 'no' FROM generate_series(1, 3)")
    letters = api.get("/api/dead-letters")["letters"]
    assert api.post(f"/api/dead-letters/{letters[0]['id']}/retry") == {"queued": 1}
    assert api.get("/api/overview")["dead_letters"] == 2
    assert api.post("/api/queues/post/retry") == {"queued": 2}
    assert "404" in api.get("/api/picture-problems")["pictures"][0]["reason"]
    api.finish(api.post("/api/picture-problems/retry"))
    assert api.get("/api/picture-problems") == {"pictures": []}


def test_a_job_that_stops_is_noticed(site, api):
    assert len(api.get("/api/overview")["stopped_jobs"]) == 10
    site.cli("drain")
    site.cli("poll", "--tier", "high")
    assert api.get("/api/overview")["stopped_jobs"] == ["poll medium", "poll low"]
    site.cli("poll")
    site.sql("UPDATE heartbeat SET seen_at = now() - interval '6 minutes' WHERE job = 'rank'")
    assert api.get("/api/overview")["stopped_jobs"] == ["rank"]
    assert "rank has not run since" in site.cli("status").stdout

    def state():
        return next(job["state"] for job in api.get("/api/overview")["jobs"] if job["name"] == "errands")
    site.sql("ALTER TABLE activity_hour RENAME TO aside")
    try:
        assert (site.cli("errands", check=False).returncode, state()) == (1, "failing")
    finally:
        site.sql("ALTER TABLE aside RENAME TO activity_hour")
    assert (site.cli("errands").returncode, state()) == (0, "running")


def test_activity_counts_articles_clicks_and_delay(site, web, api):
    site.cli("errands")
    courier(site, web)
    site.sql("UPDATE article SET published_at = date_trunc('hour', now()) - interval '3 hours'")
    site.sql("UPDATE article SET first_seen_at = published_at + interval '90 seconds'")
    site.sql("INSERT INTO click_hour SELECT id, published_at, 4 FROM article")

    def counted(by):
        site.cli("errands")
        periods = api.get("/api/activity", by=by)["periods"]
        return len(periods), [(each["articles"], each["clicks"], each["delay_seconds"]) for each in periods
                              if each["articles"]]
    assert counted("hour") == (48, [(2, 8, None)])  # they were out before their source was added
    site.sql("UPDATE source SET created_at = now() - interval '1 day'; DELETE FROM activity_hour")
    assert (counted("hour"), counted("day")) == ((48, [(2, 8, 90)]), (30, [(2, 8, 90)]))


def test_appearance_and_accounts(api):
    look = api.patch("/api/appearance", name="Harbour News", colour="#0A5", regions="uk, Czechia", about="a\r\n\r\nb")
    assert (look["name"], look["regions"], look["about"]) == ("Harbour News", ["GB", "CZ"], "a\n\nb")
    assert api.refusal("PATCH", "/api/appearance", name="Lost", colour="red-ish").startswith("colour")
    assert api.put("/api/appearance/logo", logo=SVG)["logo_url"]
    assert api.delete("/api/appearance/logo") == look == api.get("/api/appearance")

    account = api.post("/api/accounts", name="Grace", role="editor")
    assert "taken" in api.refusal("POST", "/api/accounts", name="grace", role="sender")
    assert api.patch(f"/api/accounts/{account['id']}", role="sender")["role"] == "sender"
    assert api.post(f"/api/accounts/{account['id']}/password")["password"] != account["password"]
    api.delete(f"/api/accounts/{account['id']}")
    assert api.get("/api/accounts") == {"accounts": []}
    assert api.delete("/api/keys/" + api.post("/api/keys", name="x", scopes=["read"])["id"])["state"] == "revoked"
    assert len(api.get("/api/keys")["keys"]) == 2


def test_the_public_routes_are_as_described(site, web, api):
    courier(site, web)
    site.cli("drain")
    story = api.get("/stories", region="all")["stories"][0]
    assert api.get(f"/stories/{story['id']}")["articles"] and api.get("/feed", region="all", page=1)["articles"]
    assert api.get("/search", q="ferry")["articles"] and not api.get("/for-you")["personalized"]
    for path in "/feed.json", "/healthz", "/readyz", "/openapi.json", "/manifest.webmanifest":
        api.get(path)

    reader = {"Cookie": api.request("POST", "/profile", "").headers["Set-Cookie"].split(";")[0]}
    code = api.request("POST", "/profile/move", "", reader).json()["code"]
    for method, path, body in [("POST", "/profile/follow", "publisher=1"), ("POST", "/profile/mute", "word=cup"),
                               ("POST", "/profile/signal", "article=1&kind=like"), ("GET", "/profile", None),
                               ("GET", "/for-you", None), ("POST", "/profile/join", f"code={code}"),
                               ("DELETE", "/profile", None), ("POST", "/profile/erase", "")]:
        assert api.request(method, path, body, reader).status < 300, path
    assert api.refusal("GET", "/feed?limit=0").startswith("limit")


def test_bad_input_is_named_and_changes_nothing(site, api):
    for body, cause in [(b"{", "not JSON"), (b"[]", "JSON object"), (b"{}", "url is required"),
                        (b'{"url": "ftp://a.example"}', "url must be"), (b'{"url": {}}', "single value"),
                        (b'{"url": "a.example", "regoin": "GB"}', "regoin is not a field"),
                        (b'{"url": "a.example", "name": "a\\u0000"}', "no NUL"),
                        (b'{"url": "a.example", "tier": "soon"}', "one of high, medium, low"),
                        (b'{"url": "a.example", "publisher_id": 7}', "no publisher's"),
                        (json.dumps({"url": "a.example", "name": "ž" * 101}).encode(), "longer than 100")]:
        reply = api.request("POST", "/api/sources", body)
        assert reply.status == 400 and cause in reply.json()["detail"], body
    headers, body = multipart(file=b"https://a.example/rss")
    assert "last boundary" in api.request("POST", "/api/imports", body[:-12], headers).json()["detail"]
    assert api.request("POST", "/api/imports", b" " * (8 * 2**20 + 1), headers).status == 413
    for path in "/api/sources?cursor=x", "/api/publishers?cursor=x", "/api/articles?limit=201":
        api.refusal("GET", path)
    assert site.sql("SELECT (SELECT count(*) FROM task), count(*) FROM change_record") == [(0, 1)]


def test_ten_thousand_publishers_are_paged_searched_and_exported(site, api):
    site.sql("""INSERT INTO site (name) VALUES ('example');
                INSERT INTO publisher (name, named, url, home)
                SELECT 'Post ' || n % 5000, true, 'https://p' || n || '.example/', n FROM generate_series(1, 10000) n;
                INSERT INTO source (publisher_id, url, url_key, site, settled, failures)
                SELECT id, url || 'rss', gen_random_uuid(), 'example', true, (id % 1000 = 0)::int FROM publisher
                ORDER BY id""")

    def walk(path, key, **query):
        page = api.get(path, limit=7, **query)
        return page[key] + (walk(path, key, **query | {"cursor": page["next_cursor"]}) if page["next_cursor"] else [])
    names = [each["name"] for each in walk("/api/publishers", "publishers", q="post 499")]
    assert names == sorted(2 * ["Post 499"] + [f"Post 499{digit}" for digit in range(10) for _ in range(2)])
    failing = walk("/api/sources", "sources", health="failing")
    assert [int(each["id"]) for each in failing] == list(range(10000, 0, -1000))
    assert api.request("GET", "/api/sources.opml").text.count("<outline") == 10000
