"""The article webhook and the inbox."""
import contextlib
import json
import random
import re
import time

import pytest

from tests.support import node
from tests.support.publisher import item
from tests.support.sources import poll, wait_until
from tests.support.web import cgi, feed, problem
from tests.support.webhook import Poster


@pytest.fixture
def courier(site, web):
    return Poster(site, web, "courier.localhost", "--region", "GB")


def titles(site, **query):
    return [article["title"] for article in feed(site, **query)["articles"]]


def waiting(site):
    return site.sql("SELECT count(*) FROM task WHERE queue = 'inbox'")[0][0]


def test_a_posted_article_has_its_fields_and_a_receipt(site, courier):
    reply = courier.post({"url": courier.url("/ferry?utm_source=x"), "title": "Ferry &amp; <b>bus</b> return",
                          "guid": 17, "summary": "<p>After a year.</p>", "content": "Only for the classifier",
                          "author": "City desk", "published_at": "2026-01-15T13:30:00.250+01:00", "language": "EN_gb",
                          "image": "/ferry.jpg", "category": "Travel", "unknown": {"is": "ignored"}})
    receipt = reply.json()["status_url"]
    assert (reply.status, reply.headers["Location"], reply.json()["accepted"]) == (202, receipt, 1)
    assert site.get(receipt).json() | {"received_at": None} == {
        "id": reply.json()["id"], "state": "waiting", "received_at": None, "items": None}
    site.cli("drain")

    article, = feed(site, region="GB", category="travel")["articles"]
    assert [article[field] for field in ("title", "summary", "author", "url", "published_at", "language")] == [
        "Ferry & bus return", "After a year.", "City desk", courier.url("/ferry"), "2026-01-15T12:30:00Z", "en-GB"]
    assert site.sql("SELECT image_url, content FROM article") == [
        (courier.url("/ferry.jpg"), "Only for the classifier")]
    assert site.get(receipt).json()["items"] == [{"url": article["url"], "fate": "added", "id": article["id"]}]
    assert "no such receipt" in problem(site.get(receipt[:-1] + "."), 404)


def test_content_is_never_shown(site, courier):
    courier.publish({"url": courier.url("/a"), "title": "A", "content": "For subscribers"})
    assert all("subscribers" not in site.get(path).text for path in ("/feed", "/feed.rss", "/latest"))


def test_signatures_of_the_standard_client(site, courier):
    now = int(time.time())
    body = json.dumps({"url": courier.url("/a"), "title": "Žár 🔥"}, ensure_ascii=False)
    good = {"secret": courier.secret, "id": "msg_1", "time": now, "body": body}
    cases = [good, good | {"time": now - 400}, good | {"time": now + 400}, good | {"body": body + " "},
             good | {"secret": "whsec_" + "A" * 43 + "="}, good | {"id": "msg_2"}]
    right, old, early, other_body, other_secret, other_id = node.ask("sign_webhooks.js", cases)

    def post(signature, at=now, **more):
        headers = {"webhook-id": "msg_1", "webhook-timestamp": str(at), "webhook-signature": signature} | more
        return courier.post(body.encode(), headers)

    assert "300 seconds" in problem(post(old, now - 400), 401)
    assert "300 seconds" in problem(post(early, now + 400), 401)
    for wrong in other_body, other_secret, other_id, right[:-2], "v1,", "v1a," + right[3:]:
        assert "does not match" in problem(post(wrong), 401)
    assert "webhook-timestamp" in problem(post(right, "soon"), 401)
    assert waiting(site) == 0

    first, again = post(f"{other_secret} {right}").json(), post(right).json()
    assert (first["duplicate"], again["duplicate"], again["status_url"]) == (False, True, first["status_url"])
    assert waiting(site) == 1


def test_strangers_are_refused(site, web, courier):
    rival = Poster(site, web, "rival.localhost")
    body = {"url": courier.url("/a"), "title": "A"}
    for headers in {}, {"Authorization": "Bearer "}, {"Authorization": f"Bearer {rival.secret}"}:
        problem(courier.post(body, headers), 401)
    assert "rival.localhost" in problem(rival.post(body), 422)
    assert "item 1: url is on" in problem(rival.post({"url": body["url"], "retracted": True}), 422)
    for url in f"http://rival.localhost:{web.server_port}@courier.example/", "https://rival.localhost.example/a":
        problem(rival.post({"url": url, "title": "A"}), 422)
    courier.id = 999
    problem(courier.post(body), 401)
    assert "publisher is required" in problem(site.get("/webhooks/article-published", {}, "POST", b"{}"), 400)
    assert waiting(site) == 0


def test_rotation_overlaps_and_revoking_does_not(site, courier):
    def works(secret):
        return courier.post({"url": courier.url("/a"), "title": "A"},
                            {"Authorization": f"Bearer {secret}"}).status == 202

    def secret(*options):
        return site.cli_json("publisher", "secret", courier.id, *options)[0]["secret"]

    first = courier.secret
    assert re.fullmatch(r"whsec_[A-Za-z0-9+/]{43}=", first) and secret() == first
    second = secret("--rotate")
    assert works(first) and works(second)
    site.sql("UPDATE webhook_secret SET previous_until = now()")
    assert not works(first) and works(second)
    third = secret("--rotate", "--overlap", "0")
    assert not works(second) and works(third)
    assert secret("--revoke") is None and not works(third)


def test_a_bad_batch_names_the_item_and_field_and_stores_nothing(site, courier):
    good = {"url": courier.url("/a"), "title": "A"}
    for change, words in [
        ({"url": None}, "url is required"), ({"url": "javascript:alert(1)"}, "url must be an http"),
        ({"url": "/relative"}, "url must be an http"), ({"url": courier.url("/" + "a" * 5000)}, "url must be"),
        ({"title": " \n"}, "title is required"), ({"title": 5}, "title must be a string"),
        ({"published_at": "yesterday"}, "published_at must"), ({"published_at": "2026-02-30"}, "published_at must"),
        ({"published_at": 1767225600000}, "published_at must"), ({"image": "data:,x"}, "image must"),
        ({"published_at": "2026"}, "published_at must"), ({"published_at": "1767225600.x"}, "published_at must"),
        ({"title": False}, "title is required"), ({"image": True}, "image must be a string"),
        ({"category": "footy"}, 'category "footy" is not'), ({"retracted": "yes"}, "retracted must"),
        ({"tags": "a"}, "tags must"), ({"tags": ["a", 1]}, "tags must"),
    ]:
        assert problem(courier.post([good, good | change]), 422).startswith(f"item 2: {words}")
    assert "item 2: it must be an object" in problem(courier.post([good, "text"]), 422)
    assert "no items" in problem(courier.post([]), 422)
    assert "line 2, column" in problem(courier.post(b'{"url":\n oops}'), 400)
    for body in b"", b'{"url": "\xff"}', b"{} {}", b'{"url":':
        assert "not JSON" in problem(courier.post(body), 400)
    assert "nested more than 32 deep" in problem(courier.post(b"[" * 5000), 400)
    assert "1000 items" in problem(courier.post([good] * 1001), 413)
    assert "larger than" in problem(courier.post(good | {"content": "a" * 2**20}), 413)
    assert waiting(site) == 0


def test_bodies_as_programs_really_send_them(site, courier):
    def body(number, **more):
        return {"url": courier.url(f"/{number}"), "title": f"Story {number}", "published_at": "2026-01-15 12:00"} | more

    assert courier.post(b"\xef\xbb\xbf" + json.dumps(body(1), indent=2).replace("\n", "\r\n").encode()).status == 202
    assert courier.post({"type": "article.published", "data": body(2, published_at=1768478400)}).status == 202
    assert courier.post(body(3, title="Story\0 3\u202e", summary="", image="", category=None)).status == 202
    chunked = {"REQUEST_METHOD": "POST", "HTTP_TRANSFER_ENCODING": "chunked",
               "HTTP_AUTHORIZATION": f"bearer {courier.secret}"}
    assert cgi(site, f"/webhooks/article-published?publisher={courier.id}", chunked,
               body=json.dumps(body(4)).encode()).status == 202
    assert courier.post(body(5, published_at=1768478400.25, image=False, tags=False)).status == 202
    assert courier.post(body(6, published_at="1768478400", retracted=False)).status == 202
    site.cli("drain")
    assert [(article["title"], article["published_at"]) for article in feed(site)["articles"]] == [
        (f"Story {number}", "2026-01-15T12:00:00Z") for number in (6, 5, 4, 3, 2, 1)]


def test_a_dry_run_tells_the_fates_and_stores_nothing(site, courier):
    kept, gone, new = ({"url": courier.url(f"/{name}"), "title": name} for name in ("kept", "gone", "new"))
    courier.publish([kept, gone, gone | {"retracted": True}])
    reply = courier.post([kept, gone, new], query="&dry_run=1")
    assert reply.status == 200 and [i["fate"] for i in reply.json()["items"]] == ["updated", "removed", "added"]
    assert courier.post(new, query="&dry_run").status == 200
    assert "dry_run" in problem(courier.post(new, query="&dry_run=maybe"), 400)
    assert courier.post(new, {"Authorization": "Bearer wrong"}, "&dry_run=maybe").status == 401
    assert waiting(site) == 1


def test_updates_and_retractions_apply_in_order(site, courier):
    url = courier.url("/a")
    assert courier.publish([{"url": url, "title": title} for title in ("One", "Two", "Two", "Three")]) == [
        "added", "updated", "unchanged", "updated"]
    article, = feed(site)["articles"]
    assert article["title"] == "Three"

    courier.list([item(url, "As the feed has it", summary="From the feed")])
    poll(site)
    site.cli("drain")
    assert feed(site)["articles"] == [article | {"summary": "From the feed"} | {
        key: feed(site)["articles"][0][key] for key in ("category", "categories", "language")}]

    assert courier.publish([{"url": url + "?utm_medium=x", "retracted": True}, {"url": url, "title": "Back"},
                            {"url": courier.url("/early"), "retracted": True}]) == ["retracted", "removed", "retracted"]
    courier.list([item(url, "Listed still"), item(courier.url("/early"), "Withdrawn before it came")])
    poll(site)
    site.cli("drain")
    assert titles(site) == []
    problem(site.get(f"/article/{article['id']}"), 404)


def test_a_webhook_outranks_the_feed_that_came_first(site, courier):
    courier.list([item(courier.url("/a"), "From the feed")])
    poll(site)
    assert courier.publish({"url": courier.url("/a/"), "title": "From the webhook"}) == ["updated"]
    courier.list([item(courier.url("/a"), "From the feed again")])
    poll(site)
    site.cli("drain")
    assert titles(site) == ["From the webhook"]


def test_what_was_accepted_outlives_every_process(site, courier):
    assert courier.post({"url": courier.url("/a"), "title": "Durable"}).status == 202
    for part in site.postgres, site.app, site.redis, site.memcached, site.web:
        part.kill()
    site.start()
    site.cli("drain")
    assert titles(site) == ["Durable"]


def test_with_the_database_down_nothing_is_accepted(site, courier):
    site.postgres.stop()
    reply = courier.post({"url": courier.url("/a"), "title": "A"})
    problem(reply, 503)
    assert reply.headers["Retry-After"]


def test_workers_that_are_killed_keep_the_order(site, web, courier):
    chance = random.Random(4)
    posters = [courier, Poster(site, web, "rival.localhost")]
    workers = [site.popen("ingest", "--follow") for _ in range(3)]
    last = {}
    for number in range(240):
        poster = chance.choice(posters)
        url = poster.url(f"/{chance.randrange(10)}")
        last[url] = f"Version {number}"
        assert poster.post({"url": url, "title": last[url]}).status == 202
        if number % 60 == 30:
            workers.pop(0).kill()
            workers.append(site.popen("ingest", "--follow"))
    wait_until(lambda: site.sql("SELECT count(*) FROM task WHERE queue = 'inbox' AND state = 'done'") == [(240,)])
    assert dict(site.sql("SELECT url, title FROM article")) == last


def test_a_push_that_cannot_be_stored_waits_for_a_person_and_stops_nobody(site, web, courier):
    rival = Poster(site, web, "rival.localhost")
    site.sql("ALTER TABLE article ADD CONSTRAINT trouble CHECK (title <> 'Trouble')")
    try:
        receipts = [
            poster.post({"url": poster.url(f"/{title}"), "title": title}).json()["status_url"]
            for poster, title in [(courier, "Before"), (courier, "Trouble"), (courier, "After"), (rival, "Other")]
        ]
        site.cli("drain")
        assert sorted(titles(site)) == ["Before", "Other"]
        site.sql("UPDATE task SET attempts = 7, state_at = now() WHERE queue = 'inbox' AND state = 'delayed'")
        site.cli("drain")
    finally:
        site.sql("ALTER TABLE article DROP CONSTRAINT trouble")
    assert [site.get(receipt).json()["state"] for receipt in receipts] == ["done", "failed", "done", "done"]
    assert "trouble" in site.cli_json("queue", "failed", "inbox")[0]["result"]
    assert re.search(r"inbox: .* 1 failed", site.cli("status").stdout)
    assert site.cli_json("queue", "retry", "inbox") == [{"queued": 1}]
    site.cli("drain")
    assert "Trouble" in titles(site)


def test_a_task_that_kills_its_workers_dies_alone(site):
    site.sql("INSERT INTO task (queue, subject) SELECT 'test', n FROM generate_series(1, 3) AS n")

    def claim_and_die():
        with contextlib.closing(site.connect()) as connection, connection.cursor() as cursor:
            cursor.execute("SELECT pg_backend_pid(), array_agg(subject ORDER BY id) "
                           "FROM task_claim('test', 10, 1000, 60000, 3, false)")
            pid, subjects = cursor.fetchone()
        wait_until(lambda: not site.sql("SELECT FROM pg_stat_activity WHERE pid = %s", (pid,)))
        return subjects

    assert [claim_and_die() for _ in range(4)] == [[1, 2, 3], [1, 2, 3], [1], [2]]
    assert site.sql("SELECT subject FROM task WHERE state = 'dead'") == [(1,)]


@pytest.mark.parametrize("change, status", [
    ("UPDATE webhook_secret SET secret = 'whsec_another'", 401), ("DELETE FROM webhook_secret", 401),
    ("UPDATE source SET state = 'paused' WHERE kind = 'webhook'", 403)])
def test_a_change_holds_at_once_in_every_process(site, courier, change, status):
    def statuses():
        return {courier.post({"url": courier.url(f"/{n}"), "title": "Ferry"}).status for n in range(20)}

    assert statuses() == {202}
    site.sql(change)
    assert statuses() == {status} and site.sql("SELECT count(*) FROM task WHERE queue = 'inbox'") == [(20,)]
