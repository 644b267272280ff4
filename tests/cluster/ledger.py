"""What clients were told, kept by the clients, and how a site is held to it."""
import collections
import dataclasses
import threading
import urllib.parse

from tests.support import likes
from tests.support.stack import http_request


@dataclasses.dataclass
class Tally:
    """Of one kind of request at one site."""

    asked: int = 0
    failed: int = 0
    slowest: float = 0
    causes: collections.Counter = dataclasses.field(default_factory=collections.Counter)


class Ledger:
    def __init__(self):
        self._lock = threading.Lock()
        self.tallies = collections.defaultdict(Tally)  # by (kind, site's name)
        self.posted = {}  # address: title, of each article that a webhook's 202 covered
        self.listed = {}  # the same for what the publishers' feeds offer
        self.pictured = set()  # the addresses that came with a picture
        self.votes = {}  # (voter, address): whether the last acknowledged vote was a like
        self.shown = {}  # id: address, of each article that a reader has seen
        self.reused = set()  # the ids that have stood for two addresses
        self.dead_links = set()  # the ids whose redirect was a 404
        self.gone = set()  # the ids that were shown, and were then found to be lost
        self.clicks = 0

    def count(self, kind, site, seconds, failure=None):
        with self._lock:
            tally = self.tallies[kind, site.name]
            tally.asked += 1
            tally.slowest = max(tally.slowest, seconds)
            if failure:
                tally.failed += 1
                tally.causes[failure] += 1

    def succeeded(self, kind, site):
        with self._lock:
            tally = self.tallies[kind, site.name]
            return tally.asked - tally.failed

    def take_tallies(self):
        with self._lock:
            taken, self.tallies = self.tallies, collections.defaultdict(Tally)
        return taken

    def see(self, article_id, url):
        """True the first time."""
        with self._lock:
            is_new = article_id not in self.shown
            if self.shown.setdefault(article_id, url) != url:
                self.reused.add(article_id)
            return is_new

    def count_click(self):
        with self._lock:
            self.clicks += 1


def whole_feed(site):
    """None if a page could not be had."""
    articles, cursor = [], ""
    while cursor is not None:
        reply = site.get(f"/feed?region=all&limit=100&cursor={cursor}")
        if reply.status != 200:
            return None
        articles += reply.json()["articles"]
        cursor = reply.json()["next_cursor"]
    return articles


def few(items):
    return f"{len(items)}, such as {min(items, key=str)}"


class Audit:
    """The sites as readers see them, beside the ledger. The load must have stopped.

    `lost` holds the acknowledged articles that are nowhere, and `faults` all else that is wrong, in words. Replicas
    and caches take a moment, so a fault counts only if it lasts."""

    def __init__(self, ledger, sites):
        self.ledger, self.faults, self.lost, self.lost_votes = ledger, [], set(), set()
        (waiting,), = sites[0].sql("SELECT count(*) FROM task WHERE queue = 'inbox' AND state <> 'done'")
        self._fault_if(waiting, f"{waiting} webhooks have not been ingested")
        self.stored = dict(sites[0].sql("SELECT id::text, url FROM article"))
        self.lost = ledger.posted.keys() - self.stored.values()
        self._fault("articles in publishers' feeds that were never stored", ledger.listed.keys() - self.stored.values())
        for site in sites if not self.faults else ():
            self._check_articles(site)
            self._check_votes(site)
        self._fault("ids that have stood for two articles", ledger.reused)
        self._fault("stored articles whose link was a 404", ledger.dead_links & self.stored.keys())

    def _fault_if(self, condition, words):
        if condition:
            self.faults.append(words)

    def _fault(self, what, items):
        self._fault_if(items, items and f"{what}: {few(items)}")

    def _check_articles(self, site):
        ledger, feed = self.ledger, whole_feed(site)
        if feed is None:
            return self.faults.append(f"{site.name} does not serve its feed")
        for article in feed:
            ledger.see(article["id"], article["url"])
        titles = ledger.posted | ledger.listed
        shown = {article["id"] for article in feed}
        copies = collections.Counter(article["url"] for article in feed)
        self._fault(f"articles that {site.name} shows twice", [url for url, count in copies.items() if count > 1])
        self._fault(f"stored articles that {site.name} does not show", self.stored.keys() - shown)
        self._fault(f"articles that {site.name} shows and the primary lacks", shown - self.stored.keys())
        self._fault(f"articles that {site.name} shows with a title that nobody gave",
                    [each["url"] for each in feed if titles.get(each["url"]) != each["title"]])
        self._fault(f"lost articles whose link at {site.name} leads somewhere",
                    [each for each in ledger.shown.keys() - self.stored.keys() - ledger.gone
                     if site.get(f"/article/{each}", method="HEAD").status != 404])
        self._fault(f"articles that lack their picture at {site.name}",
                    [each["url"] for each in feed if each["url"] in ledger.pictured and not each["thumbnail"]])
        pictures = {urllib.parse.urlsplit(each["thumbnail"]["small"]) for each in feed if each["thumbnail"]}
        self._fault("pictures that are not in their store",
                    [url.path for url in pictures if http_request(url.port, url.path, method="HEAD").status != 200])

    def _check_votes(self, site):
        votes = self.ledger.votes
        urls = sorted({url for _, url in votes})
        expected = collections.Counter(url for (_, url), liked in votes.items() if liked)
        try:
            for voter in {voter for voter, _ in votes}:
                self.lost_votes |= {(voter.id, url) for url, (_, liked) in zip(urls, voter.sees(*urls, port=site.port))
                                    if liked != votes.get((voter, url), False)}
            miscounted = [url for url, count in zip(urls, likes.counts(site.port, *urls)) if count != expected[url]]
        except AssertionError as refusal:
            return self.faults.append(f"{site.name} does not tell its votes: {refusal}")
        self._fault(f"votes that {site.name} has wrong", self.lost_votes)
        self._fault(f"likes that {site.name} miscounts", miscounted)

    def write_off(self):
        """So that a later audit counts only its own losses."""
        for url in self.lost:
            del self.ledger.posted[url]
        self.ledger.gone |= self.ledger.shown.keys() - self.stored.keys()
