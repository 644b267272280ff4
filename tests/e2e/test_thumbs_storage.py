"""Pictures in S3, and deleting pictures: the budget, the races with `thumbs`, and crashes."""
import contextlib
import threading

import pytest

from tests.support import pictures
from tests.support.bucket import Bucket
from tests.support.pictures import name_of, paths_in_use, photo, prune, thumbs
from tests.support.sources import variables, wait_until


@pytest.fixture
def bucket():
    with Bucket() as server:
        yield server


@contextlib.contextmanager
def held_at(site, bucket, command, method):
    """Runs the command, and holds it in its second request about a picture, so with its work half done."""
    seen, release = [], threading.Event()

    def hold(asked, key):
        if asked == method and key.endswith(".jpg"):
            seen.append(key)
            if len(seen) == 2:
                release.wait(30)

    bucket.interfere = hold
    job = site.popen(command, env=variables(**bucket.settings))
    wait_until(lambda: len(seen) == 2)
    try:
        yield job
    finally:
        release.set()


def start_and_see_it_wait(site, bucket, command):
    job = site.popen(command, env=variables(**bucket.settings))
    wait_until(lambda: site.sql("SELECT pid FROM pg_locks WHERE NOT granted"))
    return job


def test_s3_is_sent_what_aws_insists_on(site, web, bucket, configure):
    configure(pictures_url="https://cdn.example/news", **bucket.settings)
    article, _ = pictures.add(site, web, photo(), photo())
    site.cli("drain", env=variables(fetch_allow=f"127.0.0.1:{web.server_port}"))  # which does not list the bucket
    assert set(bucket.objects) == paths_in_use(site) and sum(method == "PUT" for method, _ in bucket.requests) == 3
    for body, headers in bucket.objects.values():
        assert body.startswith(b"\xff\xd8") and headers["Content-Type"] == "image/jpeg"
        assert headers["Cache-Control"] == "public, max-age=31536000, immutable"
    urls = site.get("/feed").json()["articles"][0]["thumbnail"].values()
    assert set(urls) == {f"https://cdn.example/news/{key}" for key in pictures.paths_of(name_of(site, article))}


def test_a_wrong_setting_or_an_outage_is_named_and_loses_no_task(site, web, bucket):
    pictures.add(site, web, photo())
    for wrong, words in [({"s3_secret_key": "guess"}, "SignatureDoesNotMatch"), ({"s3_region": "mars-1"}, "s3.region"),
                         ({"s3_url": bucket.settings["s3_url"] + "x"}, "NoSuchBucket"),
                         ({"s3_access_key": ""}, "s3.access_key")]:
        done = site.cli("thumbs", env=variables(**bucket.settings | wrong), check=False)
        assert done.returncode == 1 and words in done.stderr and not web.requests
    bucket.interfere = lambda method, key: (503, "SlowDown") if "600x400" in key else None
    assert "SlowDown" in site.cli("thumbs", env=variables(**bucket.settings), check=False).stderr
    assert not paths_in_use(site) and site.sql("SELECT attempts FROM task WHERE queue = 'thumbs'") == [(0,)]
    hiccups = [None, (500, "InternalError")]
    bucket.interfere = lambda method, key: hiccups.pop(0) if hiccups else None
    assert thumbs(site, **bucket.settings)["pictured"] == 1 and set(bucket.objects) == paths_in_use(site)


def test_a_picture_goes_with_its_last_article(site, web, tmp_path):
    first, second, _ = pictures.add(site, web, photo(1), photo(1), photo(2))
    thumbs(site, pictures_folder=tmp_path)
    for article, deleted in (first, 0), (second, 1):
        site.sql("DELETE FROM article WHERE id = %s", (article,))
        assert prune(site, pictures_folder=tmp_path)["pictures"] == deleted
        assert pictures.paths_in(tmp_path) == paths_in_use(site)
    again, = pictures.add(site, web, photo(1))
    thumbs(site, pictures_folder=tmp_path)
    assert name_of(site, again) and pictures.paths_in(tmp_path) == paths_in_use(site)


def test_the_budget_takes_the_oldest_and_no_more(site, web, tmp_path):
    ids = pictures.add(site, web, *map(photo, [0, 1, 2, 3, 4, 0]))
    thumbs(site, pictures_folder=tmp_path)
    budget = sum((tmp_path / path).stat().st_size for path in pictures.paths_of(*(name_of(site, n) for n in ids[:3])))
    assert prune(site, pictures_folder=tmp_path, pictures_budget=0)["pictures"] == 0
    site.cli("drain", env=variables(pictures_folder=tmp_path, pictures_budget=budget))
    shown = [bool(article["thumbnail"]) for article in site.get("/feed").json()["articles"]]
    assert shown == [True, True, True, False, False, True]
    assert thumbs(site, pictures_folder=tmp_path)["pictured"] == 0
    assert pictures.paths_in(tmp_path) == paths_in_use(site)


def test_more_pictures_than_a_batch_are_all_deleted(site, tmp_path):
    site.sql("INSERT INTO picture (name, bytes, stored) SELECT md5(n::text), 1000, true FROM generate_series(1, 460) n")
    assert prune(site, pictures_folder=tmp_path, pictures_budget=10000)["pictures"] == 450


@pytest.mark.parametrize("prefix", ["p", "elsewhere"])
def test_a_picture_wanted_while_it_is_being_deleted_ends_up_whole(site, web, bucket, prefix):
    pictures.add(site, web, photo())
    thumbs(site, **bucket.settings)
    site.sql("DELETE FROM article")
    with held_at(site, bucket, "prune", "DELETE") as pruning:
        pictures.add(site, web, photo(), prefix=prefix)
        making = start_and_see_it_wait(site, bucket, "thumbs")
    assert (pruning.wait(), making.wait()) == (0, 0)
    assert len(bucket.objects) == 3 and set(bucket.objects) == paths_in_use(site)


@pytest.mark.parametrize("taken_down", [False, True])
def test_a_picture_being_written_is_deleted_only_if_its_article_has_gone(site, web, bucket, taken_down):
    pictures.add(site, web, photo())
    with held_at(site, bucket, "thumbs", "PUT") as making:
        site.sql("DELETE FROM article WHERE %s", (taken_down,))
        pruning = start_and_see_it_wait(site, bucket, "prune")
    assert (pruning.wait(), making.wait()) == (0, 0)
    assert len(bucket.objects) == (0 if taken_down else 3) and set(bucket.objects) == paths_in_use(site)


def test_what_a_killed_job_left_half_done_is_finished(site, web, bucket):
    def kill(command, method):
        with held_at(site, bucket, command, method) as job:
            job.kill()
            wait_until(lambda: not site.sql("SELECT pid FROM pg_stat_activity WHERE state = 'idle in transaction'"))
        wait_until(lambda: len(bucket.objects) == (2 if method == "PUT" else 1))

    pictures.add(site, web, photo())
    kill("thumbs", "PUT")
    assert prune(site, **bucket.settings)["pictures"] == 1 and not bucket.objects
    assert thumbs(site, **bucket.settings)["pictured"] == 1
    site.sql("DELETE FROM article")
    kill("prune", "DELETE")
    pictures.add(site, web, photo())
    thumbs(site, **bucket.settings)
    assert len(bucket.objects) == 3 and set(bucket.objects) == paths_in_use(site)


def test_files_that_cannot_be_deleted_now_are_deleted_later(site, web, bucket):
    pictures.add(site, web, photo())
    thumbs(site, **bucket.settings)
    site.sql("DELETE FROM article")
    bucket.interfere = lambda method, key: (503, "SlowDown")
    assert "SlowDown" in site.cli("prune", env=variables(**bucket.settings), check=False).stderr
    bucket.interfere = lambda method, key: None
    assert prune(site, **bucket.settings)["pictures"] == 1 and not bucket.objects
