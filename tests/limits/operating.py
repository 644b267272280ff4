"""The cases for what an operator gives the console, its API and the commands."""
import json

from tests.limits.requests import SUBDIVISIONS
from tests.limits.table import done, limit, padded, taken
from tests.support import articles, pictures
from tests.support.console import Api, Visitor, add_account, multipart
from tests.support.providers import SECRET
from tests.support.sources import variables

DAY = 86400
CHANNELS = variables(gateway_url="http://127.0.0.1:9/never-called", gateway_secret=SECRET)


@limit("Rows in a list", "to 200", times=10**20)
def rows(n, site):
    taken(Api(site).request("GET", f"/api/publishers?limit={n}"))


@limit("An export of the sources", "larger than 8 MB", slack=300_000, times=5)
def export(n, site):
    """Each source takes 10,000 bytes, give or take 200."""
    site.reset()
    site.ask("publisher", "add", "https://courier.example/feed", "--no-check")
    site.sql("INSERT INTO source (publisher_id, url, url_key, site, settled, title) SELECT publisher_id, url, "
             "gen_random_uuid(), site, true, repeat('x', 4920) FROM source, generate_series(1, %s)", (n // 10_000,))
    taken(Api(site).request("GET", "/api/sources.opml", headers={"Accept-Encoding": "gzip"}))


@limit("A one-line field", "longer than 300 characters", times=10)
def line(n, site):
    taken(Api(site).request("GET", f"/api/publishers?q={'x' * n}"))


def change_appearance(site, **fields):
    taken(Api(site).request("PATCH", "/api/appearance", json.dumps(fields)))


@limit("The About and Privacy texts", "20000 bytes", times=50)
def about(n, site):
    change_appearance(site, about="x" * n)


@limit("The site's regions", "at most 100", times=2)
def regions(n, site):
    change_appearance(site, regions=",".join(SUBDIVISIONS[:n]))


@limit("A logo", "at most 256 KB", times=3)
def logo(n, site):
    headers, body = multipart(logo=padded('<svg xmlns="http://www.w3.org/2000/svg">', n, "</svg>", " ").encode())
    taken(Api(site).request("PUT", "/api/appearance/logo", body, headers))


def guess(n, site, client_of):
    site.reset()
    name = add_account(site, "admin")
    for number in range(n):
        reply = Visitor(site).sign_in(name, "a wrong guess", headers={"X-Forwarded-For": client_of(number)})
        if reply.status != 401:
            taken(reply)


@limit("Failed sign-ins from one client", "Too many attempts")
def client_guesses(n, site):
    guess(n, site, lambda number: "192.0.2.1")


@limit("Failed sign-ins to one account", "Too many attempts")
def account_guesses(n, site, configure):
    configure(web_proxies="127.0.0.0/8")
    guess(n, site, lambda number: f"192.0.2.{number}")


@limit("An account's name", "1 to 64")
def account_name(n, site):
    site.ask("account", "add", "x" * n)


@limit("A password", "12 to 256 characters", times=3)
def password(n, site):
    site.ask("account", "add", f"editor{n}", "--stdin", stdin="x" * n)


@limit("A key's life", "3650", times=10**20)
def key_days(n, site):
    site.ask("key", "add", "tests", "--days", n)


@limit("A publisher's name", slack=1)
def publisher_name(n, site):
    [added] = site.ask("publisher", "add", f"https://courier{n}.example/feed", "--no-check", "--name", "x" * n)
    return len(site.ask("publisher", "show", added["id"])[0]["name"])


@limit("Rules", "500 rules, which is the limit", times=2)
def rules(n, site):
    api = Api(site)
    for number in range(len(api.get("/api/rules")["rules"]), n - 1):
        if api.request("POST", "/api/rules", json.dumps({"title": f"w{number}", "label": "sponsored"})).status >= 400:
            break
    site.ask("rule", "add", "--title", f"last of {n}", "--label", "sponsored")


@limit("A rule's pattern", "over 200 bytes")
def pattern(n, site):
    site.ask("rule", "add", "--title", "x" * n, "--label", "sponsored")


@limit("An article's categories", "at most 3", times=3)
def categories(n, site):
    names = "world politics business money science health sports arts books".split()
    site.ask("article", "set", articles.add(site), "--category", ",".join(names[:n]))


def create(site, *options, channel="gateway", title="Ferry", body="At noon.", url="https://courier.example/"):
    site.ask("campaign", "create", "--channel", channel, "--title", title, "--body-file", "-", "--url", url, *options,
             stdin=body, env=CHANNELS)


@limit("A campaign's title", "1000 bytes")
def title(n, site):
    create(site, title="x" * n)


@limit("A campaign's body", "50000")
def body(n, site):
    create(site, body="x" * n)


@limit("A campaign's link", "4096", times=30)
def link(n, site):
    create(site, url=padded("https://courier.example/", n))


@limit("`{{fields}}` in each of those", "more than 100 fields", times=50)
def slots(n, site):
    create(site, body="{{name|a}}" * n)


@limit("A push's title, body and link together", "room for 3000 bytes", times=15)
def push(n, site):
    create(site, channel="webpush", body="x" * (n - len("Ferry" + "https://courier.example/")))


@limit("A campaign's lifetime", f"to {366 * DAY}", times=10**6)
def lifetime(n, site):
    create(site, "--lifetime", n * DAY)


@limit("An idempotency key", "255 bytes")
def idempotency_key(n, site):
    create(site, "--idempotency-key", "x" * n)


def subscribe(site, text):
    site.ask("subscriber", "import", "-", stdin=text)


@limit("A mail address", "254")
def mail_address(n, site):
    domain = (("x" * 50 + ".") * n)[:n - len("ann@x.example")]
    subscribe(site, f"email\nann@{domain}x.example\n")


@limit("The part before its `@`", "64")
def mailbox(n, site):
    subscribe(site, f"email\n{'x' * n}@example.org\n")


@limit("Columns in a list of subscribers", "more than 100 columns")
def columns(n, site):
    subscribe(site, "email" + "".join(f",c{i}" for i in range(n - 1)) + "\nann@example.org" + ",x" * (n - 1) + "\n")


@limit("A row in that list", "longer than 128 KB", slack=2)
def row(n, site):
    subscribe(site, "email,note\n" + padded("ann@example.org,", n, "\n"))


@limit("A subscriber's field", slack=1)
def field(n, site):
    subscribe(site, f"email,note\nann@example.org,{'x' * n}\n")
    return len(site.ask("subscriber", "show", "ann@example.org")[0]["fields"]["note"])


@limit("A picture's file in a backup", "more than 16777216 bytes")
def backed_up_picture(n, site, web, tmp_path):
    site.reset()
    [article] = pictures.add(site, web, pictures.photo())
    pictures.thumbs(site)
    path = site.state / "pictures" / min(pictures.paths_of(pictures.name_of(site, article)))
    with open(path, "r+b") as file:
        file.truncate(n)
    try:
        done(site.cli("backup", tmp_path / f"{n}.tar", check=False))
    finally:
        path.unlink()
