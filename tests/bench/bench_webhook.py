"""Accepting webhooks, beside the bare responder; and draining a burst of them, beside polling as many articles."""
import json

from tests.bench import archive, measure
from tests.bench.bare import bare_serving
from tests.bench.load import Load, compare
from tests.bench.publishers import serving_feeds
from tests.support.stack import Stack

PUBLISHERS, EACH = 200, 50


def enrol(stack: Stack, urls: list[str]) -> list[tuple[str, str, str]]:
    """Polls them once, and gives each one's id, home and secret."""
    stack.reset()
    stack.cli("index")  # so that the outbox is written too
    stack.cli("publisher", "import", "-", "--region", "GB", stdin="\n".join(urls))
    stack.cli("poll")
    stack.sql("INSERT INTO source (publisher_id, kind, url, url_key, site, settled, region) "
              "SELECT publisher_id, 'webhook', url, gen_random_uuid(), site, true, region FROM source; "
              "INSERT INTO webhook_secret SELECT id, 'whsec_' || md5(id::text) FROM source WHERE kind = 'webhook'")
    return stack.sql(
        "SELECT publisher.id, publisher.url, secret FROM webhook_secret JOIN source ON source.id = source_id "
        "JOIN publisher ON publisher.id = publisher_id")


def postings(publishers: list[tuple[str, str, str]]) -> list[tuple[str, str, str]]:
    """One article a request, from the publishers in turn: its path, authorisation and body."""
    titles, summaries = archive.sentences(65), archive.sentences(300)
    return [(f"/webhooks/article-published?publisher={id}", f"Bearer {secret}",
             json.dumps({"url": f"{home}posted-{n}", "guid": f"id-{n}", "title": titles[n % archive.TEXTS],
                         "summary": f"<p>{summaries[n % archive.TEXTS]}</p>", "image": f"{home}{n}.jpg"}))
            for n, (id, home, secret) in enumerate(publishers * EACH)]


def run() -> None:
    with Stack() as stack, serving_feeds(stack, PUBLISHERS, EACH) as urls:
        requests = postings(enrol(stack, urls))
        lines = [f"{path}\tAuthorization\t{bearer}\t{body}" for path, bearer, body in requests]
        replies = [stack.get(path, {"Authorization": bearer}, "POST", body) for path, bearer, body in requests]
        assert {reply.status for reply in replies} == {202}
        stack.sql("CREATE SCHEMA kept; CREATE TABLE kept.burst AS SELECT * FROM task WHERE queue = 'inbox'")
        with bare_serving(stack, replies[:10]) as port:
            compare("webhooks accepted durably, against bare", Load(stack.port, lines), Load(port, lines),
                    at_least=0.25)

        def timed(*command: str) -> float:
            stack.sql("TRUNCATE article, listing, placement, outbox, task CASCADE; "
                      "UPDATE source SET body_key = NULL, fetched_at = NULL")
            if command[0] == "ingest":
                stack.sql("INSERT INTO task (queue, subject, label, payload) "
                          "SELECT queue, subject, label, payload FROM kept.burst ORDER BY id")
            taken = measure.seconds(lambda: stack.cli(*command))
            assert stack.sql("SELECT count(*) FROM article") == [(len(requests),)]
            return taken

        times = measure.interleave({"burst": lambda: timed("ingest"), "poll": lambda: timed("poll", "--force")})
        measure.report(f"draining {len(requests):,} webhooks, over polling as many", times["burst"] / times["poll"],
                       f"{times['burst']:.2f} s against {times['poll']:.2f} s", at_most=2)
