"""Each channel's protocol, judged by other people's implementations where there are any."""
import contextlib
import json
import re
import ssl
import subprocess
import threading
import time

import aiosmtpd.smtp
import pytest

from conf.stack import CHECKOUT
from tests.support import node
from tests.support.providers import (HANG_UP, SECRET, Gateway, MailServer, Receiver, addresses, counts, create, hurry,
                                     make_certificate, show, subscribe)
from tests.support.publisher import Reply
from tests.support.sources import variables, wait_until

# The browser of RFC 8291's example.
PRIVATE_KEY = "q1dXpw3UpT5VOmu_cf_v6ih07Aems3njxI-JWgLcM94"
KEYS = {"p256dh": "BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4",
        "auth": "BTBZMqHH6r4Tts7J_aSIgg"}
NASTY = 'Žofie "<script>" & =?utf-8?q?x?= {{email}}'


@pytest.fixture(autouse=True)
def own_settings(stack):
    before = dict(stack.env)
    yield
    stack.env = before


def states(site):
    return dict(site.sql("SELECT address, state FROM subscriber"))


def test_a_mail_keeps_other_peoples_text_as_text(site):
    with MailServer() as server:
        site.env |= server.settings | variables(mail_from="Zprávy, s.r.o. <news@courier.example>")
        subscribe(site, [{"email": "ann@example.org", "Name": NASTY + "\r\nBcc: x@example.org"},
                         {"email": "bob@example.org", "tracked": "no"}])
        body = "Dear {{ name | reader }},\n.\n" + "ü" * 500 + " \n--=_part--"
        campaign = create(site, "email", title="日本のニュース for {{name|you}}", body=body,
                          url="https://courier.example/?who={{name}}")
        site.cli("drain")
    assert counts(site, campaign) == {"sent": 2} and show(site, campaign)["state"] == "done"
    assert all(content.isascii() and max(map(len, content.split(b"\r\n"))) < 120 for _, content in server.mails)
    ann, bob = server.mail_to("ann@example.org"), server.mail_to("bob@example.org")
    name = NASTY + " Bcc: x@example.org"
    assert (ann["Subject"], bob["Subject"]) == (f"日本のニュース for {name}", "日本のニュース for you")
    assert not ann.defects and not ann["Bcc"] and ann["From"].addresses[0].display_name == "Zprávy, s.r.o."
    assert ann["Message-ID"] != bob["Message-ID"] and abs(ann["Date"].datetime.timestamp() - time.time()) < 300
    assert re.fullmatch(rf"<{site.url}/unsubscribe/[\w-]{{32}}>", ann["List-Unsubscribe"])
    assert ann["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    text, html = (part.get_content().replace("\r\n", "\n") for part in ann.iter_parts())
    assert text.startswith(body.replace("{{ name | reader }}", name)) and "/?who=%C5%BDofie%20%22%3Cscript" in text
    assert "&lt;script&gt;" in html and "<script" not in html and "/follow/" in html and "/opened/" in html
    assert not re.search("/follow/|/opened/", bob.get_body("html").get_content())


def test_mail_signs_in_over_tls_and_reuses_its_connections(site, tmp_path):
    certificate, key = make_certificate(tmp_path)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)

    def check(server, session, envelope, mechanism, given):
        return aiosmtpd.smtp.AuthResult(success=(given.login, given.password) == (b"news", b"p@ss"), handled=False)

    with MailServer(tls_context=tls, require_starttls=True, auth_required=True, authenticator=check) as server:
        url = f"smtp://news:p%40ss@localhost:{server.controller.port}"
        site.env |= server.settings | variables(mail_url=url, mail_connections=2)
        subscribe(site, addresses(40))
        campaign = create(site, "email")
        trusting = variables(fetch_ca_file=certificate)
        for env, problem in ({}, "certificate"), (trusting | variables(mail_url=url.replace("p%40", "")), "535"):
            site.cli("send", env=env)
            assert problem in show(site, campaign)["problem"] and counts(site, campaign) == {"queued": 40}
            hurry(site)
        site.cli("send", env=trusting)
    assert server.recipients() == addresses(40) and len(server.peers) <= 2


@pytest.mark.parametrize("rule, fate, copies", [("at-most-once", {"sent": 2, "unknown": 1}, 1),
                                                ("at-least-once", {"sent": 3}, 2)])
def test_each_reply_of_a_mail_server_has_its_consequence(site, rule, fate, copies):
    refusals = {"unknown@x.org": "550 5.1.1 <unknown@x.org> no such user", "policy@x.org": "550 5.7.1 Relaying denied",
                "grey@x.org": "450 4.2.0 Greylisted"}
    endings = {"spam@x.org": "554 5.7.1 Rejected", "cut@x.org": HANG_UP}
    with MailServer() as server:
        server.refuse, server.conclude = lambda to: refusals.pop(to, None), lambda to: endings.pop(to, None)
        site.env |= server.settings | variables(notify_backoff=0, mail_connections=1)
        subscribe(site, ["fine@x.org", *refusals, *endings])
        campaign = create(site, "email", "--delivery", rule)
        site.cli("send")
    assert counts(site, campaign) == fate | {"failed": 3}
    assert server.recipients() == ["cut@x.org"] * copies + ["fine@x.org", "grey@x.org"]
    assert {address: state for address, state in states(site).items() if state != "active"} == {
        "unknown@x.org": "bounced"}
    assert not site.sql("SELECT FROM tally WHERE problem LIKE '%@%'")


def test_only_a_mailbox_that_is_said_to_be_missing_is_retired(site):
    missing = ["550-5.1.1 Try again", "550 Unrouteable address", "550 No Such User", "550 5.1.10 RecipientNotFound"]
    refused = ["550 Administrative prohibition", "550 5.1.0 Sender does not exist", "553 Not in our list of hosts"]
    ours = ["550 SMTP AUTH is required for message submission on port 587", '550 Outgoing mail from "x" is suspended.']
    replies = dict(zip(addresses(9), [f"{missing[0]}\r\n550 5.1.1 elsewhere", *missing[1:], *refused, *ours]))
    with MailServer() as server:
        server.refuse = replies.get
        site.env |= server.settings | variables(mail_connections=1)
        subscribe(site, list(replies))
        campaign = create(site, "email")
        site.cli("send")
    assert counts(site, campaign) == {"failed": len(missing + refused), "queued": len(ours)}
    assert [states(site)[address] for address in replies] == ["bounced"] * len(missing) + ["active"] * 5


def test_the_gateway_gets_signed_batches_and_answers_for_each_message(site):
    people = addresses(1100)
    verdicts = dict(zip(people, ["failed", "bounced", "retry", None]))
    with Gateway() as gateway:
        gateway.judge = lambda message: verdicts.pop(message["to"], "sent")
        site.env |= gateway.settings | variables(notify_backoff=0)
        subscribe(site, [{"email": address, "name": NASTY} for address in people])
        campaign = create(site, "gateway", title="{{name}}")
        site.cli("send")
    assert counts(site, campaign) == {"sent": 1098, "failed": 2} and states(site)[people[1]] == "bounced"
    assert sorted(message["to"] for message in gateway.taken) == people[2:]
    assert {message["title"] for message in gateway.taken} == {NASTY}
    batches = [json.loads(request.body)["messages"] for request in gateway.requests]
    assert sorted(map(len, batches)) == [2, 100, 500, 500]
    assert len({message["id"] for batch in batches for message in batch}) == 1100
    signed = [{"secret": SECRET, "id": request.headers["webhook-id"], "body": request.body.decode(),
               "time": int(request.headers["webhook-timestamp"])} for request in gateway.requests]
    assert node.ask("sign_webhooks.js", signed) == [
        request.headers["webhook-signature"] for request in gateway.requests]


def test_libcurl_does_not_repeat_a_post_behind_our_back(site):
    with Gateway() as gateway:
        site.env |= gateway.settings
        subscribe(site, addresses(3))
        site.popen("send", "--follow")
        first = create(site, "gateway", "--delivery", "at-most-once")
        wait_until(lambda: counts(site, first) == {"sent": 3})
        gateway.answer = lambda request: HANG_UP
        second = create(site, "gateway", "--delivery", "at-most-once")
        wait_until(lambda: counts(site, second) == {"unknown": 3})
    assert len(gateway.requests) == 2


@pytest.mark.parametrize("contact, name_length", [("mailto:ops@courier.example", 500), ("ops@courier.example", 280)])
def test_a_browser_can_decrypt_a_push(site, contact, name_length):
    with Receiver() as service, Receiver() as unlisted:
        service.answer = lambda request: Reply(status=410 if request.path == "/gone" else 201)
        site.env |= variables(fetch_allow=f"127.0.0.1:{service.server_port}", push_contact=contact)
        subscribe(site, [{"endpoint": service.url("/short"), "name": NASTY, **KEYS},
                         {"endpoint": service.url("/long"), "name": "語" * name_length, **KEYS},
                         {"endpoint": service.url("/gone"), **KEYS}, {"endpoint": unlisted.url("/"), **KEYS}])
        campaign = create(site, "webpush", "--lifetime", 600, title="{{name}}", body="{{name}} {{name}} {{name}}")
        site.cli("send")
    assert counts(site, campaign) == {"sent": 2, "failed": 2} and not unlisted.requests
    assert states(site)[service.url("/gone")] == "gone"
    requests = service.asked("/short") + service.asked("/long")
    short, long = node.ask("read_pushes.js", [
        {"body": request.body.hex(), "authorization": request.headers["Authorization"], "privateKey": PRIVATE_KEY,
         **KEYS}
        for request in requests])
    headers = requests[0].headers
    assert short["payload"] == {"id": headers["Topic"], "title": NASTY, "body": " ".join([NASTY] * 3),
                                "url": "https://courier.example/f", "track": True}
    assert long["payload"]["body"].startswith("語語") and len(requests[1].body) <= 3000
    assert headers["Content-Encoding"] == "aes128gcm" and 500 < int(headers["TTL"]) <= 600
    assert short["valid"] and short["head"]["alg"] == "ES256" and 0 < short["claims"].pop("exp") - time.time() < 86400
    assert short["claims"] == {"aud": service.url(""), "sub": "mailto:ops@courier.example"}
    assert requests[0].body[:16] != requests[1].body[:16] and requests[0].body[21:86] != requests[1].body[21:86]


def test_a_push_service_may_throttle_with_a_406(site):
    with Receiver() as service:
        service.answer = lambda request: Reply(status=406, headers={"Retry-After": 300})
        subscribe(site, [{"endpoint": service.url("/edge"), **KEYS}])
        campaign = create(site, "webpush")
        site.cli("send")
    assert counts(site, campaign) == {"queued": 1} and len(service.requests) == 1
    assert site.sql("SELECT max(attempts) FROM task") == [(0,)]


def test_a_provider_that_hangs_holds_up_no_other(site):
    released = threading.Event()
    with Receiver() as stuck, Receiver() as working, Gateway() as gateway:
        stuck.answer = lambda request: released.wait(60) and Reply(status=201)
        site.env |= gateway.settings
        subscribe(site, [{"endpoint": stuck.url(f"/{n}"), **KEYS} for n in range(9000)]
                  + [{"endpoint": working.url(f"/{n}"), **KEYS} for n in range(20)])
        subscribe(site, addresses(5))
        pushed = create(site, "webpush")
        site.popen("send", "--follow")
        wait_until(lambda: stuck.requests and counts(site, pushed).get("sent") == 20, 20)
        mailed = create(site, "gateway")
        wait_until(lambda: counts(site, mailed) == {"sent": 5}, 20)
        site.cli("campaign", "cancel", pushed)
        released.set()


@contextlib.contextmanager
def fcm_server(site, folder, project="courier"):
    """Gives a function for the lines that it has logged."""
    certificate, key = make_certificate(folder)
    log = folder / "log"
    with log.open("w") as out, subprocess.Popen(["node", CHECKOUT / "tests/node/fcm_server.js", certificate, key],
                                                stdout=out) as server:
        try:
            wait_until(log.read_text)
            url = f"https://localhost:{int(log.read_text())}"
            (folder / "account.json").write_text(json.dumps({
                "project_id": project, "client_email": "sender@courier.example", "private_key": key.read_text(),
                "token_uri": f"{url}/token"}))
            site.env |= variables(fcm_key_file=folder / "account.json", fcm_url=url, fetch_ca_file=certificate)
            yield lambda: [json.loads(line) for line in log.read_text().splitlines()[1:]]
        finally:
            server.kill()


def test_fcm_keeps_the_tokens_when_it_is_the_project_that_is_not_found(site, tmp_path):
    with fcm_server(site, tmp_path, project="mistyped"):
        subscribe(site, [{"fcm_token": "device-0123456789ab"}])
        campaign = create(site, "fcm")
        site.cli("send")
    assert counts(site, campaign) == {"queued": 1} and "HTTP 404" in site.cli("campaign", "show", campaign).stdout
    assert states(site) == {"device-0123456789ab": "active"}


def test_fcm_is_multiplexed_and_renews_its_access_token(site, tmp_path):
    tokens = [f"device-{n:04}:APA91bHun4MxP5egoKMwt2KZ" for n in range(200)]
    refused = [f"{kind}-0123456789ab" for kind in ("gone", "wrong", "foreign", "browser", "apple")]
    with fcm_server(site, tmp_path) as logged:
        subscribe(site, [{"fcm_token": token} for token in tokens + refused])
        campaign = create(site, "fcm", title="{{name|Ferry \"news\"}}")
        site.cli("send")
    grants, sends = ([line for line in logged() if kind in line] for kind in ("grant", "message"))
    assert counts(site, campaign) == {"sent": 200, "failed": 5}
    assert [address for address, state in states(site).items() if state != "active"] == ["gone-0123456789ab"]
    audience = site.env["TIDINGS_FCM_URL"] + "/token"
    assert [(grant["valid"], grant["claims"]["aud"]) for grant in grants] == [(True, audience)] * 2
    assert grants[0]["grant"] == "urn:ietf:params:oauth:grant-type:jwt-bearer"
    assert sorted(send["message"]["token"] for send in sends) == tokens
    assert len({send["connection"] for send in sends}) == 1 and max(send["open"] for send in sends) > 5
    message = sends[0]["message"]
    assert message["notification"] == {"title": 'Ferry "news"', "body": "It sails at noon."}
    assert message["data"]["id"] == message["android"]["notification"]["tag"]


@pytest.mark.parametrize("channel, settings, reason", [
    ("email", {}, "set mail.url and mail.from"), ("email", {"mail_url": "smtp://localhost", "mail_from": "x"}, "no @"),
    ("gateway", {}, "gateway.url"), ("webpush", {"push_enabled": "off"}, "push.enabled"),
    ("fcm", {"fcm_key_file": "/dev/null"}, "fcm.key_file")])
def test_a_channel_that_is_not_set_up_is_refused(stack, channel, settings, reason):
    done = stack.cli("campaign", "create", "--title", "T", "--body", "B", "--channel", channel, check=False,
                     env=variables(**settings))
    assert done.returncode == 1 and f"{channel} is not set up" in done.stderr and reason in done.stderr
