"""Which items are one article, who may edit it, and what stays away."""
import calendar
import random
import time

import pytest

from tests.support.publisher import Publishers, item, rss
from tests.support.sources import add, poll

A = "https://courier.example/a"
B = "https://courier.example/b"
C = "https://courier.example/c"
NOON = int(time.time()) // 86400 * 86400 - 43200  # yesterday's


class Feed:
    """One source, whose items a test replaces."""

    def __init__(self, site, web, *options, home="https://courier.example/", host="127.0.0.1"):
        self.site, self.web, self.home = site, web, home
        self.path = f"/feed{len(web.replies)}"
        self.added = add(site, web.serve(self.path, rss(home=home), host=host), *options)

    def says(self, *items):
        self.web.serve(self.path, rss(items, home=self.home))
        assert all(line["ok"] for line in poll(self.site))


def articles(site, query=""):
    site.cli("drain")
    return site.get(f"/feed?limit=100&{query}").json()["articles"]


def titles(site, query=""):
    return [article["title"] for article in articles(site, query)]


def unix(text):
    return calendar.timegm(time.strptime(text, "%Y-%m-%dT%H:%M:%SZ"))


@pytest.fixture
def feed(site, web):
    return Feed(site, web)


def test_an_item_arrives_whole(site, web):
    feed = Feed(site, web, "--region", "uk", "--category", "Sports")
    feed.says(item(A + "?utm_source=rss&page=2", "Cup <b>final</b>", "1", "It went to <i>penalties</i>.", NOON))
    [article] = articles(site, "region=GB&category=sports")
    assert (article["title"], article["summary"]) == ("Cup final", "It went to penalties.")
    assert (article["url"], unix(article["published_at"])) == (A + "?page=2", NOON)
    assert article["publisher"] == {"id": feed.added["id"], "name": "The Courier", "url": "https://courier.example/"}


def test_undated_items_keep_the_feeds_order(site, feed):
    feed.says(item(A, "First"), item(B, "Second"), item(C, "Third"), item(None, "No link"))
    assert titles(site) == ["First", "Second", "Third"]


def test_guids_that_change_on_every_fetch(site, feed):
    for fetch in range(3):
        feed.says(item(A, "Ferry", f"a{fetch}"), item(B, "Bridge", f"b{fetch}"))
    assert titles(site) == ["Ferry", "Bridge"]


def test_one_guid_for_all_items(site, feed):
    feed.says(item(A, "Ferry", "same", at=NOON), item(B, "Bridge", "same", at=NOON))
    feed.says(item(C, "Tunnel", "same", at=NOON))
    assert titles(site) == ["Tunnel", "Ferry", "Bridge"]


@pytest.mark.parametrize("guid, summary, first, second", [
    ("latest", None, NOON, NOON), ("1", None, NOON, NOON), ("id-1", None, "2024-03-01", "2024-03-01"),
    ("latest", "Read more on our site.", NOON, NOON + 60), ("id-1", None, NOON, NOON + 60)])
def test_one_guid_in_a_feed_of_one_item(site, feed, guid, summary, first, second):
    feed.says(item(A, "Ferry", guid, summary, first))
    feed.says(item(B, "Bridge", guid, summary, second))
    assert titles(site) == ["Bridge", "Ferry"]


def test_a_lone_item_moves_with_its_guid(site, feed):
    feed.says(item(A, "Fire at the mill", "post-1", at=NOON))
    feed.says(item(B, "Mill saved", "post-1", at=NOON))
    assert titles(site) == ["Mill saved"]


@pytest.mark.parametrize("link", ["https://courier.example", "https://courier.example/podcast/"])
def test_items_that_all_link_to_the_front_page(site, web, link):
    feed = Feed(site, web, home="https://courier.example/podcast")
    feed.says(item(link, "Two", "ep-2"), item(link, "One", "ep-1"))
    feed.says(item(link, "Three", "ep-3"), item(link, "Two, recut", "ep-2"), item(link, "One", "ep-1"))
    assert titles(site) == ["Three", "Two, recut", "One"]


def test_guids_that_only_number_the_items(site, feed):
    feed.says(item(B, "Bridge", "1", at=NOON), item(A, "Ferry", "2", at=NOON))
    feed.says(item(C, "Tunnel", "1", at=NOON), item(B, "Bridge", "2", at=NOON))
    assert {(a["url"], a["title"]) for a in articles(site)} == {(A, "Ferry"), (B, "Bridge"), (C, "Tunnel")}


def test_spellings_of_one_address(site, feed):
    feed.says(item(A, "Ferry"), item("http://WWW.courier.example/a/?utm_medium=feed#comments", "Ferry, again"))
    feed.says(item("https://courier.example:443/%61?fbclid=x", "Ferry"))
    assert titles(site) == ["Ferry"]


def test_entries_of_a_live_blog_share_a_page(site, feed):
    feed.says(item(A + "#one", "Polls open"))
    feed.says(item(A + "#three", "Count begins"), item(A + "#two", "Polls close"), item(A + "#one", "Polls open"))
    feed.says(item(A + "#three", "The count begins"), item(A + "#two", "Polls close"))
    assert titles(site) == ["The count begins", "Polls close", "Polls open"]


def test_an_edit_applies_in_place(site, feed):
    feed.says(item(A, "Fery", "1", "Old", NOON), item(B, "Bridge", "2", at=NOON + 5))
    before = articles(site)[1]
    feed.says(item(A, "Ferry", "1", None, NOON + 600), item(B, "Bridge", "2", at=NOON + 5))
    assert articles(site)[1] == {**before, "title": "Ferry", "summary": None}


def test_a_guid_follows_a_new_title_and_address(site, web, feed):
    other = Feed(site, web)
    feed.says(item(A, "Fire at the mill", "1", at=NOON), item(B, "Bridge", "2", at=NOON - 5))
    before = articles(site)[0]
    feed.says(item(C, "Mill saved", "1", at=NOON + 60), item(B, "Bridge", "2", at=NOON - 5))
    other.says(item(A, "Fire at the mill"))
    assert articles(site)[0] == {**before, "title": "Mill saved", "url": C}
    assert len(articles(site)) == 2


def test_one_article_in_feeds_of_two_regions(site, web):
    vermont = Feed(site, web, "--region", "US-VT")
    canada = Feed(site, web, "--region", "CA", "--category", "weather")
    vermont.says(item(A, "Storm"))
    canada.says(item(A + "?utm_campaign=ca", "Storm"))
    [article] = articles(site)
    assert (article["region"], article["categories"]) == ("US-VT", ["weather"])
    for view in ("region=US", "region=US-VT", "region=CA", "region=US&category=weather", "category=weather"):
        assert articles(site, view) == [article]
    assert articles(site, "region=GB") == articles(site, "category=general") == []


def test_the_same_words_on_the_same_day_are_one_article_within_a_publisher(site, web, feed):
    section = Feed(site, web)
    rival = Feed(site, web, home="https://herald.example/")
    words = {"title": "Storm", "summary": "Roads are shut."}
    feed.says(item(A, **words, at=NOON))
    section.says(item(B, **words, at=NOON + 60), item(C, **words, at=NOON - 86400))
    rival.says(item("https://herald.example/storm", **words, at=NOON - 60))
    assert [a["url"] for a in articles(site)] == [A, "https://herald.example/storm", C]


def test_one_source_may_repeat_its_words(site, feed):
    feed.says(item(A, "Road closures", summary="Today's list.", at=NOON))
    feed.says(item(B, "Road closures", summary="Today's list.", at=NOON + 60))
    assert len(articles(site)) == 2


def test_two_wordings_do_not_take_turns(site, web, feed):
    section = Feed(site, web)
    feed.says(item(A, "Ferry", summary="At dawn."))
    section.says(item(A, "Travel: ferry"))
    section.says(item(A, "Travel: ferry"), item(B, "Bridge", at=NOON))
    assert titles(site) == ["Ferry", "Bridge"]
    section.says(item(A, "Ferry cancelled"))
    feed.says(item(A, "Ferry", summary="At dawn."), item(B, "Bridge", at=NOON))
    assert [(a["title"], a["summary"]) for a in articles(site)][0] == ("Ferry cancelled", "At dawn.")


def test_a_rival_cannot_edit_an_article(site, web, feed):
    rival = Feed(site, web, home="https://herald.example/")
    feed.says(item(A, "Ferry"))
    before = articles(site)
    rival.says(item(A, "Courier admits it was wrong", "r", "Lies."))
    rival.says(item(A, "Courier shuts down", "r", "Lies."))
    assert articles(site) == before


def test_the_owner_displaces_a_rival_that_came_first(site, web, feed):
    rival = Feed(site, web, home="https://herald.example/")
    rival.says(item(A, "Courier admits it was wrong", "r", "Lies."))
    [first] = articles(site)
    feed.says(item(A, "Ferry"))
    rival.says(item(A, "Courier shuts down", "r"))
    [article] = articles(site)
    assert (article["id"], article["title"], article["summary"]) == (first["id"], "Ferry", None)
    assert article["publisher"]["id"] == feed.added["id"] != rival.added["id"]


@pytest.mark.parametrize("writer_has_a_feed", [False, True])
def test_a_sites_owner_owns_its_writers_pages_unless_they_publish_for_themselves(site, web, feed, writer_has_a_feed):
    url = "https://courier.example/@anna/ferry"
    first = Feed(site, web, home="https://courier.example/@anna" if writer_has_a_feed else "https://herald.example/")
    first.says(item(url, "First"))
    feed.says(item(url, "Second"))
    assert first.added["id"] != feed.added["id"] and titles(site) == ["First" if writer_has_a_feed else "Second"]


def test_a_feed_that_gives_no_title_leaves_another_sources_alone(site, web, feed):
    feed.says(item(A, "Ferry returns"))
    site.sql("UPDATE article SET origin_rank = 20")  # as from a sitemap
    Feed(site, web).says(item(A, None))
    assert titles(site) == ["Ferry returns"]


@pytest.mark.parametrize("impostor_first", [True, False])
def test_naming_a_site_does_not_make_a_feed_its_own(site, web, impostor_first):
    home, url = web.url("/", "courier.localhost"), web.url("/a", "courier.localhost")
    hosts = ["impostor.localhost", "courier.localhost"][::1 if impostor_first else -1]
    feeds = {host: Feed(site, web, home=home, host=host) for host in hosts}
    for host in hosts + hosts:
        feeds[host].says(item(url, f"From {host}", summary=str(time.time())))
    assert titles(site) == ["From courier.localhost"]


def test_a_neighbour_on_another_port_is_another_publisher(site, web):
    with Publishers() as next_door:
        owner, neighbour = Feed(site, web, home=web.url("/")), Feed(site, next_door, home=web.url("/"))
        assert owner.added["id"] != neighbour.added["id"] == Feed(site, next_door, home=web.url("/")).added["id"]


def test_a_domain_given_to_a_publisher_counts_at_the_next_poll(site, web, feed):
    Feed(site, web, home="https://herald.example/").says(item("https://post.example/a", "Theirs"))
    feed.says(item("https://post.example/a", "Ours"))
    site.cli("publisher", "set", feed.added["id"], "--domains", "courier.example,post.example")
    poll(site)
    assert titles(site) == ["Ours"]


def test_removing_a_publisher_leaves_the_others_as_if_it_had_never_been(site, web, feed):
    rival = Feed(site, web, "--region", "FR", "--category", "sports", home="https://herald.example/")
    rival.says(item("https://wire.example/1", "Their wire copy", at=NOON), item(A, "Their ferry"))
    feed.says(item("https://wire.example/1", "Our wire copy", at=NOON), item(A, "Ferry"))
    site.cli("publisher", "remove", rival.added["id"])
    poll(site)
    assert titles(site) == titles(site, "category=general") == ["Ferry", "Our wire copy"]
    assert titles(site, "region=FR") == []


def test_a_backdated_item_is_new(site, feed):
    feed.says(item(A, "Today", at=NOON))
    feed.says(item(A, "Today", at=NOON), item(B, "Last year", at=NOON - 365 * 86400))
    assert [(a["title"], unix(a["published_at"])) for a in articles(site)] == [
        ("Today", NOON), ("Last year", NOON - 365 * 86400)]


def test_a_future_date_becomes_our_first_sight_and_stays(site, feed):
    start = int(time.time())
    feed.says(item(A, "Tomorrow", at=start + 86400))
    [article] = articles(site)
    assert start <= unix(article["published_at"]) <= time.time()
    feed.says(item(A, "Tomorrow", at=start - 3600))
    assert articles(site) == [article]


def test_a_zone_set_on_the_source_applies_to_dates_without_one(site, web):
    Feed(site, web, "--timezone", "Asia/Tokyo").says(item(A, "Local", at="2024-03-01 09:00:00"))
    assert articles(site)[0]["published_at"] == "2024-03-01T00:00:00Z"


def test_a_removed_article_stays_away(site, web, feed):
    section = Feed(site, web)
    feed.says(item(A, "Libel", "1", "Untrue.", NOON), item(B, "Bridge", "2", at=NOON))
    site.cli("article", "remove", A + "?utm_source=complaint")
    feed.says(item(A, "Libel, reworded", "9"), item(B, "Bridge", "2", at=NOON))
    feed.says(item(C, "Libel, moved", "1"), item(B, "Bridge", "2", at=NOON))
    section.says(item(C + "/copy", "Libel", summary="Untrue.", at=NOON))
    assert titles(site) == ["Bridge"]
    assert "no article" in site.cli("article", "remove", "999", check=False).stderr


def test_pollers_that_race_store_each_article_once(site, web):
    """Six publishers list the same addresses in different orders, so their transactions collide."""
    chance = random.Random(1)
    links = [f"https://wire.example/{n}" for n in range(60)]
    regions = ["US", "GB", "DE", "FR", "CZ", "JP"]
    added = []
    for region in regions:
        body = rss([item(link, link) for link in chance.sample(links, len(links))], f"https://{region}.example/")
        added.append(add(site, web.serve(f"/{region}", body), "--region", region))
    pollers = [site.popen("poll", "--publisher", source["id"], "--quiet") for source in added]
    assert [poller.wait() for poller in pollers] == [0] * len(pollers)
    assert site.sql("SELECT sum(failures) FROM source") == [(0,)]
    for region in regions:
        assert sorted(titles(site, f"region={region}")) == sorted(links)
    assert len(articles(site)) == len(links)
