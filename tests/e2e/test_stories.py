"""Stories on the live site: how articles are gathered, and how stories are ranked, paged and shown."""
import collections
import random

import pytest

from conf.stack import CHECKOUT
from tests.support import articles
from tests.support.publisher import item, rss
from tests.support.servers import Standby, running
from tests.support.sources import wait_until
from tests.support.stories import BUDGET, FERRY, ago, cover, page, publish, ranked, unrelated


def story(site, story_id):
    return site.get(f"/stories/{story_id}").json()


def groups(site):
    return sorted(row[0] for row in site.sql("SELECT array_agg(id::text ORDER BY id) FROM article "
                                             "GROUP BY coalesce(story_id, id)"))


def walk(site, query, between=lambda: None):
    found, cursor = [], ""
    while cursor is not None:
        reply = page(site, f"{query}&cursor={cursor}")
        found += [entry["id"] for entry in reply["stories"]]
        cursor = reply["next_cursor"]
        between()
    return found


def lone(site, numbers, minutes, **columns):
    return publish(site, [(f"Paper {n % 7}", unrelated(n), minutes + n, columns) for n in numbers])


def add_clicks(site, article_id, clicks, hours_ago=0):
    site.sql("INSERT INTO click_hour VALUES (%s, date_trunc('hour', now()) - %s * interval '1 hour', %s)",
             (article_id, hours_ago, clicks))
    site.cli("rank")


def test_coverage_is_one_story_across_runs_and_the_feed_says_so(site):
    ferry = cover(site, FERRY[:1], 300)
    budget = cover(site, BUDGET, 290)
    ferry += publish(site, [(f"Paper {n}", FERRY[n], 300 - 10 * n) for n in range(1, 5)])
    first, second = page(site)["stories"]
    assert (first["id"], first["article_count"], first["publisher_count"]) == (ferry[0], 5, 5)
    assert (first["title"], [entry["id"] for entry in first["articles"]]) == (FERRY[0], ferry)
    assert (second["id"], second["breaking"], second["trending"], second["pinned"]) == (budget[0], False, False, False)
    assert collections.Counter(entry["story_id"] for entry in site.get("/feed").json()["articles"]) == {
        ferry[0]: 5, budget[0]: 3}


def test_a_story_keeps_its_address_its_pin_and_its_place_through_a_merge(site):
    quake = cover(site, ["Earthquake shakes Valdoria", "Strong earthquake hits Valdoria", "Valdoria earthquake felt"],
                  300)
    dam = cover(site, ["Tessaly dam bursts", "Tessaly dam gives way"], 290)
    other, = lone(site, [0], 280)
    site.cli("story", "pin", dam[0])
    start = page(site, "limit=1")
    assert ranked(site) == [dam[0], quake[0], other]
    cover(site, ["Valdoria earthquake: Tessaly dam bursts", "Tessaly dam bursts after Valdoria earthquake"], 280)
    merged = story(site, dam[0])
    assert (merged["article_count"], merged["pinned"]) == (7, True)
    assert merged == story(site, quake[0]) == story(site, dam[1])
    assert ranked(site, f"cursor={start['next_cursor']}") == [other]
    site.sql("DELETE FROM article WHERE id IN %s", ((dam[0], quake[0]),))
    site.cli("rank")
    assert story(site, dam[0])["id"] == story(site, quake[0])["id"] == merged["id"]


def test_a_removed_article_leaves_at_once_and_its_story_goes_on(site):
    ferry = cover(site, FERRY[:3], 300)
    single, = lone(site, [0], 10)
    site.sql("DELETE FROM article WHERE id IN %s", ((ferry[0], single),))
    site.cli("index")
    assert [(entry["id"], entry["title"], entry["article_count"]) for entry in page(site)["stories"]] == [
        (ferry[0], FERRY[1], 2)]
    assert [entry["id"] for entry in story(site, ferry[0])["articles"]] == ferry[1:]
    assert site.get(f"/stories/{single}").status == 404
    cover(site, FERRY[3:], 200)
    assert story(site, ferry[0])["article_count"] == 4


def test_late_commits_backdated_articles_and_edits_all_find_their_story(site):
    placeholder, = publish(site, [("Slow", "More follows", 295)])
    with site.connect() as slow, slow.cursor() as cursor:  # one transaction, whose id comes before the next three
        cursor.execute("INSERT INTO article (published_at, publisher_id, origin_id, origin_rank, url_key, url, title, "
                       "regions, categories) VALUES (%s, 1, 0, 0, gen_random_uuid(), 'https://a.example/', %s, '{}', "
                       "'{}')", (ago(600), FERRY[3]))
        ferry = cover(site, FERRY[:3], 300)
    slow.close()
    site.sql("UPDATE article SET title = %s WHERE id = %s", (FERRY[4], placeholder))
    old, = publish(site, [("Slow", FERRY[0], 60 * 24 * 30)])
    assert ranked(site) == [ferry[0], old]
    assert story(site, placeholder)["article_count"] == 5


def test_an_edit_that_meets_a_merge_leaves_one_story(site):
    edited, = publish(site, [("Slow", FERRY[0], 100)])
    earlier = cover(site, FERRY[1:3], 300, drain=False)
    site.sql("UPDATE article SET summary = 'More soon' WHERE id = %s", (edited,))
    site.cli("rank")
    assert groups(site) == [[edited, *earlier]]


def test_copies_of_the_job_and_a_killed_one_agree_with_a_single_pass(site):
    chance = random.Random(5)
    rows = [(f"Paper {n % 9}", f"{unrelated(chance.randrange(60))} extra{n}x", 900 - n) for n in range(400)]
    publish(site, rows[:100], drain=False)
    with site.connect() as blocker, blocker.cursor() as cursor:
        cursor.execute("LOCK story_board")  # so that it dies with its batch clustered and not committed
        doomed = site.popen("rank")
        wait_until(lambda: site.sql("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'relation'"))
        doomed.kill()
    blocker.close()
    wait_until(lambda: not site.sql("SELECT 1 FROM task JOIN pg_stat_activity ON pid = claimed_by"))
    for start in range(100, 400, 100):
        publish(site, rows[start:start + 100], drain=False)
        assert [job.wait() for job in [site.popen("rank") for _ in range(3)]] == [0, 0, 0]
    site.cli("rank")
    table = "published\tpublisher\ttitle\n" + "".join(f"{ago(m):%FT%TZ}\t{name}\t{title}\n" for name, title, m in rows)
    live = [str(row[0]) for row in site.sql("SELECT coalesce(story_id, id) FROM article ORDER BY id")]
    assert live == site.cli("cluster", stdin=table).stdout.split()
    assert len(set(live)) == len({title.split()[0] for _, title, _ in rows})


def test_a_job_that_follows_takes_in_what_another_copy_did(site):
    publish(site, [("Paper 0", unrelated(0), 300)], drain=False)
    site.popen("rank", "--follow")

    def wait_for_it():
        wait_until(lambda: not site.sql("SELECT 1 FROM task WHERE queue = 'stories'"))

    wait_for_it()
    ferry = cover(site, FERRY[:2], 200)
    ferry += cover(site, FERRY[2:], 100, drain=False)
    wait_for_it()
    assert groups(site) == [["1"], ferry]


def test_one_busy_publisher_fills_neither_the_page_nor_a_story(site):
    publish(site, [("Mill", unrelated(n), n / 10) for n in range(100, 400)] +
            [("Mill", f"{BUDGET[0]} part{n}", 5) for n in range(30)])
    ferry = cover(site, FERRY[:3], 400)
    lone(site, range(7), 240)
    top = page(site, "limit=10")["stories"]
    assert top[0]["id"] == ferry[0]
    assert sum(entry["articles"][0]["publisher"]["name"] == "Mill" for entry in top) <= 2
    assert all(len(entry["articles"]) == entry["publisher_count"] for entry in top)


def test_freshness_and_attention_move_a_story(site):
    old = cover(site, FERRY, 3 * 24 * 60)
    newer, older = publish(site, [("A", unrelated(1), 60), ("B", unrelated(2), 180)])
    assert ranked(site) == [newer, older, old[0]]
    add_clicks(site, older, 40)
    assert ranked(site) == [older, newer, old[0]]


def test_other_attention_counts_as_clicks_do_and_can_be_taken_back(site):
    newer, older = publish(site, [("A", unrelated(1), 600), ("B", unrelated(2), 700)])
    query = (CHECKOUT / "sql" / "queries" / "story_add_attention.sql").read_text()

    def add(clicks):
        site.sql(f"PREPARE add (bigint[], timestamptz[], float8[]) AS {query} "
                 f"EXECUTE add('{{{older},999}}', '{{now,now}}', '{{{clicks},1}}')")
        site.cli("rank")
        return ranked(site), ranked(site, "sort=trending")

    assert add(40) == ([older, newer], [older])
    assert add(-40) == ([newer, older], [])


def test_a_standby_serves_stories_while_the_primary_is_down(site, configure):
    ferry = cover(site, FERRY, 300)
    other, = lone(site, [0], 10)
    with running(Standby(site)) as (standby,):
        configure(database_read_url=standby.url)
        site.postgres.stop()
        assert walk(site, "limit=1") == [ferry[0], other]
        assert story(site, ferry[1])["article_count"] == 5


def test_views_rank_by_their_own_articles(site):
    ferry = cover(site, FERRY[:4], 200, regions=["GB"], categories=["world"])
    stray, = publish(site, [("Far", FERRY[4], 190, {"regions": ["US-VT"], "categories": ["travel"]})])
    budget = cover(site, BUDGET[:2], 200, regions=["US"], categories=["travel", "money"])
    assert ranked(site, "region=all") == [ferry[0], budget[0]]
    assert ranked(site, "region=us") == ranked(site, "category=travel") == [budget[0], ferry[0]]
    assert ranked(site, "region=UK") == ranked(site, "region=US-VT") == [ferry[0]]
    assert ranked(site, "region=GB&category=travel") == []
    assert page(site, "region=US-VT")["stories"][0]["articles"][0]["id"] == stray
    site.sql("UPDATE article SET categories = '{world}' WHERE id = %s", (stray,))
    site.cli("rank")
    assert ranked(site, "category=travel") == [budget[0]]


@pytest.mark.parametrize("view", ["region=all", "region=GB"])
def test_paging_meets_each_story_once_while_everything_moves(site, view):
    ferry = cover(site, FERRY[:2], 5000, regions=["GB"])
    ids = lone(site, range(260), 100, regions=["GB"])
    before = walk(site, f"{view}&limit=100")
    assert sorted(before) == sorted([ferry[0], *ids])
    turns = iter(range(1, 99))

    def move():
        turn = next(turns)
        publish(site, [("Late", unrelated(1000 + turn), 3000 * (turn % 2), {"regions": ["GB"]}),
                       ("Late", unrelated(260 - turn), 0, {"regions": ["GB"]})], drain=False)
        site.cli("story", "pin", ids[-10 * turn])
        add_clicks(site, ids[50 * turn - 50], 500)

    assert walk(site, f"{view}&limit=70", move) == before
    assert ranked(site, view) != before[:20]


def test_without_the_job_the_newest_stories_come_first(site):
    ferry = cover(site, FERRY, 100)
    fresh = publish(site, [("A", unrelated(n), n, {"regions": ["FR"]}) for n in range(3)], drain=False)
    assert walk(site, "region=FR&limit=2") == fresh
    site.sql("UPDATE task SET created_at = now() - interval '1 hour'")
    assert walk(site, "limit=3") == [*fresh, ferry[0]]


def test_bad_and_old_requests_are_told_why(site):
    assert page(site) == {"stories": [], "next_cursor": None}
    lone(site, range(3), 100)
    cursor = page(site, "limit=1")["next_cursor"]
    for query, word in [("limit=101", "limit"), ("sort=best", "sort"), ("region=ZZZ", "region"), ("cursor=x", "cursor"),
                        (f"cursor=9{cursor}", "cursor"), (f"cursor={cursor}&region=GB", "cursor"),
                        (f"cursor={cursor}&sort=trending", "cursor"), ("cursor=" + "f" * 900, "cursor")]:
        reply = site.get(f"/stories?{query}")
        assert (reply.status, word in reply.json()["detail"]) == (400, True), query
    lone(site, [9], 0)
    site.sql("UPDATE story_edition SET replaced_at = now() - interval '1 day'")
    site.sql("UPDATE story_profile SET revision = revision - 5 * 86400e6")
    site.cli("rank")
    assert site.get(f"/stories?cursor={cursor}").status == 410
    assert site.sql("SELECT count(*) FROM story_profile") == [(0,)]


def test_wire_copies_fold_and_a_free_article_leads(site):
    lede = "The ferry Marigold ran aground off Skarvik on Monday with 240 people on board, the coast guard said today"
    ids = publish(site, [("Ads", FERRY[3], 310),
                         ("Wire", FERRY[0], 300, {"summary": lede}),
                         ("Gazette", FERRY[0].upper() + " - Gazette", 290),
                         ("Courier", FERRY[4], 280),
                         ("Herald", FERRY[1], 270, {"summary": f"SKARVIK (Wire) - {lede}."})], drain=False)
    site.sql("UPDATE article SET labels = CASE id WHEN 1 THEN '{sponsored}'::text[] ELSE '{paywalled}' END "
             "WHERE id < 3")
    site.cli("drain")
    full = story(site, ids[0])
    assert full["lead"]["id"] == ids[4]  # of the free ones, it alone has a summary
    assert [(entry["id"], [copy["id"] for copy in entry["copies"]]) for entry in full["articles"]] == [
        (ids[0], []), (ids[1], [ids[2], ids[4]]), (ids[3], [])]
    assert [entry["id"] for entry in page(site)["stories"][0]["articles"]] == [ids[4], ids[2], ids[3], ids[0]]


def test_the_lead_is_a_typical_article_with_a_summary(site):
    ids = publish(site, [("Edge", unrelated(1), 300, {"summary": unrelated(2)}), ("Bare", FERRY[0], 290),
                         ("Full", FERRY[1], 280, {"summary": "The Marigold is aground with 240 aboard."}),
                         ("Late", FERRY[2], 270, {"summary": "The ferry ran aground off Skarvik."})])
    site.sql("UPDATE article SET story_id = %s WHERE id = %s", (ids[1], ids[0]))
    assert story(site, ids[1])["article_count"] == 4
    assert story(site, ids[1])["lead"]["id"] == page(site)["stories"][0]["articles"][0]["id"] == ids[2]


def test_trending_is_by_region_decays_and_is_never_sponsored(site):
    ferry = cover(site, FERRY, 70, regions=["GB"])
    read, stale, advert = lone(site, range(3), 900, regions=["US"])
    site.sql("UPDATE article SET labels = '{sponsored}' WHERE id = %s", (advert,))
    add_clicks(site, read, 60)
    add_clicks(site, stale, 60, hours_ago=14)
    add_clicks(site, advert, 900)
    assert walk(site, "sort=trending&limit=1") == [read, ferry[0]]
    assert ranked(site, "sort=trending&region=GB") == [ferry[0]]
    assert [entry["id"] for entry in page(site, "region=US")["stories"] if entry["trending"]] == [read]
    site.sql("UPDATE story_board SET scores = ARRAY(SELECT unnest(scores) - 86400)")  # a day passes, with no job
    site.cli("index")
    assert ranked(site, "sort=trending") == []


def test_one_client_cannot_make_a_story_trend_but_many_can(site, configure):
    configure(web_proxies="127.0.0.1")
    ids = publish(site, [("Mill", f"{FERRY[0]} part{n}", 600) for n in range(15)])

    def click(article_id, client):
        headers = {"User-Agent": "Mozilla/5.0", "X-Forwarded-For": f"192.0.2.{client}"}
        assert site.get(f"/article/{article_id}", headers).status == 302

    def trending_after(clicks):
        wait_until(lambda: sum(articles.clicks(site).values()) == clicks)
        return ranked(site, "sort=trending")

    for article_id in ids * 3:
        click(article_id, 1)
    assert trending_after(15) == []
    for client in range(2, 17):
        click(ids[0], client)
    assert trending_after(30) == [ids[0]]


def test_a_jump_is_breaking_and_its_first_time_is_kept(site):
    ferry = cover(site, FERRY[:2], 20)
    slow = publish(site, [(f"Paper {n}", title, 100 * n) for n, title in enumerate(BUDGET)])
    publish(site, [("Mill", f"{unrelated(1)} part{n}", n) for n in range(9)])
    assert not any(entry["breaking"] or entry["broke_at"] for entry in page(site)["stories"])
    publish(site, [("Third", FERRY[2], 1)])
    assert [entry["id"] for entry in page(site)["stories"] if entry["breaking"]] == [ferry[0]]
    site.sql("UPDATE story SET broke_at = '2020-01-01', breaking_until = now()")
    assert not story(site, ferry[0])["breaking"]
    publish(site, [("Fourth", FERRY[3], 0)])
    assert (story(site, ferry[0])["breaking"], story(site, ferry[0])["broke_at"]) == (True, "2020-01-01T00:00:00Z")
    assert story(site, slow[0])["broke_at"] is None


def test_a_first_import_is_not_breaking_but_what_follows_is(site, web):
    def poll(*headlines):
        for n in range(3):
            home = f"https://paper{n}.example/"
            web.serve(f"/{n}.xml", rss([item(f"{home}{k}", titles[n]) for k, titles in enumerate(headlines)], home))
        urls = [web.url(f"/{n}.xml", f"paper{n}.localhost") for n in range(3)]
        site.cli("publisher", "import", "-", stdin="\n".join(urls))
        site.cli("poll", "--force")
        site.cli("drain")
        return {entry["title"] in FERRY: (entry["publisher_count"], entry["breaking"])
                for entry in page(site)["stories"]}

    assert poll(BUDGET) == {False: (3, False)}
    assert poll(BUDGET, FERRY) == {False: (3, False), True: (3, True)}


def test_the_operator_pins_and_hides(site):
    ferry = cover(site, FERRY[:3], 30)
    small, = lone(site, [0], 2000, regions=["GB"])
    french, = lone(site, [1], 100, regions=["FR"])
    assert site.cli_json("story", "hide", ferry[1]) == [{"id": ferry[0]}]
    site.cli("story", "pin", small)
    cover(site, FERRY[3:], 10)
    assert [(entry["id"], entry["pinned"]) for entry in page(site)["stories"]] == [(small, True), (french, False)]
    assert (ranked(site, "region=FR"), ranked(site, "sort=trending")) == ([french], [])
    assert site.get(f"/stories/{ferry[0]}").status == 404
    assert [(entry["id"], entry["pinned"], entry["hidden"]) for entry in site.cli_json("story", "list")] == [
        (small, True, False), (ferry[0], False, True)]
    site.cli("story", "show", ferry[0])
    site.cli("story", "unpin", small)
    assert ranked(site) == [ferry[0], french, small]
    assert [site.cli("story", "pin", name, check=False).returncode for name in ("999", "ferry")] == [1, 2]
