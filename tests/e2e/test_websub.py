"""WebSub, against a hub on loopback."""
import json

import pytest

from tests.support.hub import Hub
from tests.support.publisher import item, rss
from tests.support.sources import add, poll, seconds_until_due, source_of, titles, variables, wait_until

TOPIC = "https://courier.example/feed?a=1&b=2"


def feed(hub_url=None, names=("Ferry",)):
    head = (f'<atom:link xmlns:atom="http://www.w3.org/2005/Atom" rel="hub" href="{hub_url}"/>'
            f'<atom:link rel="self" href="{TOPIC.replace("&", "&amp;")}"/>') if hub_url else ""
    return rss([item(f"https://courier.example/{name}", name) for name in names], head=head)


@pytest.fixture
def hub(site, web):
    return Hub(site, web)


@pytest.fixture
def source(site, web, hub):
    """One whose subscription has been asked for."""
    added = add(site, web.serve("/feed", feed(hub.url)))
    poll(site)
    return added


def test_a_feed_is_subscribed_to_and_pushes_arrive_under_each_hash(site, hub, source):
    [asked] = hub.requests
    assert (asked["hub.mode"], asked["hub.topic"]) == ("subscribe", TOPIC)
    assert asked["hub.callback"].startswith(site.url) and 32 <= len(asked["hub.secret"]) < 200
    assert not source_of(site, source)["websub"]["live"]
    reply = hub.verify()
    assert (reply.status, reply.text) == (200, "c+1 <b>") and reply.headers["Content-Type"].startswith("text/plain")

    hashes = ["sha1", "sha256", "sha384", "sha512"]
    assert [hub.push(feed(names=[name, "Ferry"]), name).status for name in hashes] == [202] * 4
    assert titles(site) == ["Ferry"]
    site.cli("drain")
    assert titles(site) == ["Ferry", *hashes]
    shown = source_of(site, source)["websub"]
    assert shown["live"] and shown["pushed_at"]
    assert asked["hub.secret"] not in site.cli("publisher", "show", source["id"], "--json").stdout
    poll(site)
    assert len(hub.requests) == 1


def test_a_push_that_is_not_rightly_signed_is_dropped_with_a_2xx(site, hub, source):
    hub.verify()
    for signature in ["", "sha256=" + "0" * 64, "sha256=", "nonsense"]:
        assert hub.push(feed(names=["Forged"]), signature=signature).status == 202
    assert hub.push(feed(names=["Forged"]), "md5").status == 202
    site.cli("drain")
    assert titles(site) == ["Ferry"] and source_of(site, source)["websub"]["pushed_at"] is None


def test_only_what_was_asked_for_is_verified(site, hub, source):
    assert hub.verify(topic="https://courier.example/other").status == 404
    assert hub.verify(mode="unsubscribe").status == 404
    assert [hub.verify(challenge="").status, hub.verify(lease_seconds="soon").status] == [400, 400]
    hub.requests[-1]["hub.callback"] += "x"
    assert (hub.verify().status, hub.push(feed()).status) == (404, 410)
    assert not source_of(site, source)["websub"]["live"]


def test_polling_is_slow_only_while_the_hub_does_its_work(site, web, hub, source):
    def minutes_after_a_poll():
        poll(site)
        return seconds_until_due(site, source) / 60

    assert minutes_after_a_poll() < 34
    hub.verify()
    assert 105 < minutes_after_a_poll() <= 132
    web.serve("/feed", feed(hub.url, ["Never pushed", "Ferry"]))
    assert minutes_after_a_poll() < 34 and "Never pushed" in titles(site)
    hub.verify(lease_seconds=3600)
    assert 59 < minutes_after_a_poll() <= 60
    site.sql("UPDATE subscription SET live_until = now()")
    assert minutes_after_a_poll() < 34


def test_a_lease_is_renewed_before_it_ends_though_no_poll_is_due(site, web, hub, source):
    hub.verify(lease_seconds=1000)
    assert 790 < site.sql("SELECT extract(epoch FROM due_at - now()) FROM subscription")[0][0] <= 800
    site.sql("UPDATE subscription SET due_at = now()")
    polls = len(web.asked("/feed"))
    for poller in [site.popen("poll") for _ in range(3)]:
        assert poller.wait() == 0
    assert hub.modes() == ["subscribe"] * 2 and hub.requests[0] == hub.requests[1]
    assert len(web.asked("/feed")) == polls and source_of(site, source)["websub"]["live"]


@pytest.mark.parametrize("way", ["source removed", "publisher removed", "paused", "hub dropped"])
def test_a_subscription_that_is_no_longer_wanted_is_ended(site, web, hub, source, way):
    hub.verify()
    if way == "hub dropped":
        web.serve("/feed", feed())
    elif way == "paused":
        site.cli("publisher", "set", source["id"], "--state", "paused")
    else:
        site.cli("publisher", "remove", source["feed_url"] if way == "source removed" else source["id"])
    poll(site)
    assert hub.modes() == ["subscribe", "unsubscribe"]
    assert hub.push(feed(names=["Late"])).status == 410 and hub.verify(mode="subscribe").status == 404
    assert hub.verify().text == "c+1 <b>" and site.sql("SELECT * FROM subscription") == []
    if way == "paused":
        site.cli("publisher", "set", source["id"], "--state", "active")
        poll(site)
        assert hub.modes()[2:] == ["subscribe"]


def test_a_hub_that_ignores_unsubscriptions_is_forgotten(site, hub, source):
    site.cli("publisher", "remove", source["id"])
    for _ in range(4):
        site.sql("UPDATE subscription SET due_at = now()")
        site.cli("poll")
    assert hub.modes()[1:] == ["unsubscribe"] * 3 and site.sql("SELECT * FROM subscription") == []


def test_a_denial_is_shown_and_polling_resumes(site, hub, source):
    hub.verify()
    poll(site)
    assert hub.verify(mode="denied", reason="not\u202e  ours").status == 204
    shown = source_of(site, source)["websub"]
    assert (shown["live"], shown["result"]) == (False, "denied by the hub: not ours")
    assert seconds_until_due(site, source) <= 0 and hub.verify().status == 404
    poll(site)
    assert len(hub.requests) == 1


def test_a_link_header_outranks_the_document_and_a_hub_may_verify_before_it_answers(site, web, hub, source):
    other = Hub(site, web, "/other-hub", verify_first=True)
    web.serve("/feed", feed(hub.url), headers={"Link": f'<{other.url}>; rel="hub", </t,1>; title="a,b"; rel=self'})
    poll(site)
    assert hub.modes() == ["subscribe", "unsubscribe"] and other.requests[0]["hub.topic"] == web.url("/t,1")
    assert source_of(site, source)["websub"]["result"] == "verified"


def test_a_json_feed_is_pushed_and_an_empty_push_asks_for_a_poll(site, web, hub):
    def json_feed(name):
        return json.dumps({"version": "https://jsonfeed.org/version/1.1", "hubs": [{"type": "WebSub", "url": hub.url}],
                           "items": [{"url": f"https://courier.example/{name}", "title": name}]}).encode()

    added = add(site, web.serve("/feed", json_feed("Ferry")))
    poll(site)
    assert hub.requests[0]["hub.topic"] == added["feed_url"]
    hub.push(json_feed("Bridge"), content_type="application/feed+json")
    assert seconds_until_due(site, added) > 0
    hub.push(b"")
    site.cli("drain")
    assert titles(site) == ["Bridge", "Ferry"] and seconds_until_due(site, added) <= 0


def test_a_hub_that_fails_or_is_not_allowed_shows_in_the_status(site, web, hub):
    hub.status = 500
    added = add(site, web.serve("/feed", feed(hub.url)))
    assert poll(site)[0]["ok"] and "HTTP 500" in source_of(site, added)["websub"]["result"]
    site.cli("poll")
    site.sql("UPDATE subscription SET due_at = now()")
    site.cli("poll", env=variables(fetch_allow=""))
    assert "fetch.allow" in source_of(site, added)["websub"]["result"] and len(hub.requests) == 1


def test_requests_to_one_hub_keep_the_host_delay(site, web, hub):
    for n in range(3):
        add(site, web.serve(f"/{n}", feed(hub.url), host=f"p{n}.localhost"))
    site.popen("poll", "--follow", env=variables(fetch_host_delay=0.2))
    wait_until(lambda: len(hub.requests) == 3)
    times = [request.at for request in web.asked("/hub")]
    assert min(b - a for a, b in zip(times, times[1:])) >= 0.19


def test_no_hub_hears_of_a_private_feed_or_when_websub_is_off(site, web, hub):
    add(site, web.serve("/a", feed(hub.url)), "--header", "Bearer hush")
    add(site, web.serve("/b", feed(hub.url)).replace("//", "//me:hush@"))
    poll(site)
    add(site, web.serve("/c", feed(hub.url)))
    poll(site, fetch_websub="off")
    assert hub.requests == []
