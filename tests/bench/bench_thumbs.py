"""Three thumbnails from a 2000x1333 JPEG, beside vipsthumbnail: a generated picture, or the one BENCH_PHOTO names.

Ours go through the job's own code, with a child process for each picture. vipsthumbnail gets the whole batch in one
call for each size, and the same JPEG quality. Likeness is to a Lanczos reduction of the original, never compressed.
"""
import os
import pathlib
import random
import resource
import statistics
import subprocess
import tempfile

from PIL import Image, ImageChops, ImageOps

from tests.bench import measure
from tests.support.pictures import SIZES

DRIVER = pathlib.Path(os.environ.get("BUILD", "build")) / "bench" / "thumbs_render"
ORIGINAL = (2000, 1333)
BATCH = 20


def generate() -> Image.Image:
    """Like a photograph, it has edges and grain at every scale."""
    chance = random.Random(1)

    def noise(width: int) -> Image.Image:
        size = (width, width * 2 // 3)
        return Image.frombytes("L", size, chance.randbytes(size[0] * size[1])).resize(ORIGINAL, Image.BICUBIC)

    image = Image.merge("RGB", [noise(6), noise(6), noise(6)])
    for width in 12, 40, 120:
        shapes = noise(width).point(lambda tone: 255 * (tone > 170))
        tint = Image.merge("RGB", [noise(9), noise(9), noise(9)])
        image = Image.composite(Image.blend(image, tint, 0.6), image, shapes)
    for width, weight in (300, 0.12), (700, 0.1), (2000, 0.08):
        image = Image.blend(image, noise(width).convert("RGB"), weight)
    return image


def ssim(one: Image.Image, other: Image.Image) -> float:
    """The structural similarity of their brightness, over 8x8 windows that straddle JPEG's blocks."""
    scores = []
    one, other = (ImageChops.offset(image.convert("L"), 4) for image in (one, other))
    for y in range(0, one.height - 7, 8):
        for x in range(0, one.width - 7, 8):
            a, b = (image.crop((x, y, x + 8, y + 8)).tobytes() for image in (one, other))
            mean_a, mean_b = sum(a) / 64, sum(b) / 64
            spread = sum(value * value for value in a + b) / 64 - mean_a ** 2 - mean_b ** 2
            together = sum(p * q for p, q in zip(a, b)) / 64 - mean_a * mean_b
            scores.append((2 * mean_a * mean_b + 6.5) * (2 * together + 58.5)
                          / ((mean_a ** 2 + mean_b ** 2 + 6.5) * (spread + 58.5)))
    return statistics.mean(scores)


def compare(folder: pathlib.Path, original: Image.Image) -> None:
    files = [folder / f"{number}.jpg" for number in range(BATCH)]
    for path in files:
        original.save(path, quality=88)
    commands = {"ours": [[DRIVER, folder, *files]],
                "vips": [["vipsthumbnail", *files, "--size", f"{width}x{height}", "--smartcrop", "centre",
                          "-o", f"%s-vips-{width}.jpg[Q=82,strip]"] for width, height in SIZES.values()]}
    processor: dict[str, list[float]] = {name: [] for name in commands}

    def milliseconds(name: str) -> float:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        seconds = measure.seconds(lambda: [subprocess.run(command, check=True) for command in commands[name]])
        processor[name].append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
        return 1000 * seconds / BATCH

    times = measure.interleave({"ours": lambda: milliseconds("ours"), "vips": lambda: milliseconds("vips")})
    measure.report("time for three thumbnails against vipsthumbnail", times["ours"] / times["vips"],
                   f"{times['ours']:.0f} and {times['vips']:.0f} ms a picture", at_most=0.5)
    measure.report("processor time against vipsthumbnail",
                   statistics.median(processor["ours"]) / statistics.median(processor["vips"]))
    for width, height in SIZES.values():
        ideal = Image.open(files[0]).resize((width, height), Image.LANCZOS)
        paths = folder / f"0.jpg-{width}x{height}.jpg", folder / f"0-vips-{width}.jpg"
        ours, theirs = (ssim(Image.open(path), ideal) for path in paths)
        measure.report(f"likeness at {width}x{height} against vipsthumbnail's", ours / theirs,
                       f"SSIM {ours:.3f} and {theirs:.3f}, in {paths[0].stat().st_size} and {paths[1].stat().st_size} "
                       "bytes", at_least=0.98)


def run() -> None:
    photo = os.environ.get("BENCH_PHOTO")
    with tempfile.TemporaryDirectory() as folder:
        compare(pathlib.Path(folder), ImageOps.fit(Image.open(photo).convert("RGB"), ORIGINAL, Image.LANCZOS)
                if photo else generate())
