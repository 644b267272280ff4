"""Three sites, each with a real PostgreSQL and its own Like service, sharing their votes."""
import concurrent.futures
import contextlib
import random
import shutil

import pytest

from conf.stack import net
from conf.stack.lighttpd import Lighttpd
from conf.stack.postgres import Postgres
from conf.stack.process import wait_until
from conf.stack.programs import FastCgi
from tests.support.likes import Voter, counts, jwt, metrics
from tests.support.servers import running

pytestmark = pytest.mark.lengthy

URLS = [f"https://courier.example/{number}" for number in range(6)]
SETTINGS = {"wal_level": "logical", "wal_retrieve_retry_interval": "50ms", "wal_writer_delay": "10ms", "fsync": "off",
            "shared_buffers": "16MB", "max_logical_replication_workers": "7", "max_worker_processes": "12"}


class Database(Postgres):
    """A copy of the stack's cluster, which is quicker to make than a new one."""

    def __init__(self, stack, name):
        super().__init__(stack.private.state, f"pg-{name}", stack.env, SETTINGS)
        self.original = stack.postgres

    def create_cluster(self, descriptor, folder):
        self._run([self.program("pg_basebackup"), "--dbname", self.original.url, "--pgdata", f"{folder}/data",
                   "--checkpoint=fast", "--no-sync", "--no-manifest"], descriptor)


class Site:
    def __init__(self, stack, name, postgres, skew):
        self.stack, self.name, self.postgres, self.port = stack, name, postgres, net.free_port()
        self.admin, self.address = postgres.url_of("likes", "tidings"), postgres.url_of("likes", "likes_peer")
        self.env = {"TIDINGS_LIKES_DATABASE": postgres.likes_url, "TIDINGS_LIKES_SITE": name,
                    "TIDINGS_MEMCACHED_SERVERS": "", "TIDINGS_WEB_SHARED_FILE": f"{stack.state}/run/{name}"}
        self.service = FastCgi(stack.private.state, f"likes-{name}", stack.env | self.env,
                               stack.build / "tidings-likes.fcgi")
        self.web = Lighttpd(stack.private.state, f"web-{name}", stack.env, self.port, self.service)
        self.cli("migrate")
        self.sql("CREATE ROLE likes_peer LOGIN REPLICATION IN ROLE pg_read_all_data")
        # A vote's time is its database's now(), which this one hides.
        self.sql(f"CREATE FUNCTION public.now() RETURNS timestamptz RETURN pg_catalog.now() + interval '{skew}';"
                 "ALTER DATABASE likes SET search_path = public, pg_catalog")

    def sql(self, statement, params=None):
        return self.stack.sql(statement, params, self.admin)

    def cli(self, *arguments):
        return self.stack.cli_json("likes", *arguments, env=self.env)

    def refusal(self, *arguments, **env):
        done = self.stack.cli("likes", *arguments, env=self.env | env, check=False)
        assert done.returncode == 1
        return done.stderr

    def link(self, sites, *options):
        return self.cli("link", "--admin", self.admin, *(site.address for site in sites), *options)

    def listen(self, others, on):
        for other in others:
            link = f"likes_{other.name}__{self.name}".replace("-", "_")
            self.sql(f"ALTER SUBSCRIPTION {link} {'ENABLE' if on else 'DISABLE'}")
            workers = "SELECT FROM pg_stat_subscription WHERE subname = %s AND pid > 0"
            assert on or wait_until(lambda: not self.sql(workers, [link]), 30)

    def rows(self):
        return self.sql("SELECT * FROM vote ORDER BY 1, 2, site"), self.sql("SELECT * FROM command_done ORDER BY 1, 2")


@pytest.fixture(scope="module")
def sites(stack):
    databases = [Database(stack, name) for name in "abc"]
    stack.reset()
    with contextlib.ExitStack() as started:
        for database in databases:
            started.callback(shutil.rmtree, database.folder)
        started.enter_context(running(*databases))
        made = [Site(stack, *each) for each in zip(["a", "eu-west", "c"], databases, ["0 s", "1 hour", "-1 hour"])]
        started.enter_context(running(*(server for site in made for server in (site.service, site.web))))
        Voter(made[0].port).vote("https://courier.example/before")
        for number, site in enumerate(made):  # a copy's slot is named by ids, which clones would have in common
            site.sql("SELECT lo_unlink(lo_create(0)) FROM generate_series(1, %s)", [100 * number])
        with concurrent.futures.ThreadPoolExecutor() as pool:
            list(pool.map(lambda site: site.link(made), made))
        yield made


def converge(sites):
    assert wait_until(lambda: all(site.rows() == sites[0].rows() for site in sites[1:]), 60)


def partition(lone, others, apart):
    lone.listen(others, not apart)
    for other in others:
        other.listen([lone], not apart)


def test_linking_copies_earlier_votes_and_partners_and_may_be_repeated(sites):
    a, b, c = sites
    assert [counts(site.port, "https://courier.example/before") for site in sites] == [[1]] * 3
    assert [line["outcome"] for line in b.link(sites)] == ["linked", "self", "linked"]
    assert b.sql("SHOW max_slot_wal_keep_size") == [("10GB",)]
    secret = b.cli("partner", "add", "courier", "courier.example")[0]["secret"]
    assert wait_until(lambda: c.cli("partner", "list"), 30)
    Voter(c.port, jwt(secret, iss="courier", sub="42"))
    c.cli("partner", "remove", "courier")  # by a clock two hours behind
    assert wait_until(lambda: not a.cli("partner", "list") and not b.cli("partner", "list"), 30)

    assert "--admin" in a.refusal("link", b.admin)
    assert "linked to others" in a.refusal("migrate", TIDINGS_LIKES_SITE="other")
    assert "wal_level = logical" in a.refusal("link", "--admin", a.admin, a.stack.postgres.likes_url)


def test_random_votes_with_skewed_clocks_a_partition_and_a_restart_match_the_model(sites):
    """In the model, a vote replaces all that its site had heard of; between sites that are apart, clocks decide."""
    a, b, c = sites
    chance = random.Random(7)
    voters = [Voter(a.port) for _ in range(8)]
    pairs = [(voter, url) for voter in voters for url in URLS]
    model = dict.fromkeys(pairs, False)

    def play(chosen, where):
        for voter, url in chosen:
            site = chance.choice(where)
            for _ in range(chance.randint(1, 2)):
                model[voter, url] = chance.random() < 0.6
                voter.vote(url, model[voter, url], site.port)

    def check():
        converge(sites)
        for site in sites:
            assert counts(site.port, *URLS) == [sum(model[voter, url] for voter in voters) for url in URLS]
            assert [liked for voter in voters for _, liked in voter.sees(*URLS, port=site.port)] == list(model.values())

    play(pairs[:24], [a])
    check()
    partition(c, [a, b], True)
    play(pairs[12:36], [b])
    winners = {pair: model[pair] for pair in pairs[12:36]}
    play(pairs[6:42], [c])
    model |= winners
    a.postgres.kill()
    a.postgres.start()
    partition(c, [a, b], False)
    check()
    for _ in range(3):
        play(chance.sample(pairs, 30), sites)
        check()


def test_a_local_vote_and_its_replicated_twin_never_count_twice(sites):
    voters = [Voter(sites[0].port) for _ in range(2)]
    url = "https://courier.example/race"

    def hammer(site):
        chance = random.Random(site.name)
        for turn in range(120):
            voters[turn % 2].vote(f"{url}/{turn // 6}", chance.random() < 0.6, site.port)

    with concurrent.futures.ThreadPoolExecutor(6) as pool:
        list(pool.map(hammer, sites * 2))
    converge(sites)
    assert [site.cli("rebuild") for site in sites] == [[{"corrected": 0}]] * 3
    assert len({tuple(counts(site.port, *(f"{url}/{number}" for number in range(20)))) for site in sites}) == 1


def test_voiding_and_erasing_reach_a_site_that_was_away_and_its_lag_is_a_metric(sites):
    a, b, c = sites
    bot, leaver = Voter(a.port), Voter(a.port)
    urls = [f"https://courier.example/{site.name}" for site in sites]
    partition(c, [a, b], True)
    for site, url in zip(sites, urls):
        bot.vote(url, True, site.port)
        leaver.vote(url, True, site.port)
    a.cli("void", "--voter", bot.id)
    b.cli("erase", leaver.id)
    assert wait_until(lambda: metrics(a.port)['replication_lag_seconds{peer="c"}'] > 0.2, 30)
    figures = metrics(a.port)
    assert figures['replication_lag_bytes{peer="c"}'] > 0 and figures['replication_receiving{peer="c"}'] == 0
    assert figures['replication_sending{peer="eu-west"}'] == 1

    partition(c, [a, b], False)
    assert wait_until(lambda: all(counts(site.port, *urls) == [0, 0, 0] for site in sites), 30)
    converge(sites)
    assert a.sql("SELECT FROM vote WHERE voter = %s", [leaver.id]) == []
    assert wait_until(lambda: metrics(a.port)['replication_lag_seconds{peer="c"}'] == 0, 30)


def test_a_site_that_stays_away_is_cut_off_and_rejoins(sites):
    a, b, c = sites
    url = "https://courier.example/away"
    c.listen([a], False)
    Voter(a.port).vote(url)
    for statement in "ALTER SYSTEM SET max_slot_wal_keep_size = 0", "SELECT pg_reload_conf()":
        a.sql(statement)

    def is_cut_off():
        a.sql("SELECT pg_logical_emit_message(false, 'filler', ''), pg_switch_wal()")
        a.sql("CHECKPOINT")
        return metrics(a.port)['replication_lost{peer="c"}']

    assert wait_until(is_cut_off, 30)
    for statement in "ALTER SYSTEM SET max_slot_wal_keep_size = '1GB'", "SELECT pg_reload_conf()":
        a.sql(statement)
    assert "--afresh" in c.refusal("link", "--admin", c.admin, a.admin)
    for site in b, c:  # a cap of nothing may have cut off both
        site.link([a], "--afresh")
    converge(sites)
    assert counts(c.port, url) == [1] and c.cli("rebuild") == [{"corrected": 0}]


def test_a_copy_that_keeps_failing_ends_the_command(sites):
    a, _, c = sites
    c.sql("ALTER TABLE entity ADD CONSTRAINT nothing CHECK (false) NOT VALID")
    assert "the copy from a keeps failing" in c.refusal("link", "--admin", c.admin, a.admin, "--afresh")
    c.sql("ALTER TABLE entity DROP CONSTRAINT nothing")
    c.link([a], "--afresh")
    converge(sites)


def test_linking_outlasts_a_change_to_the_catalog_while_the_slot_is_made(sites):
    """Autovacuum's ANALYZE is such a change. A new slot waits for two generations of transactions."""
    a, _, c = sites

    def is_waited_for(connection):
        return a.sql("SELECT FROM pg_stat_activity WHERE %s = ANY (pg_blocking_pids(pid))",
                     [connection.get_backend_pid()])

    with (concurrent.futures.ThreadPoolExecutor() as pool, contextlib.closing(a.stack.connect(a.admin)) as first,
          contextlib.closing(a.stack.connect(a.admin)) as second):
        first.cursor().execute("BEGIN; SELECT pg_current_xact_id()")
        linking = pool.submit(c.link, [a], "--afresh")
        assert wait_until(lambda: is_waited_for(first), 30)
        second.cursor().execute("BEGIN; SELECT pg_current_xact_id()")
        first.cursor().execute("COMMIT")
        assert wait_until(lambda: is_waited_for(second), 30)
        a.sql("CREATE TABLE passing (); DROP TABLE passing")
        second.cursor().execute("COMMIT")
        assert [line["outcome"] for line in linking.result()] == ["linked"]
    converge(sites)


def test_a_dropped_sites_votes_stay_and_its_peers_agree(sites):
    a, b, c = sites
    url = "https://courier.example/dropped"
    stayer, leaver = Voter(c.port), Voter(c.port)
    b.listen([c], False)
    stayer.vote(url)
    leaver.vote(url)
    assert wait_until(lambda: counts(a.port, url) == [2], 30) and counts(b.port, url) == [0]
    c.postgres.kill()
    a.cli("erase", leaver.id)
    for site in a, b:
        site.cli("unlink", "c", "--admin", site.admin)
    converge([a, b])
    assert counts(a.port, url) == counts(b.port, url) == [1]
    assert [peer["name"] for peer in a.cli("status")[0]["peers"]] == ["eu-west"]

    c.postgres.start()
    c.link(sites, "--afresh")
    for site in a, b:
        site.link(sites)
    converge(sites)
    assert [counts(site.port, url) for site in sites] == [[1]] * 3
    assert [site.cli("rebuild") for site in sites] == [[{"corrected": 0}]] * 3
