"""/search, and its index."""
import html
import random
import re
import urllib.parse

import feedparser

from tests.support import articles
from tests.support.sources import variables
from tests.support.web import cgi, problem


def search(site, q, **query):
    reply = site.get("/search?" + urllib.parse.urlencode({"q": q} | {k: v for k, v in query.items() if v}))
    assert reply.status == 200, reply.text
    return reply.json()


def found(site, q, **query):
    return [article["title"] for article in search(site, q, **query)["articles"]]


def every_id(site, q, **query):
    page, ids = {"next_cursor": ""}, []
    while page["next_cursor"] is not None:
        page = search(site, q, **query, cursor=page["next_cursor"])
        ids += [article["id"] for article in page["articles"]]
    return ids


def index(site, rows):
    ids = articles.add_many(site, rows, drain=False)
    site.cli("index")
    return ids


def test_words_are_found_in_any_form_and_script(site):
    cases = [  # language, title, queries that find it and nothing else
        ("en", "Ferries returned to Zürich's HARBOUR", ["ferry", "RETURNS", "zurich", "Zürich harbours", "ｆｅｒｒｙ"]),
        ("cs", "V Praze otevřeli nové nemocnice", ["Praha", "prahou", "nemocnicích", "otevreli", "nový"]),
        (None, "Oprava mostu v Ostravě skončila", ["Ostrava", "mosty", "OPRAVY"]),
        ("ru", "В Москве прошли выборы ёлочных судей", ["Москва", "выборах", "елочный"]),
        ("fa", "کتاب‌های تازه در ایران ۱۴۰۵", ["كتاب", "کتابها", "کتاب‌ها", "ايران", "1405"]),
        ("ar", "اِفتتاح المدارس والمستشفى", ["مدارس", "افتتاح", "المدارس"]),
        ("zh", "北京发生强烈地震", ["地震", "北京地震", '"强烈地震"', "震"]),
        ("ja", "東京の新しいコンピューター会社", ["東京", "コンピューター", "東京の会社", "新しい"]),
        ("th", "น้ำท่วมกรุงเทพวันนี้", ["กรุงเทพ"]),
        ("de", "Straße nach Łódź kostet 1.500 Euro", ["STRASSE", "lodz", "1,500", "1500"]),
        ("en", "COVID-19 is under par", ["covid-19", "covid", "par"]),
    ]
    index(site, [{"language": language, "title": title} for language, title, _ in cases])
    for _, title, queries in cases:
        for q in queries:
            assert found(site, q) == [title], q
    assert found(site, "Paris") == found(site, '"北京地震"') == found(site, "19-covid") == []


def test_phrases_exclusions_and_alternatives(site):
    titles = ["Red wine prices", "Wine is red", "White wine prices", "Red tape"]
    index(site, [{"title": title, "age": age, "language": "en"} for age, title in enumerate(titles)])
    for q, wanted in {"red wine": [0, 1], '"red wine"': [0], "„red wine“": [0], "wine -red": [2], '"red wine': [0],
                      'wine -"red wine"': [1, 2], "white OR tape": [2, 3], "prices red OR white": [0, 2],
                      "-wine": [3], "red -red": []}.items():
        assert found(site, q, sort="time") == [titles[number] for number in wanted], q


def test_relevance_prefers_the_title_and_words_that_stand_together(site):
    rows = [{"title": "Council meets", "summary": "On the harbour wall."},
            {"title": "Wall of silence as the old town asks about its harbour"}, {"title": "Harbour wall falls"}]
    index(site, [row | {"age": age} for age, row in enumerate(rows)])
    assert found(site, "harbour wall") == [row["title"] for row in reversed(rows)]
    assert found(site, "harbour wall", sort="time") == [row["title"] for row in rows]


def test_filters(site):
    first, second = articles.add_publisher(site), articles.add_publisher(site, "Second")
    rows = [("a", "US-VT", ["sports"], first, 0), ("b", "GB", ["world", "sports"], second, 1),
            ("c", "US", [], second, 3)]
    index(site, [{"title": f"News {letter}", "regions": [region], "categories": categories, "publisher_id": publisher,
                  "age": days * 86400} for letter, region, categories, publisher, days in rows])
    for query, letters in [({"region": "us"}, "ac"), ({"region": "US-VT"}, "a"), ({"category": "sports"}, "ab"),
                           ({"publisher": second}, "bc"), ({"from": "2026-01-14"}, "ab"), ({"to": "2026-01-14"}, "bc"),
                           ({"from": "2026-01-14T12:00:00Z", "to": "2026-01-14T12:00:00Z"}, "b"),
                           ({"region": "GB", "publisher": first}, "")]:
        assert found(site, "news", **query) == [f"News {letter}" for letter in letters], query
    for name in "from", "to", "sort", "publisher", "cursor", "limit":
        assert problem(site.get(f"/search?q=a&{name}=wrong"), 400).startswith(name)
    cursor = search(site, "news", limit=1)["next_cursor"]
    assert "cursor" in problem(site.get(f"/search?q=other&cursor={cursor}"), 400)

    for path, letters in ("/search.rss?q=news&category=sports", "ab"), (f"/publisher/{second}.rss", "bc"):
        assert [entry.title[-1] for entry in feedparser.parse(site.get(path).body).entries] == list(letters)
    problem(site.get("/publisher/99.rss"), 404)


def test_no_query_is_an_error(site):
    index(site, [{"title": "It's a \\ test", "summary": "ŉ ﷺ ½ ǆ"}])
    chance = random.Random(5)
    pieces = [
        *"'\"\\!&|()<>-:*#%_, \u202e\u200c\u0301", "<->", " OR ", "a", "test", "北", "の", "ها", "ﷺ", "#p1", "9" * 70
    ]
    for q in ["".join(chance.choices(pieces, k=chance.randrange(12))) for _ in range(300)] + ["a " * 900, "北" * 400]:
        search(site, q)
    for query in "", "q", "q=%ff%fe", "q=a&q=test", "q=%", "q=a%00%0a":  # some web servers refuse these first
        assert cgi(site, f"/search?{query}").status == 200
    assert found(site, "") == found(site, "!!") == []


def test_paging_gives_every_match_once_at_any_density(site):
    """Each word takes the walk another way: scanning, stretches of days or months, and a stretch that overflows."""
    chance = random.Random(6)
    rows, age = [], 0
    for number in range(7000):
        age += chance.choice([0, 0, 1, 600, 9000]) if number % 3000 > 500 else 0
        words = ["often"] * (chance.random() < 0.1) + ["sometimes"] * (chance.random() < 0.015)
        words += ["rarely"] * (number % 997 == 900) + ["formerly"] * (number > 4500) + ["all"]
        rows.append({"title": " ".join(words[::chance.choice([1, 1, 1, -1])]), "age": age, "language": "en"})
    ids = index(site, rows)
    newest_first = sorted(zip(ids, rows), key=lambda pair: (pair[1]["age"], -int(pair[0])))
    for q, matches in {"often": lambda t: "often" in t, "sometimes": lambda t: "sometimes" in t,
                       "rarely": lambda t: "rarely" in t, "formerly": lambda t: "formerly" in t,
                       '"all sometimes"': lambda t: "all sometimes" in t, "formerly -all": lambda t: False}.items():
        wanted = [id for id, row in newest_first if matches(row["title"])]
        assert every_id(site, q, sort="time", limit=100) == wanted, q
        assert sorted(every_id(site, q, limit=70)) == sorted(wanted), q


def test_the_index_follows_edits_and_removals_with_or_without_redis(site):
    kept, removed = index(site, [{"title": "Old words"}, {"title": "Old news"}])
    site.sql("UPDATE article SET title = 'New words' WHERE id = %s", (kept,))
    site.sql("DELETE FROM article WHERE id = %s", (removed,))
    site.cli("index", env=variables(redis_url=""))
    assert (found(site, "old"), found(site, "new")) == ([], ["New words"])
    site.redis.stop()
    articles.add(site, title="Later")
    assert found(site, "later") == ["Later"]
    assert site.sql("SELECT count(*) FROM article_search") == [(2,)]


def test_the_next_page_keeps_a_region_that_is_the_sites_own(site, configure):
    configure(site_region="GB", web_infer_region="off")
    index(site, [{"title": f"Ferry {n}", "age": n, "regions": ["GB"]} for n in range(25)] + [{"title": "Ferry abroad"}])
    link = re.search(r'href="(/results[^"]*cursor=[^"]*)"', site.get("/results?q=ferry&region=GB").text)[1]
    second = site.get(html.unescape(link))
    assert second.status == 200 and "Ferry 24" in second.text and "abroad" not in second.text
