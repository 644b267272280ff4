"""Profiles, and /for-you."""
import collections

import pytest

from tests.support import articles, stories
from tests.support.reader import Reader
from tests.support.sources import wait_until
from tests.support.web import cgi, feed, ids, problem

TOPICS = ["technology", "business", "sports", "science", "food", "travel"]


@pytest.fixture
def reader(site):
    return Reader(site)


@pytest.fixture
def news(site):
    """Articles of six topics in turn, from three publishers, each a story of its own."""
    publishers = [articles.add_publisher(site, name) for name in ("First", "Second", "Third")]
    rows = [{"age": 10 * n, "title": f"Item {n}", "categories": [TOPICS[n % 6]], "language": "en", "regions": ["GB"],
             "publisher_id": publishers[n // 6 % 3]} for n in range(900)]
    articles.add_many(site, rows, drain=False)
    site.cli("index")
    return publishers


def topics_of(found):
    return collections.Counter(article["category"] for article in found)


def open_all(reader, found):
    for article in found:
        assert reader.request(f"/article/{article['id']}", headers={"User-Agent": "Firefox"}).status == 302
        wait_until(lambda: article["story_id"] in reader.request("/profile").json()["opened_stories"])


def test_no_profile_is_made_until_the_reader_asks(site, news, reader):
    page = reader.for_you()
    assert (page["personalized"], page["fallback"]) == (False, "no_profile") and ids(page) == ids(feed(site))
    for path in "/", "/my/news", "/my/settings", f"/article/{ids(page)[0]}":
        reader.request(path)
    problem(reader.post("signal", article=ids(page)[0], kind="share"), 404)
    problem(reader.post("unmute", topic="food"), 404)
    problem(reader.request("/profile"), 404)
    assert reader.cookie == "" and site.sql("SELECT count(*) FROM reader") == [(0,)]

    reply = reader.post("")
    assert "HttpOnly" in reply.headers["Set-Cookie"] and reader.for_you()["personalized"]
    assert "private" in reader.request("/for-you").headers["Cache-Control"]
    reader.cookie = reader.cookie[:-2] + ("AA" if reader.cookie[-2:] != "AA" else "BB")
    assert reader.for_you()["fallback"] == "no_profile"


def test_bad_choices_are_named_and_other_sites_make_none(site, reader):
    for action, form, words in [("follow", {}, "required"), ("follow", {"topic": "x"}, "category"),
                                ("mute", {"word": "!!"}, "word"), ("mute", {"publisher": "x"}, "publisher"),
                                ("languages", {"language": "english"}, "language"), ("signal", {"article": 1}, "kind")]:
        assert words in problem(reader.post(action, **form), 400)
    problem(reader.post("save", article=7), 404)
    problem(reader.post("dance"), 404)
    for headers in [{"Sec-Fetch-Site": "cross-site"}, {"Sec-Fetch-Site": "same-site"},
                    {"Origin": "https://other.example"}, {"Origin": "null"}]:
        problem(reader.request("/profile/mute?topic=food", "POST", "", headers), 403)
    assert reader.cookie == ""
    for number in range(30):
        reader.do("mute", word=f"word{number}")
    assert "full at 30" in problem(reader.post("mute", word="more"), 400)
    for back, place in [("latest?region=GB", "/latest?region=GB"), ("/evil.example", "/"),
                        ("\\evil.example", "/%5Cevil.example"), ("a\r\nX: y", "/a%0D%0AX:%20y")]:
        reply = reader.request("/profile/learn", "POST", f"back={back}", {"Accept": "text/html"})
        assert (reply.status, reply.headers["Location"]) == (303, place)


def test_follows_get_most_of_the_page_and_the_unfamiliar_some(news, reader):
    reader.do("follow", topic="technology")
    reader.do("follow", topic="Business")
    for limit in 20, 3:
        found = reader.run(limit=limit)[:100]
        counts = topics_of(found)
        assert 35 <= counts["technology"] <= 50 and 35 <= counts["business"] <= 50 and len(counts) == 6
        reasons = collections.Counter(article["reason"]["kind"] for article in found)
        assert 8 <= reasons["unfamiliar"] <= 18
    assert {article["reason"]["text"] for article in found if article["reason"]["kind"] == "followed_topic"} == {
        "Because you follow Technology", "Because you follow Business"}
    assert set(topics_of(reader.run(category="food"))) == {"food"} and reader.run(region="FR") == []


def test_followed_publishers_and_words_are_there_with_their_reason(site, news, reader):
    small = articles.add_publisher(site, "Small Paper")
    articles.add_many(site, [{"title": "Parish notes", "publisher_id": small, "age": 80000},
                             {"title": "Ferries return", "age": 70000, "language": "en"}], drain=False)
    site.cli("index")
    reader.do("follow", publisher=small)
    reader.do("follow", word="ferry")
    reasons = {article["title"]: article["reason"]["text"] for article in reader.for_you()["articles"]}
    assert (reasons["Parish notes"], reasons["Ferries return"]) == ("Because you follow Small Paper",
                                                                    "Because you follow “ferry”")


def test_mutes_and_languages_hold(site, news, reader):
    articles.add_many(
        site, [{"title": "Volby v Praze", "language": "cs", "age": -5}, {"title": "Wahl", "language": "de", "age": -4},
               {"title": "北京地震", "age": -3}, {"title": "Unknown tongue", "age": -2}], drain=False)
    site.cli("index")
    for choice in {"topic": "food"}, {"publisher": news[1]}, {"word": "Praha"}, {"word": "地震"}, {"word": "items 7"}:
        reader.do("mute", **choice)
    reader.do("languages", language=["en", "cs"])
    found = reader.run()
    titles = {article["title"] for article in found}
    assert len(found) == 200 and {"Unknown tongue", "Item 1", "Item 72"} <= titles
    assert not titles & {"Volby v Praze", "Wahl", "北京地震", "Item 7"} and "food" not in topics_of(found)
    assert all(article["publisher"]["name"] != "Second" for article in found)
    reader.do("unmute", word="praha")
    assert "Volby v Praze" in {article["title"] for article in reader.for_you()["articles"]}


def test_a_run_shows_a_story_once_while_articles_arrive_and_stories_merge(site, news, reader):
    site.sql("UPDATE article SET story_id = id - (id - 1) %% 3 WHERE (id - 1) %% 3 > 0", ())
    site.cli("index")
    reader.do("follow", topic="science")
    page = reader.for_you()
    found = page["articles"]
    site.sql("UPDATE article SET story_id = 999999 WHERE id = %s", (found[0]["id"],))
    while page["next_cursor"]:
        assert len(page["next_cursor"]) < 1500
        articles.add_many(site, [{"age": -len(found), "categories": ["science"]}], drain=False)
        site.cli("index")
        page = reader.for_you(cursor=page["next_cursor"])
        found += page["articles"]
    assert len(found) == len({article["id"] for article in found}) == len({a["story_id"] for a in found}) == 200
    assert "cursor" in problem(reader.request(f"/for-you?cursor={feed(site)['next_cursor']}"), 400)


def test_taste_follows_reading_and_then_a_change_of_it(site, news, reader):
    reader.do("")
    open_all(reader, feed(site, category="food", limit=12)["articles"])
    found = reader.for_you(limit=50)["articles"]
    assert topics_of(found)["food"] >= 35
    assert not {article["id"] for article in found} & set(ids(feed(site, category="food", limit=12)))
    for article in feed(site, category="sports", limit=4)["articles"]:
        reader.do("signal", article=article["id"], kind="share")
        reader.do("signal", article=article["id"], kind="read", seconds=200)
    counts = topics_of(reader.for_you(limit=50)["articles"])
    assert counts["sports"] > 2 * counts["food"] > 0

    before = reader.do("pause")["taste"]
    assert reader.do("signal", article=found[0]["id"], kind="like")["taste"] == before
    site.sql("UPDATE reader SET taste_at = taste_at - interval '14 days'")
    assert reader.request("/profile").json()["taste"][0]["points"] == pytest.approx(before[0]["points"] / 2, abs=2)
    assert reader.do("forget")["taste"] == []


def test_breaking_news_comes_first(site, reader):
    stories.cover(site, stories.FERRY[:2], 20)
    stories.publish(site, [("Cook", stories.unrelated(n), 0, {"categories": ["food"]}) for n in range(9)])
    stories.publish(site, [("Third", stories.FERRY[3], 1)])
    story, = [story for story in stories.page(site)["stories"] if story["breaking"]]
    reader.do("follow", topic="food")
    first = reader.for_you()["articles"][0]
    assert first["reason"]["kind"] == "breaking" and first["story_id"] == story["id"]
    assert first["id"] == story["id"]  # so the article alone does not say that it has company
    assert f'href="/story/{story["id"]}"' in reader.request("/my/news?region=all").text


def test_it_falls_back_and_says_so(site, news, reader):
    reader.do("follow", topic="food")
    first = reader.for_you()
    cursor, seen = first["next_cursor"], ids(first)
    one_a_second = {"HTTP_COOKIE": reader.cookie, "TIDINGS_LIMITS_PERSONAL_RATE": 1}
    busy = [cgi(site, "/for-you", one_a_second).json() for _ in range(12)]
    assert {page["fallback"] for page in busy} == {None, "busy"}

    site.forget_shared()  # or the rest of this second would be busy too
    site.postgres.stop()
    site.app.stop()  # or an idle worker would still hold the secret of an earlier test
    site.app.start()
    page = reader.for_you(cursor=cursor)
    assert (page["personalized"], page["fallback"], len(page["articles"])) == (False, "unavailable", 20)
    assert not set(ids(page)) & set(seen)
    assert "not available just now" in reader.request("/my/news").text
    front = reader.request("/")
    assert front.status == 200 and "Item 0" in front.text and "cannot be read just now" in front.text


def test_a_profile_is_exported_moved_erased_and_pruned(site, news, reader):
    reader.do("follow", word="harbour wall")
    exported = reader.do("save", article=3)
    assert exported["followed"]["words"] == ["harbour wall"] and exported["saved_articles"] == ["3"]
    code = reader.do("move")["code"]
    phone = Reader(site)
    assert "code is wrong" in problem(phone.post("join", code="AAAA-AAAA-AAAA"), 400)
    assert phone.do("join", code=f" {code.lower().replace('-', ' ')} ")["followed"] == exported["followed"]
    problem(Reader(site).post("join", code=code), 400)

    assert phone.request("/profile", "DELETE").status == 204
    problem(reader.request("/profile"), 404)
    assert site.sql("SELECT count(*) FROM reader") == [(0,)]
    reader.do("")
    phone.do("")
    site.sql("UPDATE reader SET used_at = now() - interval '366 days'")
    reader.for_you()
    assert site.cli_json("prune")[0]["profiles"] == 1 and reader.for_you()["personalized"]
