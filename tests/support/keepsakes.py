"""A small site with something in every table that matters, and what its readers must still find after a move."""
import hashlib
import re
import time

from tests.support import pictures, providers, publisher
from tests.support.console import Visitor
from tests.support.tenant import graphql

LIKED = "https://courier.example/0"
TITLES = ["Ferry runs through the winter", "Přívoz \\N pojede\ti v zimě", "فرودگاه \\. بسته شد",
          "Harbour \"board\" meets"]
STABLE = ("id", "title", "summary", "url", "published_at", "region", "categories")


def furnish(site, web):
    """Returns what people hold: a reader's cookie, a voter's token and an API key."""
    items = [publisher.item(f"https://courier.example/{number}", title, summary=f"Of {title}.",
                            at=time.time() - 600 * number, image=web.serve(f"/{number}.jpg", pictures.photo(number)))
             for number, title in enumerate(TITLES)]
    site.cli("publisher", "add", web.serve("/feed.xml", publisher.rss(items)), "--region", "GB")
    site.cli("poll", "--force")
    providers.subscribe(site, [{"email": address, "name": "Ann\nLee"} for address in providers.addresses(3)])
    site.cli("drain")
    reader = Visitor(site)
    assert reader.post("/profile/follow", {"Accept": "application/json"}, topic="science").status == 200
    voter = graphql(site, 'mutation { createViewer { token } like(url: "%s") { likes } }' % LIKED)["createViewer"]
    return {"cookies": reader.cookies, "voter": voter["token"], "key": site.cli_json("key", "add", "desk")[0]["key"]}


def observe(site, held):
    """Only what no later release may change."""
    articles = site.get("/feed?region=GB").json()["articles"]
    files = [url.partition("/pictures/")[2] for article in articles for url in article["thumbnail"].values()]
    reader = Visitor(site)
    reader.cookies = dict(held["cookies"])
    sources = site.get("/api/sources", {"Authorization": f"Bearer {held['key']}"})
    assert sources.status == 200, sources.text
    return {
        "feed": [{field: article[field] for field in STABLE} for article in articles],
        "pictures": {file: hashlib.sha256((site.pictures / file).read_bytes()).hexdigest() for file in files},
        "found": [article["id"] for article in site.get("/search?q=ferry&region=all").json()["articles"]],
        "follows_science": "science" in reader.request("/profile", headers={"Accept": "application/json"}).text,
        "votes": graphql(site, '{ entity(url: "%s") { likes liked } }' % LIKED, held["voter"])["entity"],
        "subscribers": re.findall(r"\w+@example.org", site.cli("subscriber", "export").stdout),
    }
