"""Search, For you and the front page, over a million articles."""
import base64
import hashlib
import hmac
import random
import urllib.parse

from tests.bench import archive, measure
from tests.bench.bare import bare_copy
from tests.bench.bench_feed import GZIP, against_bare
from tests.bench.load import Load, compare
from tests.support.reader import Reader
from tests.support.sources import variables
from tests.support.stack import Stack

PROFILES = 10_000
PLANTED = {"quokka": 20_000, "wombat": 1000, "numbat": 50}  # each is in one article of so many


def restart(stack: Stack, **settings: object) -> None:
    stack.app.env |= variables(**settings)
    stack.app.start()


def measure_search(stack: Stack) -> None:
    def milliseconds(query: str, sort: str):
        path = f"/search?{urllib.parse.urlencode({'q': query, 'sort': sort})}"
        load = Load(stack.port, [path], seconds=1, connections=1)
        return lambda: 1000 / load()

    restart(stack, web_page_ttl=0)
    assert all(len(stack.get(f"/search?q={word}").json()["articles"]) == 20 for word in ["the", *PLANTED])
    for sort in "relevance", "time":
        times = measure.interleave({word: milliseconds(word, sort) for word in ["the", *PLANTED]}, rounds=3)
        measure.report(f"search by {sort}, the commonest word over a rare one", times["the"] / times["quokka"],
                       f"{times['the']:.2f} against {times['quokka']:.2f} ms; one in 1,000 {times['wombat']:.2f} ms, "
                       f"one in 50 {times['numbat']:.2f} ms", at_most=5)
    hard = ['"the the the the"', "-the -a -of -and -to -in", " OR ".join(archive.sentences(160)[0].split())]
    measure.report("the slowest of three hard queries, ms", max(milliseconds(query, "relevance")() for query in hard))
    restart(stack, web_page_ttl="")


def make_profiles(stack: Stack) -> list[str]:
    """Each follows two topics, reads three more and mutes a publisher. Gives their cookies."""
    Reader(stack).do("")
    (secret,), = stack.sql("SELECT value FROM site_option WHERE name = 'secret'")
    key = hmac.digest(hashlib.sha256(secret.encode()).digest(), b"reader", "sha256")
    chance, rows, cookies = random.Random(1), [], []
    for number in range(PROFILES):
        token = f"profile{number}".encode()
        parts = b"".join(len(part).to_bytes(8, "big") + part for part in (b"reader", token))
        topics = chance.sample(archive.CATEGORIES[:-1], 5)
        publishers = [str(chance.randint(1, archive.PUBLISHERS)) for _ in range(9)]
        rows.append(
            (hashlib.sha256(parts).hexdigest()[:32], topics[:2], publishers[:1],
             topics + [f"#{id}" for id in publishers[1:]], sorted(chance.sample(range(200, 6000), 13), reverse=True)))
        cookies.append(
            f"reader={token.decode()}.{base64.urlsafe_b64encode(hmac.digest(key, token, 'sha256')[:15]).decode()}")
    stack.sql("INSERT INTO reader (key, followed_topics, muted_publishers, taste_names, taste_weights) VALUES "
              + ", ".join(["%s"] * len(rows)), rows)
    return cookies


def measure_for_you(stack: Stack) -> None:
    restart(stack, limits_personal_rate=0)  # so that no reply is the cheaper fallback
    cookies = make_profiles(stack)
    paths = [f"/for-you?region={archive.REGIONS[number % len(archive.REGIONS)]}" for number in range(PROFILES)]
    for path, cookie in zip(paths[:50], cookies):
        page = stack.get(path, {"Cookie": cookie}).json()
        assert page["personalized"] and len(page["articles"]) == 20
    requests = [f"{path}\tCookie\t{cookie}" for path, cookie in zip(paths, cookies)]
    with bare_copy(stack, paths[:10], {"Cookie": cookies[0]}) as port:
        compare(f"/for-you over {PROFILES:,} profiles, against bare", Load(stack.port, requests), Load(port, requests),
                at_least=0.2)


def run() -> None:
    with Stack() as stack:
        archive.fill(stack, queued=("search",))
        for word, one_in in PLANTED.items():
            stack.sql("UPDATE article SET title = title || %s WHERE hashint8(id) %% %s = 0", (f" {word}", one_in))
        stack.sql("DELETE FROM task WHERE queue <> 'search'")
        measure.report("indexing them for search and in Redis, seconds",
                       measure.seconds(lambda: stack.cli("index", timeout=1800)))
        stack.sql("VACUUM ANALYZE")
        stack.sql("CHECKPOINT")
        stack.popen("index", "--follow", "--quiet")
        measure_search(stack)
        measure_for_you(stack)
        against_bare(stack, "the front page with gzip", [f"/?region={region}" for region in ["all", *archive.REGIONS]],
                     GZIP, at_least=0.75)
