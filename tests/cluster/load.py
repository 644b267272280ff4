"""Readers, publishers and voters, at a modest and steady pace. They tell the ledger whatever they are told."""
import collections
import contextlib
import http.client
import itertools
import random
import threading
import time

import psycopg2

from tests.cluster.ledger import Audit
from tests.support import likes
from tests.support.pictures import photo
from tests.support.publisher import item
from tests.support.reader import Reader
from tests.support.sources import wait_until
from tests.support.webhook import Poster

# A second, at each site. A client waits for its answer, so a site that is slow gets fewer.
PACE = {"read": 20, "search": 2, "click": 5, "webhook": 2, "vote": 5}
ARTICLES_PER_WEBHOOK, ITEMS_PER_FEED, VOTERS, PICTURES = 3, 400, 12, 8
PAGES = ["/feed?region=all", "/feed?region=GB", "/feed?region=all&limit=50", "/?region=all", "/latest?region=GB"]
PERSONAL_PAGES = ["/", "/for-you?region=all"]  # asked for with a profile, which only the primary has
ENTITIES = [f"https://courier.example/{number}" for number in range(60)]
WORDS = "harbour ferry council budget storm railway museum orchard strike bridge verdict festival clinic rover".split()
PATIENCE = 180  # seconds, for anything that must come about; a dead poller's lease lasts 140
UNREACHABLE = (OSError, http.client.HTTPException)


def at_last(act):
    """On a busy machine a first connection can take longer than a request may."""
    def attempt():
        with contextlib.suppress(AssertionError):
            return act()

    return wait_until(attempt, PATIENCE)


class Clients:
    """One site's. A write that fails is sent again until it is acknowledged, as the manual tells senders to."""

    def __init__(self, load, site):
        self.load, self.ledger, self.site = load, load.ledger, site
        self.chance = {kind: random.Random(f"{load.seed} {site.name} {kind}") for kind in PACE}
        self.poster = Poster(site, load.web, f"{site.name}-wire.localhost", "--region", "GB")
        self.voters = [at_last(lambda: likes.Voter(site.port)) for _ in range(VOTERS)]
        self.reader = Reader(site)
        at_last(lambda: self.reader.do(""))
        self.unclicked = collections.deque(maxlen=200)  # the articles that this site was the first to show
        self.unsure = set()  # a vote that timed out may yet arrive, so that voter does not change their mind

    def ask(self, kind, request, *good):
        """The reply, if it has a `good` status."""
        began, reply, failure = time.monotonic(), None, None
        try:
            reply = request()
            failure = None if reply.status in good else f"status {reply.status}"
        except UNREACHABLE as error:
            failure = type(error).__name__
        self.ledger.count(kind, self.site, time.monotonic() - began, failure)
        return None if failure else reply

    def insist(self, kind, request, good):
        """Gives the reply, and whether it took more than one try."""
        for tries in itertools.count():
            if reply := self.ask(kind, request, good):
                return reply, tries > 0
            assert not self.load.abandoned.wait(1 / PACE[kind]), f"{self.site.name} never took a {kind}"

    def read(self):
        path = self.chance["read"].choice(PAGES + PERSONAL_PAGES)
        get = self.reader.request if path in PERSONAL_PAGES else self.site.get
        reply = self.ask("read", lambda: get(path), 200)
        for article in reply.json()["articles"] if reply and path.startswith("/feed") else ():
            if self.ledger.see(article["id"], article["url"]):
                self.unclicked.append(article["id"])

    def search(self):
        self.ask("search", lambda: self.site.get(f"/search?region=all&q={self.chance['search'].choice(WORDS)}"), 200)

    def click(self):
        """Each article once at most, since a client's second click is not counted."""
        try:
            article = self.unclicked.pop()
        except IndexError:
            return
        if article in self.ledger.gone:  # lost in an earlier drill: only the primary could say that it does not exist
            return
        reply = self.ask("click", lambda: self.site.get(f"/article/{article}"), 302, 404)
        if reply and reply.status == 302:
            self.ledger.see(article, reply.headers["Location"])
            self.ledger.count_click()
        elif reply:
            self.ledger.dead_links.add(article)

    def webhook(self):
        batch = [self.load.write_article(self.poster, self.chance["webhook"]) for _ in range(ARTICLES_PER_WEBHOOK)]
        headers = {"Authorization": f"Bearer {self.poster.secret}", "webhook-id": batch[0]["url"].rpartition("/")[2]}
        self.insist("webhook", lambda: self.poster.post(batch, headers), 202)
        self.ledger.posted.update({article["url"]: article["title"] for article in batch})

    def vote(self):
        voter, url = pair = self.chance["vote"].choice(self.voters), self.chance["vote"].choice(ENTITIES)
        liked = self.ledger.votes.get(pair, False) == (pair in self.unsure)
        query = "mutation($url: String!) { vote: %s(url: $url) { liked } }" % ("like" if liked else "unlike")
        reply, repeated = self.insist("vote", lambda: likes.post(self.site.port, query, {"url": url}, voter.token), 200)
        assert likes.data(reply)["vote"]["liked"] == liked
        self.ledger.votes[pair] = liked
        if repeated:
            self.unsure.add(pair)


class Load:
    """`web` serves the publishers' feeds and pictures. Each site has a `name`, and is otherwise like a Stack."""

    def __init__(self, ledger, sites, web, seed=1):
        self.ledger, self.sites, self.web, self.seed = ledger, sites, web, seed
        self.abandoned = threading.Event()
        self._numbers = itertools.count()
        self._pictures = [web.serve(f"/{number}.jpg", photo(number)) for number in range(PICTURES)]
        self._paper, self._items = Poster(sites[0], web, "paper.localhost"), collections.deque(maxlen=ITEMS_PER_FEED)
        self._paper_chance = random.Random(f"{seed} paper")
        self._clients = [Clients(self, site) for site in sites]

    def write_article(self, publisher, chance):
        number = next(self._numbers)
        article = {"url": publisher.url(f"/{number}"), "title": f"{' '.join(chance.sample(WORDS, 5))} {number}"}
        if number % 10 == 0:
            article["image"] = chance.choice(self._pictures)
            self.ledger.pictured.add(article["url"])
        return article

    def _publish(self):
        article = self.write_article(self._paper, self._paper_chance)
        self._items.appendleft(item(article["url"], article["title"], image=article.get("image")))
        self._paper.list(self._items)
        self.ledger.listed[article["url"]] = article["title"]
        self._hasten_polling()

    def _hasten_polling(self):
        """Stands for the five minutes between polls."""
        with contextlib.suppress(psycopg2.Error):
            self.sites[0].sql("SET synchronous_commit = off; SET statement_timeout = '1s'; "
                              "UPDATE source SET next_poll_at = now() WHERE id IN (SELECT id FROM source "
                              "WHERE url LIKE '%%paper.localhost.xml' FOR NO KEY UPDATE SKIP LOCKED)")

    @contextlib.contextmanager
    def running(self):
        """When it ends, the writes in hand have PATIENCE seconds to be acknowledged."""
        stop, errors = threading.Event(), []

        def repeat(act, pace):
            try:
                while not stop.is_set():
                    began = time.monotonic()
                    act()
                    stop.wait(began + 1 / pace - time.monotonic())
            except Exception as error:
                errors.append(error)

        acts = [(getattr(clients, kind), pace) for clients in self._clients for kind, pace in PACE.items()]
        threads = [threading.Thread(target=repeat, args=each, daemon=True) for each in [*acts, (self._publish, 1)]]
        self.abandoned.clear()
        for thread in threads:
            thread.start()
        try:
            yield
            stop.set()
            deadline = time.monotonic() + PATIENCE
            for thread in threads:
                thread.join(deadline - time.monotonic())
        finally:
            stop.set()
            self.abandoned.set()
            for thread in threads:
                thread.join()
        if errors:
            raise errors[0]

    def await_service(self, sites, kinds):
        """Returns when each site has answered two more requests of each kind, so one that was sent from now on."""
        goals = {(kind, site): self.ledger.succeeded(kind, site) + 2 for kind in kinds for site in sites}
        deadline = time.monotonic() + PATIENCE
        while unserved := [f"{kind} at {site.name}" for (kind, site), goal in goals.items()
                           if self.ledger.succeeded(kind, site) < goal]:
            assert time.monotonic() < deadline, f"not being served: {', '.join(unserved)}"
            time.sleep(0.1)

    def audit(self):
        """The first audit without a fault, or the last."""
        deadline = time.monotonic() + PATIENCE
        while (audit := Audit(self.ledger, self.sites)).faults and time.monotonic() < deadline:
            self._hasten_polling()
            time.sleep(1)
        return audit
