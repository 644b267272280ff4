"""The first ingest of 200 feeds of 50 items, beside parallel curl, xmllint and a COPY of the same rows."""
import subprocess

from tests.bench import measure
from tests.bench.publishers import serving_feeds
from tests.support.stack import Stack

FEEDS, ITEMS = 200, 50


def count_articles(stack: Stack) -> int:
    return stack.sql("SELECT count(*) FROM article")[0][0]


def run() -> None:
    with Stack() as stack, serving_feeds(stack, FEEDS, ITEMS) as urls:
        rows, downloads = stack.state / "rows", stack.state / "downloads"
        psql = [stack.postgres.program("psql"), "--no-psqlrc", "--quiet", stack.postgres.url]

        def ours() -> float:
            stack.reset()
            stack.cli("index")  # so that the outbox is written too
            stack.cli("publisher", "import", "-", "--region", "GB", "--category", "world", stdin="\n".join(urls))
            taken = measure.seconds(lambda: stack.cli("poll"))
            assert count_articles(stack) == FEEDS * ITEMS
            return taken

        def tools(*first: str) -> float:
            def work() -> None:
                subprocess.run(["curl", "--silent", "--no-progress-meter", "--fail", "--noproxy", "*", "--parallel",
                                "--parallel-immediate", "--create-dirs", "--output-dir", downloads,
                                "--remote-name-all", *urls], check=True)
                subprocess.run(["xmllint", "--noout", *downloads.iterdir()], check=True)
                subprocess.run([*psql, *first, "--command", f"\\copy article FROM '{rows}'"], check=True)

            stack.sql("TRUNCATE article, placement, outbox, task CASCADE")
            taken = measure.seconds(work)
            assert count_articles(stack) == FEEDS * ITEMS
            return taken

        ours()
        subprocess.run([*psql, "--command", f"\\copy article TO '{rows}'"], check=True)
        times = measure.interleave({"ours": ours, "tools": tools, "no triggers": lambda: tools(
            "--command", "SET session_replication_role = replica")})
        measure.report("first ingest, over curl + xmllint + COPY", times["ours"] / times["tools"],
                       f"{times['ours']:.2f} s against {times['tools']:.2f} s", at_most=4)
        measure.report("the same, with the table's triggers off for COPY", times["ours"] / times["no triggers"],
                       f"against {times['no triggers']:.2f} s")
