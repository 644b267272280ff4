"""GET /feed: its fields, its views, and paging through them."""
import datetime
import random

import pytest

from tests.support import articles
from tests.support.web import cgi, feed, ids, problem


def test_an_article_has_every_field(site):
    publisher = articles.add_publisher(site, "Harbour Post", "https://harbour.example/")
    full = articles.add(site, title="Ferry returns", summary="After a year.", author="City desk", language="en",
                        url="https://harbour.example/ferry", regions=["US-VT", "CA"], categories=["travel", "local"],
                        media=["https://harbour.example/a.mp3", "audio/mpeg", "https://harbour.example/b", None])
    bare = articles.add(site, age=1, title="Bare", url="https://harbour.example/bare", categories=[])
    common = {"publisher": {"id": str(publisher), "name": "Harbour Post", "url": "https://harbour.example/"},
              "thumbnail": None, "labels": []}
    assert feed(site) == {"next_cursor": None, "articles": [
        common | {"id": full, "story_id": full, "title": "Ferry returns", "summary": "After a year.",
                  "author": "City desk",
                  "url": "https://harbour.example/ferry", "published_at": "2026-01-15T12:00:00Z", "region": "US-VT",
                  "regions": ["US-VT", "CA"], "language": "en", "category": "travel", "categories": ["travel", "local"],
                  "media": [{"url": "https://harbour.example/a.mp3", "type": "audio/mpeg"},
                            {"url": "https://harbour.example/b", "type": None}]},
        common | {"id": bare, "story_id": bare, "title": "Bare", "summary": None, "author": None,
                  "url": "https://harbour.example/bare",
                  "published_at": "2026-01-15T11:59:59Z", "region": None, "regions": [], "language": None,
                  "category": "general", "categories": ["general"], "media": []}]}


def test_region_and_category_choose_the_view(site):
    vermont, america, britain, nowhere = articles.add_many(site, [
        {"age": 1, "regions": ["US-VT"], "categories": ["local", "sports"]},
        {"age": 2, "regions": ["US"], "categories": ["politics"]},
        {"age": 3, "regions": ["GB"], "categories": ["sports"]},
        {"age": 4, "categories": ["sailing"]}])
    assert ids(feed(site)) == ids(feed(site, region="ALL")) == [vermont, america, britain, nowhere]
    assert ids(feed(site, region="us")) == [vermont, america]
    assert ids(feed(site, region="us-vt")) == ids(feed(site, region="US", category="Sports")) == [vermont]
    assert ids(feed(site, region="uk")) == [britain]
    assert ids(feed(site, category="sports")) == [vermont, britain]
    assert feed(site, region="FR") == {"articles": [], "next_cursor": None}

    settings = {"TIDINGS_SITE_REGION": "GB", "TIDINGS_SITE_EXTRA_CATEGORIES": "sailing"}
    assert ids(cgi(site, "/feed", settings).json()) == [britain]
    assert ids(cgi(site, "/feed?region=all&category=sailing", settings).json()) == [nowhere]


def test_the_cursor_is_null_exactly_at_the_end(site):
    added = articles.add_series(site, 40)
    first = feed(site)
    second = feed(site, cursor=first["next_cursor"])
    assert (ids(first), ids(second), second["next_cursor"]) == (added[:20], added[20:], None)
    assert feed(site, limit=39)["next_cursor"] and feed(site, limit=40)["next_cursor"] is None


def test_a_cursor_outlives_its_article_and_keeps_to_its_view(site):
    added = articles.add_series(site, 3, regions=["GB"], categories=["sports"])
    cursor = feed(site, region="GB", limit=1)["next_cursor"]
    articles.remove(site, added[0])
    assert ids(feed(site, region="uk", cursor=cursor)) == added[1:]
    for query in "region=US", "region=all", "region=GB&category=sports":
        assert "cursor" in problem(site.get(f"/feed?{query}&cursor={cursor}"), 400)
    assert "page and cursor" in problem(site.get(f"/feed?region=GB&page=1&cursor={cursor}"), 400)


def test_fractions_of_a_second_lose_no_article(site):
    added = articles.add_many(site, [{"published_at": articles.NOON + datetime.timedelta(milliseconds=100 * number)}
                                     for number in range(3)])
    first = feed(site, limit=1)
    assert ids(first) + ids(feed(site, cursor=first["next_cursor"])) == added[::-1]


def test_page_numbers_cover_the_newest_2000(site):
    added = articles.add_series(site, 2010, regions=["GB"])
    few = articles.add_series(site, 5, regions=["FR"], age=10**6)[::-1]
    for region in "all", "GB":
        second = feed(site, region=region, page=2)
        assert (ids(second), second["current_page"], second["total_pages"]) == (added[20:40], 2, 100)
        last = feed(site, region=region, page=67, limit=30)
        assert (ids(last), last["total_pages"]) == (added[1980:2000], 67)
        assert ids(feed(site, region=region, limit=10, cursor=last["next_cursor"])) == added[2000:]

    end = feed(site, region="FR", limit=2, page=3)
    assert (ids(end), end["total_pages"], end["next_cursor"]) == (few[4:], 3, None)
    assert feed(site, region="FR", page=9) == {"articles": [], "next_cursor": None, "current_page": 9, "total_pages": 1}
    assert feed(site, region="DE", page=1)["total_pages"] == 0


@pytest.mark.parametrize("name, values", {
    "limit": ["0", "101", "-1", "1.5", "ten", "%201", "9" * 30, "1%00", "1&limit=2"],
    "page": ["0", "101", "x", "9" * 30, "21&limit=100"],
    "region": ["ZZ", "USA", "US-", "G%00", "%ff%fe", "GB:sports", "%22%3E", "x" + "%C3%A9" * 99],
    "category": ["nope", "all", "sports%00", "%c3", "sports,world"],
    "cursor": ["x", "0" * 40, "z" * 40, "0" * 2000, "%00", "%ff"],
}.items())
def test_a_bad_parameter_is_named(stack, name, values):
    for value in values:
        # Straight to the program, since lighttpd refuses some of these bytes itself.
        assert problem(cgi(stack, f"/feed?{name}={value}"), 400).startswith(name), value


def test_empty_and_unknown_parameters_are_ignored(site):
    articles.add_series(site, 21)
    query = "region=&category=&limit=&cursor=&page&&=&utm_source=%ff%00&limits=0"
    assert cgi(site, "/feed?" + query).json() == feed(site)


def test_a_query_past_the_limit_is_refused(stack):
    assert stack.get("/feed?x=" + "a" * 4094).status == 200
    assert "4096" in problem(stack.get("/feed?x=" + "a" * 4095), 414)


def random_articles(chance, count):
    """Nearly all tie with others on one of a few seconds."""
    return [{"age": chance.choice([0, 0, 0, 1, 1, 2, 3600]),
             "regions": chance.sample(["US", "US-VT", "GB"], chance.randint(0, 2)),
             "categories": chance.sample(["sports", "world", "local"], chance.randint(1, 2))} for _ in range(count)]


def belongs(article, region, category):
    in_region = region == "all" or any(region in (code, code[:2]) for code in article["regions"])
    return in_region and (not category or category in article["categories"])


@pytest.mark.parametrize("region, category", [("all", None), ("all", "sports"), ("US", None), ("US-VT", None),
                                              ("US", "world")])
def test_paging_through_ties_while_articles_arrive_repeats_and_skips_nothing(site, region, category):
    chance = random.Random(f"{region}:{category}")
    known = {}

    def arrive(count):
        batch = random_articles(chance, count)
        known.update(zip(articles.add_many(site, batch, drain=False), batch))
        site.cli("index")

    def in_order():
        return sorted((key for key in known if belongs(known[key], region, category)), key=rank)

    def rank(key):
        return known[key]["age"], -int(key)

    arrive(300)
    at_first_page, seen, cursor = in_order(), [], None
    while cursor or not seen:
        limit = chance.choice([1, 2, 7, 20, 33])
        ahead = [key for key in in_order() if not seen or rank(key) > rank(seen[-1])]
        page = feed(site, region=region, category=category, limit=limit, cursor=cursor)
        cursor = page["next_cursor"]
        assert ids(page) == ahead[:limit] and bool(cursor) == (len(ahead) > limit)
        seen += ids(page)
        arrive(chance.randint(1, 5))
    assert len(seen) == len(set(seen)) and set(at_first_page) <= set(seen) and len(at_first_page) > 40
