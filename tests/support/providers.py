"""Stand-ins for those who carry notifications, on loopback, and the commands that tests of them share."""
import asyncio
import csv
import email
import email.policy
import io
import json
import logging
import subprocess
import time

import aiosmtpd.controller

from conf.stack import net
from tests.support import publisher
from tests.support.sources import variables

SECRET = "whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8="
STATES = ("queued", "sent", "failed", "unknown", "skipped")
HANG_UP = object()


class PostHandler(publisher.Handler):
    def do_POST(self):
        request = publisher.Request(self.path, self.headers, time.monotonic())
        request.body = self.rfile.read(int(self.headers["Content-Length"]))
        self.close_connection = len(request.body) < int(self.headers["Content-Length"])
        if self.close_connection:
            return
        self.server.requests.append(request)
        reply = self.server.answer(request)
        self.close_connection = reply is HANG_UP
        if self.close_connection:
            return
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(reply.body), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body)


class Receiver(publisher.Publishers):
    """Takes POSTs. `answer` is a function of the request that gives a Reply, or HANG_UP."""

    def __init__(self):
        super().__init__()
        self.RequestHandlerClass = PostHandler
        self.answer = lambda request: publisher.Reply(status=201)


class Gateway(Receiver):
    """`taken` is its own log. `judge` gives one message's status."""

    def __init__(self):
        super().__init__()
        self.taken = []
        self.judge = lambda message: "sent"
        self.answer = self.accept
        self.settings = variables(gateway_url=self.url("/send"), gateway_secret=SECRET)

    def accept(self, request):
        judged = [(message, self.judge(message)) for message in json.loads(request.body)["messages"]]
        self.taken += [message for message, status in judged if status == "sent"]
        results = [{"id": message["id"], "status": status} for message, status in judged if status]
        return publisher.Reply(json.dumps({"results": results[::-1]}).encode())


class MailServer:
    """aiosmtpd. `refuse` may give a reply to RCPT, and `conclude` one to the end of a mail, which is logged before."""

    def __init__(self, **options):
        logging.getLogger("mail.log").disabled = True
        self.mails, self.peers, self.delay = [], set(), 0
        self.refuse = self.conclude = lambda address: None
        self.controller = aiosmtpd.controller.Controller(self, net.HOST, net.free_port(), ready_timeout=30,
                                                         server_hostname="localhost", **options)
        self.settings = variables(mail_url=f"smtp://{net.HOST}:{self.controller.port}",
                                  mail_from="news@courier.example",
                                  notify_mail_rate=0)

    def __enter__(self):
        self.controller.start()
        return self

    def __exit__(self, *_):
        self.controller.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if reply := self.refuse(address):
            return reply
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        reply = self.conclude(envelope.rcpt_tos[0])
        if reply in (None, HANG_UP):
            self.mails.append((envelope.rcpt_tos[0], envelope.content))
        self.peers.add(session.peer)
        if reply is HANG_UP:
            server.transport.abort()
        await asyncio.sleep(self.delay)
        return reply if isinstance(reply, str) else "250 OK"

    def recipients(self):
        return sorted(address for address, _ in self.mails)

    def mail_to(self, wanted):
        (content,) = [content for address, content in self.mails if address == wanted]
        return email.message_from_bytes(content, policy=email.policy.default)


def make_certificate(folder):
    """For localhost. Gives the paths of the certificate and its key."""
    paths = folder / "certificate.pem", folder / "key.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost", "-addext",
                    "subjectAltName=DNS:localhost", "-out", paths[0], "-keyout", paths[1]],
                   check=True, capture_output=True)
    return paths


def addresses(count):
    return [f"reader{number:05}@example.org" for number in range(count)]


def subscribe(site, people):
    """Each is a mail address, or a dict of columns."""
    rows = [person if isinstance(person, dict) else {"email": person} for person in people]
    text = io.StringIO()
    writer = csv.DictWriter(text, list({name: None for row in rows for name in row}))
    writer.writeheader()
    writer.writerows(rows)
    return site.cli_json("subscriber", "import", "-", stdin=text.getvalue())[0]


def create(site, channel, *options, title="Ferry is back", body="It sails at noon.", url="https://courier.example/f"):
    return site.cli_json("campaign", "create", "--channel", channel, "--title", title, "--body", body, "--url", url,
                         *options)[0]["id"]


def show(site, campaign):
    (shown,) = site.cli_json("campaign", "show", campaign)
    assert sum(shown[state] for state in STATES) == shown["total"] and min(shown[state] for state in STATES) >= 0
    return shown


def counts(site, campaign):
    """Those that are not zero."""
    shown = show(site, campaign)
    return {state: shown[state] for state in STATES if shown[state]}


def hurry(site):
    """Ends every backoff and pause."""
    site.sql("UPDATE task SET state_at = now() WHERE state = 'delayed'; UPDATE provider SET paused_until = now()")
