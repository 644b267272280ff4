"""A reader who signs up, and the browser's side of Web Push."""
import base64
import email
import email.policy
import json
import re
import subprocess
import urllib.parse

FORM = {"Content-Type": "application/x-www-form-urlencoded"}
# The curve's generator, so the private key is 1.
P256DH = "BGsX0fLhLEJH-Lzm5WOkQPJ3A32BLeszoPShOUXYmMKWT-NC4v4af5uO5-tKfA-eFivOM1drMV7Oy7ZAaDe_UfU"
PRIVATE_KEY = "A" * 42 + "E"
KEYS = {"p256dh": P256DH, "auth": "A" * 22}


def set_up(configure, provider):
    """For a fixture: runs the stand-in, and tells the site of it."""
    with provider:
        configure(**{name.removeprefix("TIDINGS_"): value for name, value in provider.settings.items()})
        yield provider


def post_form(site, path, headers=None, **fields):
    return site.get(path, FORM | (headers or {}), "POST", urllib.parse.urlencode(fields, doseq=True))


def post_json(site, path, body, headers=None):
    return site.get(path, {"Content-Type": "application/json"} | (headers or {}), "POST", json.dumps(body))


def last_mail(site, server):
    site.cli("send")
    return email.message_from_bytes(server.mails[-1][1], policy=email.policy.default)


def link_in(mail, kind, part="plain"):
    return re.search(rf"http://[^\s\"<>]+/{kind}/[^\s\"<>]+", mail.get_body((part,)).get_content())[0]


def sign_up(site, server, address, **wishes):
    """Confirms too, and gives the path of their preferences."""
    assert post_form(site, "/alerts", email=address, **wishes).status == 200
    return post_form(site, link_in(last_mail(site, server), "confirm")).headers["Location"].split("?")[0]


def record(site, path):
    """What is kept of the holder of the ticket that ends `path`."""
    return site.get("/subscriptions/" + path[-32:]).json()


class SendGrid:
    """Signs with the openssl command."""

    def __init__(self, folder):
        self.file = folder / "sendgrid.pem"
        self.openssl("ecparam", "-name", "prime256v1", "-genkey", "-noout", "-out", self.file)
        self.key = self.openssl("pkey", "-in", self.file, "-pubout", "-outform", "DER")

    def openssl(self, *args, stdin=b""):
        return base64.b64encode(subprocess.run(["openssl", *args], input=stdin, capture_output=True,
                                               check=True).stdout).decode()

    def headers(self, events):
        signature = self.openssl("dgst", "-sha256", "-sign", self.file,
                                 stdin=b"1700000000" + json.dumps(events).encode())
        return {"X-Twilio-Email-Event-Webhook-Timestamp": "1700000000",
                "X-Twilio-Email-Event-Webhook-Signature": signature}
