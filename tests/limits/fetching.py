"""The cases for what is fetched from publishers."""
import gzip
import json
import struct
import threading
import time
import zlib

from tests.limits.table import Refusal, limit, padded
from tests.support import pictures
from tests.support.publisher import Reply, front_page, item, rss
from tests.support.sources import seconds_until_due, source_of, titles, variables

FEED = rss([item("https://courier.example/ferry", "The ferry is back")])


def poll(site, url, *options, **settings):
    """Adds it to an empty site, and polls it."""
    site.reset()
    [added] = site.ask("publisher", "add", url, "--no-check", *options)
    site.ask("poll", "--force", env=variables(**settings))
    return added


def fetch(site, url, *options, **settings):
    added = poll(site, url, *options, **settings)
    [(added["id"],)] = site.sql("SELECT publisher_id FROM source")  # the first poll finds its true publisher
    source = source_of(site, added)
    if source["failures"]:
        raise Refusal("Refused", json.dumps(source))
    assert titles(site)


@limit("A download, once decompressed", "larger than 16384 KB (fetch.max_size)", times=100)
def download(n, site, web):
    spaces, rest = divmod(n - len(FEED), 1 << 20)
    packer = zlib.compressobj(wbits=31)
    start = packer.compress(FEED + b" " * rest) + packer.flush(zlib.Z_FULL_FLUSH)
    if spaces > 20:  # it is never read to its end, so one block will do for all, and the checksum may be missing
        body = start + (packer.compress(b" " * (1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH)) * spaces
    else:
        body = gzip.compress(FEED.ljust(n), 1)
    fetch(site, web.serve("/feed", body, headers={"Content-Encoding": "gzip"}))


@limit("A download's time", "fetch.timeout", slack=None, times=1000, value=1)
def download_time(n, site, web):
    def answer(request):
        threading.Event().wait(n - 0.9)
        return Reply(FEED)

    fetch(site, web.serve("/feed", answer), fetch_timeout=20 if n == 1 else 1)


@limit("Redirects", "more than 8 redirects")
def redirects(n, site, web):
    web.serve("/0", FEED)
    for hop in range(n):
        web.serve(f"/{hop + 1}", status=302, headers={"Location": f"/{hop}"})
    fetch(site, web.url(f"/{n}"))


@limit("A reply's headers", "headers are larger than 256 KB", slack=4096)
def headers(n, site, web):
    fetch(site, web.serve("/feed", FEED, headers={f"X-{i:06}": "x" * 1012 for i in range(n >> 10)}))


@limit("An ETag", times=50)
def etag(n, site, web):
    fetch(site, web.serve("/feed", FEED, headers={"ETag": padded('"', n, '"')}))
    site.ask("poll", "--force")
    return "If-None-Match" in web.requests[-1].headers


@limit("`Retry-After` from a source", times=10000)
def retry_after(n, site, web):
    added = poll(site, web.serve("/feed", status=429, headers={"Retry-After": str(3600 * n)}))
    return round(seconds_until_due(site, added) / 3600)


@limit("Items from one feed", times=20)
def items(n, site, web):
    fetch(site, web.serve("/feed", rss(item(f"https://courier.example/{i}", f"Ferry {i}") for i in range(n))))
    return len(titles(site))


@limit("Pages of an API in one poll")
def api_pages(n, site, web):
    for i in range(n):
        page = {"posts": [{"url": f"https://courier.example/{i}", "title": f"Ferry {i}"}],
                "next": web.url(f"/api/{i + 1}") if i + 1 < n else None}
        web.serve(f"/api/{i}", json.dumps(page).encode(), headers={"Content-Type": "application/json"})
    fetch(site, web.url("/api/0"), "--kind", "json", "--item", "posts", "--link", "url", "--title", "title")
    return len(titles(site))


def follow_sitemap(site, web, root, entry, count):
    """Gives the number of its entries that were asked for."""
    today = time.strftime("%Y-%m-%d", time.gmtime())
    entries = "".join(f"<{entry}><loc>{web.url(f'/part/{i}')}</loc><lastmod>{today}</lastmod></{entry}>"
                      for i in range(count))
    web.requests.clear()
    poll(site, web.serve("/map", f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'
                         .encode()))
    return len({request.path for request in web.requests if request.path.startswith("/part/")})


@limit("Sitemaps from an index", times=20000)
def sitemaps(n, site, web):
    return follow_sitemap(site, web, "sitemapindex", "sitemap", n)


@limit("Pages from a sitemap", times=1000)
def sitemap_pages(n, site, web):
    return follow_sitemap(site, web, "urlset", "url", n)


def stories(site, web, count, before=""):
    """Gives the number of them that are taken from a front page."""
    page = front_page([f"/2026/03/01/story-number-{i}" for i in range(count)])
    url = web.serve("/", page.replace(b'<a href="/about">About</a>', before.encode()),
                    headers={"Content-Type": "text/html"})
    web.requests.clear()
    poll(site, url, "--kind", "page")
    return len({request.path for request in web.requests if request.path.startswith("/2026")})


@limit("Links looked at", times=10)
def anchors(n, site, web):
    return stories(site, web, 5, '<a href="/about">About</a>' * (n - 5)) == 5


@limit("Articles from one page", times=9)
def page_links(n, site, web):
    return stories(site, web, n)


@limit("robots.txt", times=20)
def robots(n, site, web):
    web.serve("/robots.txt", padded("User-agent: *\n", n, "Disallow: /2026\n", "\n").encode())
    return stories(site, web, 5) == 0


def add_page(site, *options):
    site.reset()
    site.ask("publisher", "add", "https://courier.example/", "--no-check", "--kind", "page", *options)


@limit("A source's `--header`", "within 8000 bytes", times=10)
def header(n, site):
    add_page(site, "--header", "Key: " + "x" * (n - len("Key")))


@limit("A source's selector or path", "1000 bytes")
def selector(n, site):
    add_page(site, "--item", padded(".", n))


@limit("A selector's parts", "more than 150 parts", times=3)
def selector_parts(n, site):
    add_page(site, "--item", ".a" * n)


@limit("A selector's nested brackets", "more than 6 deep", times=30)
def selector_nesting(n, site):
    add_page(site, "--item", ":is(" * n + "a" + ")" * n)


def png(width, height):
    """Black, a bit a pixel. Of a vast one only the first rows are there, as the header is all that may be read."""
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = bytes(min((1 + (width + 7) // 8) * height, 8 << 20))
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""))


def make_thumbnail(site, web, picture):
    site.reset()
    [article] = pictures.add(site, web, picture)
    pictures.thumbs(site, pictures_from_pages="off")
    if not pictures.name_of(site, article):
        raise Refusal("Refused", pictures.reasons(site)[article])


@limit("A picture's pixels", "more than 50000000 pixels", slack=50000, times=40)
def pixels(n, site, web):
    make_thumbnail(site, web, png(50000, n // 50000))


@limit("A picture's side", "longer than 65535", times=10000)
def side(n, site, web):
    make_thumbnail(site, web, png(n, 100))
