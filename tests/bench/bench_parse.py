"""Parsing feeds, beside feedparser on the same files: generated ones, or those in the folder that BENCH_FEEDS names.

Both read from memory, and are timed by the CPU time of their own process.
"""
import email.utils
import html
import io
import os
import pathlib
import random
import subprocess
import tempfile
import time

import feedparser

from tests.bench import measure

DRIVER = pathlib.Path(os.environ.get("BUILD", "build")) / "bench" / "parse_rate"
WORDS = {
    "en": "the council’s new budget for schools roads and housing was agreed after a long debate on Monday",
    "fr": "le conseil a adopté hier un budget élargi pour les écoles après un débat très animé à l’hôtel de ville",
    "ru": "городской совет утвердил новый бюджет для школ и дорог после долгого обсуждения в понедельник",
    "ja": "市議会は 月曜日 長い 議論の 末に 学校と 道路の 新しい 予算を 可決した",
}
# Format, language and encoding, in about the proportions of a general list of news feeds.
KINDS = [("wire", "en", "utf-8")] * 4 + [("blog", "en", "utf-8")] * 2 + [
    ("atom", "en", "utf-8"), ("blog", "fr", "utf-8"), ("wire", "ru", "windows-1251"), ("atom", "ja", "utf-8")]


def entry(style: str, language: str, number: int, chance: random.Random) -> str:
    def words(count: int) -> str:
        return " ".join(chance.choices(WORDS[language].split(), k=count))

    link = f"https://news.example.org/2026/12/story-{number}?utm_source=rss&amp;utm_medium=feed"
    picture = f"https://img.example.org/2026/12/{number}"
    published = 1_797_000_000 - number * 600
    body = f'<figure><img src="{picture}.jpg" width="800" height="533"/></figure>' + "".join(
        f'<p>{words(30)} <a href="/topic/{n}">{words(2)}</a> {words(20)}&#8230;</p>\n' for n in range(8))
    if style == "atom":
        return (f'<entry><title>{words(9)}</title><link href="{link}"/><id>tag:example.org,2026:{number}</id>'
                f"<published>{time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime(published))}</published>"
                f'<author><name>City desk</name></author><content type="html">{html.escape(body)}</content></entry>\n')
    rest = (f"<content:encoded><![CDATA[{body}]]></content:encoded>" if style == "blog" else
            f'<media:content url="{picture}.jpg" medium="image" width="1200" height="800"/>')
    return (f'<item><title>{words(9)}</title><link>{link}</link><guid isPermaLink="false">{number}</guid>'
            f"<pubDate>{email.utils.formatdate(published)}</pubDate><dc:creator>City desk</dc:creator>"
            f"<category>{words(1)}</category><description><![CDATA[<p>{words(40)}</p>]]></description>{rest}</item>\n")


def generate(folder: pathlib.Path) -> None:
    chance = random.Random(1)
    for index, (style, language, encoding) in enumerate(KINDS * 2):
        entries = "".join(entry(style, language, number, chance) for number in range(40))
        feed = (f'<feed xmlns="http://www.w3.org/2005/Atom"><title>Courier</title>{entries}</feed>' if style == "atom"
                else '<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/" '
                'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:media="http://search.yahoo.com/mrss/">'
                f"<channel><title>Courier</title><language>{language}</language>{entries}</channel></rss>")
        (folder / f"{index}.xml").write_text(f'<?xml version="1.0" encoding="{encoding}"?>\n{feed}', encoding=encoding)


def compare(folder: pathlib.Path) -> None:
    # What feedparser cannot read, such as JSON Feed and sitemaps, would cost it nothing.
    files = {path: path.read_bytes() for path in sorted(folder.iterdir()) if path.is_file()}
    entries = {path: len(feedparser.parse(io.BytesIO(body)).entries) for path, body in files.items()}
    files = {path: body for path, body in files.items() if entries[path]}
    items = 0

    def ours() -> float:
        nonlocal items
        seconds, count = subprocess.check_output([DRIVER, "10", *files], text=True).split()
        items = int(count)
        return float(seconds)

    def theirs() -> float:
        start = time.process_time()
        for body in files.values():
            feedparser.parse(io.BytesIO(body))
        return time.process_time() - start

    times = measure.interleave({"ours": ours, "theirs": theirs}, rounds=3)
    megabytes = sum(map(len, files.values())) / 1e6
    measure.report("parsing rate against feedparser", times["theirs"] / times["ours"],
                   f"{megabytes / times['ours']:.0f} and {megabytes / times['theirs']:.1f} MB/s on {len(files)} feeds",
                   at_least=25)
    measure.report("items read against feedparser", items / sum(entries.values()), f"{items} items", at_least=0.99)


def run() -> None:
    if "BENCH_FEEDS" in os.environ:
        compare(pathlib.Path(os.environ["BENCH_FEEDS"]))
        return
    with tempfile.TemporaryDirectory() as folder:
        generate(pathlib.Path(folder))
        compare(pathlib.Path(folder))
