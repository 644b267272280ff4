"""The Like service at one site: votes, counts, voters, partners, and the operator's commands."""
import concurrent.futures
import contextlib
import random
import socket
import time

import pytest

from conf.stack.process import wait_until
from tests.support import likes
from tests.support.likes import Voter, counts, data, error, jwt, metrics, post
from tests.support.publisher import item, rss
from tests.support.servers import memcached_stat
from tests.support.sources import add, poll
from tests.support.web import cgi

URL, OTHER = "https://courier.example/ferry", "https://courier.example/bridge"
LIKE = 'mutation { like(url: "%s") { likes } }' % URL
VIEWER = "{ viewer { id signedIn } }"


def fresh_counts(site, *urls):
    site.memcached.empty()
    return counts(site.port, *urls)


def add_partner(site, name, *origins):
    return site.cli_json("likes", "partner", "add", name, *origins)[0]["secret"]


def test_votes_are_idempotent_and_only_a_vote_stores_anything(site):
    ann, bob = Voter(site.port), Voter(site.port)
    assert ann.sees(URL) == [(0, False)]
    assert site.likes_sql("SELECT count(*) FROM entity") == [(0,)]
    assert [ann.vote(URL), ann.vote(URL), bob.vote(URL), bob.vote(URL, False), bob.vote(URL, False)] == [1, 1, 2, 1, 1]
    assert ann.sees(URL, OTHER) == [(1, True), (0, False)] and bob.sees(URL) == [(1, False)]
    assert bob.vote(OTHER, False) == 0


def test_spellings_of_an_address_are_one_entity(site):
    same = ["http://courier.example/ferry", "https://COURIER.Example:443/ferry#comments",
            f"{URL}?utm_source=x&fbclid=1", "https://www.courier.example/ferry/", " https://courier.example/%66erry"]
    different = ["https://courier.example/Ferry", f"{URL}?page=2", "https://courier.example:8443/ferry", f"{URL}#/a"]
    Voter(site.port).vote(same[1])
    assert counts(site.port, *same, *different) == [1] * len(same) + [0] * len(different)
    assert data(post(site.port, '{ entity(url: "%s?utm_medium=a#top") { url } }' % URL))["entity"]["url"] == URL
    for bad in "javascript:alert(1)", "", "/ferry", f"{URL}\0", f"{URL}/{'x' * 4096}":
        reply = post(site.port, likes.READ, {"urls": [URL, bad]})
        assert "not an http or https address" in error(reply, 200, "BAD_USER_INPUT") and reply.json()["data"] is None


def test_a_voter_sees_their_vote_at_once_and_others_within_two_seconds(site):
    ann = Voter(site.port)
    assert counts(site.port, URL) == [0]
    ann.vote(URL)
    voted = time.monotonic()
    assert ann.sees(URL) == [(1, True)]
    time.sleep(max(0, voted + 2 - time.monotonic()))
    assert counts(site.port, URL) == [1]


def test_an_acknowledged_vote_outlives_a_crash_of_everything(site):
    ann = Voter(site.port)
    ann.vote(URL)
    for part in site.postgres, site.memcached, site.likes:
        part.kill()
    site.start()
    assert ann.sees(URL) == [(1, True)]


def test_a_page_is_one_multi_get_and_one_query_however_it_is_aliased(site):
    ann = Voter(site.port)
    fields = " ".join(f'a{n}: entity(url: "{URL}/{n % 20}") {{ ...E }} '
                      f'b{n}: entities(urls: ["{URL}/{n % 20}", "{URL}/0"]) {{ n: likes ...E }}' for n in range(30))
    query = f"{{ viewer {{ id }} {fields} }} fragment E on Entity {{ likes liked }}"

    def statements_for(token):
        before = site.postgres.log.stat().st_size
        logged = {"TIDINGS_LIKES_DATABASE": site.postgres.url_of("likes", "tidings") + "&options=-clog_statement%3Dall"}
        data(likes.cgi(site, query, token=token, env=logged))
        log = site.postgres.log.read_bytes()[before:]
        return log.count(b"LOG:  execute ") - log.count(b"FROM schema_migration")  # that is once a connection

    gets = memcached_stat(site.memcached, "cmd_get")
    assert statements_for(ann.token) == 1
    assert memcached_stat(site.memcached, "cmd_get") - gets == 20
    assert statements_for(ann.token) == 1
    assert wait_until(lambda: statements_for(None) == 0, 20)


def test_voters_do_not_wait_for_each_other_and_an_entity_keeps_few_rows(site):
    voters = [Voter(site.port) for _ in range(12)]
    voters[0].vote(URL)
    with contextlib.closing(site.connect(site.postgres.likes_url)) as holder:
        holder.cursor().execute("BEGIN; SELECT FROM tally FOR UPDATE")
        assert voters[1].vote(URL) == 2

    def play(seed):
        chance = random.Random(seed)
        for _ in range(40):
            chance.choice(voters).vote(URL, chance.random() < 0.6)

    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        list(pool.map(play, range(4)))
    assert fresh_counts(site, URL) == [sum(voter.sees(URL)[0][1] for voter in voters)]
    assert site.likes_sql("SELECT count(*) <= 8 FROM tally") == [(True,)]


@pytest.mark.parametrize("damage", ["TRUNCATE tally", "TRUNCATE standing, tally",
                                    "UPDATE standing SET liked = NOT liked;"
                                    "INSERT INTO standing SELECT gen_random_uuid(), id, now(), true FROM entity;"
                                    "UPDATE tally SET likes = 7"])
def test_counts_are_rebuilt_from_the_votes(site, damage):
    ann, bob = Voter(site.port), Voter(site.port)
    for voter, url, liked in (ann, URL, True), (bob, URL, True), (ann, OTHER, True), (bob, OTHER, False):
        voter.vote(url, liked)
    site.likes_sql(damage)
    Voter(site.port).vote(URL)
    assert site.cli_json("likes", "rebuild") == [{"corrected": 2}]
    assert bob.sees(URL, OTHER) == [(3, True), (1, False)]
    assert site.cli_json("likes", "rebuild") == [{"corrected": 0}]


def test_a_site_that_is_renamed_keeps_its_votes(site):
    ann = Voter(site.port)
    ann.vote(URL)
    try:
        site.cli("likes", "migrate", env={"TIDINGS_LIKES_SITE": "eu-west"})
        assert ann.vote(OTHER) == 1  # from a process that still has the old name
        assert site.likes_sql("SELECT site FROM vote UNION SELECT site FROM entity") == [("eu-west",)]
    finally:
        site.cli("likes", "migrate")
    assert ann.sees(URL, OTHER) == [(1, True), (1, True)]
    assert "likes.site" in site.cli("likes", "migrate", env={"TIDINGS_LIKES_SITE": "EU West"}, check=False).stderr


def test_a_token_must_be_ours_and_no_cookie_is_set(site):
    reply = post(site.port, 'mutation { createViewer { token signedIn } like(url: "%s") { likes } }' % URL)
    made = data(reply)
    assert (made["like"]["likes"], made["createViewer"]["signedIn"], reply.headers["Set-Cookie"]) == (1, False, None)
    token = made["createViewer"]["token"]
    assert data(post(site.port, VIEWER)) == {"viewer": None}
    assert "createViewer" in error(post(site.port, LIKE), 200, "UNAUTHENTICATED")
    for bad in token[::-1], token[:-1], token + "A", "x", "a.b.c":
        error(post(site.port, VIEWER, token=bad), 401, "UNAUTHENTICATED")
    error(likes.cgi(site, VIEWER, token=token, env={"TIDINGS_LIKES_SECRET": "another secret, long enough"}), 401,
          "UNAUTHENTICATED")


def test_a_vote_follows_a_partners_user(site):
    secret, rival = add_partner(site, "courier"), add_partner(site, "rival")
    time.sleep(0.06)  # a list of partners as new as this is not read again
    Voter(site.port, jwt(secret, iss="courier", sub="42")).vote(URL)
    elsewhere = jwt(secret, iss="courier", sub=42, aud=["tidings-likes"], nbf=int(time.time()))
    assert Voter(site.port, elsewhere).sees(URL) == [(1, True)]
    assert data(post(site.port, VIEWER, token=elsewhere))["viewer"]["signedIn"]
    assert Voter(site.port, jwt(rival, iss="rival", sub="42")).sees(URL) == [(1, False)]
    good = {"iss": "courier", "sub": "42"}
    for token, words in [(jwt(rival, **good), "not signed with"), (jwt(secret, {"alg": "none"}, **good), "HS256"),
                         (jwt(secret, **good).rsplit(".", 1)[0], "not signed with"),
                         (jwt(secret, **good, exp=time.time() - 100), "expired"),
                         (jwt(secret, **good, exp=None), "exp"),
                         (jwt(secret, **good, exp="never"), "exp"), (jwt(secret, **good, aud="shop"), "aud"),
                         (jwt(secret, **good, nbf=time.time() + 500), "not valid yet"),
                         (jwt(secret, iss="courier"), "sub"), (jwt(secret, iss="nobody", sub="42"), "iss")]:
        assert words in error(post(site.port, VIEWER, token=token), 401, "UNAUTHENTICATED")

    assert site.cli_json("likes", "erase", "courier:42") == [{"erased": 1}]
    assert site.likes_sql("SELECT FROM vote UNION ALL SELECT FROM standing") == [] and fresh_counts(site, URL) == [0]
    assert site.cli_json("likes", "partner", "add", "courier", "--new-secret")[0]["secret"] != secret
    error(likes.cgi(site, VIEWER, token=elsewhere), 401, "UNAUTHENTICATED")


def test_only_our_pages_and_partners_may_call_from_a_browser(site):
    add_partner(site, "courier", "Courier.example/", "https://*.blogs.example:443", "http://shop.example:8080")
    time.sleep(0.06)
    for origin in (site.url, "https://courier.example", "https://a.b.blogs.example", "https://blogs.example",
                   "http://shop.example:8080"):
        assert post(site.port, VIEWER, headers={"Origin": origin}).headers["Access-Control-Allow-Origin"] == origin
        asked = site.get("/likes/graphql", {"Origin": origin, "Access-Control-Request-Method": "POST"}, "OPTIONS")
        assert asked.status == 204 and "Authorization" in asked.headers["Access-Control-Allow-Headers"]
    for origin in ("http://courier.example", "https://courier.example.evil.example", "https://evilblogs.example",
                   "null", "https://a.blogs.example:444", "http://shop.example"):
        reply = post(site.port, LIKE, headers={"Origin": origin})
        assert "partner add" in error(reply, 403, "FORBIDDEN") and "Access-Control-Allow-Origin" not in reply.headers

    site.cli("likes", "partner", "remove", "courier", "courier.example", "https://*.blogs.example")
    assert site.cli_json("likes", "partner", "list") == [{"name": "courier", "origins": ["http://shop.example:8080"]}]
    site.cli("likes", "partner", "remove", "courier")
    assert site.cli_json("likes", "partner", "list") == []
    assert likes.cgi(site, VIEWER, env={"HTTP_ORIGIN": "http://shop.example:8080"}).status == 403


def test_each_client_has_its_allowances_which_are_not_the_news_sites(site):
    def call(query, client, token=None):
        return likes.cgi(site, query, token=token, env={
            "TIDINGS_LIKES_VOTER_RATE": 2, "TIDINGS_LIKES_VOTE_RATE": 3, "REMOTE_ADDR": client})

    create = "mutation { createViewer { token } }"
    token = [data(call(create, "192.0.2.1"))["createViewer"]["token"] for _ in range(2)][0]
    assert "2 new voters a minute" in error(call(create, "192.0.2.1"), 429, "RATE_LIMITED")
    data(call(create, "192.0.2.2"))
    reply = call("mutation { %s }" % " ".join(f'a{n}: like(url: "{URL}/{n}") {{ likes }}' for n in range(5)),
                 "192.0.2.1", token)
    assert "3 votes a minute" in error(reply, 429, "RATE_LIMITED") and int(reply.headers["Retry-After"]) > 0
    assert site.likes_sql("SELECT count(*) FROM vote") == [(3,)]

    one_request = {"TIDINGS_LIMITS_RATE": 1, "REMOTE_ADDR": "192.0.2.3"}
    assert [likes.cgi(site, VIEWER, env=one_request).status for _ in range(2)] == [200, 429]
    assert cgi(site, "/feed", one_request).status == 200


def test_the_operator_voids_a_voter_or_a_period(site):
    ann, bot = Voter(site.port), Voter(site.port)
    ann.vote(URL)
    for url in URL, OTHER:
        bot.vote(url)
    assert site.cli_json("likes", "voters", "--since", "1h", "--limit", 1) == [{"id": bot.id, "likes": 2}]
    assert site.cli_json("likes", "void", "--voter", bot.id, "--dry-run") == [{"would_void": 2}]
    assert site.cli_json("likes", "void", "--voter", bot.id) == [{"voided": 2}]
    assert bot.sees(URL, OTHER) == [(1, False), (0, False)]

    # More votes, in one transaction, than PostgreSQL has advisory locks.
    site.likes_sql("INSERT INTO vote SELECT gen_random_uuid(), (SELECT id FROM entity WHERE url = %s), "
                   "timestamptz '2020-01-01Z' + n * interval '1 s', true, 'main' FROM generate_series(0, 19999) AS n",
                   [URL])
    assert fresh_counts(site, URL) == [20001]
    period = "--since", "2020-01-01T00:01Z", "--until", "2020-01-02"
    assert site.cli_json("likes", "void", *period) == [{"voided": 19940}]
    assert fresh_counts(site, URL) == [61] and site.likes_sql("SELECT count(*) FROM tally") == [(2,)]
    assert site.cli_json("likes", "status")[0]["likes"] == 61


@pytest.mark.parametrize("arguments, words", [
    (["void"], "--voter"), (["void", "--since", "yesterday"], '"yesterday"'), (["erase", "0" * 32], "neither"),
    (["void", "--voter", ""], "neither"), (["void", "--since", "1h", "--until", "2h"], "before --until"),
    (["partner", "add", "Bad Name"], "NAME"), (["partner", "add", "a", "https://a.example/page"], "not an origin"),
    (["partner", "add", "a", "*"], "not an origin"), (["partner", "show"], "add, list or remove"),
])
def test_a_wrong_call_is_named(stack, arguments, words):
    done = stack.cli("likes", *arguments, check=False)
    assert done.returncode == 2 and words in done.stderr


def test_a_partner_lists_its_own_most_liked(site):
    secret = add_partner(site, "courier", "https://www.courier.example", "https://*.blogs.example")
    time.sleep(0.06)
    voters = [Voter(site.port) for _ in range(4)]
    blog = "https://ann.blogs.example/post"
    strangers = {"https://notblogs.example/": 4, "https://m.courier.example/": 4}
    for url, count in (strangers | {URL: 3, blog: 2, OTHER: 1}).items():
        for voter in voters[:count]:
            voter.vote(url)
    voters[0].vote(OTHER, False)
    site.likes_sql("UPDATE vote SET stamp = stamp - interval '9 days' WHERE voter <> %s", [voters[0].id])

    def top(arguments):
        reply = post(site.port, "{ mostLiked%s { url likes } }" % arguments,
                     token=jwt(secret, iss="courier", scope="reports"))
        return [(each["url"], each["likes"]) for each in data(reply)["mostLiked"]]

    assert top("") == [(URL, 3), (blog, 2)] and top("(first: 1)") == [(URL, 3)]
    assert top("(days: 7)") == [(blog, 1), (URL, 1)]
    assert site.cli_json("likes", "top", "--partner", "courier", "--limit", 1) == [{"url": URL, "likes": 3}]
    assert len(site.cli_json("likes", "top")) == 4
    for token in None, voters[0].token, jwt(secret, iss="courier", sub="42"):
        error(post(site.port, "{ mostLiked { url } }", token=token), 200, "FORBIDDEN")


def test_it_has_its_own_metrics_which_are_not_public(site):
    Voter(site.port).vote(URL)
    post(site.port, "{ nothing }")
    figures = metrics(site.port)
    assert [figures[name] for name in ('votes_total{vote="like"}', "voters_total", 'requests_total{outcome="refused"}',
                                       "request_seconds_count", "database_up")] == [1, 1, 1, 3, 1]
    assert site.get("/likes/metrics", {"X-Forwarded-For": "192.0.2.1"}).status == 403
    for client, key, status in ("192.0.2.1", None, 403), ("192.0.2.1", "key", 200), ("127.0.0.1", "other", 403):
        assert likes.cgi(site, "", token="key", env={"REQUEST_METHOD": "GET", "REQUEST_URI": "/likes/metrics",
                                                     "REMOTE_ADDR": client,
                                                     "TIDINGS_LIKES_METRICS_KEY": key}).status == status


def test_it_needs_nothing_of_the_news_site_and_no_cache(site):
    alone = {"TIDINGS_CONF": "/dev/null", "TIDINGS_LIKES_DATABASE": site.postgres.likes_url,
             "TIDINGS_LIKES_SECRET": "a secret of sixteen characters", "TIDINGS_LIKES_URL": "https://likes.example",
             "TIDINGS_WEB_SHARED_FILE": site.state / "run/shared", "REQUEST_URI": "/graphql"}
    site.cli("likes", "migrate", env=alone)
    data(likes.cgi(site, 'mutation { createViewer { id } like(url: "%s") { likes } }' % URL, env=alone))
    assert data(likes.cgi(site, likes.READ, {"urls": URL}, env=alone))["entities"][0]["likes"] == 1
    site.memcached.freeze()
    assert data(likes.cgi(site, likes.READ, {"urls": URL}, env={"TIDINGS_MEMCACHED_TIMEOUT": 0.05}))["entities"]
    done = site.cli("migrate", env={"TIDINGS_DATABASE_URL": site.postgres.likes_url}, check=False)
    assert "a database of its own" in done.stderr


def test_the_news_site_answers_while_the_service_is_stuck_frozen_or_dead(site, tmp_path):
    def news_is_well():
        return [site.get(path).status for path in ("/feed", "/latest", "/readyz")] == [200] * 3

    hasty = {"TIDINGS_DATABASE_TIMEOUT": 0.3, "TIDINGS_LIKES_LOG_FILE": tmp_path / "log"}
    with contextlib.closing(site.connect(site.postgres.likes_url)) as holder:
        holder.cursor().execute("BEGIN; LOCK tally")
        reply = likes.cgi(site, likes.READ, {"urls": URL}, env=hasty)
        assert "PostgreSQL" not in error(reply, 503, "SERVICE_UNAVAILABLE")
        assert "PostgreSQL" in (tmp_path / "log").read_text()
        assert news_is_well()
    assert wait_until(lambda: post(site.port, likes.READ, {"urls": URL}).status == 200, 20)

    site.likes.freeze()
    with contextlib.ExitStack() as waiting:
        for _ in range(100):
            client = waiting.enter_context(socket.create_connection(("127.0.0.1", site.port)))
            client.sendall(b"GET /likes/healthz HTTP/1.1\r\nHost: a\r\n\r\n")
        assert news_is_well()
    site.likes.kill()
    assert news_is_well() and site.get("/likes/healthz").status >= 500
    site.likes.start()
    assert wait_until(lambda: site.get("/likes/healthz").status == 200, 20)  # lighttpd shuns it for up to a second


def test_likes_become_attention_once_and_can_be_taken_back(site, web):
    add(site, web.serve("/feed", rss([item(URL, "Ferry"), item(OTHER, "Bridge")])))
    poll(site)

    def attention():
        assert [job.wait() for job in [site.popen("likes", "sync") for _ in range(2)]] == [0, 0]
        return site.sql("SELECT title, sum(clicks) FROM attention_hour JOIN article ON id = article_id GROUP BY 1")

    ann, bob = Voter(site.port), Voter(site.port)
    for voter, url in (ann, URL), (bob, "http://www.courier.example/ferry#top"), (bob, "https://elsewhere.example/"):
        voter.vote(url)
    assert attention() == [("Ferry", 6)]
    bob.vote(URL, False)
    assert attention() == [("Ferry", 3)]
    for database in "", "host=/nonexistent":
        assert not site.cli_json("likes", "sync", env={"TIDINGS_LIKES_DATABASE": database})[0]["likes_read"]
    assert site.sql("SELECT sum(clicks) FROM attention_hour") == [(3,)]
    site.cli("likes", "erase", ann.id)
    assert attention() == [("Ferry", 0)]
