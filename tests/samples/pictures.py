"""Flat illustrations, drawn from a seed: hills, a skyline, the sea, a chart, planets, a running track or tiles."""
import functools
import io
import math
import random

from PIL import Image, ImageColor, ImageDraw

WIDTH, HEIGHT = 900, 600
W, H = 2 * WIDTH, 2 * HEIGHT  # drawn at twice the size, for smooth edges

# The top of the sky, the horizon, the nearest ground, and an accent.
PALETTES = [
    ("#35558a", "#f7c59f", "#1b2440", "#fff1d0"), ("#5aa9d6", "#e4f3f5", "#1d4d3f", "#ffe08a"),
    ("#3b2a63", "#f08a6c", "#1f1635", "#ffd9a0"), ("#7fb7be", "#fbf2d5", "#6b3a2a", "#f2704b"),
    ("#0f2a47", "#4f8fa8", "#08182b", "#f4efd8"), ("#e9967a", "#fde8c8", "#47304f", "#fffaf0"),
    ("#8fb8de", "#f3f1ea", "#2b4162", "#f6ae2d"), ("#2a7f8a", "#d9ecc7", "#14362f", "#fcd581"),
]


class Canvas:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.between = self.random.uniform
        self.sky, self.horizon, self.ground, self.accent = map(ImageColor.getrgb, self.random.choice(PALETTES))
        self.image = Image.new("RGB", (W, H))
        self.draw = ImageDraw.Draw(self.image)

    def wash(self, top, bottom, start=0, end=H):
        for y in range(start, H):
            self.draw.line((0, y, W, y), mix(top, bottom, min(1, (y - start) / (end - start))))

    def disc(self, x, y, radius, colour):
        self.draw.ellipse((x - radius, y - radius, x + radius, y + radius), colour)

    def daylight(self):
        self.wash(self.sky, self.horizon, end=H * 2 // 3)
        self.disc(self.between(.15, .85) * W, self.between(.18, .4) * H, self.between(70, 150), self.accent)
        for _ in range(self.random.randint(1, 4)):
            x, y, length = self.between(-.1, .9) * W, self.between(.06, .35) * H, self.between(200, 420)
            for shift, drop in (0, 0), (length / 3, 34):
                self.draw.rounded_rectangle((x + shift, y + drop, x + shift + length, y + drop + 48), 24,
                                            mix(self.sky, self.horizon, .85))

    def ridge(self, level, swell, colour):
        waves = [(self.between(.6, 1.4) * n * 5 / W, self.between(0, 7), swell / n) for n in (1, 2, 5)]
        line = [(x, level + sum(size * math.sin(x * rate + phase) for rate, phase, size in waves))
                for x in range(0, W + 10, 10)]
        self.draw.polygon([*line, (W, H), (0, H)], colour)
        return line


def mix(one, other, share):
    return tuple(round(a + (b - a) * share) for a, b in zip(one, other))


def hills(c):
    c.daylight()
    for layer in range(1, 6):
        colour = mix(c.horizon, c.ground, layer / 5)
        line = c.ridge(H * (.4 + layer * .095), 95 - 11 * layer, colour)
        for x, y in c.random.sample(line, 11 if layer > 3 else 0):
            size = c.between(6, 11) * layer
            for tier in range(3):
                base, half = y + 12 - tier * size * .8, size * (1 - tier * .22)
                c.draw.polygon([(x - half, base), (x + half, base), (x, base - size * 1.6)], colour)


def skyline(c):
    c.daylight()
    for layer in 1, 2, 3:
        x, colour = -40, mix(c.horizon, c.ground, layer / 3)
        while x < W:
            width, top = c.random.randrange(120, 240, 40), int(H * c.between(.2 + .14 * layer, .48 + .13 * layer))
            c.draw.rectangle((x, top, x + width, H), colour)
            if c.random.random() < .3:
                c.draw.polygon([(x, top), (x + width, top), (x + width / 2, top - width / 2)], colour)
            for left in range(x + 22, x + width - 30, 40):
                for row in range(top + 30, H, 56):
                    if layer > 1 and c.random.random() < .35:
                        c.draw.rectangle((left, row, left + 17, row + 26), mix(colour, c.accent, layer / 4))
            x += width + c.random.randint(0, 36)


def sea(c):
    c.daylight()
    level, water = int(H * c.between(.55, .66)), mix(c.sky, c.horizon, .45)
    c.ridge(level, 80, mix(c.horizon, c.ground, .4))
    c.wash(water, c.ground, level)
    for _ in range(70):
        x, y = c.between(-.1, 1) * W, c.between(level + 10, H)
        c.draw.line((x, y, x + c.between(40, 190), y), mix(water, c.horizon, .3), 4)
    for number, place in enumerate(c.random.sample([.2, .4, .6, .8], c.random.randint(1, 3))):
        x, y, size = place * W, level + 70 + number * 110, 70 + number * 36
        c.draw.polygon([(x - size, y), (x + size, y), (x + size * .7, y + size / 3), (x - size * .7, y + size / 3)],
                       c.ground)
        c.draw.polygon([(x + 5, y - 10), (x + size, y - 10), (x + 5, y - size * 2.2)], "#fffdf6")
        c.draw.polygon([(x - 5, y - 10), (x - size * .8, y - 10), (x - 5, y - size * 1.7)], c.accent)


def chart(c):
    c.wash(c.ground, mix(c.ground, c.sky, .6))
    for y in range(150, H, 150):
        c.draw.line((0, y, W, y), mix(c.ground, c.horizon, .25), 2)
    count, value, points = c.random.randint(9, 15), c.between(.25, .45), []
    for number in range(count):
        value = min(.7, max(.15, value + c.between(-.09, .14)))
        x, half = (number + 1) * W / (count + 1), W / count / 3.2
        c.draw.rounded_rectangle((x - half, H * (1 - value), x + half, H + 20), 14, mix(c.sky, c.horizon, value))
        points.append((x, H * (c.between(.82, .92) - value)))
    c.draw.line(points, c.accent, 10, "curve")
    for x, y in points:
        c.disc(x, y, 17, c.accent)


def planets(c):
    c.wash(mix(c.ground, (0, 0, 0), .5), mix(c.ground, c.sky, .5))
    for _ in range(160):
        c.disc(c.between(0, W), c.between(0, H), c.between(1, 4), c.horizon)
    x, y = c.between(.3, .7) * W, c.between(.35, .65) * H
    c.disc(x, y, c.between(110, 170), c.accent)
    for radius in range(280, 1100, 160):
        c.draw.ellipse((x - radius, y - radius, x + radius, y + radius), None, mix(c.ground, c.horizon, .4), 3)
        angle = c.between(0, math.tau)
        c.disc(x + radius * math.cos(angle), y + radius * math.sin(angle), c.between(24, 66),
               mix(c.sky, c.horizon, c.random.random()))


def track(c):
    surface = c.random.choice([(190, 78, 58), (46, 104, 170), (205, 110, 60)])
    c.wash(surface, mix(surface, c.ground, .4))
    x, y = c.random.choice([.1, .9]) * W, c.between(.75, 1.1) * H
    c.disc(x, y, 520, (62, 132, 84))
    for radius in range(520, 2000, 140):
        c.draw.ellipse((x - radius, y - radius, x + radius, y + radius), None, "#f6f1e7", 10)
        angle = math.atan2(H * .35 - y, W / 2 - x) + c.between(-.3, .3)
        c.disc(x + (radius + 65) * math.cos(angle), y + (radius + 65) * math.sin(angle), 40,
               c.random.choice([c.accent, c.ground, c.horizon]))


def tiles(c):
    size = c.random.choice([300, 600, 300, 200])
    for x in range(0, W, size):
        for y in range(0, H, size):
            back, front = c.random.sample([c.sky, c.horizon, c.ground, c.accent], 2)
            c.draw.rectangle((x, y, x + size, y + size), back)
            corner = c.random.randrange(6)
            if corner < 4:
                left, top = x + size * (corner in (1, 2)), y + size * (corner in (2, 3))
                box = left - size, top - size, left + size, top + size
                c.draw.pieslice(box, corner * 90, corner * 90 + 90, front)
            else:
                c.disc(x + size / 2, y + size / 2, size * (corner - 2) / 7, front)


SCENES = {section: scenes for sections, scenes in [
    ("world travel", [sea, hills, skyline]),
    ("environment weather local family food religion", [hills, hills, sea]),
    ("national politics crime home cars education", [skyline, skyline, hills]),
    ("business money", [chart, chart, skyline]),
    ("science technology health", [planets, tiles, chart]),
    ("sports", [track]),
] for section in sections.split()}


@functools.lru_cache(maxsize=512)
def jpeg(section, seed):
    canvas = Canvas(seed)
    canvas.random.choice(SCENES.get(section, [tiles]))(canvas)
    output = io.BytesIO()
    canvas.image.reduce(2).save(output, "JPEG", quality=85)
    return output.getvalue()
