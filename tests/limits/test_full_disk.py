"""When a disk fills, what was acknowledged stays, writes say why they fail, reads go on, and room mends it all."""
import io
import itertools
import random

import psycopg2
import pytest
from PIL import Image

from tests.limits.disk import Disk
from tests.support import articles, likes, pictures, providers
from tests.support.console import Api
from tests.support.publisher import Reply, item, rss
from tests.support.reader import Reader
from tests.support.sources import add, source_of, titles, wait_until
from tests.support.stack import PATIENT, Stack
from tests.support.web import feed, ids, problem
from tests.support.webhook import Poster

FULL = "disk is full"
ROUNDS = 12  # more than any queue has attempts
LIKE = "mutation($url: String!) { like(url: $url) { likes } }"


@pytest.fixture(scope="module")
def stack():
    """Its .database_disk holds PostgreSQL's tables and its log, and its .picture_disk the thumbnails."""
    stack = Stack(PATIENT)
    stack.database_disk = Disk(stack.postgres.folder, 160)
    stack.picture_disk = Disk(stack.state / "pictures", 4)
    try:
        stack.start()
        yield stack
    finally:
        stack.private.stop()
        stack.database_disk.unmount()
        stack.picture_disk.unmount()
        stack.close()


@pytest.fixture
def site(stack):
    stack.reset()
    stack.sql("VACUUM")  # so that the rows of one test leave no room for the next
    yield stack
    stack.database_disk.free()
    stack.picture_disk.free()


def noise(seed, size=1500):
    """Text that PostgreSQL cannot compress."""
    return random.Random(seed).randbytes(size // 2).hex()


def until_refused(write):
    """Gives the numbers of the writes that were acknowledged, and the reply to the first that was not."""
    for number in range(5000):
        if (reply := write(number)).status >= 300:
            return range(number), reply
    pytest.fail("the disk never filled")


def leave_room_in_the_queues(site):
    """As on a site that has run for a while: a task can then be claimed, though its work has nowhere to go."""
    site.sql("INSERT INTO task (queue, subject) SELECT queue, -2 FROM generate_series(1, 1500), "
             "(SELECT DISTINCT queue FROM task) AS busy")
    site.sql("INSERT INTO task (queue, subject) VALUES ('last', -1); DELETE FROM task WHERE subject = -2")
    site.sql("VACUUM task")
    site.sql("DELETE FROM task WHERE subject = -1")


def fail_many_times(site, *command, env=None):
    for _ in range(ROUNDS):
        done = site.cli(*command, env=env, check=False)
        assert site.sql("SELECT queue, result FROM task WHERE state = 'dead'") == []
        assert done.returncode == 1 and FULL in done.stderr, done.stderr


def posting(poster, number):
    return {"url": poster.url(f"/{number}"), "title": f"Ferry {number}", "content": noise(number)}


def check_reads(site, newest):
    assert ids(feed(site, region="all"))[0] == newest
    assert site.get(f"/article/{newest}").status == 302
    for path in "/", "/latest", "/stories", "/search?q=story&region=all", "/readyz":
        assert site.get(path).status == 200, path


def test_webhooks_are_refused_or_kept_and_reads_go_on(site, web):
    poster = Poster(site, web)
    [old] = articles.add_many(site, [{}])
    site.database_disk.fill()
    taken, refusal = until_refused(lambda number: poster.post(posting(poster, number)))
    assert FULL in problem(refusal, 503) and refusal.headers["Retry-After"]
    site.memcached.empty()
    check_reads(site, old)
    site.redis.stop()
    site.forget_shared()
    check_reads(site, old)
    site.redis.start()

    site.database_disk.free()
    assert poster.publish(posting(poster, len(taken))) == ["added"]
    assert titles(site) == sorted(["Story 0", *(f"Ferry {number}" for number in range(len(taken) + 1))])


def test_every_other_write_names_the_cause(site):
    [article] = articles.add_many(site, [{}])
    api, voter = Api(site), likes.Voter(site.port)
    site.database_disk.fill()
    readers, no_profile = until_refused(lambda number: Reader(site).post("save", article=article))
    rules, no_rule = until_refused(lambda number: api.request(
        "POST", "/api/rules", f'{{"title": "{noise(number, 190)}", "label": "sponsored"}}'))
    votes, no_vote = until_refused(lambda number: likes.post(
        site.port, LIKE, {"url": f"https://courier.example/{noise(number)}"}, voter.token))
    assert FULL in problem(no_profile, 503) and FULL in problem(no_rule, 503)
    assert FULL in likes.error(no_vote, 503, "SERVICE_UNAVAILABLE")
    urls = [f"https://courier.example/{noise(number)}" for number in range(len(votes) + 1)]
    assert likes.counts(site.port, *urls) == [1] * len(votes) + [0]

    site.database_disk.free()
    assert site.sql("SELECT count(*) FROM reader") == [(len(readers),)]
    assert len(api.get("/api/rules")["rules"]) == len(rules)
    assert voter.vote(urls[-1]) == 1


def test_a_push_outlasts_any_number_of_rounds(site, web):
    poster = Poster(site, web)
    receipt = poster.post([posting(poster, number) for number in range(100)]).json()["status_url"]
    leave_room_in_the_queues(site)
    site.database_disk.fill()
    fail_many_times(site, "ingest")
    site.database_disk.free()
    site.cli("drain")
    assert [entry["fate"] for entry in site.get(receipt).json()["items"]] == ["added"] * 100


def test_a_job_that_follows_goes_on_by_itself(site, web):
    poster = Poster(site, web)
    assert poster.post([posting(poster, number) for number in range(100)]).status == 202
    leave_room_in_the_queues(site)
    site.database_disk.fill()
    job = site.popen("ingest", "--follow")
    assert FULL in job.stderr.readline()
    site.database_disk.free()
    wait_until(lambda: len(titles(site)) == 100)


def test_a_feed_is_neither_blamed_nor_taken_for_read(site, web):
    added = add(site, web.serve("/feed", rss()))
    web.replies["/feed"] = Reply(rss([item(f"https://courier.example/{n}", f"Ferry {n}", summary=noise(n, 380))
                                      for n in range(200)]), headers={"ETag": '"1"'})
    site.database_disk.fill()
    done = site.cli("poll", "--force", check=False)
    assert done.returncode == 1 and FULL in done.stderr, done.stderr
    site.database_disk.free()
    assert source_of(site, added)["failures"] == 0
    site.sql("UPDATE source SET leased_until = DEFAULT")  # as time would
    site.cli("poll", "--force")
    assert len(titles(site)) == 200


@pytest.mark.parametrize("job", ["index", "rank"])
def test_articles_reach_search_and_stories_afterwards(site, job):
    site.cli("drain")
    articles.add_many(site, [{"title": f"Ferry {noise(n, 20)}", "summary": noise(n, 380), "published_at": "now"}
                             for n in range(100)], drain=False)
    leave_room_in_the_queues(site)
    site.database_disk.fill()
    fail_many_times(site, job)
    site.database_disk.free()
    site.cli("drain")
    found = site.get("/search?q=ferry&region=all&limit=100").json()["articles"]
    assert len(found) == 100 and all(article["story_id"] for article in found)


def campaign_with_no_room(site, gateway, people):
    site.env |= gateway.settings
    providers.create(site, "gateway", "--to", people[0])
    site.cli("send")  # makes the rows that a sender needs before it claims
    gateway.taken.clear()
    campaign = providers.create(site, "gateway")
    site.cli("send", "--role", "generator")
    site.sql("TRUNCATE tally")  # so that recording a batch needs a new page
    leave_room_in_the_queues(site)
    site.database_disk.fill()
    return campaign


def test_a_campaign_reaches_everyone_once(site):
    people = providers.addresses(1200)
    providers.subscribe(site, people)
    with providers.Gateway() as gateway:
        campaign = campaign_with_no_room(site, gateway, people)
        fail_many_times(site, "send")
        site.database_disk.free()
        site.cli("send")
    assert providers.counts(site, campaign) == {"sent": len(people)}
    assert len({message["id"] for message in gateway.taken}) == len(people)


def test_a_sender_that_follows_finishes_once_there_is_room(site):
    people = providers.addresses(1200)
    providers.subscribe(site, people)
    with providers.Gateway() as gateway:
        campaign = campaign_with_no_room(site, gateway, people)
        job = site.popen("send", "--follow")
        assert FULL in job.stderr.readline()
        site.database_disk.free()
        wait_until(lambda: providers.counts(site, campaign) == {"sent": len(people)})
    assert len({message["id"] for message in gateway.taken}) == len(people) and job.poll() is None


def test_a_full_log_stops_postgresql_and_loses_nothing(site, web):
    poster = Poster(site, web)
    [old] = articles.add_many(site, [{}])
    for number in range(3):
        assert poster.post(posting(poster, number)).status == 202
    site.database_disk.fill()
    with pytest.raises(psycopg2.Error):
        for _ in range(20):  # past the segments that it has in stock
            site.sql("SELECT pg_logical_emit_message(true, '', ''), pg_switch_wal()")
    assert "No space left on device" in site.postgres.log.read_text().rpartition("PANIC")[2]
    taken, refusal = until_refused(lambda number: poster.post(posting(poster, 3 + number)))
    assert problem(refusal, 503) and refusal.headers["Retry-After"]
    assert ids(feed(site, region="all")) == [old] and site.get(f"/article/{old}").status == 302

    site.database_disk.free()
    site.postgres.start()
    wait_until(lambda: poster.post(posting(poster, 3 + len(taken))).status == 202)
    site.cli("drain")
    assert titles(site) == sorted(["Story 0", *(f"Ferry {number}" for number in range(len(taken) + 4))])


def check_pictures(site):
    """All that the feed offers are whole. Gives the number of articles that have one."""
    site.cli("index")
    site.forget_shared()
    offered = [article["thumbnail"] for article in feed(site, region="all", limit=100)["articles"]]
    for thumbnail, (name, size) in itertools.product(filter(None, offered), pictures.SIZES.items()):
        assert Image.open(io.BytesIO(site.get(thumbnail[name]).body)).convert("RGB").size == size
    return sum(map(bool, offered))


@pytest.mark.parametrize("room", [0, 140_000, 152_000])
def test_pictures_wait_for_room_on_their_disk(site, web, room):
    """With room, the job's own trial of the disk passes, and it runs out between the files of a picture."""
    folder = site.picture_disk.folder
    pictures.add(site, web, *(pictures.photo(room + seed) for seed in range(12)))
    site.picture_disk.fill(leaving=room)
    for _ in range(ROUNDS):
        done = site.cli("thumbs", check=False)
        assert done.returncode == 1 and "(pictures.folder): No space left on device" in done.stderr, done.stderr
    assert (0 < check_pictures(site) < 12) == bool(room)
    for path in pictures.paths_in(folder):
        Image.open(folder / path).load()

    site.picture_disk.free()
    site.cli("thumbs")
    assert check_pictures(site) == 12 and pictures.reasons(site) == {}


def test_pictures_wait_for_room_in_the_database(site, web):
    pictures.add(site, web, *(pictures.photo(seed) for seed in range(3)))
    leave_room_in_the_queues(site)
    site.database_disk.fill()
    fail_many_times(site, "thumbs")
    site.database_disk.free()
    site.cli("thumbs")
    assert check_pictures(site) == 3 and pictures.reasons(site) == {}


def test_a_server_that_has_no_room_for_a_session_is_said_to_be_full(site):
    for path in site.postgres.data.glob("base/*/pg_internal.init"):
        path.unlink()  # as the server does when a catalogue changes
    site.database_disk.fill()
    done = site.cli("status", check=False)
    assert FULL in done.stderr and "init file" in done.stderr, done.stderr


def test_a_backup_that_does_not_fit_leaves_no_file(site):
    site.picture_disk.fill(leaving=8192)
    before = pictures.paths_in(site.picture_disk.folder)
    done = site.cli("backup", site.picture_disk.folder / "site.tar", check=False)
    assert done.returncode == 1 and "No space left on device" in done.stderr, done.stderr
    assert pictures.paths_in(site.picture_disk.folder) == before
