"""`tidings thumbs`: what it fetches, in what order, and what it does when that fails."""
import io
import shutil
import threading

import pytest
from PIL import Image

from tests.support import articles, pictures, sources
from tests.support.pictures import name_of, photo, thumbs
from tests.support.publisher import Reply, item, rss
from tests.support.sources import variables, wait_until


@pytest.fixture
def folder(site):
    shutil.rmtree(site.state / "pictures", ignore_errors=True)
    return site.state / "pictures"


def page(image=None, head=""):
    tag = f'<meta property="og:image" content="{image}">' if image else ""
    return f'<html><head><title>Ferry</title><meta property="og:type" content="article">{tag}{head}</head>'.encode()


def add(site, *rows):
    return articles.add_many(site, rows, drain=False)


def let_time_pass(site):
    site.sql("UPDATE task SET state_at = now() WHERE state = 'delayed'; UPDATE picture_finding SET until = now()")


def shown(site):
    return [article["thumbnail"] for article in site.get("/feed").json()["articles"]]


def test_an_article_appears_at_once_and_gains_its_picture_everywhere(site, web, folder):
    feed = web.serve("/feed", rss([item("https://courier.example/1", "Ferry", image=web.serve("/a.jpg", photo()))]))
    sources.add(site, feed)
    sources.poll(site)
    site.cli("index")
    assert shown(site) == [None]
    assert site.popen("drain", "--quiet", umask=0o077).wait() == 0
    thumbnail, = shown(site)
    for size, dimensions in pictures.SIZES.items():
        reply = site.get(thumbnail[size])
        assert Image.open(io.BytesIO(reply.body)).size == dimensions
        assert reply.headers["Content-Type"] == "image/jpeg" and "immutable" in reply.headers["Cache-Control"]
    assert {path.stat().st_mode & 0o777 for path in [folder, *folder.rglob("*")]} == {0o755, 0o644}
    assert site.sql("SELECT count(*) FROM task WHERE queue = 'thumbs'") == [(0,)]


def test_one_address_is_downloaded_once_and_one_content_stored_once(site, web, folder):
    urls = [web.serve(f"/{number}.jpg", photo(number % 2)) for number in range(4)] + [web.url("/missing.jpg")]
    add(site, *({"image_url": urls[number % 5]} for number in range(700)))
    assert [job.wait() for job in [site.popen("thumbs") for _ in range(3)]] == [0, 0, 0]
    add(site, {"image_url": urls[0]})
    assert thumbs(site)["pictured"] == 1
    assert len(web.requests) == 5
    assert site.sql("SELECT count(thumbnail), count(DISTINCT thumbnail) FROM article") == [(561, 2)]
    assert pictures.paths_in(folder) == pictures.paths_in_use(site)


def test_the_newest_go_first_and_a_site_is_given_its_delay(site, web):
    add(site, *({"age": 100} for _ in range(600)),
        *({"image_url": web.serve(f"/{age}.jpg", photo()), "age": age} for age in (3, 1, 4, 2)))
    assert site.sql("SELECT subject FROM task WHERE queue = 'thumbs' ORDER BY state_at LIMIT 1") == [(602,)]
    assert thumbs(site, fetch_host_delay=0.2)["pictured"] == 4
    assert [request.path for request in web.requests] == ["/1.jpg", "/2.jpg", "/3.jpg", "/4.jpg"]
    assert all(later.at - earlier.at >= 0.2 for earlier, later in zip(web.requests, web.requests[1:]))


@pytest.mark.parametrize("delay, backlog, asked", [(0.1, 600, 1), (0, 50, 4)])
def test_a_site_that_hangs_holds_up_no_other(site, web, delay, backlog, asked):
    gate = threading.Event()
    add(site, *({"image_url": web.serve(f"/{n}.jpg", photo(), gate=gate, host="slow.localhost")}
                for n in range(backlog)))
    oldest, = add(site, {"image_url": web.serve("/quick.jpg", photo(1), host="quick.localhost"), "age": 1000})
    job = site.popen("thumbs", env=variables(fetch_host_delay=delay))
    wait_until(lambda: name_of(site, oldest) and len(web.requests) > asked)
    job.terminate()
    assert job.wait() == 0 and len(web.requests) <= 5
    assert site.sql("SELECT count(*), max(attempts) FROM task WHERE state IN ('ready', 'delayed') "
                    "AND queue = 'thumbs'") == [(backlog, 0)]


def test_the_page_gives_the_picture_that_the_feed_does_not(site, web):
    web.serve("/robots.txt", b"User-agent: *\nDisallow: /private")
    web.serve("/own.jpg", photo())
    good, private = web.serve("/story", page("/own.jpg")), web.serve("/private", page("/own.jpg"))
    tiny = web.serve("/tiny.png", pictures.encode(Image.new("RGB", (40, 40)), "PNG"))
    loop = web.serve("/loop", status=302, headers={"Location": "/loop"})
    pictured = add(site, {"url": good}, {"url": good, "image_url": tiny}, {"url": good, "image_url": web.url("/404")},
                   {"url": web.serve("/old", status=301, headers={"Location": "/story"})})
    bare = {
        private: "the page: its robots.txt forbids it",
        web.serve("/detour", status=302, headers={"Location": "/private"}): "robots.txt forbids",
        web.serve("/plain", page()): "the page: it has no picture",
        web.serve("/shy", page("/own.jpg"), headers={"X-Robots-Tag": "noimageindex"}): "not be indexed",
        web.serve("/small", page(tiny)): "the page's picture: too small: 40x40",
        loop: "too many redirects",
    }
    ids = add(site, *({"url": url} for url in bare))
    assert thumbs(site) == {"job": "thumbs", "pictured": 4, "without_picture": 6, "retrying": 0}
    assert all(name_of(site, key) for key in pictured)
    reasons = pictures.reasons(site)
    assert all(words in reasons[key] for key, words in zip(ids, bare.values())), reasons
    paths = [request.path for request in web.requests]
    assert len(paths) == len(set(paths)) and "/private" not in paths


def test_no_page_is_fetched_when_that_is_off_or_it_has_been_read_already(site, web):
    add(site, {"url": web.serve("/story", page("/own.jpg"))})
    thumbs(site, pictures_from_pages="off")
    add(site, {"url": web.url("/story")})
    site.sql("UPDATE article SET origin_rank = 10")
    thumbs(site)
    assert not web.requests


def test_the_guard_covers_pictures_pages_and_redirects(site, web):
    with type(web)() as other:
        hidden = other.serve("/a.jpg", photo())
        add(site, {"image_url": hidden}, {"url": other.serve("/story", page())},
            {"image_url": web.serve("/hop", status=302, headers={"Location": hidden})},
            {"url": web.serve("/story", page(hidden))})
        assert thumbs(site, fetch_allow=f"127.0.0.1:{web.server_port}")["without_picture"] == 4
        assert not other.requests
    assert all("fetch.allow" in reason for reason in pictures.reasons(site).values())


def test_a_passing_failure_is_tried_again_and_a_lasting_one_only_when_asked(site, web):
    passing, lasting = add(site, {"image_url": web.serve("/a.jpg", status=503, headers={"Retry-After": "900"})},
                           {"image_url": web.serve("/b.jpg", status=404)})
    assert thumbs(site) == {"job": "thumbs", "pictured": 0, "without_picture": 1, "retrying": 1}
    assert site.sql("SELECT state_at > now() + interval '14 minutes' FROM task WHERE state = 'delayed'") == [(True,)]
    assert "(HTTP 503) (will be tried again)" in site.cli("thumbs", "--problems").stdout
    web.serve("/a.jpg", photo())
    web.serve("/b.jpg", photo())
    let_time_pass(site)
    thumbs(site)
    assert name_of(site, passing) and list(pictures.reasons(site)) == [lasting]
    assert thumbs(site, "--retry")["pictured"] == 1 and not pictures.reasons(site)


def test_a_picture_that_keeps_failing_gives_way_to_the_pages(site, web):
    story = web.serve("/story", page(web.serve("/own.jpg", photo())))
    article, = add(site, {"image_url": web.serve("/a.jpg", status=500), "url": story})
    site.sql("UPDATE task SET attempts = 6")
    assert thumbs(site)["retrying"] == 1
    let_time_pass(site)
    assert thumbs(site)["pictured"] == 1 and name_of(site, article)


def test_a_429_pauses_the_site_without_holding_the_job(site, web):
    pictures.add(site, web, *[lambda _: Reply(status=429, headers={"Retry-After": "600"})] * 3)
    assert thumbs(site, fetch_host_delay=0.5)["retrying"] == 1
    assert len(web.requests) == 1
    assert site.sql("SELECT count(*) FROM task WHERE state_at > now() + interval '9 minutes'") == [(3,)]


def test_the_thumbnail_follows_the_feeds_picture(site, web):
    def publish(image):
        web.serve("/feed", rss([item("https://courier.example/1", "Ferry", guid="1", image=image)]))
        sources.poll(site)
        site.cli("drain")
        return shown(site)[0]

    sources.add(site, web.serve("/feed", rss()))
    first, second = (publish(web.serve(f"/{seed}.jpg", photo(seed))) for seed in (1, 2))
    assert first and second and first != second
    assert publish(web.url("/missing.jpg")) is None
    assert publish(web.url("/1.jpg")) == first
    assert publish(None) is None


def test_a_publisher_limited_to_headlines_has_no_pictures(site, web):
    old, = pictures.add(site, web, photo())
    thumbs(site)
    site.sql("UPDATE publisher SET shows = 'headlines'")
    new, = pictures.add(site, web, photo(1), prefix="new")
    thumbs(site)
    assert (name_of(site, old), name_of(site, new), web.asked("/new0.jpg")) == (None, None, [])
    site.sql("UPDATE publisher SET shows = 'short'")
    assert thumbs(site)["pictured"] == 2


@pytest.mark.parametrize("change", ["DELETE FROM article", "UPDATE article SET image_url = NULL",
                                    "UPDATE publisher SET shows = 'headlines'"])
def test_a_download_that_is_no_longer_wanted_is_not_stored(site, web, folder, change):
    gate = threading.Event()
    add(site, {"image_url": web.serve("/a.jpg", photo(), gate=gate)})
    job = site.popen("thumbs")
    wait_until(lambda: web.requests)
    site.sql(change)
    gate.set()
    assert job.wait() == 0
    assert pictures.paths_in(folder) == pictures.paths_in_use(site) == set()


def test_another_job_takes_over_from_one_that_was_killed(site, web):
    article, = add(site, {"image_url": web.serve("/a.jpg", photo(), gate=(gate := threading.Event()))})
    job = site.popen("thumbs")
    wait_until(lambda: web.requests)
    job.kill()
    gate.set()
    site.popen("thumbs", "--follow")
    wait_until(lambda: name_of(site, article))


def test_a_folder_that_cannot_be_written_loses_no_task_and_holds_up_no_article(site, web, tmp_path):
    (tmp_path / "blocked").touch()
    env = variables(pictures_folder=tmp_path / "blocked" / "pictures")
    article, = pictures.add(site, web, photo())
    done = site.cli("thumbs", env=env, check=False)
    assert done.returncode == 1 and "pictures.folder" in done.stderr and not web.requests
    site.cli("drain", env=env)
    assert shown(site) == [None] and site.sql("SELECT attempts FROM task WHERE queue = 'thumbs'") == [(0,)]
    job = site.popen("thumbs", "--follow", env=env)
    assert "will keep trying" in job.stderr.readline()
    (tmp_path / "blocked").unlink()
    wait_until(lambda: name_of(site, article))


def test_a_write_that_fails_half_way_leaves_no_part_of_a_file(site, web, folder):
    article, = pictures.add(site, web, photo())
    thumbs(site)
    large = folder / max(pictures.paths_in_use(site))
    site.sql("UPDATE article SET thumbnail = NULL; DELETE FROM picture")
    large.unlink()
    large.mkdir()  # so that the last file cannot be put in its place
    site.sql("INSERT INTO task (queue, subject) VALUES ('thumbs', %s)", (article,))
    assert "cannot write" in site.cli("thumbs", check=False).stderr
    assert not name_of(site, article) and len(pictures.paths_in(folder)) == 2
    large.rmdir()
    assert thumbs(site)["pictured"] == 1 and pictures.paths_in(folder) == pictures.paths_in_use(site)
