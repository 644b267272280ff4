"""A reader with a cookie jar of one."""
import urllib.parse


class Reader:
    def __init__(self, site):
        self.site = site
        self.cookie = ""

    def request(self, path, method="GET", body=None, headers=None):
        reply = self.site.get(path, {"Cookie": self.cookie} | (headers or {}), method, body)
        if "Set-Cookie" in reply.headers:
            self.cookie = reply.headers["Set-Cookie"].split(";")[0]
        return reply

    def post(self, action, **form):
        return self.request(f"/profile/{action}".rstrip("/"), "POST", urllib.parse.urlencode(form, doseq=True))

    def do(self, action, **form):
        reply = self.post(action, **form)
        assert reply.status == 200, reply.text
        return reply.json()

    def for_you(self, **query):
        reply = self.request("/for-you?" + urllib.parse.urlencode({"region": "all"} | query))
        assert reply.status == 200, reply.text
        return reply.json()

    def run(self, **query):
        """Every article of one run of For you."""
        page = self.for_you(**query)
        articles = page["articles"]
        while page["next_cursor"]:
            page = self.for_you(**query, cursor=page["next_cursor"])
            articles += page["articles"]
        return articles
