"""For you beside the chronological feed, on simulated readers.

Each likes three of the topics, opens half of what is shown of those and one in thirty of the rest, and follows nothing.
So this shows that the mix finds such a taste, and says nothing of real people's."""
import random
import statistics

from tests.bench import archive, measure
from tests.support import articles
from tests.support.reader import Reader
from tests.support.stack import Stack

READERS, VISITS, NEW_EACH_VISIT = 30, 12, 600
TOPICS = archive.CATEGORIES[:-1]


class Simulated:
    def __init__(self, stack: Stack, chance: random.Random) -> None:
        self.reader, self.chance = Reader(stack), chance
        self.reader.do("")
        self.likes: list[str] = []
        self.change_taste()

    def change_taste(self) -> None:
        self.likes = self.chance.sample([topic for topic in TOPICS if topic not in self.likes], 3)

    def odds(self, article: dict) -> float:
        return 0.5 if article["category"] in self.likes else 1 / 30

    def visit(self) -> list[dict]:
        page = self.reader.for_you()["articles"]
        for article in page:
            if self.chance.random() < self.odds(article):
                self.reader.request(f"/article/{article['id']}", headers={"User-Agent": "Firefox"})
                seconds = self.chance.randint(*((20, 200) if article["category"] in self.likes else (0, 20)))
                self.reader.do("signal", article=article["id"], kind="read", seconds=seconds)
        return page


def run() -> None:
    with Stack() as stack:
        chance = random.Random(1)
        readers = [Simulated(stack, chance) for _ in range(READERS)]
        gains, shares = [], []
        for visit in range(2 * VISITS):
            if visit == VISITS:
                for reader in readers:
                    reader.change_taste()
            articles.add_many(stack, [{"age": -(visit * NEW_EACH_VISIT + n), "categories": [chance.choice(TOPICS)]}
                                      for n in range(NEW_EACH_VISIT)], drain=False)
            stack.cli("index")
            newest = stack.get("/feed").json()["articles"]
            pages = [(reader, reader.visit()) for reader in readers]
            gains.append((sum(sum(map(reader.odds, page)) for reader, page in pages),
                          sum(sum(map(reader.odds, newest)) for reader in readers)))
            shares.append(
                statistics.mean(article["category"] in reader.likes for reader, page in pages for article in page))
        ours, plain = map(sum, zip(*gains[VISITS - 4:VISITS]))
        measure.report("simulated clicks on a page of 20, over the chronological feed's", ours / plain,
                       f"visits {VISITS - 3} to {VISITS}", at_least=1)
        for what, first in ("from an empty profile", 0), ("after a complete change of taste", VISITS):
            run_of = shares[first:first + VISITS]
            measure.report(f"visits until half the page is to their taste, {what}",
                           next((n + 1 for n, share in enumerate(run_of) if share >= 0.5), float("inf")),
                           " ".join(f"{share:.0%}" for share in run_of))
