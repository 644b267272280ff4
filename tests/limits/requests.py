"""The cases for what readers, publishers and providers send to the site."""
import base64
import functools
import hmac
import itertools
import json
import string
import time

from tests.limits.table import limit, padded, taken
from tests.support import articles
from tests.support.console import Api, Visitor, add_account
from tests.support.providers import SECRET
from tests.support.reader import Reader
from tests.support.signup import KEYS, post_json
from tests.support.webhook import Poster

SUBDIVISIONS = [f"US-{number}" for number in range(1, 1000)]


def post_articles(site, web, body, headers=None):
    """`body` is a function of the publisher's address for an article, and `headers` one of its secret and the body."""
    site.reset()
    poster = Poster(site, web)
    sent = body(poster.url("/ferry")).encode()
    reply = poster.post(sent, headers and headers(poster.secret, sent))
    assert site.sql("SELECT count(*) FROM task WHERE queue = 'inbox'") == [(reply.status == 202,)]
    receipt = taken(reply).json()
    site.cli("ingest")
    assert [item["fate"] for item in site.get(receipt["status_url"]).json()["items"]] == ["added"] * receipt["accepted"]


def article(url, **more):
    return json.dumps({"url": url, "title": "The ferry is back"} | more)


def signed(secret, body, age=0, wrong_before=0):
    at = int(time.time()) - age
    mac = hmac.digest(base64.b64decode(secret.removeprefix("whsec_")), f"1.{at}.".encode() + body, "sha256")
    signatures = [f"v1,{base64.b64encode(each).decode()}" for each in [bytes(32)] * wrong_before + [mac]]
    return {"webhook-id": "1", "webhook-timestamp": str(at), "webhook-signature": " ".join(signatures)}


@limit("A request's body", "larger than 1048576 bytes", times=15)
def body(n, site, web):
    post_articles(site, web, lambda url: article(url).ljust(n))


@limit("A body posted to the console or its API", "larger than 8388608 bytes", times=2)
def upload(n, site):
    start = '--cut\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\nhttps://courier.example/feed'
    taken(Api(site).request("POST", "/api/imports", padded(start, n, "\r\n--cut--\r\n", "\n"),
                            {"Content-Type": "multipart/form-data; boundary=cut"}))


@limit("A query string", "longer than 4096 bytes", times=2)
def query(n, site):
    taken(site.get("/feed?" + padded("x=", min(n, 8000))))  # lighttpd itself refuses 8 KiB of headers


@limit("A form's fields", "more than 200 fields", times=400)
def form_fields(n, site):
    visitor = Visitor(site)
    taken(visitor.sign_in(add_account(site, "admin"), **{f"f{i}": "" for i in range(n - 3)}))


@limit("A multipart boundary", "1 to 70 characters", times=50)
def boundary(n, site):
    cut = "c" * n
    body = f'--{cut}\r\nContent-Disposition: form-data; name="file"\r\n\r\nhttps://courier.example/f\r\n--{cut}--\r\n'
    taken(Api(site).request("POST", "/api/imports", body, {"Content-Type": f"multipart/form-data; boundary={cut}"}))


@limit("Nesting in a JSON body", "nested more than 32 deep", times=10000)
def json_nesting(n, site, web):
    post_articles(site, web, lambda url: article(url)[:-1] + ', "x": ' + "[" * (n - 1) + "]" * (n - 1) + "}")


@limit("Articles on a page", "from 1 to 100", times=10**20)
def page_size(n, site):
    taken(site.get(f"/feed?limit={n}"))


@limit("Articles reached by page number", "2000", times=10**6)
def page_number(n, site):
    taken(site.get(f"/feed?limit=1&page={n}"))


def finds_nothing(site, words):
    """There is an article that has all but the last word."""
    site.reset()
    articles.add(site, title="Ferry", summary=" ".join(words.split()[:-1])[:400])
    return not taken(site.get("/search?region=all&q=" + words.replace(" ", "+"))).json()["articles"]


@limit("A search's text", times=13, slack=1)
def search_text(n, site):
    return finds_nothing(site, padded("ferry ", n, " z", "."))


@limit("A search's words", times=20)
def search_words(n, site):
    return finds_nothing(site, " ".join([f"w{i}" for i in range(min(n - 1, 32))] + ["w0"] * (n - 33) + ["zebra"]))


def ask_often(n, site, headers=None):
    site.forget_shared()
    site.redis.empty()
    for _ in range(n):
        taken(site.get("/feed", headers))


@limit("Requests from one client", "more than 20 requests a minute", slack=None, value=20)
def rate(n, site, configure):
    configure(limits_rate=20)
    ask_often(n, site)


@limit("Requests with one key", "more than 30 requests a minute with this key", slack=None, value=30)
def key_rate(n, site, configure):
    configure(limits_rate=1, limits_key_rate=30, limits_keys="a-key-for-a-partner")
    ask_often(n, site, {"Authorization": "Bearer a-key-for-a-partner"})


@limit("A profile's form", "larger than 8192 bytes")
def profile_form(n, site):
    taken(Reader(site).request("/profile/follow", "POST", padded("topic=world&x=", n)))


def choose_each(site, action, field, values):
    reader = Reader(site)
    for value in values:
        taken(reader.post(action, **{field: value}))


@limit("Followed or muted publishers, or topics", "full at 100", times=3)
def followed(n, site):
    choose_each(site, "follow", "publisher", [id for id, in site.sql(
        "INSERT INTO publisher (name, named, url, home) SELECT n, true, 'https://harbour.example/', gen_random_uuid() "
        "FROM generate_series(1, %s) AS n RETURNING id", (n,))])


@limit("Followed or muted words", "full at 30")
def muted_words(n, site):
    choose_each(site, "mute", "word", (f"word{number}" for number in range(n)))


@limit("The length of such a word")
def word_length(n, site):
    return len(Reader(site).do("mute", word="x" * n)["muted"]["words"][0])


@limit("A reader's languages", "at most 40", times=15)
def languages(n, site):
    codes = ["".join(pair) for pair in itertools.product(string.ascii_lowercase, repeat=2)]
    taken(Reader(site).post("languages", language=codes[:n]))


@limit("Saved articles", "full at 200", times=2)
def saved(n, site):
    choose_each(site, "save", "article", articles.add_many(site, [{}] * n, drain=False))


def register(site, **fields):
    taken(post_json(site, "/subscriptions", {"endpoint": "https://push.example/1", "keys": KEYS} | fields))


@limit("Sign-ups and registrations from one client", "more than 10 sign-ups a minute", slack=None)
def sign_ups(n, site, configure):
    configure(limits_rate=100000)
    site.forget_shared()
    for _ in range(n):
        register(site)


@limit("A push endpoint", "at most 2048 bytes")
def endpoint(n, site):
    register(site, endpoint=padded("https://push.example/", n))


@limit("An FCM token", "16 to 1024")
def fcm_token(n, site, configure):
    configure(fcm_key_file="unread.json")
    taken(post_json(site, "/subscriptions", {"token": "x" * n}))


@limit("A subscriber's regions, or topics", "more than 64", times=15)
def wished_regions(n, site):
    register(site, regions=SUBDIVISIONS[:n])


@limit("A subscriber's daily cap", "100", times=10**20)
def daily_cap(n, site):
    register(site, daily_cap=n)


@limit("Articles in a batch", "may have 1000 items", times=10)
def batch(n, site, web):
    post_articles(site, web, lambda url: json.dumps([{"url": f"{url}/{i}", "title": f"Ferry {i}"} for i in range(n)]))


@limit("A posted address", "at most 4096 bytes")
def posted_address(n, site, web):
    post_articles(site, web, lambda url: article(padded(url, n)))


@limit("A posted article's `content`", slack=1)
def content(n, site, web):
    post_articles(site, web, lambda url: article(url, content="x" * n))
    return site.sql("SELECT length(content) FROM article")[0][0]


@limit("A signature's distance from our time", "more than 300 seconds", slack=30)
def signature_age(n, site, web):
    post_articles(site, web, article, functools.partial(signed, age=n))


@limit("Signatures in one header", "signature", times=15)
def signatures(n, site, web):
    post_articles(site, web, article, functools.partial(signed, wrong_before=n - 1))


@limit("Delivery events in a batch", "more than 10000 events", times=2)
def delivery_events(n, site, configure):
    configure(gateway_secret=SECRET)
    events = [{"message_id": "other", "status": "opened"}] * n
    taken(post_json(site, "/webhooks/delivery-status", events, {"Authorization": f"Bearer {SECRET}"}))
