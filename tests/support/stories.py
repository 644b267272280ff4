"""Coverage for tests of stories: articles by named publishers, some minutes ago."""
import datetime

from tests.support import articles

FERRY = ["Ferry Marigold runs aground off Skarvik with 240 aboard",
         "Passengers rescued after ferry Marigold runs aground near Skarvik",
         "Skarvik ferry Marigold aground: all 240 passengers are safe",
         "Tugs sent to Skarvik to free the grounded ferry Marigold",
         "Captain of the ferry Marigold is questioned in Skarvik"]
BUDGET = ["Chancellor Okonjo raises the fuel duty in her autumn budget",
          "Autumn budget: Okonjo puts fuel duty up",
          "Drivers angry as Okonjo budget lifts fuel duty"]


def ago(minutes):
    return datetime.datetime.now(datetime.timezone.utc) - datetime.timedelta(minutes=minutes)


def unrelated(number):
    """A headline that shares no word with another number's."""
    return " ".join(f"{word}{number}x" for word in ("alder", "birch", "cedar", "damson"))


def publish(site, rows, drain=True):
    """Each row is (publisher's name, title, minutes ago), perhaps with a dict of other columns. Returns the ids."""
    known = dict(site.sql("SELECT name, id FROM publisher"))
    for name in dict.fromkeys(row[0] for row in rows):
        known[name] = known.get(name) or articles.add_publisher(site, name)
    return articles.add_many(site, [{"publisher_id": known[name], "title": title, "published_at": ago(minutes),
                                     "language": "en"} | dict(*more) for name, title, minutes, *more in rows], drain)


def cover(site, titles, minutes, drain=True, **columns):
    """One publisher for each title, a minute apart."""
    return publish(site, [(f"Paper {n}", title, minutes - n, columns) for n, title in enumerate(titles)], drain)


def page(site, query=""):
    reply = site.get(f"/stories?{query}")
    assert reply.status == 200, reply.text
    return reply.json()


def ranked(site, query=""):
    return [story["id"] for story in page(site, query)["stories"]]
