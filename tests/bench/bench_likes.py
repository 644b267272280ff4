"""The Like service on ten million votes, beside the bare responder. LIKES_BENCH_VOTES chooses another size."""
import base64
import contextlib
import dataclasses
import hashlib
import hmac
import json
import os
import pathlib
import random
import tempfile
from collections.abc import Iterator, Sequence

from conf.stack import net
from conf.stack.lighttpd import Lighttpd
from tests.bench import measure
from tests.bench.bare import Bare, as_cgi
from tests.bench.load import Load, compare
from tests.support import likes
from tests.support.servers import running
from tests.support.stack import Stack

VOTES = int(os.environ.get("LIKES_BENCH_VOTES", 10_000_000))
VOTERS = VOTES // 10  # each likes entity 0 and nine others
ENTITIES = VOTES // 50
PEAK = 14_000  # requests a second
SCRIPT = pathlib.Path(__file__).with_name("likes.lua")
IDENTITY = "courier.example/2026/12/ferry-service-resumes-after-the-storm-"
PAGE = "query($urls: [String!]!) { viewer { id signedIn } entities(urls: $urls) { url likes liked } }"
LIKE = "mutation($url: String!) { like(url: $url) { likes liked } }"

FILL = f"""
SET maintenance_work_mem = '256MB';
CREATE TEMP TABLE numbered AS
SELECT n, left(encode(sha256(int8send(3) || 'url' || int8send(length(name)) || name::bytea), 'hex'), 32)::uuid AS id
FROM generate_series(0, {ENTITIES - 1}) AS n, concat('{IDENTITY}', n) AS name;
INSERT INTO entity SELECT id, 'main', 'elpmaxe.reiruoc.', 'https://{IDENTITY}' || n FROM numbered;
ALTER TABLE vote DISABLE TRIGGER derive;
INSERT INTO vote
SELECT md5(v::text)::uuid, id, now() - interval '1 day' - (v * 10 + k) * interval '1 s', true, 'main'
FROM generate_series(0, {VOTERS - 1}) AS v CROSS JOIN generate_series(0, 9) AS k
JOIN numbered ON n = CASE k WHEN 0 THEN 0 ELSE 1 + (v * 9 + k) % {ENTITIES - 1} END ORDER BY 1, 2;
ALTER TABLE vote ENABLE ALWAYS TRIGGER derive;
DROP INDEX standing_by_time;
INSERT INTO standing SELECT voter, entity, stamp, liked FROM vote;
CREATE INDEX standing_by_time ON standing (stamp) WHERE liked;
INSERT INTO tally (entity, likes) SELECT entity, count(*) FROM vote GROUP BY entity;
"""


def url(number: object) -> str:
    return f"https://{IDENTITY}{number}"


def fill(stack: Stack) -> None:
    for statement in FILL, "VACUUM ANALYZE vote, standing, tally, entity":
        stack.likes_sql(statement)
    stack.sql("CHECKPOINT")


def tokens_of(stack: Stack, voters: Sequence[int]) -> list[str]:
    secret = stack.private.settings()["likes.secret"].encode()
    ids = (hashlib.md5(str(voter).encode()).digest() for voter in voters)
    return [base64.urlsafe_b64encode(id + hmac.digest(secret, b"voter:" + id, "sha256")[:16]).decode().rstrip("=")
            for id in ids]


@dataclasses.dataclass
class Posts(Load):
    """Its paths are bodies."""

    tokens: Sequence[str] = ("",)

    def __call__(self) -> float:
        with tempfile.NamedTemporaryFile("w") as tokens:
            print(*self.tokens, sep="\n", file=tokens, flush=True)
            return self.run(SCRIPT, tokens.name, str(ENTITIES))


@contextlib.contextmanager
def bare_like(stack: Stack, body: str, token: str) -> Iterator[int]:
    """Yields a port that gives, byte for byte, the service's reply to that request."""
    reply = likes.post(stack.port, **json.loads(body.replace("ANY-NUMBER", "1")), token=token)
    likes.data(reply)
    port = net.free_port()
    with tempfile.NamedTemporaryFile() as file:
        file.write(as_cgi(reply))
        file.flush()
        bare = Bare(stack, f"bare-{port}", [pathlib.Path(file.name)])
        with running(bare, Lighttpd(stack.private.state, f"bare-web-{port}", stack.env, port, bare)):
            yield port


def cpu_seconds(stack: Stack) -> dict[str, float]:
    def of(pid: int) -> int:
        with contextlib.suppress(OSError):
            return sum(map(int, pathlib.Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]))
        return 0

    return {part.name: sum(map(of, part.process.members())) / os.sysconf("SC_CLK_TCK")
            for part in (stack.web, stack.likes, stack.memcached, stack.postgres)}


def against_bare(stack: Stack, what: str, bodies: Sequence[str], tokens: Sequence[str],
                 at_least: float | None = None) -> None:
    with bare_like(stack, bodies[0], tokens[0]) as port:
        ours = Posts(stack.port, bodies, tokens=tokens)
        before = cpu_seconds(stack)
        compare(f"{what}, against bare", ours, Posts(port, bodies, tokens=tokens), at_least=at_least)
    spent = {name: (seconds - before[name]) / ours.replies for name, seconds in cpu_seconds(stack).items()}
    measure.report(f"{what}, cores for {PEAK:,} a second", sum(spent.values()) * PEAK,
                   "CPU a request: " + ", ".join(f"{name} {seconds * 1e6:.0f} µs" for name, seconds in spent.items()))


def body(query: str, **variables: object) -> str:
    return json.dumps({"query": query, "variables": variables})


def pages(count: int) -> list[str]:
    chance = random.Random(count)
    return [body(PAGE, urls=[url(number) for number in [0, *chance.sample(range(1, ENTITIES), 19)]])
            for _ in range(count)]


def measure_reads(stack: Stack) -> None:
    tokens = tokens_of(stack, range(0, VOTERS, max(VOTERS // 20_000, 1)))
    assert likes.Voter(stack.port, tokens[0]).sees(url(0))[0] >= (VOTERS, True)
    against_bare(stack, "viewer and 20 entities, 50 pages", pages(50), tokens, at_least=0.35)
    against_bare(stack, "the same with no token", pages(50), [""])


def measure_cold_reads(stack: Stack) -> None:
    tokens = tokens_of(stack, range(0, VOTERS, max(VOTERS // 20_000, 1)))
    against_bare(stack, "viewer and 20 entities from the whole table", pages(5000), tokens)
    # A voter's own entity is always counted in the database.
    large, small = (Posts(stack.port, [body(PAGE, urls=[url(number)])], tokens=tokens[:1], seconds=1)
                    for number in (0, 2))
    compare(f"cost of an entity with {VOTERS:,} votes over one with 45", small, large, at_most=1.2)
    stack.likes_sql("INSERT INTO standing SELECT md5('-1')::uuid, md5(n::text)::uuid, now(), false "
                    "FROM generate_series(1, 10000) AS n")
    usual, keen = (Posts(stack.port, pages(1), tokens=tokens_of(stack, [voter]), seconds=1) for voter in (1, -1))
    compare("cost of a voter with 10,000 votes over one with 10", usual, keen, at_most=1.2)


def measure_votes(stack: Stack) -> None:
    """Nearly every request is a new vote: by one of 20,000 voters on any entity, or by a new voter on one."""
    old_voters = tokens_of(stack, range(0, VOTERS, max(VOTERS // 20_000, 1)))
    against_bare(stack, "votes, spread out", [body(LIKE, url=url("ANY-NUMBER"))], old_voters, at_least=0.25)
    first_vote = LIKE.replace("{ like(", "{ createViewer { token } like(")
    against_bare(stack, "votes, all on one entity", [body(first_vote, url=url(0))], [""], at_least=0.25)


def run() -> None:
    with Stack() as stack:
        fill(stack)
        measure_reads(stack)
        measure_cold_reads(stack)
        measure_votes(stack)
        refused = likes.metrics(stack.port)['requests_total{outcome="refused"}']
        measure.report("requests answered with an error", refused, at_most=0)
