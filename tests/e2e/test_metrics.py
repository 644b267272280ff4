"""/metrics counts what happened, in whichever process, and the shipped rules and dashboard fit it."""
import concurrent.futures
import json
import math
import re
import shutil
import subprocess
import time

from conf.stack import CHECKOUT
from conf.stack.server import find_program
from tests.support import articles, providers
from tests.support.likes import Voter
from tests.support.metrics import MONITORING, Prometheus, samples, scrape
from tests.support.publisher import item, rss
from tests.support.servers import Standby, running
from tests.support.sources import add, poll, variables, wait_until
from tests.support.web import cgi, problem
from tests.support.webhook import Poster


def requests(route, status="2xx", program="site"):
    return f'http_requests_total{{program="{program}",route="{route}",status="{status}"}}'


def by_label(figures, name):
    """The family's samples that are not zero, by their labels' values."""
    return {" ".join(re.findall(r'="([^"]*)"', series)): value for series, value in figures.items()
            if series.startswith(name + "{") and value}


def promtool(*args, **options):
    done = subprocess.run([find_program("promtool", "prometheus"), *args], capture_output=True, **options)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()


def test_requests_are_counted_across_workers_and_cgi(site):
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: site.get("/feed").status, range(200))) == {200}
    assert [cgi(site, path).status for path in ("/feed", "/feed?limit=0", "/nowhere/1", "/nowhere/2", "/article/7")] \
        == [200, 400, 404, 404, 404]
    assert [site.get(path).status for path in ("/admin/keys", "/admin", "/api/keys")] == [303, 303, 401]
    limited = variables(limits_rate=1) | {"REMOTE_ADDR": "192.0.2.1"}
    assert [cgi(site, "/robots.txt", limited).status for _ in range(2)] == [200, 429]

    figures = scrape(site)
    assert by_label(figures, "http_requests_total") == {
        "site /feed 2xx": 201, "site /feed 4xx": 1, "site none 4xx": 2, "site /article/{id} 4xx": 1,
        "site /admin 3xx": 2, "site /api 4xx": 1, "site /robots.txt 2xx": 1, "site /robots.txt 429": 1}
    labels = 'program="site",route="/feed"'
    buckets = [value for name, value in figures.items() if name.startswith(f"http_request_seconds_bucket{{{labels}")]
    assert buckets == sorted(buckets) and buckets[-1] == figures[f"http_request_seconds_count{{{labels}}}"] == 202
    assert figures[f"http_request_seconds_sum{{{labels}}}"] > 0
    assert sum(by_label(figures, "page_cache_total").values()) == 201

    Voter(site.port)
    assert by_label(scrape(site, "/likes/metrics"), "http_requests_total") == {"likes /graphql 2xx": 1}


def test_each_tier_counts_its_own_answers(site, configure):
    configure(web_page_ttl=60)
    articles.add(site)
    assert cgi(site, "/feed").status == cgi(site, "/feed").status == 200
    assert cgi(site, "/feed", variables(web_page_ttl=0, redis_url="")).status == 200
    figures = scrape(site)
    assert by_label(figures, "page_cache_total") == {"miss": 1, "memcached": 1}
    assert by_label(figures, "feed_reads_total") == {"redis": 1, "primary": 1}
    wait_until(lambda: site.get("/feed") and scrape(site)['page_cache_total{result="process"}'])


def test_the_metrics_are_not_public(site):
    for header in "X-Forwarded-For", "Forwarded", "X-Real-IP", "Via":
        assert "metrics.key" in problem(site.get("/metrics", {header: "127.0.0.1"}), 403)
    keyed = variables(metrics_key="open sesame")
    for env, status in [({"REMOTE_ADDR": "192.0.2.1"}, 403), ({}, 403), ({"REMOTE_ADDR": "::1"}, 200),
                        (keyed | {"REMOTE_ADDR": "127.0.0.1"}, 403),
                        (keyed | {"REMOTE_ADDR": "127.0.0.1", "HTTP_AUTHORIZATION": "Bearer open"}, 403),
                        (keyed | {"REMOTE_ADDR": "192.0.2.1", "HTTP_AUTHORIZATION": "Bearer open sesame"}, 200)]:
        reply = cgi(site, "/metrics", env)
        assert (reply.status, reply.headers["Cache-Control"]) == (status, "no-store"), env


def test_jobs_are_counted_wherever_they_run(site, web, tmp_path):
    elsewhere = variables(web_shared_file=tmp_path / "shared")
    add(site, web.serve("/feed", rss([item(f"https://courier.example/{n}", f"Ferry {n}") for n in range(3)])))
    add(site, web.url("/missing"), "--no-check", "--tier", "high")
    for _ in range(2):
        site.cli("poll", "--force", env=elsewhere)
    figures = scrape(site)
    assert by_label(figures, "polls_total") == {"read": 1, "unchanged": 1, "failed": 2}
    assert by_label(figures, "sources_failing") == {"high": 1} and sum(by_label(figures, "sources").values()) == 2

    poster = Poster(site, web)
    assert poster.post({"url": poster.url("/pushed"), "title": "Pushed"}).status == 202
    site.sql("UPDATE task SET created_at = now() - interval '1 hour' WHERE queue = 'inbox'")
    figures = scrape(site)
    assert figures['queue_tasks{queue="inbox",state="ready"}'] == 1
    assert figures['queue_age_seconds{queue="inbox"}'] >= 3600 and figures['queue_age_seconds{queue="errands"}'] == 0

    follower = site.popen("ingest", "--follow", env=elsewhere)
    wait_until(lambda: site.sql("SELECT id FROM article WHERE title = 'Pushed'"))
    follower.terminate()
    assert follower.wait(60) == 0
    site.sql("INSERT INTO heartbeat VALUES ('rank', now() - interval '1 hour', NULL), ('send', now(), 'no room')")
    figures = scrape(site)
    assert by_label(figures, "articles_added_total") == {"poll": 3, "push": 1}
    assert figures['job_silent_seconds{name="rank"}'] >= 3600 and by_label(figures, "job_failing") == {"send": 1}
    assert [figures[f'job_stopped{{name="{name}"}}'] for name in ("rank", "ingest", "poll low")] == [1, 0, 0]


def test_deliveries_are_counted(site):
    with providers.MailServer() as server:
        server.refuse = lambda address: "550 5.1.1 no such user" if address.startswith("reader00000") else None
        providers.subscribe(site, providers.addresses(5))
        site.cli("campaign", "create", "--channel", "email", "--title", "T", "--body", "B", env=server.settings)
        assert by_label(scrape(site), "delivery_backlog") == {"email": 5}
        site.cli("send", env=server.settings)
    opened = re.search(r"/opened/[\w-]+", server.mail_to("reader00001@example.org").get_body().get_content())[0]
    assert cgi(site, opened).status == 200
    figures = scrape(site)
    assert by_label(figures, "deliveries_total") == {"email sent": 4, "email failed": 1}
    assert by_label(figures, "delivery_reports_total") == {"opened": 1} and not by_label(figures, "delivery_backlog")
    assert by_label(figures, "job_log_lines_total") == {"warning": 1}


def test_a_job_that_fails_is_a_logged_error(site):
    site.redis.stop()
    done = site.cli("index", "--quiet", check=False)
    line = json.loads(done.stderr)
    assert (done.returncode, line["level"], line["command"], line["event"]) == (1, "error", "index", "job failed")
    figures = scrape(site)
    assert figures['job_log_lines_total{level="error"}'] == 1 and figures['redis_up{role="master"}'] == 0


def test_an_open_breaker_shows(site):
    hurried = variables(memcached_timeout=0.05) | {"REMOTE_ADDR": "127.0.0.1"}
    site.memcached.freeze()
    assert cgi(site, "/feed", hurried).status == 200
    assert by_label(samples(cgi(site, "/metrics", hurried)), "breaker_open") == {
        f"site memcached {site.memcached.socket}": 1}


def test_without_the_database_it_says_what_it_knows(site):
    site.postgres.stop()
    assert site.get("/feed").status == 503
    figures = scrape(site)
    assert scrape(site, "/likes/metrics")["likes_database_up"] == 0
    assert figures["database_up"] == figures["site_metrics_complete"] == 0 and not by_label(figures, "job_stopped")
    assert figures[requests("/feed", "5xx")] == figures['log_lines_total{program="site",level="error"}'] == 1

    site.postgres.start()
    with site.connect() as holder, holder.cursor() as cursor:
        cursor.execute("LOCK TABLE task")
        figures = samples(cgi(site, "/metrics", {"TIDINGS_DATABASE_TIMEOUT": "1", "REMOTE_ADDR": "127.0.0.1"}))
    holder.close()
    assert figures["site_metrics_complete"] == 0 and figures[requests("/feed", "5xx")] == 1
    wait_until(lambda: scrape(site)["site_metrics_complete"] == 1)
    assert not any(name.startswith(("site_", "job_", "queue_")) for name in scrape(site, "/metrics?site=off"))


def test_it_passes_promtool_whatever_is_in_a_label(site, tmp_path):
    odd = tmp_path / 'a"b\\c'
    odd.mkdir()
    site.sql("INSERT INTO task (queue, subject) VALUES (%s, 1)", ('x"\\\n{',))
    reply = cgi(site, "/metrics", {"TIDINGS_WATCH_DISKS": odd, "REMOTE_ADDR": "127.0.0.1"})
    figures = samples(reply)
    assert figures[r'queue_tasks{queue="x\"\\\n{",state="ready"}'] == 1
    usage = shutil.disk_usage(odd)
    assert math.isclose(figures[rf'disk_size_bytes{{path="{tmp_path}/a\"b\\c"}}'], usage.used + usage.free, rel_tol=.05)
    for body in reply.body, site.get("/likes/metrics").body:
        promtool("check", "metrics", input=body)


def test_every_alert_fires_in_its_test():
    promtool("test", "rules", "alerts_test.yml", cwd=MONITORING)
    alerts = set(re.findall(r"alert: (\w+)", (MONITORING / "alerts.yml").read_text()))
    assert alerts == set(re.findall(r'''labels: '{alertname="(\w+)"}''', (MONITORING / "alerts_test.yml").read_text()))


def test_the_docs_name_every_metric(site):
    documented = set(re.findall(r"`(\w+)`", (CHECKOUT / "docs/monitoring.md").read_text()))
    served = re.findall(r"^# TYPE tidings_(\w+)", site.get("/metrics").text + site.get("/likes/metrics").text, re.M)
    assert len(served) > 40 and set(served) - documented == set()


def lacks(prometheus, target):
    """What keeps a dashboard's query from drawing a line with a name."""
    found = prometheus.query(target["expr"].replace("$__rate_interval", "5m").replace("$instance", ".*"))
    drawn = [labels for labels, value in found if math.isfinite(value)]
    named = set(re.findall(r"{{(\w+)}}", target.get("legendFormat", "")))
    return "a value" if not drawn else "a label" if any(named - set(labels) for labels in drawn) else None


def test_the_dashboard_and_the_alerts_fit_a_real_scrape(site, web, configure, request, tmp_path):
    site.likes_sql("INSERT INTO peer VALUES ('east')")
    request.addfinalizer(lambda: site.likes_sql("DELETE FROM peer"))
    with running(Prometheus(site), Standby(site)) as (prometheus, standby), providers.MailServer() as server:
        configure(database_read_url=standby.url)
        wait_until(lambda: site.get("/healthz").status == 200)  # if a scrape met the restart, lighttpd waits a moment
        assert wait_until(lambda: (figures := scrape(site))["replica_up"] and figures["replica_lag_bytes"] == 0)
        standby.query("SELECT pg_wal_replay_pause()")
        add(site, web.serve("/feed", rss([item("https://courier.example/a", "Ferry", at=time.time() - 60)])))
        site.sql("UPDATE source SET created_at = now() - interval '1 day'")
        poll(site)
        site.cli("drain")
        figures = scrape(site)
        assert figures["replica_lag_bytes"] > 0 and figures["replica_lag_seconds"] > 0
        assert figures["article_delay_median_seconds"] >= 59
        assert site.get("/feed").status == 200
        voter = Voter(site.port)
        wait_until(lambda: prometheus.settles_on("tidings_site_metrics_complete == 1"), 120)

        # A rate needs something to happen between two scrapes.
        providers.subscribe(site, providers.addresses(1))
        site.cli("campaign", "create", "--channel", "email", "--title", "T", "--body", "B", env=server.settings)
        site.cli("send", env=server.settings)
        voter.vote("https://courier.example/a")
        assert site.get("/feed").status == 200
        assert cgi(site, "/healthz/jobs", variables(database_url=f"host={tmp_path}")).status == 503
        wait_until(lambda: prometheus.settles_on('ALERTS{alertname="TidingsErrorsLogged", alertstate="firing"}',
                                                 "tidings_likes_votes_total > 0"), 120)

        dashboard = json.loads((MONITORING / "dashboard.json").read_text())
        targets = [target for panel in dashboard["panels"] if panel["type"] != "row" for target in panel["targets"]]
        assert len(targets) > 40
        assert {target["expr"]: lack for target in targets if (lack := lacks(prometheus, target))} == {}
        hosts = dashboard["templating"]["list"][1]["query"]
        metric, label = re.fullmatch(r"label_values\((\w+), (\w+)\)", hosts).groups()
        assert prometheus.ask(f"label/{label}/values", **{"match[]": metric})

        # Without its threshold, a rule must find series, and they must have the labels that its summary names.
        rules = [rule for group in prometheus.ask("rules")["groups"] for rule in group["rules"]]
        assert len(rules) > 25
        for rule in rules:
            unbounded = re.sub(r" (==|>|<) (?=\d)", r" \1 bool ", rule["query"]).replace(" unless ", " and ")
            named = set(re.findall(r"\$labels\.(\w+)", rule["annotations"]["summary"]))
            found = prometheus.query(unbounded)
            assert found and all(named <= set(labels) for labels, _ in found), rule["name"]
            assert rule["health"] != "err", rule
