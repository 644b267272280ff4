"""Pictures for tests: making them, giving them to articles, and looking at what became of them."""
import functools
import io
import random

from PIL import Image

from tests.support import articles
from tests.support.sources import variables

SIZES = {"small": (150, 100), "medium": (300, 200), "large": (600, 400)}


def encode(image, kind="JPEG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


@functools.cache
def photo(seed=0):
    """A JPEG file that differs for each seed."""
    return encode(Image.frombytes("RGB", (6, 4), random.Random(seed).randbytes(72)).resize((600, 400)))


def add(site, web, *bodies, prefix="p"):
    """An article for each body, newest first, whose picture that is. No job is run. Returns their ids."""
    urls = [web.serve(f"/{prefix}{number}.jpg", body) for number, body in enumerate(bodies)]
    return articles.add_many(site, [{"image_url": url, "age": age} for age, url in enumerate(urls)], drain=False)


def thumbs(site, *options, **settings):
    return site.cli_json("thumbs", *options, env=variables(**settings))[0]


def prune(site, **settings):
    return site.cli_json("prune", env=variables(**settings))[0]


def name_of(site, article_id):
    return site.sql("SELECT thumbnail FROM article WHERE id = %s", (article_id,))[0][0]


def reasons(site):
    return {line["article_id"]: line["reason"] for line in site.cli_json("thumbs", "--problems")}


def paths_of(*names):
    return {f"{name[:2]}/{name}-{width}x{height}.jpg" for name in names for width, height in SIZES.values()}


def paths_in_use(site):
    return paths_of(*(name for name, in site.sql("SELECT thumbnail FROM article WHERE thumbnail IS NOT NULL")))


def paths_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}
