"""A publisher that posts its articles."""
import json

from tests.support.publisher import rss
from tests.support.sources import add


class Poster:
    def __init__(self, site, web, host="courier.localhost", *options):
        self.site, self.web, self.host = site, web, host
        self.feed_path = f"/{host}.xml"
        self.id = add(site, self.list([]), *options)["id"]
        self.secret = site.cli("publisher", "secret", self.id).stdout.strip()

    def url(self, path):
        return self.web.url(path, self.host)

    def list(self, items):
        """Sets what its feed has."""
        return self.web.serve(self.feed_path, rss(items, self.url("/"), self.host), host=self.host)

    def post(self, body, headers=None, query=""):
        """With the secret as a bearer token, unless `headers` are given."""
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {self.secret}"} if headers is None else headers
        return self.site.get(f"/webhooks/article-published?publisher={self.id}{query}", headers, "POST", body)

    def publish(self, body):
        """Posts, runs the jobs, and gives each item's fate."""
        reply = self.post(body)
        assert reply.status == 202, reply.text
        self.site.cli("drain")
        return [item["fate"] for item in self.site.get(reply.json()["status_url"]).json()["items"]]
