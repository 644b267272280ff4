"""Who is asking: rate limits, proxies, and the region of a request that names none."""
import concurrent.futures
import time

import pytest

from tests.support import articles, mmdb
from tests.support.servers import redis_calls, redis_client
from tests.support.web import cgi, cgi_output, problem


def allowed(site, count, client=None, **headers):
    """How many of so many requests are answered."""
    headers |= {"X-Forwarded-For": client} if client else {}
    statuses = [site.get("/feed?region=all", headers).status for _ in range(count)]
    assert set(statuses) <= {200, 429}
    return statuses.count(200)


def test_all_processes_share_a_clients_allowance(site, configure):
    configure(limits_rate=3)
    with concurrent.futures.ThreadPoolExecutor(16) as pool:
        assert sum(pool.map(lambda _: allowed(site, 1), range(32))) == 3
    for reply in site.get("/feed"), cgi(site, "/feed", {"REMOTE_ADDR": "127.0.0.1"}):
        assert "3 requests a minute" in problem(reply, 429) and 1 <= int(reply.headers["Retry-After"]) <= 20
        assert reply.headers["Access-Control-Allow-Origin"] == "*"
    assert site.get("/healthz").status == site.get("/readyz").status == 200
    assert cgi(site, "/feed", {"REMOTE_ADDR": "127.0.0.2"}).status == 200


def test_only_a_listed_proxy_is_believed(site, configure):
    configure(limits_rate=2)
    assert [allowed(site, 2, f"192.0.2.{n}") for n in range(3)] == [2, 0, 0]
    configure(web_proxies="127.0.0.1, 10.0.0.0/8")
    assert [allowed(site, 2, f"192.0.2.{n}") for n in range(3)] == [2, 2, 2]
    for chain in "198.51.100.9, 192.0.2.1", "192.0.2.1:4711, 10.1.1.1", "junk,::ffff:192.0.2.1", "192.0.2.7, junk":
        assert allowed(site, 1, chain) == 0
    assert allowed(site, 1, "192.0.2.1", X_Forwarded_For="198.51.100.1") == 0
    assert site.get("/feed", {"X_Forwarded_For": "198.51.100.2", "X-Forwarded-For": "192.0.2.1"}).status == 429


def test_an_ipv6_client_is_its_whole_64(site, configure):
    configure(limits_rate=2, web_proxies="127.0.0.1")
    clients = "2001:db8::1", "2001:db8::ffff:1:2:3", "[2001:db8::2]:443", "2001:db8:0:1::1"
    assert [allowed(site, 2, client) for client in clients] == [2, 0, 0, 2]


def test_a_listed_key_has_its_own_allowance_from_any_address(site, configure):
    configure(limits_rate=1, limits_key_rate=3, limits_keys="first-key, second-key", web_proxies="127.0.0.1")
    assert [allowed(site, 2, f"192.0.2.{n}", Authorization="Bearer first-key") for n in range(3)] == [2, 1, 0]
    assert allowed(site, 4, Authorization="bearer second-key") == 3
    assert [allowed(site, 1, Authorization=f"Bearer made-up-{n}") for n in range(2)] == [1, 0]


def test_machines_share_a_heavy_clients_count_and_ask_nothing_about_others(site, configure, tmp_path):
    configure(limits_rate=40)
    reports = redis_calls(site.redis, "incrby")
    assert allowed(site, 3) == 3 and redis_calls(site.redis, "incrby") == reports

    if time.time() % 60 > 50:  # the shared count is by the minute
        time.sleep(60 - time.time() % 60)
    assert allowed(site, 36) == 36
    site.app.stop()
    configure(web_shared_file=tmp_path / "another-machine")
    assert allowed(site, 40) < 20
    assert not any(b"127.0.0.1" in key for key in redis_client(site.redis).keys())


@pytest.fixture
def regions(site, configure, tmp_path):
    """Gives the region that a request with these headers is shown."""
    mmdb.write(tmp_path / "countries.mmdb", {
        "192.0.2.0/25": {"country": {"iso_code": "FR"}}, "192.0.2.128/25": {"country": {"iso_code": "PE"}},
        "2001:db8::/32": {"country_code": "JP"}})
    configure(web_country_database=tmp_path / "countries.mmdb", web_proxies="127.0.0.1", site_region="US",
              web_page_ttl=60)
    articles.add_many(site, [{"regions": [code]} for code in ("GB", "DE", "CA", "FR", "JP", "CZ", "US", "TW")])

    def shown(headers, query=""):
        reply = site.get(f"/feed?{query}", headers)
        assert reply.headers["Cache-Control"].startswith("public" if query else "private")
        assert reply.headers["Set-Cookie"] is None
        found = [article["region"] for article in reply.json()["articles"]]
        return found[0] if len(found) == 1 else len(found)
    return shown


def test_each_sign_of_a_region_outranks_the_next(regions):
    signs = {"Cookie": "a=b; region=de", "CF-IPCountry": "CA", "X-Forwarded-For": "192.0.2.1", "Accept-Language": "cs"}
    assert regions(signs, "region=GB") == "GB"
    for expected in "DE", "CA", "FR", "CZ":
        assert regions(signs) == regions(signs) == expected
        del signs[next(iter(signs))]
    assert regions(signs) == "US"


def test_a_sign_that_is_unusable_or_leads_to_no_articles_is_passed_over(regions):
    cases = [
        ({"Cookie": "region=all"}, 8), ({"Cookie": "region=PE"}, 0), ({"Cookie": "region=<>; myregion=DE"}, "US"),
        ({"CF-IPCountry": "XX"}, "US"), ({"CF-IPCountry": "T1"}, "US"),
        ({"X-Forwarded-For": "2001:db8::1"}, "JP"), ({"X-Forwarded-For": "198.51.100.1"}, "US"),
        ({"X-Forwarded-For": "192.0.2.200", "Accept-Language": "de"}, "DE"),
        ({"Accept-Language": "en, fr-CA;q=0.5, en-gb;q=0.8"}, "GB"), ({"Accept-Language": "zh-Hant-TW"}, "TW"),
        ({"Accept-Language": "es-419, pt-BR, de;q=0, *"}, "US"), ({"Accept-Language": ",;q=,-" * 500}, "US"),
    ]
    assert [regions(headers) for headers, _ in cases] == [expected for _, expected in cases]


def test_a_site_that_infers_nothing_is_cacheable_at_its_front_page(site):
    reply = cgi(site, "/", {"TIDINGS_WEB_INFER_REGION": "off", "HTTP_COOKIE": "region=DE"})
    assert reply.headers["Cache-Control"].startswith("public") and "Germany" not in reply.text


def test_a_reader_chooses_a_region_and_forgets_it(site):
    def post(query, **headers):
        return site.get(f"/region?{query}", {"Content-Length": "0", **headers}, "POST")

    chosen = post("region=uk")
    assert (chosen.status, chosen.headers["Location"], chosen.headers["Cache-Control"]) == (303, "/", "no-store")
    assert chosen.headers["Set-Cookie"].startswith("region=GB; Path=/; Max-Age=31536000; HttpOnly")
    assert "Max-Age=0" in post("").headers["Set-Cookie"]
    assert "region" in problem(post("region=ZZ"), 400)
    assert problem(post("region=GB", **{"Sec-Fetch-Site": "cross-site"}), 403)


@pytest.mark.parametrize("name, value, words", [
    ("WEB_COUNTRY_DATABASE", "/nowhere.mmdb", "No such file"), ("WEB_COUNTRY_DATABASE", __file__, "not a MaxMind DB"),
    ("REDIS_URL", "rediss://:secret@cache", "TLS"), ("REDIS_URL", "http://:secret@cache", "redis.url: expected"),
    ("MEMCACHED_SERVERS", "cache:port", "memcached.servers: expected")])
def test_a_setting_that_cannot_work_is_named(stack, name, value, words):
    log = cgi_output(stack, "/feed", {f"TIDINGS_{name}": value})[1]
    assert words in log and "secret" not in log
