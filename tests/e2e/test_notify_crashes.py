"""Senders, the generator and PostgreSQL are killed while the provider throttles and fails. Its own log is the judge."""
import collections
import random
import signal
import threading
import time

import pytest

from tests.support.providers import HANG_UP, Gateway, MailServer, addresses, counts, create, show, subscribe
from tests.support.publisher import Reply
from tests.support.sources import variables, wait_until

pytestmark = pytest.mark.lengthy

QUICK = variables(notify_backoff=0, notify_lease=2)


def is_done(site, campaign):
    return show(site, campaign)["state"] == "done"


def finish(site, campaign):
    """Enough crashes and failures may fall on one batch to use its six attempts. An operator then replays it."""
    wait_until(lambda: is_done(site, campaign), 60)
    if dead := site.sql("SELECT attempts FROM task WHERE state = 'dead'"):
        assert min(dead) >= (6,)
        site.cli("campaign", "replay", campaign)
        wait_until(lambda: not site.sql("SELECT 1 FROM task WHERE state <> 'done'") and is_done(site, campaign), 60)


def wreak_havoc(site, chance, progress, steps):
    """One of the processes dies whenever the provider has taken more, and at one of those times PostgreSQL."""
    roles = ["generator", "sender", "sender"]

    def start(role):
        return site.popen("send", "--follow", "--role", role, env=variables(log_level="error"))

    running = [start(role) for role in roles]
    outage = chance.randrange(len(steps))
    for turn, step in enumerate(steps):
        wait_until(lambda: progress() >= step, 60)
        time.sleep(chance.random() / 20)
        if turn == outage:
            site.postgres.kill()
            site.postgres.start()
        victim = chance.randrange(len(roles))
        running[victim].kill()
        running[victim] = start(roles[victim])


@pytest.mark.parametrize("rule", ["at-most-once", "at-least-once"])
def test_a_gateway_sees_no_duplicate_or_no_gap(site, rule):
    chance = random.Random(rule)
    people = addresses(20000)
    offered = set()

    def misbehave(request):
        offered.add(request.headers["webhook-id"])
        time.sleep(0.1)
        turn = len(gateway.requests)
        if turn in (9, 30):
            return Reply(status=429, headers={"Retry-After": 1})
        if turn % 11 == 5:
            return Reply(status=503)
        reply = gateway.accept(request)
        return HANG_UP if turn % 13 == 7 else reply

    with Gateway() as gateway, pytest.MonkeyPatch.context() as patch:
        gateway.answer = misbehave
        patch.setattr(site, "env", site.env | gateway.settings | QUICK)
        subscribe(site, people)
        campaign = create(site, "gateway", "--delivery", rule)
        wreak_havoc(site, chance, lambda: len(offered), range(2, 20, 3))
        finish(site, campaign)
    copies = collections.Counter(message["to"] for message in gateway.taken)
    final = counts(site, campaign)
    assert len({(message["to"], message["id"]) for message in gateway.taken}) == len(copies)
    if rule == "at-most-once":
        assert max(copies.values()) == 1 and set(final) == {"sent", "unknown"} and sum(final.values()) == len(people)
        assert len(people) / 4 < final["sent"] <= len(copies)
    else:
        assert sorted(copies) == people and max(copies.values()) > 1 and final == {"sent": len(people)}


def test_a_mail_sender_that_is_killed_again_and_again_loses_at_most_100_each_time(site):
    with MailServer() as server, pytest.MonkeyPatch.context() as patch:
        server.delay = 0.005
        patch.setattr(site, "env", site.env | server.settings | QUICK)
        subscribe(site, addresses(1100))
        campaign = create(site, "email")
        for _ in range(7):  # more than a batch has attempts
            before = len(server.mails)
            sender = site.popen("send", "--follow")
            wait_until(lambda: len(server.mails) > before or is_done(site, campaign))
            sender.kill()
        site.popen("send", "--follow")
        wait_until(lambda: is_done(site, campaign))
    final = counts(site, campaign)
    assert set(final) == {"sent", "unknown"} and final["unknown"] <= 700
    assert final["sent"] <= len(server.mails) == len(set(server.recipients()))


def test_a_lease_outlasts_a_slow_provider_but_not_a_frozen_sender(site):
    released = threading.Event()
    with Gateway() as gateway, pytest.MonkeyPatch.context() as patch:
        gateway.answer = lambda request: (len(gateway.requests) > 1 or released.wait(60)) and gateway.accept(request)
        patch.setattr(site, "env", site.env | gateway.settings | QUICK)
        subscribe(site, addresses(3))
        campaign = create(site, "gateway")
        frozen = site.popen("send")
        wait_until(lambda: gateway.requests)
        site.cli("send", "--follow", "--for", 3)
        assert len(gateway.requests) == 1
        frozen.send_signal(signal.SIGSTOP)
        site.popen("send", "--follow")
        wait_until(lambda: is_done(site, campaign))
        released.set()
        frozen.send_signal(signal.SIGCONT)
        assert frozen.wait(30) == 0 and counts(site, campaign) == {"sent": 3}
