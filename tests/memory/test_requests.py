"""Whichever allocation fails, a reply is right or is an error, and the next request finds nothing spoiled."""
import pytest

from tests.support import articles, likes
from tests.support.console import Api, Visitor
from tests.support.reader import Reader
from tests.support.webhook import Poster

PUBLIC = ["/feed", "/feed?page=1&category=world", "/feed.rss", "/feed.atom", "/feed.json", "/stories", "/stories/1",
          "/search?q=ferry+-storm", "/article/1", "/", "/latest", "/sitemap.xml"]


@pytest.fixture
def news(site):
    articles.add_many(site, [{"title": f"The ferry is back on route {n}", "summary": "It sails at noon.", "age": n,
                              "categories": ["world"], "regions": ["GB"], "language": "en"} for n in range(2)])
    return site


def seen(reply):
    return reply.status, reply.headers["Location"], reply.body


def check_reading(site, famine, ask):
    def forget_pages():
        site.memcached.empty()
        site.forget_shared()

    right = seen(ask())
    assert right[0] in (200, 302)
    for number, reply in famine.each(ask, forget_pages):
        assert seen(reply) == right or reply.status in (500, 503), number
        assert seen(ask()) == right, number


@pytest.mark.parametrize("path", PUBLIC)
def test_a_public_page(news, famine, path):
    check_reading(news, famine, lambda: news.get(path))


def test_a_page_from_postgresql(news, famine, configure):
    configure(redis_url="")
    check_reading(news, famine, lambda: news.get("/feed"))


def test_for_you(news, famine):
    reader = Reader(news)
    reader.do("follow", topic="world")
    check_reading(news, famine, lambda: reader.request("/for-you"))


def test_the_console_and_its_api(news, famine):
    admin, api = Visitor(news, "admin"), Api(news)
    check_reading(news, famine, lambda: admin.get("/admin/publishers"))
    check_reading(news, famine, lambda: api.request("GET", "/api/publishers"))


def test_an_accepted_webhook_is_stored_whole(site, web, famine):
    poster = Poster(site, web)
    body = {"url": poster.url("/ferry"), "title": "The ferry is back", "tags": ["boats"]}
    for number, reply in famine.each(lambda: poster.post(body), lambda: site.sql("DELETE FROM task")):
        assert reply.status in (202, 500, 503), number
        if reply.status == 202:
            assert site.get(reply.json()["status_url"]).json()["state"] == "waiting", number


def test_an_acknowledged_vote_is_counted(site, famine):
    voter, url = likes.Voter(site.port), "https://courier.example/ferry"
    like = "mutation($url: String!) { like(url: $url) { likes liked } }"
    for number, reply in famine.each(lambda: likes.post(site.port, like, {"url": url}, voter.token),
                                     lambda: voter.vote(url, False)):
        assert reply.status in (200, 500, 503), number
        if reply.status == 200 and "errors" not in reply.json():
            assert reply.json()["data"] == {"like": {"likes": 1, "liked": True}}, number
            assert voter.sees(url) == [(1, True)], number
