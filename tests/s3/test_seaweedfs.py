"""Pictures in a real S3 server. It lets a wrong hash or region pass, so test_thumbs_storage.py checks those."""
import io
import signal

from PIL import Image

from tests.support import pictures
from tests.support.pictures import name_of, photo
from tests.support.sources import variables


def statuses(seaweedfs, name):
    return [seaweedfs.get(key).status for key in pictures.paths_of(name)]


def test_readers_get_the_pictures_from_the_bucket(site, web, configure, seaweedfs):
    configure(pictures_url=seaweedfs.url, **seaweedfs.settings)
    pictures.add(site, web, photo())
    site.cli("drain")
    for size, url in site.get("/feed").json()["articles"][0]["thumbnail"].items():
        reply = seaweedfs.get(url.removeprefix(f"{seaweedfs.url}/"))
        assert Image.open(io.BytesIO(reply.body)).size == pictures.SIZES[size]
        assert reply.headers["Content-Type"] == "image/jpeg" and "immutable" in reply.headers["Cache-Control"]


def test_a_takedown_and_the_budget_delete_from_the_bucket(site, web, configure, seaweedfs):
    configure(**seaweedfs.settings)
    ids = pictures.add(site, web, photo(1), photo(2))
    pictures.thumbs(site)
    removed, kept = (name_of(site, article) for article in ids)
    site.cli("article", "remove", ids[0])
    assert (statuses(seaweedfs, removed), statuses(seaweedfs, kept)) == ([404] * 3, [200] * 3)
    assert pictures.prune(site, pictures_budget=1)["pictures"] == 1
    assert statuses(seaweedfs, kept) == [404] * 3


def test_a_wrong_secret_or_a_frozen_server_loses_no_task(site, web, configure, seaweedfs):
    configure(**seaweedfs.settings)
    article, = pictures.add(site, web, photo(3))
    assert "SignatureDoesNotMatch" in site.cli("thumbs", env=variables(s3_secret_key="guess"), check=False).stderr
    seaweedfs.process.send_signal(signal.SIGSTOP)
    try:
        assert "does not answer" in site.cli("thumbs", check=False).stderr
    finally:
        seaweedfs.process.send_signal(signal.SIGCONT)
    assert pictures.thumbs(site)["pictured"] == 1 and statuses(seaweedfs, name_of(site, article)) == [200] * 3
