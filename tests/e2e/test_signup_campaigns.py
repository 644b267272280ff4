"""Campaigns and subscribers through the operator's API. Every reply is also checked against /openapi.json."""
import json

import pytest

from tests.support import providers
from tests.support.console import Api, Visitor
from tests.support.signup import set_up

DRAFT = {"channel": "gateway", "title": "Hello {{name|reader}}", "body": "Plan: {{plan}}{{typo}}",
         "url": "https://courier.example/?n={{name}}"}
PEOPLE = [{"email": "ann@example.org", "name": "Ann Lee", "plan": "gold", "regions": "GB"},
          {"email": "bob@example.org", "plan": "gold"}, {"email": "cy@example.org", "regions": "GB"}]


@pytest.fixture
def gateway(configure):
    yield from set_up(configure, providers.Gateway())


@pytest.fixture
def api(site, gateway):
    providers.subscribe(site, PEOPLE)
    client = Api(site, "campaigns")
    yield client
    client.validate()


def test_a_campaign_from_preview_to_progress(site, api, gateway):
    draft = DRAFT | {"regions": "United Kingdom", "fields": "Plan=gold\n"}
    preview = api.post("/api/campaigns/preview", **draft)
    assert [preview[key] for key in ("audience", "title", "url", "blank_fields")] == [
        1, "Hello Ann Lee", "https://courier.example/?n=Ann%20Lee", ["typo"]]
    assert "Atlantis" in api.refusal("POST", "/api/campaigns", **DRAFT, regions="Atlantis")
    assert "mail.url" in api.refusal("POST", "/api/campaigns", **DRAFT | {"channel": "email"})
    api.post("/api/campaigns/test", **draft, to="desk@example.org")

    first, again, other = (api.request("POST", "/api/campaigns", json.dumps(body), {"Idempotency-Key": key})
                           for body, key in [(draft, "k"), (draft, '"k"'), (DRAFT, "k")])
    assert (first.status, again.json()["id"], again.json()["repeated"], other.status) == (201, first.json()["id"],
                                                                                          True, 409)
    path = f"/api/campaigns/{first.json()['id']}"
    assert api.post(path + "/pause")["state"] == "paused" and api.get(path + "/progress")["points"] == []
    later = api.post("/api/campaigns", **DRAFT, send_at="2099-01-01T09:00")
    site.cli("send")
    assert (later["state"], [message["to"] for message in gateway.taken]) == ("scheduled", ["desk@example.org"])
    api.post(path + "/resume")
    site.cli("send")
    assert [point["sent"] for point in api.get(path + "/progress")["points"]] == [0, 1]
    assert "done" in api.refusal("POST", path + "/cancel", 409)
    assert api.post(f"/api/campaigns/{later['id']}/cancel")["state"] == "cancelled"

    page = api.get("/api/campaigns", limit=1)
    rest = api.get("/api/campaigns", cursor=page["next_cursor"], all="true")
    assert [each["kind"] for each in rest["campaigns"]] == ["campaign", "test"] and rest["next_cursor"] is None

    site.sql("INSERT INTO tally (campaign_id, at, lane, opened) SELECT %s, now() + n * interval '7 min', 0, 1 "
             "FROM generate_series(1, 500) AS n", (first.json()["id"],))
    points = api.get(path + "/progress")["points"]
    assert 50 < len(points) <= 61 and points[-1]["opened"] == 500


def test_an_alert_is_approved_and_dead_letters_are_replayed(site, api, gateway):
    path = f"/api/campaigns/{api.post('/api/campaigns', **DRAFT)['id']}"
    site.sql("UPDATE campaign SET kind = 'alert', state = 'proposed', expires_at = now() + interval '1 hour'")
    admin = Visitor(site, "admin")
    assert "Review them" in admin.get("/admin").text and "1 to approve" in site.cli("status").stdout
    assert api.get(path + "/audience") == {"audience": 1, "estimated": False}  # the others chose a region
    assert "for an audience of 1." in admin.get(path.replace("/api", "/admin")).text
    assert "proposed" in api.refusal("POST", path + "/resume", 409)
    assert api.post(path + "/approve")["state"] == "sending"
    assert "wait for approval" not in admin.get("/admin").text
    site.sql("SELECT campaign_generate(2); UPDATE task SET state = 'dead', result = 'HTTP 503'")
    (dead,) = api.get("/api/campaigns/dead-letters")["dead_letters"]
    assert dead["messages"] == api.get(path)["failed"] > 0
    api.post(path + "/replay")
    site.cli("send")
    assert api.get(path)["sent"] == len(gateway.taken) == dead["messages"]


def test_one_person_is_found_written_to_exported_and_erased(site, api, gateway):
    (ann,) = api.get("/api/subscribers", address="ANN@example.org")["subscribers"]
    path = f"/api/subscribers/{ann['id']}"
    api.post("/api/messages", to="ann@example.org", title="For Ann", body="Hi")
    api.post(path + "/messages", title="Again, Ann", body="Hi")
    site.cli("send")
    assert sorted(message["title"] for message in api.get(path)["messages"]) == ["Again, Ann", "For Ann"]
    assert Visitor(site, "sender").get(f"/admin/subscribers/{ann['id']}/export").json() == api.get(path)
    assert api.post(path + "/unsubscribe")["state"] == "left"
    assert "left" in api.refusal("POST", path + "/messages", 409, title="No", body="No")
    assert len(api.get("/api/subscribers", state="active", channel="email")["subscribers"]) == 2

    assert api.delete(path)["found"] and api.post("/api/subscribers/erase", address="bob@example.org")["found"]
    assert not api.post("/api/subscribers/erase", address="ann@example.org")["found"]
    assert api.refusal("POST", "/api/subscribers/erase", address="ann@@example") and api.refusal("GET", path, 404)
    for table in "change_record", "campaign", "subscriber":
        assert site.sql(f"SELECT * FROM {table} AS it WHERE it::text ~* '\\mann\\M|bob@'") == []
