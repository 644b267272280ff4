"""The `publisher` commands."""
import csv
import io
import json

import pytest

from tests.support.publisher import item, rss
from tests.support.sources import add, poll, source_of

FEED = rss([item("https://courier.example/a", "Ferry")])


def page(head=""):
    return f"<!doctype html><html><head><title>Home</title>{head}</head><body><p>News</p></body></html>".encode()


def publishers(site):
    return {p["name"]: [source["feed_url"] for source in p["sources"]] for p in site.cli_json("publisher", "list")}


def titles(site, query=""):
    site.cli("drain")
    return [article["title"] for article in site.get(f"/feed?{query}").json()["articles"]]


def test_adding_again_gives_the_same_source_and_applies_the_options(site, web):
    url = web.serve("/feed", FEED)
    first, second = add(site, url), add(site, url + "/", "--region", "Czechia")
    assert (first["added"], second["added"]) == (True, False)
    assert (first["id"], first["source_id"]) == (second["id"], second["source_id"])
    assert source_of(site, first)["region"] == "CZ"


def test_a_sites_feed_is_found_from_its_page(site, web):
    links = "".join(f'<link rel="alternate" type="application/rss+xml" href="{href}">' for href in ("/dead", "live"))
    feed = web.serve("/live", FEED)
    assert add(site, web.serve("/", page(links)))["feed_url"] == feed


@pytest.mark.parametrize("address", ["/blog", "/blog/", "/blog/index.html"])
def test_a_sites_feed_is_found_at_a_usual_path(site, web, address):
    web.serve("/feed", FEED)
    feed = web.serve("/blog/atom.xml", FEED)
    assert add(site, web.serve(address, page()))["feed_url"] == feed


@pytest.mark.parametrize("arguments, code, words", [
    (["/page"], 1, "no feed was found"),
    (["/missing"], 1, "not found (HTTP 404)"),
    (["/feed", "--region", "ZZ"], 2, 'region "ZZ"'),
    (["/feed", "--category", "gossip"], 2, 'category "gossip"'),
    (["/feed", "--tier", "top"], 2, "--tier"),
    (["/feed", "--timezone", "Mars/Base"], 2, "Mars/Base"),
    (["/feed", "--publisher", "77"], 1, "no publisher 77"),
])
def test_what_cannot_be_added_is_explained(site, web, arguments, code, words):
    web.serve("/feed", FEED)
    web.serve("/page", page())
    done = site.cli("publisher", "add", web.url(arguments[0]), *arguments[1:], check=False)
    assert done.returncode == code and words in done.stderr
    assert publishers(site) == {}


@pytest.mark.parametrize("way", ["add", "import"])
def test_section_feeds_are_one_publisher_and_hosted_blogs_are_two(site, web, way):
    outlets = [("World | The Courier", "https://www.courier.example/world"),
               ("The Courier - Sport", "https://sport.courier.example/"),
               ("Allotment notes", "https://allotment.wordpress.com/"),
               ("Bus diary", "https://buses.wordpress.com/")]
    urls = [web.serve(f"/{n}", rss(home=home, title=title)) for n, (title, home) in enumerate(outlets)]
    if way == "add":
        for url in urls:
            add(site, url)
    else:
        site.cli("publisher", "import", "-", stdin="\n".join(urls))
        poll(site)
    assert publishers(site) == {"The Courier": urls[:2], "Allotment notes": [urls[2]], "Bus diary": [urls[3]]}


def test_a_new_region_or_category_moves_the_articles_already_gathered(site, web):
    added = add(site, web.serve("/feed", FEED), "--region", "US", "--category", "travel")
    add(site, web.serve("/canada", FEED), "--region", "CA")
    poll(site)
    assert titles(site, "region=US&category=travel") == ["Ferry"]
    site.cli("publisher", "set", added["id"], "--source", added["source_id"], "--region", "GB", "--category", "none")
    assert titles(site, "region=GB&category=general") == titles(site, "region=CA") == ["Ferry"]
    assert titles(site, "region=US") == titles(site, "category=travel") == []


def test_a_publisher_is_renamed_paused_and_given_domains(site, web):
    add(site, web.serve("/feed", FEED))
    poll(site)
    assert titles(site) == ["Ferry"]
    [shown] = site.cli_json("publisher", "set", "courier.example", "--name", "Courier & Post", "--state", "paused",
                            "--domains", "www.courier.example, post.example")
    assert (shown["domains"], shown["articles"]) == (["courier.example", "post.example"], 1)
    assert poll(site) == []
    site.cli("drain")
    assert site.get("/feed").json()["articles"][0]["publisher"]["name"] == "Courier & Post"


def test_a_source_moves_with_its_articles(site, web):
    herald = add(site, web.serve("/herald", rss(home="https://herald.example/", title="The Herald")))
    url = web.serve("/feed", FEED)
    add(site, url)
    poll(site)
    [shown] = site.cli_json("publisher", "set", url, "--move-to", herald["id"])
    assert shown["articles"] == 1 and publishers(site) == {"The Herald": [herald["feed_url"], url]}


def test_removing_a_source_keeps_its_articles_and_removing_a_publisher_does_not(site, web):
    url = web.serve("/feed", FEED)
    added = add(site, url)
    poll(site)
    assert site.cli("publisher", "remove", "https://courier.example/typo", check=False).returncode == 1
    site.cli("publisher", "remove", url)
    assert (titles(site), publishers(site)) == (["Ferry"], {"The Courier": []})
    assert site.cli_json("publisher", "remove", added["id"])[0]["articles_removed"] == 1
    assert (titles(site), publishers(site)) == ([], {})
    add(site, url)
    poll(site)
    assert titles(site) == ["Ferry"]


def test_import_reads_a_spreadsheet_names_bad_rows_and_can_be_repeated(site, tmp_path):
    path = tmp_path / "feeds.csv"
    path.write_bytes("\ufeffOur feeds;;\r\n;;\r\nFeed URL;Country;CATEGORY\r\nhttps://a.example/rss;uk;Sport\r\n"
                     "\r\nhttps://b.example/rss;Atlantis;\r\nhttps://c.example/rss;Germany;\r\n"
                     "https://a.example/rss;US;\r\n".encode())
    assert len(site.cli_json("publisher", "import", path, "--dry-run")) == 2 and publishers(site) == {}
    done = site.cli("publisher", "import", path, "--category", "world")
    assert "Added 2 feeds" in done.stdout and "line 6" in done.stderr and "Atlantis" in done.stderr
    assert "line 8: line 4 has this feed with another region" in done.stderr
    assert site.sql("SELECT region, category FROM source ORDER BY id") == [("GB", "sports"), ("DE", "world")]
    assert "Added 0 feeds; 2 already there" in site.cli("publisher", "import", path).stdout


def test_import_to_a_regional_site_tells_of_feeds_that_its_pages_will_leave_out(site):
    def told(name, *options, region="GB"):
        feeds = f"url,region\nhttps://{name}.example/1,GB\nhttps://{name}.example/2,\n"
        return site.cli("publisher", "import", "-", *options, stdin=feeds, env={"TIDINGS_SITE_REGION": region}).stdout

    assert "no region for 1, and the pages for GB" in told("a")
    assert "no region" not in told("b", "--region", "GB") + told("c", region="all")


@pytest.mark.parametrize("form", ["opml", "csv"])
def test_an_export_imports_as_it_was(site, web, form):
    add(site, web.serve("/a?x=1&y=2", rss(title='=SUM(1;2) "Žluťoučký" & co')), "--region", "US-VT", "--tier", "low")
    add(site, web.serve("/b", FEED, host="other.localhost"), "--publisher", "courier.example", "--category", "arts",
        "--timezone", "Europe/Prague")
    for path, options in [("/c", ["--kind", "page", "--item", 'li[data-x="a;b"], .c > d']),
                          ("/d", ["--kind", "json", "--title", "a[0].b|c", "--page-param", "p"])]:
        add(site, web.url(path), "--no-check", "--publisher", "courier.example", *options)
    site.cli("publisher", "secret", "courier.example")
    before = site.cli_json("publisher", "export")
    assert [row["source_kind"] for row in before] == [None, None, "page", "json"]
    exported = site.cli("publisher", "export", "--format", form).stdout
    site.reset()
    site.cli("publisher", "import", "-", stdin=exported)
    assert site.cli_json("publisher", "export") == before and len(publishers(site)) == 1
    if form == "csv":
        assert not any(cell.startswith("=") for row in csv.reader(io.StringIO(exported)) for cell in row)


def test_a_publisher_that_only_pushes_is_never_fetched(site, web):
    url = web.url("/", "courier.localhost")
    added = add(site, url, "--kind", "webhook", "--region", "GB", "--category", "arts", "--name", "The Courier")
    assert add(site, url, "--kind", "webhook") == added | {"added": False} and not web.requests
    secret = site.cli("publisher", "secret", added["id"]).stdout.strip()
    posting = json.dumps({"url": url + "ferry", "title": "Ferry"})
    assert site.get(f"/webhooks/article-published?publisher={added['id']}", {"Authorization": f"Bearer {secret}"},
                    "POST", posting).status == 202
    assert titles(site, "region=GB&category=arts") == ["Ferry"]
    web.requests.clear()  # the article's own page was asked for its picture
    assert poll(site) == site.cli_json("publisher", "export") == web.requests == []
    assert source_of(site, added)["next_poll_at"] is None and "(webhook)" in site.cli("publisher", "list").stdout
    assert site.cli("publisher", "set", added["id"], "--kind", "page", check=False).returncode == 2
    assert add(site, url, "--kind", "page", "--no-check")["id"] == added["id"]
    site.cli("publisher", "remove", added["id"])
    assert publishers(site) == {}
