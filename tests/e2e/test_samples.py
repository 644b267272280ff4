"""The sample publishers and the starter list, as Tidings takes them in."""
import collections
import io
import re
import threading
from xml.etree import ElementTree

import pytest
from PIL import Image

from conf.stack import CHECKOUT
from tests.samples import newsroom
from tests.samples.publishers import PUBLISHERS
from tests.samples.server import SampleServer
from tests.support.stack import http_request

NOON = 1_750_075_200


@pytest.fixture
def samples():
    with SampleServer(0, clock=lambda: NOON) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def get(server, url, headers=None):
    return http_request(server.server_address[1], url.removeprefix(server.origin), headers)


def test_every_story_arrives_as_written_and_later_ones_follow(site, samples, tmp_path):
    (tmp_path / "samples.opml").write_bytes(get(samples, "/samples.opml").body)
    site.cli("publisher", "import", tmp_path / "samples.opml")
    site.cli("poll")

    expected = []
    for publisher in PUBLISHERS.values():
        for each in newsroom.latest(publisher, None, NOON):
            summary = None if publisher.format == "sitemap" else each.story.summary
            expected.append((samples.origin + each.path, each.story.title, summary, each.published, publisher.name,
                             [publisher.region], [each.story.section], publisher.language[:2],
                             each.picture_path and samples.origin + each.picture_path))
    assert sorted(site.sql("SELECT a.url, title, summary, published_at, name, regions, categories, left(language, 2), "
                           "image_url FROM article a JOIN publisher p ON p.id = publisher_id")) == sorted(expected)
    assert len({row[1] for row in expected}) == len(expected) > 250
    assert site.sql("SELECT count(*) FROM publisher") == [(12,)]

    samples.clock = lambda: NOON + 10 * 60
    site.cli("poll", "--force")
    assert site.sql("SELECT count(*) FROM article") == [(len(expected) + 10,)]


def test_a_feed_is_not_sent_again_until_it_changes(samples):
    known = {"If-None-Match": get(samples, "/~wrenfield/feed").headers["ETag"]}
    assert get(samples, "/~wrenfield/feed", known).status == 304
    samples.clock = lambda: NOON + 3600
    assert get(samples, "/~wrenfield/feed", known).status == 200


def test_a_publisher_with_no_feed_is_read_from_its_home_page(site, samples):
    site.cli("publisher", "add", f"{samples.origin}/~almendro/")
    site.cli("poll")
    assert site.sql("SELECT kind FROM source") == [("page",)]
    assert sorted(site.sql("SELECT title FROM article")) == sorted(
        (each.story.title,) for each in newsroom.latest(PUBLISHERS["almendro"], None, NOON))


@pytest.mark.parametrize("slug", [slug for slug, each in PUBLISHERS.items() if each.format])
def test_a_home_page_leads_to_a_feed_an_article_and_its_picture(samples, slug):
    home = get(samples, f"/~{slug}/").text
    assert get(samples, re.search(r'rel="alternate"[^>]* href="(.*?)"', home)[1]).status == 200
    article = next(each for each in newsroom.latest(PUBLISHERS[slug], None, NOON) if each.picture_path)
    assert f'href="{article.path}"' in home
    page = get(samples, article.path).text
    assert "its news are invented" in page
    picture = get(samples, re.search(r'property="og:image" content="(.*?)"', page)[1])
    assert Image.open(io.BytesIO(picture.body)).size == (900, 600)


def test_what_is_not_published_is_not_found(samples):
    tomorrows = newsroom.latest(PUBLISHERS["wrenfield"], None, NOON + 86400)[0]
    for path in tomorrows.path, "/~nobody/", "/~wrenfield/knitting/feed", "/~almendro/feed", "/favicon.ico":
        assert get(samples, path).status == 404


def test_an_event_is_covered_by_several_publishers():
    reports = collections.Counter(story.event for story in newsroom.STORIES if story.event)
    assert len(reports) >= 10 and min(reports.values()) >= 2


def test_the_starter_list_is_imported_whole(site):
    path = CHECKOUT / "conf/starter.opml"
    listed = {(each.get("xmlUrl"), each.get("region"), each.get("category"))
              for each in ElementTree.parse(path).iterfind(".//outline[@xmlUrl]")}
    site.cli("publisher", "import", path)
    assert set(site.sql("SELECT url, region, category FROM source")) == listed
    assert len(listed) >= 140 and len({region[:2] for _, region, _ in listed}) >= 10
