"""`tidings watch` tells the operator once, reminds rarely, and says when it is mended."""
import email
import email.policy
import json
import os
import pathlib
import signal
import struct
import time

import pytest

from conf.stack import CHECKOUT
from tests.support.metrics import scrape
from tests.support.providers import MailServer
from tests.support.publisher import item, rss
from tests.support.sources import add, poll, variables, wait_until
from tests.support.web import cgi

JOBS = ["poll high", "poll medium", "poll low", "ingest", "thumbs", "rank", "index", "prune", "send", "errands"]
DAY = 86400


class Operator:
    """Has a site whose jobs all run, and a mailbox."""

    def __init__(self, site, server, folder):
        self.site, self.server, self.memo = site, server, folder / "shared-watch.1"
        self.env = server.settings | variables(watch_to="ops@example.org", watch_disk_percent=0,
                                               web_shared_file=folder / "shared")
        site.sql("INSERT INTO heartbeat SELECT unnest(%s), now()", (JOBS,))

    def run(self, *options, check=True, **settings):
        return self.site.cli("watch", *options, env=self.env | variables(**settings), check=check)

    def take_mails(self):
        mails = [email.message_from_bytes(content, policy=email.policy.default) for _, content in self.server.mails]
        self.server.mails.clear()
        return mails

    def hears(self, **settings):
        """The subject and text of the one mail that a run from cron sends, or "" for none."""
        done = self.run("--quiet", **settings)
        mails = self.take_mails()
        assert (done.stdout, done.stderr) == ("", "") and len(mails) <= 1
        return "".join(f"{mail['Subject']}\n{mail.get_body(('plain',)).get_content()}" for mail in mails)

    def silence(self, job, time_ago):
        self.site.sql("UPDATE heartbeat SET seen_at = now() - %s::interval WHERE job = %s", (time_ago, job))

    def let_pass(self, seconds):
        self.site.sql("UPDATE trouble SET told_at = told_at - %(t)s::interval, due_at = due_at - %(t)s::interval",
                      {"t": f"{seconds} seconds"})
        *times, pause = struct.unpack("=4q", self.memo.read_bytes())  # struct memo, in jobs/watch/watcher.c
        self.memo.write_bytes(struct.pack("=4q", *(at and at - seconds for at in times), pause))


@pytest.fixture
def operator(site, tmp_path):
    with MailServer() as server:
        yield Operator(site, server, tmp_path)


def test_a_stopped_job_is_told_once_by_many_copies_then_daily_then_mended(site, operator, tmp_path):
    operator.silence("rank", "16 minutes")  # as between a shared host's runs
    assert operator.hears() == "" and site.get("/healthz/jobs").json() == {"status": "ok"}
    operator.silence("rank", "21 minutes")
    assert (site.get("/healthz/jobs").status, site.get("/healthz/jobs").json()) == (503, {"status": "stopped"})
    copies = [site.popen("watch", "--quiet", env=operator.env | variables(web_shared_file=tmp_path / str(number)))
              for number in range(4)]
    assert [(*copy.communicate(timeout=120), copy.returncode) for copy in copies] == [("", "", 0)] * 4
    mail, = operator.take_mails()
    assert mail["Subject"].startswith('[Tidings] The job "rank" has not run since 20')
    assert mail["To"] == "ops@example.org"
    assert "List-Unsubscribe" not in mail and "`tidings run`" in mail.get_body(("plain",)).get_content()

    operator.let_pass(DAY - 600)
    assert operator.hears() == ""
    assert [(line["key"], line["state"], line["told"]) for line in site.cli_json("watch", env=operator.env)] == [
        ("job rank", "standing", False)]
    operator.let_pass(601)
    assert operator.hears().startswith('[Tidings] Still: The job "rank"') and operator.hears() == ""
    site.cli("rank")
    assert operator.hears().startswith('[Tidings] Mended: The job "rank"') and operator.hears() == ""
    assert operator.run().stdout == "0 things wrong.\n"


def test_a_job_that_starts_with_the_watcher_is_not_told_of(site, operator):
    site.sql("""CREATE FUNCTION wake() RETURNS trigger LANGUAGE plpgsql AS
                $$ BEGIN UPDATE heartbeat SET seen_at = now(); RETURN NULL; END $$;
                CREATE TRIGGER wake AFTER INSERT ON trouble FOR EACH ROW EXECUTE FUNCTION wake()""")
    try:
        operator.silence("send", "3 hours")
        assert operator.hears() == "" and site.sql("SELECT key, severity FROM trouble") == [("job send", 0)]
    finally:
        site.sql("DROP FUNCTION wake CASCADE")


def test_a_job_that_fails_once_passes_untold(site, operator):
    site.sql("UPDATE heartbeat SET problem = 'no room' WHERE job = 'thumbs'")
    assert operator.hears() == ""
    site.sql("UPDATE heartbeat SET problem = NULL")
    operator.let_pass(601)
    assert operator.hears() == ""
    site.sql("UPDATE heartbeat SET problem = 'no room' WHERE job = 'thumbs'")
    assert operator.hears() == ""
    operator.let_pass(601)
    assert 'The job "thumbs" keeps failing: no room' in operator.hears()


def feed_of(site, web, name, hours_apart, last_days_ago):
    newest = time.time() - last_days_ago * DAY
    items = [item(f"https://{name}.example/{n}", f"{name} {n}", at=newest - 3600 * hours_apart * n) for n in range(12)]
    return add(site, web.serve(f"/{name}", rss(items, f"https://{name}.example/", name), host=f"{name}.localhost"))


def test_silent_sources_are_told_at_most_daily(site, web, operator):
    for name, hours_apart, last_days_ago in [("busy", 1, 5), ("weekend", 1, 3), ("monthly", 720, 40), ("broken", 1, 0),
                                             ("gone", 1, 0), ("paused", 1, 9), ("blip", 1, 0)]:
        feed_of(site, web, name, hours_apart, last_days_ago)
    poll(site)
    assert operator.hears() == ""  # none has been silent while we watched
    web.serve("/broken", status=500), web.serve("/blip", status=500), web.serve("/gone", status=410)
    poll(site)
    site.sql("""UPDATE source SET created_at = now() - interval '1 year';
                UPDATE source SET succeeded_at = now() - interval '25 hours' WHERE url LIKE '%/broken';
                UPDATE source SET state = 'paused' WHERE url LIKE '%/paused';
                UPDATE publisher SET name = E'broken\\r\\nBcc: <b>\\x1b[2J' WHERE name = 'broken'""")
    assert operator.hears(watch_sources="off") == ""
    operator.run("--quiet")
    mail, = operator.take_mails()
    listed = [line for line in mail.get_body(("plain",)).get_content().splitlines() if line.startswith("- ")]
    assert [line.split()[1] for line in listed] == ["busy", "broken", "gone"]
    assert "has had nothing new since" in listed[0] and "500" in listed[1] and "410" in listed[2]
    assert "Bcc: <b>[2J (" in listed[1] and "Bcc: &lt;b&gt;" in mail.get_body(("html",)).get_content()

    web.serve("/broken", rss([], "https://broken.example/"))
    poll(site)
    assert operator.hears() == ""
    operator.let_pass(DAY + 1)
    assert operator.hears().startswith("[Tidings] Mended: broken")
    operator.let_pass(29 * DAY)
    assert operator.hears() == ""
    operator.let_pass(DAY + 1)
    assert operator.hears().startswith("[Tidings] Still: busy")

    site.sql("UPDATE source SET failures = 3, succeeded_at = now() - interval '61 minutes'")
    assert operator.hears().startswith("[Tidings] 5 of 5 sources have been failing")


def test_a_disk_is_told_of_by_its_own_machine(site, operator, tmp_path):
    site.sql("INSERT INTO trouble VALUES ('disk / on far', 'disk', 'far', 'Full', 1, now(), 1, '2000-01-01')")
    told = operator.hears(watch_disks=CHECKOUT, watch_disk_percent=1)
    assert f"The disk of {CHECKOUT} on " in told and "% full" in told and "Full" not in told
    assert operator.hears(watch_disks=CHECKOUT, watch_disk_percent=1) == ""

    # A folder that cannot be seen counts as full, which is worse than what was told.
    site.sql("UPDATE trouble SET key = replace(key, %s, %s)", (str(CHECKOUT), str(tmp_path / "unmounted")))
    site.sql("UPDATE trouble SET told_severity = 1")
    told = operator.hears(watch_disks=tmp_path / "unmounted", watch_disk_percent=1)
    news = told.partition("Still wrong")[0]  # the pictures may be on a disk of their own, which was told of above
    assert news.startswith("[Tidings] The disk of") and "cannot be seen: No such file" in news
    assert operator.hears().startswith("[Tidings] Mended: The disk")
    assert site.sql("SELECT key FROM trouble WHERE severity > 0") == [("disk / on far",)]


def test_a_database_that_is_down_is_told_of_without_it(site, operator, tmp_path):
    down = {"database_url": f"host={tmp_path} dbname=tidings", "watch_disks": CHECKOUT, "watch_disk_percent": 1}
    assert operator.hears(**down) == "" and operator.hears() == ""  # a restart
    operator.let_pass(60)
    assert "recent    The database cannot be used: PostgreSQL" in operator.run(**down).stdout
    assert not operator.take_mails()
    operator.let_pass(60)
    told = operator.hears(**down)
    assert told.startswith("[Tidings] The database cannot be used: PostgreSQL") and "The disk of" in told
    assert operator.hears(**down) == "" and cgi(site, "/healthz/jobs", variables(**down)).status == 503
    operator.let_pass(DAY)
    assert operator.hears(**down).startswith("[Tidings] Still: The database")
    assert operator.hears().startswith("[Tidings] Mended: The database") and operator.hears() == ""


def test_without_mail_it_prints_the_news_for_cron(operator):
    full = {"watch_to": "", "watch_disks": CHECKOUT, "watch_disk_percent": 1}
    assert operator.run("--quiet", **full).stdout.startswith("[Tidings] The disk of")
    assert operator.run("--quiet", **full).stdout == ""
    assert operator.run("--quiet", watch_to="").stdout.startswith("[Tidings] Mended: The disk of")
    assert not operator.take_mails()


def test_news_that_cannot_be_mailed_is_printed_and_kept(operator):
    full = {"watch_disks": CHECKOUT, "watch_disk_percent": 1}
    operator.server.refuse = lambda address: "451 4.3.0 out of order"
    done = operator.run("--quiet", check=False, **full)
    assert done.returncode == 1 and "out of order" in done.stderr and done.stdout.startswith("[Tidings] The disk of")
    operator.server.refuse = lambda address: None
    assert operator.hears(**full) == ""
    operator.let_pass(300)
    assert operator.hears(**full).startswith("[Tidings] The disk of") and operator.hears(**full) == ""


def test_a_test_mail_reaches_each_address_or_says_why_not(operator):
    operator.run("--test", watch_to="ops@example.org, night@example.org")
    assert operator.server.recipients() == ["night@example.org", "ops@example.org"]
    for settings, cause in [({"watch_to": ""}, "set watch.to"), ({"watch_to": "ops"}, 'watch.to takes bare addresses'),
                            ({"mail_url": ""}, "set mail.url")]:
        done = operator.run("--test", check=False, **settings)
        assert done.returncode == 1 and cause in done.stderr


def test_run_keeps_a_watcher_and_counts_a_job_that_dies(site, operator):
    runner = site.popen("run", env=operator.env | variables(watch_disks=CHECKOUT, watch_disk_percent=1))
    wait_until(lambda: operator.server.mails, 120)
    assert operator.take_mails()[0]["Subject"].startswith("[Tidings] The disk of")
    first_job = pathlib.Path(f"/proc/{runner.pid}/task/{runner.pid}/children").read_text().split()[0]
    os.kill(int(first_job), signal.SIGKILL)
    assert any(json.loads(line)["event"].startswith("job ended") for line in runner.stderr)
    runner.terminate()
    assert runner.wait(60) == 0 and scrape(site)['job_log_lines_total{level="error"}'] == 1
