"""Short ways for a test to add, poll and look at sources."""
import time


def add(site, url, *options):
    return site.cli_json("publisher", "add", url, *options)[0]


def poll(site, *options, **settings):
    """A forced round; settings are given as fetch_timeout=1. Gives a line for each source."""
    return site.cli_json("poll", "--force", *options, env=variables(**settings))


def run_every_job(site):
    """Once, which leaves each one's heartbeat."""
    site.cli("poll")
    site.cli("drain")


def variables(**settings):
    return {f"TIDINGS_{name.upper()}": str(value) for name, value in settings.items()}


def source_of(site, added):
    publisher = site.cli_json("publisher", "show", added["id"])[0]
    return next(source for source in publisher["sources"] if source["id"] == added["source_id"])


def seconds_until_due(site, added):
    statement = "SELECT extract(epoch FROM next_poll_at - now()) FROM source WHERE id = %s"
    return float(site.sql(statement, (added["source_id"],))[0][0])


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


def titles(site):
    return sorted(title for title, in site.sql("SELECT title FROM article"))
