"""The same articles as RSS 0.91, 1.0 and 2.0, Atom, JSON Feed and a news sitemap; and the list of all the feeds."""
import dataclasses
import json
from collections.abc import Callable
from email.utils import format_datetime
from html import escape

from tests.samples import newsroom, pictures
from tests.samples.newsroom import Article
from tests.samples.publishers import PUBLISHERS, Publisher

NOTICE = "A sample for Tidings. This publisher and its news are invented."
DUBLIN_CORE = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'
MEDIA_RSS = 'xmlns:media="http://search.yahoo.com/mrss/"'


@dataclasses.dataclass(frozen=True)
class Feed:
    origin: str
    publisher: Publisher
    section: str | None  # None for all that it publishes

    @property
    def home(self) -> str:
        return f"{self.origin}/~{self.publisher.slug}/"

    @property
    def url(self) -> str:
        return self.home + (f"{self.section}/feed" if self.section else "feed")

    @property
    def page(self) -> str:
        return self.home + (f"{self.section}/" if self.section else "")

    @property
    def title(self) -> str:
        return self.publisher.name + (f": {self.section}" if self.section else "")

    @property
    def content_type(self) -> str:
        return WRITERS[self.publisher.format][0]

    def render(self, articles: list[Article]) -> bytes:
        text = WRITERS[self.publisher.format][1](self, articles)
        if self.content_type.endswith("xml"):
            text = f'<?xml version="1.0" encoding="{self.publisher.encoding}"?>\n{text}\n'
        return text.encode(self.publisher.encoding)


def tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text, quote=False)}</{name}>"


def picture(feed: Feed, article: Article, markup: str) -> str:
    return markup.format(feed.origin + article.picture_path) if article.picture_path else ""


def channel(feed: Feed) -> str:
    return tag("title", feed.title) + tag("link", feed.home) + tag("description", NOTICE)


def html_summary(feed: Feed, article: Article) -> str:
    """Older formats have no place for a picture but the description."""
    return tag("description", picture(feed, article, '<img src="{}" alt="">') + tag("p", article.story.summary))


def rss091(feed: Feed, articles: list[Article]) -> str:
    items = "".join(f"\n<item>{tag('title', each.story.title)}{tag('link', feed.origin + each.path)}"
                    f"{html_summary(feed, each)}{tag('pubDate', format_datetime(each.published))}</item>"
                    for each in articles)
    return (f'<rss version="0.91"><channel>{channel(feed)}{tag("language", feed.publisher.language)}{items}'
            "</channel></rss>")


def rss1(feed: Feed, articles: list[Article]) -> str:
    order = "".join(f'<rdf:li rdf:resource="{feed.origin}{each.path}"/>' for each in articles)
    items = "".join(f'\n<item rdf:about="{feed.origin}{each.path}">{tag("title", each.story.title)}'
                    f"{tag('link', feed.origin + each.path)}{html_summary(feed, each)}"
                    f"{tag('dc:creator', feed.publisher.desk)}{tag('dc:date', each.published.isoformat())}</item>"
                    for each in articles)
    return ('<rdf:RDF xmlns="http://purl.org/rss/1.0/" xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" '
            f'{DUBLIN_CORE}><channel rdf:about="{feed.url}">{channel(feed)}'
            f"{tag('dc:language', feed.publisher.language)}<items><rdf:Seq>{order}</rdf:Seq></items></channel>"
            f"{items}</rdf:RDF>")


def rss2(feed: Feed, articles: list[Article]) -> str:
    media = f'<media:content url="{{}}" type="image/jpeg" width="{pictures.WIDTH}" height="{pictures.HEIGHT}"/>'
    items = "".join(f"\n<item>{tag('title', each.story.title)}{tag('link', f'{feed.origin}{each.path}?utm_source=rss')}"
                    f'<guid isPermaLink="false">{feed.publisher.slug}-{each.number}</guid>'
                    f"{tag('description', escape(each.story.summary))}{tag('dc:creator', feed.publisher.desk)}"
                    f"{tag('category', each.story.section)}{tag('pubDate', format_datetime(each.published))}"
                    f"{picture(feed, each, media)}</item>" for each in articles)
    return (f'<rss version="2.0" {DUBLIN_CORE} {MEDIA_RSS}><channel>{channel(feed)}'
            f"{tag('language', feed.publisher.language)}{items}</channel></rss>")


def atom(feed: Feed, articles: list[Article]) -> str:
    enclosure = '<link rel="enclosure" type="image/jpeg" href="{}"/>'
    entries = "".join(f"\n<entry>{tag('id', feed.origin + each.path)}{tag('title', each.story.title)}"
                      f'<link href="{each.path}"/>{picture(feed, each, enclosure)}'
                      f"{tag('published', each.published.isoformat())}{tag('updated', each.published.isoformat())}"
                      f"<author>{tag('name', feed.publisher.desk)}</author>{tag('summary', each.story.summary)}</entry>"
                      for each in articles)
    return (f'<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{feed.publisher.language}">{tag("id", feed.url)}'
            f"{tag('title', feed.title)}{tag('subtitle', NOTICE)}{tag('updated', articles[0].published.isoformat())}"
            f'<link href="{feed.home}"/><link rel="self" href="{feed.url}"/>{entries}</feed>')


def json_feed(feed: Feed, articles: list[Article]) -> str:
    items = [{"id": str(each.number), "url": feed.origin + each.path, "title": each.story.title,
              "content_text": each.story.summary, "date_published": each.published.isoformat(),
              "authors": [{"name": feed.publisher.desk}], "tags": [each.story.section],
              **({"image": feed.origin + each.picture_path} if each.picture_path else {})} for each in articles]
    return json.dumps({"version": "https://jsonfeed.org/version/1.1", "title": feed.title, "description": NOTICE,
                       "home_page_url": feed.home, "feed_url": feed.url, "language": feed.publisher.language,
                       "items": items}, ensure_ascii=False, indent=1)


def sitemap(feed: Feed, articles: list[Article]) -> str:
    image = "<image:image><image:loc>{}</image:loc></image:image>"
    publication = tag("news:name", feed.publisher.name) + tag("news:language", feed.publisher.language[:2])
    urls = "".join(f"\n<url>{tag('loc', feed.origin + each.path)}<news:news>"
                   f"<news:publication>{publication}</news:publication>"
                   f"{tag('news:publication_date', each.published.isoformat())}{tag('news:title', each.story.title)}"
                   f"</news:news>{picture(feed, each, image)}</url>" for each in articles)
    return ('<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" '
            'xmlns:news="http://www.google.com/schemas/sitemap-news/0.9" '
            f'xmlns:image="http://www.google.com/schemas/sitemap-image/1.1">{urls}</urlset>')


WRITERS: dict[str, tuple[str, Callable[[Feed, list[Article]], str]]] = {
    "rss091": ("text/xml", rss091),
    "rss1": ("application/rdf+xml", rss1),
    "rss2": ("application/rss+xml", rss2),
    "atom": ("application/atom+xml", atom),
    "json": ("application/feed+json", json_feed),
    "sitemap": ("application/xml", sitemap),
}


def outline(feed: Feed) -> str:
    source = f'xmlUrl="{feed.url}"' if feed.publisher.format else f'xmlUrl="{feed.page}" sourceKind="page"'
    return (f'<outline type="rss" text="{escape(feed.title)}" {source} htmlUrl="{feed.home}" '
            f'publisher="{escape(feed.publisher.name)}" region="{feed.publisher.region}" '
            f'category="{feed.section}" tier="high"/>\n')


def opml(origin: str) -> str:
    outlines = "".join(outline(Feed(origin, publisher, section)) for publisher in PUBLISHERS.values()
                       for section in newsroom.sections(publisher))
    return ('<?xml version="1.0" encoding="utf-8"?>\n<opml version="2.0"><head><title>Sample publishers</title></head>'
            f"<body>\n{outlines}</body></opml>\n")
