"""The RSS, Atom and JSON Feed forms, and a stranger's text in every form."""
import html
import html.parser
import xml.etree.ElementTree as ElementTree

import feedparser
import pytest

from tests.support import articles
from tests.support.web import cgi, feed

MEDIA = ["https://harbour.example/a.mp3", "audio/mpeg", "https://harbour.example/b.mp4", "video/mp4"]
HOSTILE = "</title><script>alert(1)</script>]]><!-- \" onload='x' &amp; &#0; {{title}} \\ \u2028 😀 שלום"
FORBIDDEN_IN_XML = "\x01\x1b\ufffe\uffff"


def add_three(site):
    return articles.add_many(site, [
        {"age": number, "title": f"Tides & times {number}", "summary": "1 < 2", "author": "City desk", "language": "en",
         "regions": ["GB"], "categories": ["world", "travel"], "media": MEDIA} for number in range(3)])


def parse(reply):
    parsed = feedparser.parse(reply.body, response_headers={"content-type": reply.headers["Content-Type"]})
    assert not parsed.bozo, parsed.bozo_exception
    return parsed, {link.rel: link.href for link in parsed.feed.links}


@pytest.mark.parametrize("form, version, enclosures", [("rss", "rss20", 1), ("atom", "atom10", 2)])
def test_a_feed_reader_can_read_and_page_the_xml_forms(site, form, version, enclosures):
    empty, _ = parse(site.get(f"/feed.{form}"))
    assert (empty.version, empty.entries) == (version, [])
    added = add_three(site)
    articles.add(site, regions=["FR"])

    reply = site.get(f"/feed.{form}?limit=2&category=World&region=uk&junk=1")
    first, links = parse(reply)
    assert reply.headers["Content-Type"] == f"application/{form}+xml; charset=utf-8"
    assert first.feed.title == "World · United Kingdom · Tidings"
    assert links["self"] == f"{site.url}/feed.{form}?region=GB&category=world&limit=2"
    assert links["alternate"] == f"{site.url}/latest?region=GB&category=world"
    entry = first.entries[0]
    assert (entry.title, entry.link, entry.author) == ("Tides & times 0", "https://harbour.example/0", "City desk")
    assert html.unescape(entry.summary) == "1 < 2" and entry.published_parsed[:6] == (2026, 1, 15, 12, 0, 0)
    assert [tag.term for tag in entry.tags] == ["world", "travel"]
    assert [part for item in entry.enclosures for part in (item.href, item.type)] == MEDIA[:2 * enclosures]

    second, last_links = parse(site.get(links["next"]))
    assert [entry.id for entry in first.entries + second.entries] == [f"{site.url}/article/{key}" for key in added]
    assert last_links["self"] == links["next"] and "next" not in last_links


def test_json_feed(site):
    added = add_three(site)
    bare = articles.add(site, age=9, title="Bare")
    reply = site.get("/feed.json?limit=3")
    first = reply.json()
    assert reply.headers["Content-Type"] == "application/feed+json"
    assert first["version"] == "https://jsonfeed.org/version/1.1"
    assert first["feed_url"] == f"{site.url}/feed.json?region=all&limit=3"
    assert first["items"][0] == {
        "id": f"{site.url}/article/{added[0]}", "url": "https://harbour.example/0", "title": "Tides & times 0",
        "content_text": "1 < 2", "summary": "1 < 2", "date_published": "2026-01-15T12:00:00Z", "language": "en",
        "authors": [{"name": "City desk"}, {"name": "Harbour Post", "url": "https://harbour.example/"}],
        "tags": ["world", "travel"],
        "attachments": [{"url": MEDIA[0], "mime_type": MEDIA[1]}, {"url": MEDIA[2], "mime_type": MEDIA[3]}]}
    second = site.get(first["next_url"]).json()
    item, = second["items"]
    assert (item["id"], item["content_text"]) == (f"{site.url}/article/{bare}", "Bare")
    assert "next_url" not in second and None not in item.values()


def add_everywhere(site, text, url):
    publisher = articles.add_publisher(site, text, url)
    articles.add(site, publisher_id=publisher, title=text, summary=text, author=text, language=text, url=url,
                 regions=["GB", text], categories=[text], media=[url, text])


class Outline(html.parser.HTMLParser):
    """A page's elements with the names of their attributes, and its text."""

    def __init__(self, page):
        super().__init__()
        self.elements, self.texts = [], []
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, [name for name, _ in attrs]))

    def handle_data(self, data):
        self.texts.append(data)


def test_hostile_text_stays_text_in_every_form(site):
    def shapes():
        trees = [ElementTree.fromstring(site.get(path).body) for path in ("/feed.rss", "/feed.atom")]
        return [[(node.tag, list(node.attrib)) for node in tree.iter()] for tree in trees], trees

    add_everywhere(site, "tame", "https://harbour.example/")
    tame_xml, tame_page = shapes()[0], Outline(site.get("/latest").text)
    site.reset()
    text, url = HOSTILE + FORBIDDEN_IN_XML, "https://harbour.example/?a=\"><x y='1'>&b"
    shown = HOSTILE + "\ufffd" * len(FORBIDDEN_IN_XML)
    add_everywhere(site, text, url)

    article, = feed(site)["articles"]
    assert {article[key] for key in ("title", "summary", "author", "language", "category")} == {text}
    assert (article["publisher"]["name"], article["media"]) == (text, [{"url": url, "type": text}])
    item, = site.get("/feed.json").json()["items"]
    assert (item["title"], item["content_text"], item["url"]) == (text, text, url)

    hostile_xml, (rss, atom) = shapes()
    assert hostile_xml == tame_xml
    assert (rss.findtext(".//item/title"), rss.findtext(".//item/link")) == (shown, url)
    description = Outline(rss.findtext(".//item/description"))  # which readers take for HTML
    assert (description.elements, "".join(description.texts)) == ([], shown)
    assert {atom.findtext(f"{{*}}entry//{{*}}{name}") for name in ("title", "summary", "name")} == {shown}

    page = Outline(site.get("/latest").text)
    assert page.elements == tame_page.elements and page.texts.count(shown) == 3
    assert "<script>alert" not in cgi(site, "/", {"TIDINGS_SITE_NAME": HOSTILE}).text


def test_only_web_addresses_become_links(site):
    add_everywhere(site, "tame", "javascript:alert(1)")
    for path in "/latest", "/feed.rss", "/feed.atom", "/feed.json":
        reply = site.get(path)
        assert "tame" in reply.text and "javascript:" not in reply.text
