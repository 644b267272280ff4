"""Signing up, leaving and tracking over HTTP, with the real sender behind them."""
import concurrent.futures
import email
import email.policy
import html
import json
import re
import time

import pytest

from conf.stack import CHECKOUT
from tests.support import node, providers, stories
from tests.support.console import Api, multipart
from tests.support.signup import KEYS, SendGrid, last_mail, link_in, post_form, post_json, record, set_up, sign_up
from tests.support.web import cgi, problem

ANN = "ann@example.org"
BEARER = {"Authorization": f"Bearer {providers.SECRET}"}


@pytest.fixture
def mail(configure):
    yield from set_up(configure, providers.MailServer())


@pytest.fixture
def gateway(configure):
    yield from set_up(configure, providers.Gateway())


def letters(site):
    return site.sql("SELECT count(*) FROM campaign WHERE kind = 'confirmation'")[0][0]


def test_every_language_has_every_string():
    def keys(language):
        lines = (CHECKOUT / f"app/site/strings/alerts.{language}.txt").read_text("utf-8").splitlines()
        return [(line.split(" = ")[0], line.count("%s")) for line in lines if " = " in line]
    assert len(keys("en")) > 50 and keys("en") == keys("cs") == keys("fa") == keys("ru")


def test_only_channels_that_are_set_up_are_offered(site):
    page = site.get("/alerts").text
    assert 'id="push"' in page and 'name="email"' not in page
    assert "no mail" in problem(post_form(site, "/alerts", email=ANN), 404)
    assert "fcm.key_file" in problem(post_json(site, "/subscriptions", {"token": "t" * 20}), 400)
    site.reset()
    assert "sends no notifications" in cgi(site, "/alerts", {"TIDINGS_PUSH_ENABLED": "off"}).text


def test_mail_is_confirmed_by_a_post_alone(site, mail):
    post_form(site, "/alerts", email="Ann@Example.org", regions=["", "uk", "US-VT"], topics="sports", quiet_from=22,
              quiet_to=0, daily_cap=3, digest_hour=0, timezone="America/New York", tracked="false")
    link = link_in(last_mail(site, mail), "confirm")
    page = site.get(link)
    assert (page.status, page.headers["Cache-Control"]) == (200, "no-store") and "noindex" in page.text
    assert site.sql("SELECT state, agreed_at FROM subscriber") == [("pending", None)]
    assert site.get(link.replace("confirm", "preferences")).status == site.get(link[:-1]).status == 404

    path = post_form(site, link).headers["Location"].split("?")[0]
    expected = {"state": "active", "regions": ["GB", "US-VT"], "topics": ["sports"], "quiet_from": 22, "quiet_to": 0,
                "daily_cap": 3, "digest_hour": 0, "timezone": "America/New_York", "tracked": False,
                "agreed_via": "the site, confirmed by mail"}
    assert expected.items() <= record(site, path).items()

    post_form(site, path.replace("preferences", "unsubscribe"))
    assert post_form(site, link).status == 410 and record(site, path)["state"] == "left"
    assert record(site, sign_up(site, mail, ANN))["state"] == "active"


def test_mail_speaks_the_readers_language_under_the_sites_own_name(site, mail):
    site.sql("INSERT INTO site_option VALUES ('name', 'Harbour & Bay')")
    post_form(site, "/alerts", {"Accept-Language": "cs"}, email=ANN, digest_hour=7)
    letter = last_mail(site, mail)
    assert ">Ano, odebírat</a>" in letter.get_body(("html",)).get_content()
    post_form(site, link_in(letter, "confirm"))
    providers.subscribe(site, [{"email": "dara@example.org", "language": "fa-IR", "digest_hour": 7},
                               {"email": "eike@example.org", "language": "de", "digest_hour": 7}])
    stories.publish(site, [("Courier", "The ferry is back", 1)])
    site.sql("UPDATE subscriber SET digest_at = now()")
    site.cli("send", env={"TIDINGS_SITE_LANGUAGE": "ru"})

    digests = (email.message_from_bytes(text, policy=email.policy.default) for _, text in mail.mails[1:])
    czech, persian, other = sorted(digests, key=lambda digest: digest["To"])
    assert czech["Subject"] == "Harbour & Bay: hlavní zprávy dne"
    assert re.search(r"Odhlásit odběr: \S+\s+Harbour & Bay\s*$", czech.get_body(("plain",)).get_content())
    assert re.search(r">لغو اشتراک</a><br>\s+Harbour &amp; Bay<", persian.get_body(("html",)).get_content())
    assert other["Subject"] == "Harbour & Bay: главные новости дня"


def test_a_device_keeps_its_language_when_it_is_renewed(site):
    body = {"endpoint": "http://127.0.0.1:9/old", "keys": KEYS}
    old = post_json(site, "/subscriptions", body, {"Accept-Language": "ru"}).json()["ticket"]
    new = post_json(site, "/subscriptions", body | {"endpoint": "http://127.0.0.1:9/new", "replaces": old}).json()
    assert record(site, new["ticket"])["fields"] == {"language": "ru"}


def test_an_old_link_confirms_nothing(site, mail):
    post_form(site, "/alerts", email=ANN)
    link = link_in(last_mail(site, mail), "confirm")
    site.sql("UPDATE subscriber SET confirm_by = now()")
    assert [site.get(link).status, post_form(site, link).status] == [410, 410]


def test_the_form_cannot_flood_an_inbox(site, mail, configure):
    spellings = ["ann.lee@gmail.com", "AnnLee@gmail.com", "ann.lee+1@googlemail.com", "a.n.n.lee+2@gmail.com"] * 3
    with concurrent.futures.ThreadPoolExecutor(6) as pool:
        assert set(pool.map(lambda address: post_form(site, "/alerts", email=address).status, spellings)) == {200}
    sent = [letters(site)]
    for wait in "11 minutes", "11 minutes", "1 hour", "23 hours", "2 hours", "6 days", "1 day":
        site.sql("UPDATE signup_guard SET asked_at = asked_at - %s::interval", (wait,))
        post_form(site, "/alerts", email=spellings[0])
        sent.append(letters(site))
    assert sent == [1, 2, 2, 3, 3, 4, 4, 5]

    assert post_form(site, "/alerts", {"Sec-Fetch-Site": "cross-site"}, email=ANN).status == 403
    configure(limits_rate=1000)
    statuses = [post_form(site, "/alerts", email=address).status for address in providers.addresses(20)]
    assert statuses[:10] == [200] * 10 and 429 in statuses


def test_the_form_tells_and_changes_nothing_of_a_subscriber(site, mail):
    providers.subscribe(site, [f"{state}@example.org" for state in ("active", "left", "complained")])
    site.sql("UPDATE subscriber SET state = split_part(address, '@', 1)")
    replies = {address: post_form(site, "/alerts", email=address, topics="cars")
               for address in ("new@example.org", "left@example.org", "complained@example.org", "active@example.org")}
    assert len({(reply.status, reply.text.replace(address, "")) for address, reply in replies.items()}) == 1
    site.cli("send")
    assert mail.recipients() == ["active@example.org", "left@example.org", "new@example.org"]
    assert record(site, link_in(mail.mail_to("active@example.org"), "preferences"))["topics"] == []
    assert site.sql("SELECT state FROM subscriber WHERE address LIKE 'left%'") == [("left",)]


def test_a_refused_form_says_why_and_keeps_the_rest(site, mail):
    for fields, words in [({"email": '"><b>ann'}, "not a mail address"), ({"timezone": "Mars/Base"}, "time zone"),
                          ({"quiet_from": 22}, "need a start"), ({"daily_cap": 101}, "daily_cap"),
                          ({"regions": "Atlantis"}, "Atlantis"), ({"timezone": b"\xff\0"}, "time zone")]:
        reply = post_form(site, "/alerts", **{"email": ANN, "topics": "cars"} | fields)
        assert reply.status == 400 and words in re.search('role="alert">(.*)', reply.text)[1], fields
        assert 'value="cars" checked' in reply.text and "<b>" not in reply.text
    assert site.sql("SELECT * FROM subscriber") == []


@pytest.mark.parametrize("encoding", ["urlencoded", "multipart"])
def test_leaving_in_one_click(site, mail, encoding):
    providers.subscribe(site, [ANN])
    providers.create(site, "email")
    link = last_mail(site, mail)["List-Unsubscribe"].strip("<>")
    assert site.get(link).status == 200 and record(site, link)["state"] == "active"
    headers, body = multipart(**{"List-Unsubscribe": "One-Click"}) if encoding == "multipart" else (
        {"Content-Type": "application/x-www-form-urlencoded"}, "List-Unsubscribe=One-Click")
    for _ in range(2):
        reply = site.get(link, headers | {"Origin": "https://mail.example"}, "POST", body)
        assert (reply.status, reply.headers["Set-Cookie"], record(site, link)["state"]) == (200, None, "left")


def test_erasing_leaves_a_hash_that_only_its_owner_lifts(site, mail):
    path = sign_up(site, mail, ANN)
    assert site.get(path + "/erase").status == 405
    assert "erased" in post_form(site, path + "/erase").text and record(site, path)["status"] == 404
    assert post_form(site, path.replace("preferences", "unsubscribe")).status == 200
    providers.subscribe(site, [ANN])
    assert site.sql("SELECT * FROM subscriber") == []
    sign_up(site, mail, ANN)
    assert site.sql("SELECT * FROM suppression") == []


def test_browsers_and_apps_register(site, configure):
    configure(fcm_key_file="/nonexistent.json")
    api = Api(site, "campaigns")
    first = api.post("/subscriptions", token="a" * 30, topics=["Sports"], daily_cap=2, digest_hour=7)
    assert api.post("/subscriptions", token="a" * 30, digest_hour=None) == first
    second = api.post("/subscriptions", token="b" * 30, replaces=first["ticket"])
    kept = api.get("/subscriptions/" + second["ticket"])
    assert [kept[key] for key in ("channel", "topics", "daily_cap", "digest_hour")] == ["fcm", ["sports"], 2, None]
    assert record(site, first["ticket"])["state"] == "gone" and site.get(second["preferences_url"]).status == 200
    assert api.request("DELETE", "/subscriptions/" + second["ticket"]).status == 204

    endpoint = "http://127.0.0.1:9/push"
    api.post("/subscriptions", endpoint=endpoint, keys=KEYS)
    assert "other keys" in api.refusal("POST", "/subscriptions", 403, endpoint=endpoint, keys=KEYS | {"auth": "Q" * 22})
    for body, words in [([], "either"), ({"endpoint": endpoint, "keys": 1}, "p256dh"), ({"token": "a b"}, "FCM token"),
                        ({"endpoint": "http://push.example/", "keys": KEYS}, "https"), (None, "either"),
                        ({"token": "c" * 30, "alerts": "maybe"}, "alerts"),
                        ({"token": "c" * 30, "topics": [{}]}, "topics")]:
        assert words in problem(post_json(site, "/subscriptions", body), 400)
    api.validate()


def test_signed_links_count_an_opening_and_lead_nowhere_else(site, mail):
    providers.subscribe(site, [ANN, "bob@example.org"])
    campaign = providers.create(site, "email", url="https://courier.example/f?a=1&b=%20")
    site.cli("send")
    picture = link_in(mail.mail_to(ANN), "opened", "html")
    link = html.unescape(link_in(mail.mail_to("bob@example.org"), "follow", "html"))
    for changed in link.replace("courier", "other"), link.split("&sig")[0], link.split("?")[0]:
        assert (site.get(changed).status, site.get(changed).headers["Location"]) == (404, None)
    assert [site.get(link, method="HEAD").status, site.get(link, {"User-Agent": "SafetyBot"}).status] == [302, 302]
    assert providers.show(site, campaign)["opened"] == 0
    for _ in range(2):
        assert site.get(link).headers["Location"] == "https://courier.example/f?a=1&b=%20"
        assert site.get(picture, {"User-Agent": "YahooMailProxy; https://yahoo.example/"}).body.startswith(b"GIF89a")
    assert providers.show(site, campaign)["opened"] == 2


def sent_by_gateway(site, gateway, count):
    providers.subscribe(site, providers.addresses(count))
    campaign = providers.create(site, "gateway")
    site.cli("send")
    return campaign, [message["id"] for message in gateway.taken]


def outcome(site, campaign):
    shown = providers.show(site, campaign)
    states = [state for state, in site.sql("SELECT state FROM subscriber ORDER BY address")]
    return [shown[key] for key in ("sent", "failed", "delivered", "opened")], states


def test_a_gateway_reports_in_any_order(site, gateway):
    campaign, ids = sent_by_gateway(site, gateway, 3)
    path = "/webhooks/delivery-status"
    events = [{"message_id": each, "status": status, "at": "2026-12-25T09:30:00Z"} for each, status in [
        (ids[0], "opened"), (ids[0], "delivered"), (ids[1], "bounced"), (ids[2], "complained"), ("theirs", "failed")]]
    assert post_json(site, path, events).status == post_json(site, path, events,
                                                             {"Authorization": "Bearer x"}).status == 401
    assert "event 6" in problem(post_json(site, path, events + [{"message_id": "x", "status": "read"}], BEARER), 422)
    assert problem(post_json(site, path, [0] * 10001, BEARER), 413)
    assert "delivered or opened" in problem(post_json(site, "/alerts/receipts", events[2]), 400)
    assert outcome(site, campaign) == ([3, 0, 0, 0], ["active"] * 3)

    now = int(time.time())
    (signature,) = node.ask("sign_webhooks.js", [{"secret": providers.SECRET, "id": "e1", "time": now,
                                                  "body": json.dumps(events)}])
    reply = post_json(site, path, events, {"webhook-id": "e1", "webhook-timestamp": now,
                                           "webhook-signature": signature})
    assert (reply.status, reply.json()) == (202, {"accepted": 4, "ignored": 1})
    for event in reversed(events):
        assert post_json(site, path, event, BEARER).status == 202
    assert outcome(site, campaign) == ([2, 1, 2, 1], ["active", "bounced", "complained"])


def test_sendgrid_reports(site, gateway, configure, tmp_path):
    campaign, ids = sent_by_gateway(site, gateway, 5)
    sendgrid = SendGrid(tmp_path)
    events = [{"event": "open", "tidings_id": ids[0]}, {"event": "open", "tidings_id": ids[1], "sg_machine_open": True},
              {"event": "bounce", "type": "bounce", "smtp-id": f"<{ids[2]}@courier.example>"},
              {"event": "bounce", "type": "blocked", "tidings_id": ids[3]}, {"event": "deferred", "tidings_id": ids[4]},
              {"event": "unsubscribe", "email": providers.addresses(5)[4]}, None]
    headers = sendgrid.headers(events)
    assert "not set" in problem(post_json(site, "/webhooks/sendgrid", events, headers), 401)
    configure(mail_sendgrid_key=sendgrid.key)
    assert "not signed" in problem(post_json(site, "/webhooks/sendgrid", events), 401)
    assert "signature" in problem(post_json(site, "/webhooks/sendgrid", events[:1], headers), 401)
    assert post_json(site, "/webhooks/sendgrid", events, headers).json() == {"accepted": 5, "ignored": 2}
    assert outcome(site, campaign) == ([3, 2, 2, 1], ["active", "active", "bounced", "active", "left"])
