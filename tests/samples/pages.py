"""The sample publishers' web pages."""
from html import escape

from tests.samples import newsroom, pictures
from tests.samples.formats import NOTICE, Feed
from tests.samples.newsroom import Article
from tests.samples.publishers import PUBLISHERS

STYLE = """
body { margin: 0; font: 1.125rem/1.6 Georgia, serif; color: #1c1c1c; background: #fdfcf9 }
aside { padding: .5rem 1rem; background: #fff1c2; font: .9rem system-ui, sans-serif; text-align: center }
header { padding: 1.25rem 1rem; background: var(--brand); text-align: center }
header a { color: #fff; font-size: 1.6rem; font-weight: bold; text-decoration: none }
main { max-width: 42rem; margin: 2rem auto; padding: 0 1rem }
h1 { line-height: 1.2 } h2 { margin-bottom: 0; font-size: 1.25rem; line-height: 1.3 } h2 + p { margin-top: .25rem }
a { color: var(--brand) } img { width: 100%; height: auto }
.byline { color: #595959; font: .9rem system-ui, sans-serif }
"""


def page(title: str, head: str, body: str, language: str = "en", colour: str = "#14425c") -> str:
    return (f'<!doctype html>\n<html lang="{language}" dir="{"rtl" if language == "fa" else "ltr"}">\n<head>'
            '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f"<title>{escape(title)}</title>\n{head}<style>:root {{ --brand: {colour} }}{STYLE}</style></head>\n"
            f'<body><aside lang="en" dir="ltr">{NOTICE}</aside>\n{body}</body></html>\n')


def publisher_page(feed: Feed, title: str, properties: dict[str, str], body: str) -> str:
    publisher = feed.publisher
    properties = {"og:site_name": publisher.name, "og:title": title, **properties}
    head = "".join(f'<meta property="{name}" content="{escape(value)}">\n' for name, value in properties.items())
    head += f'<link rel="canonical" href="{properties["og:url"]}">\n'
    sections = [Feed(feed.origin, publisher, section) for section in newsroom.sections(publisher)]
    for each in [feed, *sections] if publisher.format else []:
        head += f'<link rel="alternate" type="{each.content_type}" title="{escape(each.title)}" href="{each.url}">\n'
    return page(title, head, f'<header><a href="{feed.home}">{escape(publisher.name)}</a></header><main>{body}</main>',
                publisher.language, publisher.colour)


def teasers(articles: list[Article]) -> str:
    return "".join(f'<h2><a href="{each.path}">{escape(each.story.title)}</a></h2><p>{escape(each.story.summary)}</p>\n'
                   for each in articles)


def home(feed: Feed, articles: list[Article]) -> str:
    return publisher_page(feed, feed.title, {"og:type": "website", "og:url": feed.page, "og:description": NOTICE},
                          teasers(articles))


def article(feed: Feed, shown: Article, others: list[Article]) -> str:
    story, published = shown.story, shown.published
    properties = {"og:type": "article", "og:url": feed.origin + shown.path, "og:description": story.summary,
                  "article:published_time": published.isoformat(), "article:section": story.section}
    figure = ""
    if shown.picture_path:
        properties["og:image"] = feed.origin + shown.picture_path
        figure = f'<img src="{shown.picture_path}" alt="" width="{pictures.WIDTH}" height="{pictures.HEIGHT}">'
    body = (f'<article><h1>{escape(story.title)}</h1><p class="byline">{escape(story.publisher.desk)} · '
            f'<time dir="ltr" datetime="{published.isoformat()}">{published:%Y-%m-%d %H:%M}</time></p>{figure}'
            f"<p>{escape(story.summary)}</p></article><hr>"
            f"<nav>{teasers([each for each in others if each.story is not story][:4])}</nav>")
    return publisher_page(feed, story.title, properties, body)


def index() -> str:
    links = "".join(f'<li><a href="/~{slug}/"><bdi>{escape(each.name)}</bdi></a>' for slug, each in PUBLISHERS.items())
    return page("Sample publishers", "", f"<main><h1>Sample publishers</h1><ul>{links}</ul></main>")
