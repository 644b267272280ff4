"""A stand-in for a WebSub hub, on a publishers' server."""
import hmac
import urllib.parse

from tests.support.publisher import Reply


class Hub:
    def __init__(self, site, web, path="/hub", verify_first=False):
        self.site = site
        self.requests = []  # each one's fields
        self.status = 202
        self.verify_first = verify_first  # before it answers, as the older protocol allowed
        self.url = web.serve(path, self.take, host="hub.localhost")

    def take(self, request):
        self.requests.append(dict(urllib.parse.parse_qsl(request.body.decode())))
        if self.verify_first:
            self.verify()
        return Reply(status=self.status)

    def modes(self):
        return [fields["hub.mode"] for fields in self.requests]

    def verify(self, **changes):
        """Calls back about the latest request, and gives the reply."""
        asked = self.requests[-1]
        fields = {"mode": asked["hub.mode"], "topic": asked["hub.topic"], "challenge": "c+1 <b>",
                  "lease_seconds": 86400} | changes
        query = urllib.parse.urlencode({f"hub.{name}": value for name, value in fields.items()})
        return self.site.get(f"{asked['hub.callback']}?{query}")

    def push(self, body, hash_name="sha256", signature=None, content_type="application/rss+xml"):
        asked = next(fields for fields in reversed(self.requests) if "hub.secret" in fields)
        if signature is None:
            signature = f"{hash_name}={hmac.new(asked['hub.secret'].encode(), body, hash_name).hexdigest()}"
        headers = {"Content-Type": content_type} | ({"X-Hub-Signature": signature} if signature else {})
        return self.site.get(asked["hub.callback"], headers, "POST", body)
