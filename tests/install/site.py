"""What every way of installing must end in."""
import json

from conf.stack.process import wait_until
from tests.support import pictures
from tests.support.publisher import item, rss
from tests.support.stack import http_request
from tests.support.tenant import graphql

TITLE = "フェリーは冬も運航"
OFFLINE = r"printf '[fetch]\npublic = off\nallow = 127.0.0.0/8\nhost_delay = 0\n' >> {}"


def japanese_feed(items, home):
    return rss(items, home).decode().replace("?>", ' encoding="Shift_JIS"?>', 1).encode("shift_jis")


def publish(web):
    photo = web.serve("/ferry.jpg", pictures.photo())
    return web.serve("/feed.xml", japanese_feed([item(web.url("/ferry"), TITLE, image=photo)], web.url("/")))


class Site:
    def __init__(self, base=""):
        self.base = base

    def get(self, path, headers=None, method="GET", body=None):
        return http_request(80, self.base + path, headers, method, body)

    def finished_articles(self):
        reply = self.get("/feed")
        return reply.status == 200 and [a for a in reply.json()["articles"] if a["thumbnail"] and a["story_id"]]

    def check(self):
        found = []  # kept, since another worker may have an older page for a moment yet
        assert wait_until(lambda: found.extend(self.finished_articles() or []) or found, 240), self.get("/feed").text
        [article] = found
        assert article["title"] == TITLE and TITLE in self.get("/latest").text
        picture = self.get("/pictures/" + article["thumbnail"]["large"].partition("/pictures/")[2])
        assert picture.status == 200 and picture.body.startswith(b"\xff\xd8")
        assert self.get("/assets/site.css").status == 200
        assert self.get(f"/article/{article['id']}").headers["Location"] == article["url"]
        token = graphql(self, "mutation { createViewer { token } }")["createViewer"]["token"]
        vote = graphql(self, "mutation { like(url: %s) { liked } }" % json.dumps(article["url"]), token)
        assert vote == {"like": {"liked": True}}
