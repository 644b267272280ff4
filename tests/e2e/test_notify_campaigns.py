"""Campaigns from creation to their last count, through the gateway channel."""
import datetime
import itertools
import json
import time
import zoneinfo

import pytest

from tests.support import articles
from tests.support.providers import Gateway, addresses, counts, create, hurry, show, subscribe
from tests.support.publisher import Reply
from tests.support.sources import variables, wait_until

WORDS = ("--channel", "gateway", "--title", "For {{name}}", "--body", "Hello {{nmae}}")


@pytest.fixture
def gateway(site):
    before = dict(site.env)
    with Gateway() as server:
        site.env |= server.settings
        yield server
    site.env = before


def reached(gateway, title=None):
    return sorted(message["to"].split("@")[0] for message in gateway.taken if title in (None, message["title"]))


def test_an_audience_is_chosen_by_region_topic_and_field(site, gateway):
    subscribe(site, [{"email": "ann@x.org", "name": "Ann", "regions": "us-vt", "topics": "sports", "Plan": "gold"},
                     {"email": "bob@x.org", "regions": "UK,US", "topics": "arts,film"}, "cy@x.org"])
    cases = {"--region=US": ["ann", "bob"], "--region=US-VT,FR": ["ann"], "--topic=film": ["bob"],
             "--field=plan=gold": ["ann"], "--field=plan=gold;name=Bob": [], "--to=CY@x.org": ["cy"]}
    for option in cases:
        create(site, "gateway", option, title=option[2:])
    (preview,) = site.cli_json("campaign", "preview", *WORDS, "--region", "US")
    assert (preview["audience"], preview["title"], preview["blank_fields"]) == (2, "For Ann", ["nmae"])
    site.cli("campaign", "test", "editor@x.org", *WORDS)
    site.cli("send")
    assert {option: reached(gateway, option[2:]) for option in cases} == cases
    assert reached(gateway, "For ") == ["editor"]
    assert site.cli_json("campaign", "preview", *WORDS)[0]["audience"] == 3


def test_creating_commits_one_row_and_honours_its_key(site, gateway):
    subscribe(site, addresses(3))
    later = ("--idempotency-key", "k", "--at", "2099-01-01T00:00:00Z")
    campaign = create(site, "gateway", *later)
    assert create(site, "gateway", *later) == campaign
    assert "another campaign" in site.cli("campaign", "create", *WORDS, *later, check=False).stderr
    assert site.cli("campaign", "create", *WORDS, "--url", "https://{{host}}/", check=False).returncode == 2
    site.cli("drain")
    assert site.sql("SELECT (SELECT count(*) FROM campaign), (SELECT count(*) FROM batch)") == [(1, 0)]
    assert [(shown["state"], shown["generating"]) for shown in site.cli_json("campaign", "list")] == [
        ("scheduled", True)]


def test_the_generator_keeps_a_bounded_lead_and_a_campaign_can_be_steered(site, gateway):
    people = addresses(12000)
    subscribe(site, people)
    campaign = create(site, "gateway")
    site.cli("send", "--role", "generator")
    assert counts(site, campaign) == {"queued": 8000} and site.cli("send", "--depth").stdout == "12000\n"
    site.cli("campaign", "pause", campaign)
    site.cli("send")
    assert not gateway.requests and site.cli("send", "--depth").stdout == "0\n"
    site.cli("subscriber", "leave", people[1])
    site.cli("campaign", "resume", campaign)
    site.cli("send", env=variables(mail_hourly_quota=700))
    shown = show(site, campaign)
    assert (shown["sent"], shown["skipped"]) == (len(gateway.taken), 1) and "hourly_quota" in shown["problem"]
    assert shown["sent"] == 700 or datetime.datetime.now(datetime.timezone.utc).minute == 0
    site.cli("campaign", "cancel", campaign)
    assert counts(site, campaign) == {"sent": shown["sent"], "skipped": shown["total"] - shown["sent"]}
    assert "it is cancelled" in site.cli("campaign", "resume", campaign, check=False).stderr


def test_five_retries_then_a_dead_letter_that_can_be_replayed(site, gateway):
    subscribe(site, addresses(3))
    campaign = create(site, "gateway")
    gateway.answer = lambda request: Reply(status=503)
    waits = []
    for _ in range(6):
        site.cli("send", env=variables(notify_backoff=1000))
        waits += site.sql("SELECT extract(epoch FROM state_at - now()) FROM task WHERE state = 'delayed'")
        hurry(site)
    assert len(waits) == 5 and all(700 << n < wait <= 1000 << n for n, (wait,) in enumerate(waits))
    assert len(gateway.requests) == 6 and counts(site, campaign) == {"failed": 3}
    assert [(dead["messages"], dead["cause"]) for dead in site.cli_json("campaign", "dead")] == [(3, "HTTP 503")]
    gateway.answer = gateway.accept
    site.cli("campaign", "replay", campaign)
    site.cli("send")
    assert counts(site, campaign) == {"sent": 3} and not site.cli_json("campaign", "dead")


def test_a_429_stops_every_sender_and_costs_no_attempt(site, gateway):
    subscribe(site, addresses(3))
    campaigns = [create(site, "gateway", "--delivery", "at-most-once")]
    gateway.answer = lambda request: Reply(status=429, headers={"Retry-After": 300})
    site.cli("send")
    campaigns.append(create(site, "gateway"))
    site.cli("send")
    assert len(gateway.requests) == 1 and site.sql("SELECT max(attempts) FROM task") == [(0,)]
    assert site.sql("SELECT paused_until > now() + interval '200 s' FROM provider") == [(True,)]
    gateway.answer = gateway.accept
    hurry(site)
    site.cli("send")
    assert [counts(site, campaign) for campaign in campaigns] == [{"sent": 3}] * 2


def test_senders_share_one_rate(site, gateway):
    subscribe(site, addresses(4000))
    campaign = create(site, "gateway")
    began = time.monotonic()
    senders = [site.popen("send", env=variables(notify_gateway_rate=2500)) for _ in range(3)]
    assert [sender.wait(60) for sender in senders] == [0, 0, 0] and counts(site, campaign) == {"sent": 4000}
    assert gateway.requests[-1].at - began > 3500 / 2500 - 0.1


def test_a_campaign_that_bounces_pauses_itself(site, gateway):
    subscribe(site, addresses(6000))
    campaign = create(site, "gateway")
    gateway.judge = lambda message: "bounced" if message["to"][10] in "012" else "sent"
    site.cli("send")
    shown = show(site, campaign)
    assert shown["state"] == "paused" and "mail.max_bounces" in shown["why_paused"] and shown["queued"] >= 3000
    gateway.judge = lambda message: "sent"
    site.cli("campaign", "resume", campaign)
    site.cli("send")
    assert counts(site, campaign) == {"sent": 6000 - shown["failed"], "failed": shown["failed"]}


def test_quiet_hours_and_the_daily_cap_hold(site, gateway):
    hour = datetime.datetime.now(zoneinfo.ZoneInfo("Asia/Kathmandu")).hour
    noon = f"Etc/GMT{datetime.datetime.now(datetime.timezone.utc).hour - 12:+}"  # so that no day ends meanwhile
    subscribe(site, [{"email": "asleep@x.org", "timezone": "Asia/Kathmandu", "quiet_from": hour,
                      "quiet_to": (hour + 3) % 24}, {"email": "capped@x.org", "daily_cap": 1, "timezone": noon}])
    first = create(site, "gateway")
    refusals = iter(["retry"])
    gateway.judge = lambda message: next(refusals, "sent")
    site.cli("send", env=variables(notify_backoff=0))
    brief = create(site, "gateway", "--lifetime", 600)
    site.cli("send")
    assert (counts(site, first), counts(site, brief)) == ({"queued": 1, "sent": 1}, {"skipped": 2})
    assert site.sql(
        "SELECT to_char((state_at + interval '1 min') AT TIME ZONE 'Asia/Kathmandu', 'HH24') FROM task") == [
        (f"{(hour + 3) % 24:02}",)]
    site.sql("UPDATE subscriber SET quiet_from = NULL")
    hurry(site)
    site.cli("send")
    assert reached(gateway) == ["asleep", "capped"]


def add_news(site, *news):
    now = datetime.datetime.now(datetime.timezone.utc)
    return articles.add_many(site, [{"published_at": now} | article for article in news], drain=False)


def break_story(site, story):
    site.sql("INSERT INTO story (id, broke_at, breaking_until) VALUES (%s, now(), now() + interval '1 hour')", (story,))


def test_a_breaking_story_alerts_once_and_overtakes_a_campaign(site, gateway):
    site.env |= variables(notify_alerts_by_mail="on")
    subscribe(site, [{"email": "near@x.org", "regions": "US", "name": "Ann"}, "anywhere@x.org",
                     {"email": "far@x.org", "regions": "US-CA"}, {"email": "deaf@x.org", "alerts": "no"},
                     *({"email": address, "topics": "arts"} for address in addresses(6000))])
    first, second, third = add_news(site, {"title": "Dam {{name}} bursts", "regions": ["US-VT"]}, {}, {})
    break_story(site, first)
    site.cli("send")
    (alert,) = site.cli_json("campaign", "list")
    assert (alert["state"], alert["story_id"]) == ("proposed", first) and not gateway.requests

    create(site, "gateway")
    sender = site.popen("send", "--follow", env=variables(notify_gateway_rate=1000))
    wait_until(lambda: gateway.requests)
    site.cli("campaign", "approve", alert["id"])
    wait_until(lambda: counts(site, alert["id"]) == {"sent": 2})
    assert reached(gateway, "Dam { {name}} bursts") == ["anywhere", "near"] and len(gateway.taken) < 6000
    sender.terminate()
    assert sender.wait(30) == 0

    site.sql("UPDATE article SET story_id = %s WHERE id = %s", (second, first))
    break_story(site, second)
    break_story(site, third)
    assert site.cli("send", env=variables(notify_alerts="send")).stderr == ""
    assert site.sql("SELECT story_id::text, state FROM campaign WHERE kind = 'alert' ORDER BY id") == [
        (first, "active"), (third, "active")]


def test_what_is_past_its_lifetime_is_dropped(site, gateway):
    subscribe(site, addresses(3))
    queued = create(site, "gateway", "--lifetime", 600)
    site.cli("send", "--role", "generator")
    unstarted = create(site, "gateway", "--lifetime", 600)
    site.sql("UPDATE campaign SET expires_at = now()")
    site.cli("send")
    assert counts(site, queued) == {"skipped": 3} and show(site, unstarted)["state"] == "expired"
    assert not gateway.requests


def test_a_digest_goes_once_at_the_readers_hour_with_their_news(site, gateway):
    hour = (datetime.datetime.now(zoneinfo.ZoneInfo("Asia/Tokyo")).hour + 5) % 24
    subscribe(site, [{"email": f"{topic}@x.org", "topics": topic, "digest_hour": hour, "timezone": "Asia/Tokyo"}
                     for topic in ("sports", "arts", "cars")] + ["never@x.org"])
    add_news(site, {"title": "Cup final", "categories": ["sports"]}, {"title": "New opera", "categories": ["arts"]})
    local_hours = "SELECT DISTINCT extract(hour FROM digest_at AT TIME ZONE 'Asia/Tokyo') FROM subscriber WHERE id < 4"
    site.cli("send")
    assert not gateway.requests and site.sql(local_hours) == [(hour,)]
    site.sql("UPDATE subscriber SET digest_at = now() WHERE digest_at IS NOT NULL")
    site.cli("send")
    site.cli("send")
    assert sorted((message["to"], message["body"].split(" (")[0]) for message in gateway.taken) == [
        ("arts@x.org", "New opera"), ("sports@x.org", "Cup final")]
    assert site.sql(local_hours) == [(hour,)]


def test_the_fleet_grows_and_shrinks_with_the_queue(site, gateway):
    subscribe(site, addresses(11000))
    campaign = create(site, "gateway")
    fleet = site.popen("send", "--auto", "--follow", "--most", 3)
    lines = (json.loads(line) for line in fleet.stderr)
    sizes = (line["senders"] for line in lines if line["event"] == "fleet resized")
    assert list(itertools.islice(sizes, 3)) == [3, 2, 1]
    wait_until(lambda: counts(site, campaign) == {"sent": 11000})
    fleet.terminate()
    assert fleet.wait(30) == 0 and len(gateway.taken) == 11000


def test_an_empty_file_is_no_body(site, tmp_path):
    (tmp_path / "body.txt").write_text("\n")
    command = "campaign", "create", "--channel", "webpush", "--title", "Ferry"
    assert "body.txt is empty" in site.cli(*command, "--body-file", tmp_path / "body.txt", check=False).stderr
    site.cli(*command, "--body", "")
    assert site.sql("SELECT count(*) FROM campaign") == [(1,)]
