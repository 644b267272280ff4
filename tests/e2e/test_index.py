"""`tidings index`: Redis gives what PostgreSQL gives, whatever happens to the articles, the workers or Redis."""
import contextlib
import random
import signal
import time

import pytest

from tests.support import articles
from tests.support.servers import redis_calls, redis_client
from tests.support.sources import wait_until
from tests.support.web import cgi, feed, ids

CAP = 2000
REGIONS = [[], ["US"], ["US-VT"], ["GB", "US"], ["US"], ["US"]]
CATEGORIES = [["general"], ["sports"], ["sports", "world"], ["sports"], ["sports"], ["sports"]]
VIEWS = [f"region={region}&category={category}"
         for region in ("all", "US", "US-VT", "GB", "JP") for category in ("", "sports", "world", "general")]


def some_articles(chance, count):
    """Their times fall on so few seconds that every page, and the cap, cuts through a tie."""
    return [{"age": chance.randrange(25), "regions": chance.choice(REGIONS), "categories": chance.choice(CATEGORIES),
             "title": f"Žižkov \"{chance.random()}\"", "summary": chance.choice([None, "", "語\\"]),
             "media": chance.choice([[], ["https://harbour.example/a.mp3", ""]])} for _ in range(count)]


def walk(site, view, limit=100):
    """Every page by cursor, and the first and last ones by number."""
    pages, cursor = [], ""
    while cursor is not None:
        pages.append(site.get(f"/feed?{view}&limit={limit}&cursor={cursor}").json())
        cursor = pages[-1]["next_cursor"]
    last = -(-CAP // limit)
    return pages + [site.get(f"/feed?{view}&limit={limit}&page={page}").json() for page in (1, 2, last - 1, last)]


def everything(site):
    menus = [site.get(f"/latest?region={region}").text for region in ("all", "GB")]
    return {view: walk(site, view) for view in VIEWS} | {"odd limit": walk(site, "region=US", 77), "menus": menus}


def assert_redis_agrees(site):
    """With the same requests answered by PostgreSQL, once Redis's copy is made unreadable."""
    client = redis_client(site.redis)
    sizes = {field: size for field, size in client.hgetall("feeds").items() if field.startswith(b"view:")}
    assert b"?" not in sizes.values() and client.hget("feeds", "format")
    from_redis = everything(site)
    known_format = client.hget("feeds", "format")
    client.hset("feeds", "format", "unknown")
    from_postgres = everything(site)
    client.hset("feeds", "format", known_format)
    assert [view for view in from_redis if from_redis[view] != from_postgres[view]] == []

    cached = {member[8:16] for key in client.keys("feed:*") for member in client.zrange(key, 0, -1)}
    assert set(client.hkeys("feeds:links")) == cached
    assert all(client.zcard(key) <= CAP for key in client.keys("feed:*"))


def stir(site, chance, changes):
    """Edits, recategorises, moves and removes articles, mostly those near the top."""
    newest = [row[0] for row in site.sql("SELECT id FROM article ORDER BY published_at DESC, id DESC")]
    with contextlib.closing(site.connect()) as connection:
        for article in chance.sample(newest, min(changes, len(newest))):
            connection.cursor().execute(*chance.choice([
                ("UPDATE article SET title = %s, url = url || '/new' WHERE id = %s", (str(chance.random()), article)),
                ("UPDATE article SET categories = %s WHERE id = %s", (chance.choice(CATEGORIES), article)),
                ("UPDATE article SET regions = %s::text[] WHERE id = %s", (chance.choice(REGIONS), article)),
                ("DELETE FROM article WHERE id = %s", (article,))]))


@pytest.fixture
def uncached(site, configure):
    configure(web_page_ttl=0)
    return site


def rebuilt(site, *options):
    return site.cli_json("index", *options)[0]["rebuilt"]


def test_redis_and_postgres_give_the_same_pages_over_ties_and_across_the_cap(uncached):
    site, chance = uncached, random.Random(3)
    articles.add_many(site, some_articles(chance, 2300))
    assert_redis_agrees(site)

    articles.add_many(site, some_articles(chance, 500), drain=False)
    stir(site, chance, 150)
    site.sql("UPDATE publisher SET name = 'Harbour Times'")
    assert not rebuilt(site)
    assert redis_client(site.redis).hget("feeds", "view:US:sports") == b"%d" % len(
        site.sql("SELECT 1 FROM placement WHERE view = 'US:sports'"))
    assert redis_client(site.redis).hget("feeds", "view:US") == b"2000+"
    assert_redis_agrees(site)

    # The cap is now exactly the end, and only PostgreSQL knows.
    site.sql("DELETE FROM article WHERE id NOT IN "
             "(SELECT id FROM article ORDER BY published_at DESC, id DESC LIMIT %s)", (CAP,))
    assert not rebuilt(site)
    assert_redis_agrees(site)


def test_a_cached_page_and_its_redirects_ask_nothing_of_postgres(uncached):
    site = uncached
    expected = articles.add_series(site, 50, regions=["GB"])
    with contextlib.closing(site.connect()) as connection:
        connection.cursor().execute("BEGIN; LOCK article, placement, publisher, click_hour")
        first = feed(site, region="GB")
        assert ids(first) + ids(feed(site, region="GB", cursor=first["next_cursor"])) == expected[:40]
        assert feed(site, region="JP")["articles"] == [] and site.get("/latest").status == 200
        assert site.get(f"/article/{expected[-1]}").status == 302
        assert site.sql("SELECT 1 FROM pg_locks WHERE NOT granted") == []


def test_without_an_indexer_no_rows_are_written(site):
    articles.add_many(site, [{}], drain=False)
    assert site.sql("SELECT count(*) FROM outbox") == [(0,)] and len(ids(feed(site))) == 1
    assert "No Redis" in site.cli("index", env={"TIDINGS_REDIS_URL": ""}).stdout
    assert site.sql("SELECT count(*) FROM deployment") == [(0,)]


def test_each_deployment_has_its_own_rows_until_it_is_abandoned(site):
    other = {"TIDINGS_REDIS_DEPLOYMENT": "west", "TIDINGS_REDIS_URL": f"unix://{site.redis.socket}?db=1"}
    site.cli("index", env=other)
    first = articles.add(site)
    assert site.sql("SELECT name FROM outbox JOIN deployment ON deployment.id = deployment_id") == [("west",)]
    site.sql("UPDATE deployment SET seen_at = now() - interval '4 days' WHERE name = 'west'")
    second = articles.add(site)
    assert site.sql("SELECT count(*) FROM outbox") == [(1,)]
    assert site.cli_json("index", env=other)[0]["rebuilt"]
    assert ids(cgi(site, "/feed", other | {"TIDINGS_DATABASE_URL": "host=/nowhere"}).json()) == [second, first]


def test_a_row_that_commits_late_is_not_skipped(site):
    articles.add(site, age=100)
    with contextlib.closing(site.connect()) as connection:
        connection.cursor().execute("BEGIN; UPDATE article SET title = 'Late'")
        articles.add(site, title="Prompt")
        connection.cursor().execute("COMMIT")
    assert not rebuilt(site)
    assert [article["title"] for article in feed(site)["articles"]] == ["Prompt", "Late"]


def test_a_follower_brings_new_articles_and_mends_an_emptied_redis(site):
    follower = site.popen("index", "--follow", "--quiet")
    client = redis_client(site.redis)
    wait_until(lambda: client.hget("feeds", "token"))
    assert feed(site)["articles"] == []
    [article] = articles.add_many(site, [{}], drain=False)
    wait_until(lambda: ids(feed(site)) == [article])
    site.redis.kill()
    site.redis.start()
    wait_until(lambda: redis_client(site.redis).zcard("feed:all") == 1)
    follower.terminate()
    assert follower.wait() == 0


@pytest.mark.parametrize("damage", [
    ["FLUSHALL"], ["DEL", "feeds"], ["DEL", "feed:GB"], ["DEL", "feeds:links"], ["ZPOPMAX", "feed:GB"]], ids=" ".join)
def test_a_damaged_redis_is_not_believed_and_is_rebuilt_once(uncached, damage):
    site = uncached
    expected = articles.add_series(site, 5, regions=["GB"])
    redis_client(site.redis).execute_command(*damage)
    assert ids(feed(site, region="GB")) == expected and site.get(f"/article/{expected[0]}").status == 302
    expected += articles.add_many(site, [{"age": 999, "regions": ["GB"]}], drain=False)
    workers = [site.popen("index", "--json") for _ in range(3)]
    assert sum('"rebuilt":true' in worker.communicate()[0] for worker in workers) == 1
    assert redis_client(site.redis).zcard("feed:GB") == redis_client(site.redis).hlen("feeds:links") == 6
    assert ids(feed(site, region="GB")) == expected


def test_a_redis_that_comes_back_from_an_old_snapshot_is_noticed(site):
    removed = articles.add(site)
    redis_client(site.redis).save()
    articles.remove(site, removed)
    kept = articles.add(site)
    try:
        site.redis.kill()
        site.redis.start()
        assert redis_client(site.redis).exists("feeds")
    finally:
        site.redis.socket.with_suffix(".rdb").unlink()
    assert rebuilt(site) and ids(feed(site)) == [kept] and site.get(f"/article/{removed}").status == 404


def test_a_rebuild_can_be_asked_for(site):
    articles.add(site)
    assert [rebuilt(site), rebuilt(site, "--rebuild"), rebuilt(site)] == [False, True, False]


def test_a_copy_that_no_indexer_confirms_gives_way_to_postgres(uncached):
    site = uncached
    old = articles.add(site)
    [new] = articles.add_many(site, [{}], drain=False)
    assert ids(feed(site)) == [old]
    redis_client(site.redis).hset("feeds", "at", int(1000 * (time.time() - 601)))
    assert ids(feed(site)) == [new, old]
    site.postgres.stop()
    assert ids(feed(site)) == [old]


def test_a_worker_that_dies_after_writing_to_redis_loses_nothing(site):
    articles.add(site, title="Old")
    site.sql("UPDATE article SET title = 'New'")
    with contextlib.closing(site.connect()) as connection:
        connection.cursor().execute("BEGIN; SELECT FROM deployment FOR UPDATE")  # the batch's last statement waits
        worker = site.popen("index")
        wait_until(lambda: site.sql("SELECT 1 FROM pg_locks WHERE NOT granted"))
        worker.kill()
        worker.wait()
    assert site.cli_json("index")[0] | {"clicks": 0} == {
        "job": "index", "articles": 1, "views_filled": 0, "clicks": 0, "searchable": 1, "rebuilt": False}
    assert feed(site)["articles"][0]["title"] == "New"


def test_a_frozen_worker_is_replaced_and_cannot_put_its_older_state_on_top(site):
    articles.add(site, title="First")
    site.sql("UPDATE article SET title = 'Second'")
    with contextlib.closing(site.connect()) as connection:
        connection.cursor().execute("BEGIN; SELECT FROM outbox FOR UPDATE")
        frozen = site.popen("index", "--quiet")
        wait_until(lambda: site.sql("SELECT 1 FROM pg_locks WHERE NOT granted"))
        frozen.send_signal(signal.SIGSTOP)
    # PostgreSQL's answer, with the second title, now waits in the frozen worker's socket.
    wait_until(lambda: site.sql("SELECT 1 FROM pg_stat_activity WHERE state = 'idle in transaction'"))
    site.sql("UPDATE article SET title = 'Third'")
    site.cli("index")
    scripts = redis_calls(site.redis, "eval")
    frozen.send_signal(signal.SIGCONT)
    frozen.wait()
    assert redis_calls(site.redis, "eval") > scripts, "it never tried to write"
    assert b"Third" in redis_client(site.redis).zrange("feed:all", 0, 0)[0]


def test_workers_killed_at_random_leave_redis_right(uncached):
    site, chance = uncached, random.Random(5)
    articles.add_many(site, some_articles(chance, 300))
    workers = [site.popen("index", "--follow", "--quiet") for _ in range(2)]
    for _ in range(12):
        articles.add_many(site, some_articles(chance, 60), drain=False)
        stir(site, chance, 20)
        time.sleep(chance.uniform(0, 0.15))
        workers.pop(chance.randrange(2)).kill()
        workers.append(site.popen("index", "--follow", "--quiet", *chance.choice([[], [], ["--rebuild"]])))
    for worker in workers:
        worker.kill()
        worker.wait()
    site.cli("index")
    assert site.sql("SELECT count(*) FROM outbox") == [(0,)]
    assert_redis_agrees(site)
