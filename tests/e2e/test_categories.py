"""What an article's categories rest on, the operator's rules and corrections, and what the classifier learns."""
import random

import pytest

from tests.support import articles
from tests.support.publisher import item, rss
from tests.support.sources import add, poll, wait_until
from tests.support.web import feed
from tests.support.webhook import Poster

HOME = "https://courier.example/"
STORM = "A blizzard is on the way, and the forecasters say that it will stay"


def entry(path, title, *tags, author=None):
    more = "".join(f"<category>{tag}</category>" for tag in tags) + (f"<author>{author}</author>" if author else "")
    return item(HOME + path, title).replace("</item>", more + "</item>")


class Source:
    def __init__(self, site, web, *options):
        self.site, self.web, self.path = site, web, f"/feed{len(web.replies)}"
        self.added = add(site, web.serve(self.path, rss()), *options)

    def says(self, *items, **settings):
        self.web.serve(self.path, rss(items))
        assert all(line["ok"] for line in poll(self.site, **settings))

    def set_category(self, category):
        self.site.cli("publisher", "set", self.added["id"], "--source", self.added["source_id"], "--category", category)


@pytest.fixture
def source(site, web):
    return Source(site, web)


def shown(site, field="categories", **query):
    site.cli("index")
    return {article["url"].rsplit("/", 1)[1]: article[field] for article in feed(site, limit=100, **query)["articles"]}


def rule(site, *options):
    return site.cli_json("rule", "add", *options)[0]


def test_each_ground_gives_way_to_a_more_trusted_one_and_comes_back(site, source):
    source.says(entry("a", STORM), entry("dull", "It is what it is"))
    assert shown(site) == {"a": ["weather"], "dull": ["general"]}
    source.says(entry("a", STORM, "Travel", "Cars"))
    assert shown(site)["a"] == ["travel", "cars"]
    source.set_category("local")
    assert shown(site) == {"a": ["local", "travel", "cars"], "dull": ["local"]}
    added = rule(site, "--title", "BLIZZARD", "--category", "science")
    assert shown(site)["a"] == ["science", "local", "travel"]
    site.cli("article", "set", HOME + "a", "--category", "Health, family")

    source.says(entry("a", STORM + " all week"))
    source.set_category("world")
    assert shown(site, category="family") == {"a": ["health", "family"]}
    grounds, = site.cli_json("article", "topics", HOME + "a")
    assert [grounds[name] for name in ("ruled", "sourced", "hinted", "guessed")] == [
        ["science"], ["world"], [], ["weather"]]

    site.cli("article", "set", grounds["id"], "--category", "auto")
    assert shown(site)["a"] == ["science", "world"]
    site.cli("rule", "remove", added["id"])
    source.set_category("none")
    assert shown(site) == {"a": ["weather"], "dull": ["general"]}
    assert shown(site, category="science") == {}


def test_an_article_has_at_most_three_categories_of_its_sources(site, web):
    for category in "cars", "food", "arts", "books":
        Source(site, web, "--category", category).says(entry("food/a", STORM))
    assert shown(site) == {"a": ["cars", "food", "arts"]}


def test_a_webhooks_category_is_replaced_by_its_next_and_outlasts_a_change_of_source(site, web):
    courier = Poster(site, web)
    posting = {"url": courier.url("/a"), "title": "It is coming", "content": STORM}
    assert courier.publish(posting | {"category": "travel"}) == ["added"]
    assert courier.publish(posting | {"category": "cars"}) == ["updated"]
    site.cli("publisher", "set", courier.id, "--region", "GB")
    assert shown(site) == {"a": ["cars"]}
    assert courier.publish(posting) == ["updated"]
    assert shown(site) == {"a": ["weather"]}
    rule(site, "--url", "/b", "--drop")
    assert courier.publish(posting | {"url": courier.url("/b")}) == ["refused"]


def test_a_language_is_detected_unless_it_is_declared(site, web, source):
    source.says(entry("a", "Hokejisté už jsou v semifinále, řekl trenér"), entry("b", "Sparta Praha"))
    assert (shown(site, "language"), shown(site)) == ({"a": "cs", "b": "cs"}, {"a": ["sports"], "b": ["sports"]})
    source.says(entry("c", "Sparta Praha 2"))
    web.serve(source.path, rss([entry("d", STORM)]).replace(b"<item>", b"<language>en-nz</language><item>"))
    poll(site)
    assert shown(site, "language") == {"a": "cs", "b": "cs", "c": None, "d": "en-NZ"}


def test_the_settings_add_categories_and_limit_the_guesses(site, source):
    source.says(entry("a", STORM), entry("b", "Goalkeeper retires"), entry("c", "Eggs", "Farming"),
                entry("weather/d", "Eggs again"), rank_categories="sports", site_extra_categories="farming")
    assert shown(site) == {"a": ["general"], "b": ["sports"], "c": ["farming"], "d": ["weather"]}
    failed = site.cli("poll", env={"TIDINGS_RANK_CATEGORIES": "sprots"}, check=False)
    assert failed.returncode == 1 and 'rank.categories: category "sprots" is not one of' in failed.stderr


def test_rules_label_past_and_new_articles_until_they_are_removed(site, source):
    source.says(entry("plus/a", "One"), entry("b", "Two", author="Brand Stüdio"))
    paywall = rule(site, "--url", "/PLUS/", "--label", "Paywalled")
    assert rule(site, "--url", "/PLUS/", "--label", "paywalled") == paywall | {"changed": 0}
    rule(site, "--author", "brand studio", "--publisher", source.added["id"], "--label", "sponsored")
    rule(site, "--publisher", articles.add_publisher(site), "--drop")
    source.says(entry("plus/c", "Three", author="Brand Studio"), entry("d", "Four"))
    assert shown(site, "labels") == {"a": ["paywalled"], "b": ["sponsored"], "c": ["paywalled", "sponsored"], "d": []}
    assert site.cli_json("rule", "remove", paywall["id"])[0]["changed"] == 2
    assert shown(site, "labels") == {"a": [], "b": ["sponsored"], "c": ["sponsored"], "d": []}
    assert [listed["author"] for listed in site.cli_json("rule", "list")] == [None, "brand studio"]
    assert 'author "brand studio": sponsored' in site.cli("rule", "list").stdout
    site.cli("publisher", "remove", source.added["id"])
    assert len(site.cli_json("rule", "list")) == 1


def test_what_a_rule_drops_stays_away_until_the_rule_goes(site, web, source):
    source.says(entry("a", "One", "Horoscope"), entry("b", "Two"), entry("c", "Three"))
    assert rule(site, "--tag", "horoscope*", "--drop", "--dry-run") == {"tried": 3, "matched": 1, "titles": ["One"]}
    assert len(shown(site)) == 3
    added = rule(site, "--tag", "horoscope*", "--drop")
    assert added["dropped"] == 1
    source.says(entry("a", "One", "Horoscope"), entry("b", "Two", "Horoscopes"), entry("d", "Four", "horoscope"))
    Source(site, web).says(entry("b", "Two"))
    assert set(shown(site)) == {"c"}
    site.cli("rule", "remove", added["id"])
    poll(site)
    assert set(shown(site)) == {"a", "b", "c", "d"}


def test_a_rule_waits_for_a_batch_under_way_and_reaches_its_articles(site):
    publisher = articles.add_publisher(site)
    batch = site.connect()
    batch.cursor().execute(
        "BEGIN; SELECT pg_advisory_xact_lock_shared(5, 0);"
        "INSERT INTO article (published_at, publisher_id, origin_id, origin_rank, url_key, url, title, regions,"
        " categories) VALUES (now(), %s, 0, 0, gen_random_uuid(), %s, 'Late', '{}', '{general}')", (publisher, HOME))
    adding = site.popen("rule", "add", "--title", "late", "--category", "cars")
    wait_until(lambda: site.sql("SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"))
    batch.cursor().execute("COMMIT")
    batch.close()
    assert "1 changed" in adding.communicate()[0]


def test_copies_of_rank_finish_a_rule_that_no_one_else_applied(site):
    articles.add_many(site, [{"title": f"{'Odd' if n % 2 else 'Even'} {n}"} for n in range(2100)], drain=False)
    site.sql("INSERT INTO topic_rule (title, drops) VALUES ('odd', true)")
    assert [copy.wait() for copy in [site.popen("rank") for _ in range(3)]] == [0, 0, 0]
    assert site.sql("SELECT count(*), count(*) FILTER (WHERE title LIKE 'Even%') FROM article") == [(1050, 1050)]


def invented(topic, count, folder=""):
    """Titles in English but for their subject, of which no keyword knows anything."""
    chance = random.Random(topic + folder)
    return [entry(f"{folder}{topic}{n}", "The " + " and the ".join(f"{topic}{chance.randrange(6)}q" for _ in range(4))
                  + f" of {n}") for n in range(count)]


def test_a_running_job_takes_up_what_rank_learns_from_labels_and_not_from_guesses(site, web, source):
    source_of_cars = Source(site, web, "--category", "cars")
    source_of_cars.says(*invented("zork", 20))
    source.says(*invented("blim", 20, "recipes/"), *[entry(f"storm{n}", f"{STORM} {n}") for n in range(20)])
    courier = Poster(site, web, "post.localhost")
    site.popen("ingest", "--follow", "--quiet")

    def filed(word):
        url = courier.url(f"/{word}")
        courier.post({"url": url, "title": f"The zork1q and the zork2q of zork3q {word}"})
        return wait_until(lambda: site.sql("SELECT categories FROM article WHERE url = %s", (url,)))[0][0]

    assert filed("first") == ["general"]
    site.cli("rank")
    model, = site.cli_json("category", "models")
    assert (model["language"], model["examples"]) == ("en", {"cars": 20, "food": 20})
    assert filed("second") == ["cars"]
    trained = site.sql("SELECT version FROM topic_model")
    site.cli("rank")
    assert site.sql("SELECT version FROM topic_model") == trained

    source_of_cars.set_category("none")
    rule(site, "--url", "/zork", "--category", "music")
    site.cli("rank")
    assert filed("third") == ["music"]
    site.sql("UPDATE topic_model SET weights = 'damaged', version = 1")
    assert filed("fourth") == ["general"]


def test_a_dead_trainers_model_is_taken_over_when_its_lease_ends(site, source):
    source.says(*invented("zork", 10, "cars/"), *invented("blim", 10, "food/"))
    assert site.sql("SELECT due FROM topic_claim(1)") == [("en",)]
    site.cli("rank")
    assert site.cli_json("category", "models")[0]["trained_at"] is None
    site.sql("UPDATE topic_model SET leased_until = now()")
    site.cli("rank")
    assert site.cli_json("category", "models")[0]["trained_at"]


@pytest.mark.parametrize("call, code, cause", [
    ("article set 1", 2, "--category: name a category"),
    ("article set 1 --category cars,food,arts,books", 2, "at most 3"),
    ("article set 1 --category cars,general", 2, "no other category"),
    ("article set 1 --category cars", 1, 'no article has the id or address "1"'),
    ("rule add --title x", 2, "either drops"),
    ("rule remove 7", 1, "there is no rule 7"),
    ("rule remove x", 2, "rule list"),
    ("classify --train -", 2, "only one"),
    ("classify", 1, 'standard input: there is no column "title"'),
])
def test_a_wrong_call_names_its_cause(stack, call, code, cause):
    stack.sql("TRUNCATE article, topic_rule CASCADE")
    failed = stack.cli(*call.split(), check=False)
    assert failed.returncode == code and cause in failed.stderr


def test_classify_guesses_or_learns_from_a_table(stack, tmp_path):
    table = f'Summary\tTitle\n\t"{STORM}\nquince\t"Zork" again\n'
    assert stack.cli("classify", stdin=table).stdout == "weather\ngeneral\n"
    assert stack.cli("classify", stdin="title\nHokejiste\u0301 uz\u030c r\u030cekl\n").stdout == "sports\n"
    training = tmp_path / "labels.tsv"
    training.write_text("title\tlabel\r\nblizzard\tCold & Wet\r\nzork\tOdd\r\n", "utf-16")
    assert stack.cli("classify", "--train", training, stdin=table).stdout == "Cold & Wet\nOdd\n"
    training.write_text("title\tlabel\nblizzard\t\n")
    assert "labels.tsv: line 2 has no label" in stack.cli("classify", "--train", training, stdin=table,
                                                          check=False).stderr
