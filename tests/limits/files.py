"""The cases for what is in a feed, a page, a list, a table or the settings."""
import json

from tests.limits.table import limit, padded
from tests.support.publisher import article_page

HOME = "https://courier.example/"
PARSE = "parse", "--url", HOME
EXTRACT = "extract", "--url", HOME + "ferry"
IMPORT = "publisher", "import", "--dry-run"
LINK = f"<link>{HOME}ferry</link>"


def feed_of(items):
    return f'<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel>{items}</channel></rss>'


def item(read, markup):
    [found] = read(feed_of(f"<item>{markup}{LINK}{'' if '<title>' in markup else '<title>Ferry</title>'}</item>"),
                   *PARSE)
    return found


def json_feed(read, extra):
    text = json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": [{"url": HOME + "f", "title": "Ferry"}]})
    assert len(read(f'{text[:-1]}, "_extra": {extra}}}', *PARSE)) == 1


def numbered(pattern, count):
    return "".join(pattern.format(number) for number in range(count))


@limit("Nesting in XML", times=10000, slack=1)
def xml_nesting(n, read):
    above = n - 4  # rss, channel, item and description are the rest
    found = item(read, f"<description>{'<b>' * above}<script>lost</script>text{'</b>' * above}</description>")
    return "lost" not in found["summary"]


@limit("An XML element's attributes", times=1000)
def xml_attributes(n, read):
    others = numbered(' a{}=""', n - 2)
    return bool(item(read, f'<enclosure type="audio/mpeg"{others} url="{HOME}a.mp3"/>')["media"])


@limit("Different names in XML", "more than 20000 different names", slack=50, times=50)
def xml_names(n, read):
    item(read, numbered("<x{}/>", n))


@limit("Nesting in a JSON feed", "more than 32 deep", times=1000)
def json_nesting(n, read):
    json_feed(read, "[" * (n - 1) + "]" * (n - 1))


@limit("Objects and arrays in a JSON feed", "more than 60000 objects", times=80)
def json_objects(n, read):
    json_feed(read, "[" + ",".join(["{}"] * (n - 4)) + "]")


@limit("Values in a JSON feed", "400000 values", slack=5, times=20)
def json_values(n, read):
    json_feed(read, "[" + "0," * (n - 1) + "0]")


@limit("A title", times=10000, slack=1)
def title(n, read):
    return len(item(read, f"<title>{'x' * n}</title>")["title"])


@limit("A summary", times=10000, slack=1)
def summary(n, read):
    return len(item(read, f"<description>{'x' * n}</description>")["summary"])


@limit("Authors", times=10000)
def authors(n, read):
    return item(read, numbered("<dc:creator>Writer {}</dc:creator>", n))["author"].count("Writer")


@limit("Their names together", times=10000, slack=1)
def author(n, read):
    return len(item(read, f"<dc:creator>{'x' * n}</dc:creator>")["author"])


@limit("A guid", times=1000, slack=1)
def guid(n, read):
    return len(item(read, f'<guid isPermaLink="false">{"x" * n}</guid>')["guid"])


@limit("Tags", times=10000)
def tags(n, read):
    return len(item(read, numbered("<category>Tag {}</category>", n))["tags"])


@limit("A tag", times=10000, slack=1)
def tag(n, read):
    return len(item(read, f"<category>{'x' * n}</category>")["tags"][0])


@limit("Audio and video files", times=10000)
def media(n, read):
    return len(item(read, numbered(f'<enclosure type="audio/mpeg" url="{HOME}{{}}.mp3"/>', n))["media"])


@limit("An address in a feed", times=1000)
def address(n, read):
    return bool(item(read, f'<enclosure type="image/jpeg" url="{padded(HOME, n)}"/>')["image"])


@limit("A date", times=10000)
def date(n, read):
    return bool(item(read, f"<pubDate>{padded('2 Mar 2026', n, '10:00 GMT', ' ')}</pubDate>")["published_at"])


def page(read, head="", end=""):
    [found] = read(article_page("The ferry is back", None, head).decode() + end, *EXTRACT)
    return found


def json_ld(members=""):
    return f'{{"@type": "NewsArticle", "datePublished": "2026-03-02T10:00:00Z"{members}}}'


def script(text):
    return f'<script type="application/ld+json">{text}</script>'


@limit("A page", "more than 8388608 bytes", times=7)
def page_size(n, read):
    page(read, end=padded("<!--", n - len(article_page("The ferry is back", None)), "-->"))


@limit("A page's elements and texts", "more than 300000 elements", slack=50, times=6)
def page_nodes(n, read):
    page(read, end="<br>" * n)


@limit("Nesting in a page", "more than 512 deep", slack=10, times=1000)
def page_nesting(n, read):
    page(read, end="<div>" * n)


@limit("An HTML element's attributes", times=10)
def html_attributes(n, read):
    return bool(page(read, f'<meta property="og:image"{numbered(" a{}", n - 2)} content="{HOME}a.jpg">')["image"])


@limit("`meta` elements")
def metas(n, read):
    last = f'<meta property="og:image" content="{HOME}a.jpg">'
    return bool(page(read, numbered('<meta name="n{}" content="x">', n - 1) + last)["image"])


@limit("A page's JSON-LD", times=7)
def json_ld_size(n, read):
    return bool(page(read, script(padded(json_ld()[:-1], n, "}", " ")))["published_at"])


@limit("Objects and arrays in JSON-LD")
def json_ld_objects(n, read):
    return bool(page(read, script(json_ld(', "x": [' + ",".join(["{}"] * (n - 2)) + "]")))["published_at"])


@limit("Scripts of JSON-LD", times=1000)
def json_ld_scripts(n, read):
    return bool(page(read, script("{}") * (n - 1) + script(json_ld()))["published_at"])


@limit("The settings file", "more than 262144 bytes")
def settings_file(n, read):
    read(padded("[site]\nname = The Courier\n", n, filler="\n"), "settings", "--config")


@limit("memcached servers", "at most 32")
def memcached_servers(n, site):
    site.ask("status", env={"TIDINGS_MEMCACHED_SERVERS": " ".join([str(site.memcached.socket)] * n)[:100000]})


@limit("An extra category's name", "32")
def category(n, read):
    read(f"[site]\nextra_categories = {'x' * n}\n", "settings", "--config")


@limit("A list of feeds", "more than", times=4)
def list_size(n, read):
    assert len(read(padded(f'<opml><body><outline xmlUrl="{HOME}f"/>', n, "</body></opml>", " "), *IMPORT)) == 1


@limit("Feeds in a list", "more than 200000 feeds", times=5)
def list_rows(n, read):
    assert len(read(numbered("http://a.example/{}\n", n), *IMPORT)) == n


@limit("A line in a plain list", "longer than 8192 bytes")
def list_line(n, read):
    read(padded(f"{HOME}feed The Courier", n) + "\n", *IMPORT)


@limit("Columns read from CSV or TSV", times=1000)
def columns(n, read):
    before = "\t" * (n - 2)
    table = f"title{before}\tsummary\nA quiet day{before}\tThe striker scored twice as football's champions won\n"
    return read(table, "classify")[0]["category"] == "sports"


@limit("A file for `parse`", "more than 67108864 bytes", times=3)
def parsed_file(n, read):
    assert len(read(feed_of(f"<item><title>Ferry</title>{LINK}</item>").ljust(n), *PARSE)) == 1


@limit("Items from `parse`", "first 50000 items", times=10)
def parsed_items(n, read):
    assert len(read(feed_of(numbered("<item><title>A</title><link>/{}</link></item>", n)), *PARSE)) == n


def table_of(size, headings, row):
    """Of rows that a last column makes 64 KiB long."""
    rows = padded(f"{row}\t", 1 << 16, "\n") * (size >> 16)
    return (f"{headings}\tnotes\n" + rows + "x" * (1 << 16))[:size]


@limit("A table for `classify`", "more than 67108864 bytes", times=3)
def classified(n, read):
    assert len(read(table_of(n, "title", "The ferry is back"), "classify")) >= 1000


@limit("Labels for `classify --train`", "more than 200 different labels")
def labels(n, read, tmp_path):
    (tmp_path / "train").write_text("label\ttitle\n" + numbered("l{0}\tword{0}\n", n))
    assert len(read("title\nword7\n", "classify", "--train", tmp_path / "train")) == 1


@limit("A table for `cluster`", "more than 268435456 bytes", times=2)
def clustered(n, read):
    assert len(read(table_of(n, "published\ttitle", "2026-03-02T10:00:00Z\tThe ferry is back"), "cluster")) >= 4000
