"""What the thumbnails look like, for each kind of picture."""
import io
import random
import struct

from PIL import Image, ImageDraw, ImageOps

from conf.stack import CHECKOUT
from tests.support import pictures
from tests.support.pictures import encode

RED, GREEN, BLUE, YELLOW, WHITE = (200, 30, 30), (30, 160, 60), (30, 60, 200), (240, 220, 40), (255, 255, 255)
AVIF = CHECKOUT / "tests/fuzz/seeds/image/avif-alpha"  # kept as a file, since Pillow cannot write one
CORNERS = [(0.25, 0.25), (0.75, 0.25), (0.25, 0.75), (0.75, 0.75)]


def rendered(site, web, *bodies, size="large"):
    """The thumbnail of each, or the reason why it has none."""
    ids = pictures.add(site, web, *bodies)
    site.cli("drain")
    urls = {article["id"]: article["thumbnail"] for article in site.get("/feed?limit=50").json()["articles"]}
    reasons = pictures.reasons(site)
    return [Image.open(io.BytesIO(site.get(urls[key][size]).body)) if urls[key] else reasons[key] for key in ids]


def assert_colours(image, places, colours, within=8):
    found = [image.getpixel((int(x * image.width), int(y * image.height))) for x, y in places]
    assert all(abs(a - b) <= within for got, wanted in zip(found, colours) for a, b in zip(got, wanted)), found


def quartered(size=(900, 600), colours=(RED, GREEN, BLUE, YELLOW), mode="RGB"):
    image = Image.new(mode, (2, 2))
    image.putdata(colours)
    return image.resize(size, Image.NEAREST)


def exif(orientation):
    tags = Image.Exif()
    tags[0x0112], tags[0x013B] = orientation, "A. Photographer"
    return tags.tobytes()


def fixed(*numbers):
    return b"".join(struct.pack(">i", round(number * 65536)) for number in numbers)


def icc(kind, space, connection, tags):
    table, data = b"", b""
    for name, value in tags.items():
        table += struct.pack(">4sII", name, 132 + 12 * len(tags) + len(data), len(value))
        data += value + bytes(-len(value) % 4)
    header = struct.pack(">I4xI4s4s4s12x4s28x", 132 + len(table + data), 0x02100000, kind, space, connection, b"acsp")
    return (header + fixed(0.9642, 1, 0.8249)).ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + data


def red_and_blue_swapped():
    """sRGB's primaries and about its curve, but in the wrong order."""
    primaries = {b"bXYZ": (0.4361, 0.2225, 0.0139), b"gXYZ": (0.3851, 0.7169, 0.0971),
                 b"rXYZ": (0.1431, 0.0606, 0.7141)}
    curve = b"para" + bytes(4) + b"\0\3\0\0" + fixed(2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)
    return icc(b"mntr", b"RGB ", b"XYZ ", {name: b"XYZ " + bytes(4) + fixed(*xyz) for name, xyz in primaries.items()}
               | {name: curve for name in (b"rTRC", b"gTRC", b"bTRC")})


def press_with_only_black():
    ramp = bytes(range(256))
    grid = b"".join(bytes([0 if corner % 2 else 255, 128, 128]) for corner in range(16))
    table = b"mft1" + bytes(4) + bytes([4, 3, 2, 0]) + fixed(1, 0, 0, 0, 1, 0, 0, 0, 1) + 4 * ramp + grid + 3 * ramp
    return icc(b"prtr", b"CMYK", b"Lab ", {b"A2B0": table})


def test_every_format_gives_its_first_frame(site, web):
    image, later = quartered(), {"save_all": True, "append_images": [Image.new("RGB", (900, 600))]}
    bodies = [encode(image), encode(image, progressive=True), encode(quartered((4000, 2667))), encode(image, "PNG"),
              encode(image.quantize(), "PNG"), encode(image, "PNG", **later), encode(image, "GIF", **later),
              encode(image, "WEBP"), encode(image, "WEBP", lossless=True), encode(image, "WEBP", **later),
              encode(quartered((150, 100))), encode(image)[:-2], encode(image) + b"trailing bytes"]
    for thumbnail in rendered(site, web, *bodies):
        assert (thumbnail.format, thumbnail.size) == ("JPEG", (600, 400))
        assert_colours(thumbnail, CORNERS, [RED, GREEN, BLUE, YELLOW])


def test_grey_and_sixteen_bits_keep_their_tones(site, web):
    tones = [0, 80, 160, 255]
    deep = quartered(colours=[257 * tone for tone in tones], mode="I")
    for thumbnail in rendered(site, web, encode(quartered(colours=tones, mode="L")), encode(deep, "PNG"), size="small"):
        assert_colours(thumbnail, CORNERS, [(tone,) * 3 for tone in tones], within=3)


def test_a_picture_is_set_upright_before_it_is_cropped(site, web):
    for size in (900, 1400), (1400, 500):
        upright = Image.new("RGB", size)
        upright.paste(quartered((900, 600)) if size[0] == 900 else quartered(size), (0, 160 if size[0] == 900 else 0))
        undone = {6: 8, 8: 6}  # the others are their own inverses
        bodies = []
        for orientation, kind in [(number, "JPEG") for number in range(1, 9)] + [(6, "PNG"), (8, "WEBP")]:
            marked = Image.open(io.BytesIO(encode(upright, exif=exif(undone.get(orientation, orientation)))))
            bodies.append(encode(ImageOps.exif_transpose(marked), kind, exif=exif(orientation)))
        site.reset()
        for thumbnail in rendered(site, web, *bodies):
            assert_colours(thumbnail, [(0.05, 0.05), (0.95, 0.05), (0.05, 0.95), (0.95, 0.95)],
                           [RED, GREEN, BLUE, YELLOW])


def test_a_circle_stays_round_and_a_head_stays_on(site, web):
    def circle(size, x, y):
        image = Image.new("L", size)
        ImageDraw.Draw(image).ellipse((x - 150, y - 150, x + 150, y + 150), 255)
        return encode(image)

    for thumbnail in rendered(site, web, circle((3000, 600), 1500, 300), circle((900, 1350), 450, 330)):
        left, top, right, bottom = thumbnail.convert("L").point(lambda tone: tone > 128).getbbox()
        assert abs(right - left - 200) <= 2 and abs(bottom - top - 200) <= 2 and abs(left - 200) <= 2


def test_the_crop_moves_aside_rather_than_cut_through_words(site, web):
    card = Image.new("L", (1200, 630))
    for x in range(70, 700, 12):
        card.paste(255, (x, 250, x + 6, 350))
    thumbnail, = rendered(site, web, encode(card, "PNG"))
    left, _, right, _ = thumbnail.convert("L").point(lambda tone: tone > 128).getbbox()
    assert left > 0 and abs(right - left - 630 * 600 / 945) <= 2


def test_what_is_transparent_is_white(site, web):
    image = quartered(colours=[(0, 0, 0, 0), (*RED, 255), (0, 0, 0, 128), (*BLUE, 0)], mode="RGBA")
    indexed = quartered(colours=[0, 1, 2, 0], mode="P")
    indexed.putpalette([0, 0, 0, *RED, 127, 127, 127])
    keyed = quartered(colours=[BLUE, RED, (127, 127, 127), BLUE])
    bodies = [encode(image, "PNG"), encode(image, "WEBP"), encode(image, "WEBP", save_all=True, append_images=[keyed]),
              encode(indexed, "GIF", transparency=0), encode(indexed, "PNG", transparency=0),
              encode(keyed, "PNG", transparency=BLUE), AVIF.read_bytes()]
    for thumbnail in rendered(site, web, *bodies):
        assert_colours(thumbnail, CORNERS, [WHITE, RED, (127, 127, 127), WHITE])


def test_colours_go_by_the_profile(site, web):
    inks = quartered(colours=[(0, 0, 0, 0), (255, 0, 0, 0), (0, 255, 255, 0), (0, 0, 0, 255)], mode="CMYK")
    plain, pressed, damaged, *swapped = rendered(
        site, web, encode(inks), encode(inks, icc_profile=press_with_only_black()),
        encode(quartered(), icc_profile=red_and_blue_swapped()[:200]),
        *(encode(quartered(), kind, icc_profile=red_and_blue_swapped()) for kind in ("JPEG", "PNG", "WEBP")))
    assert_colours(plain, CORNERS, [WHITE, (0, 174, 239), (237, 28, 36), (35, 31, 32)])
    assert_colours(pressed, CORNERS, [WHITE, WHITE, WHITE, (0, 0, 0)])
    assert_colours(damaged, CORNERS, [RED, GREEN, BLUE, YELLOW])
    for thumbnail in swapped:
        assert_colours(thumbnail, CORNERS, [colour[::-1] for colour in (RED, GREEN, BLUE, YELLOW)])


def test_no_metadata_is_kept(site, web):
    thumbnail, = rendered(site, web, encode(quartered(), exif=exif(1), icc_profile=red_and_blue_swapped(),
                                            comment="taken at home"))
    assert [marker for marker, _ in thumbnail.applist] == ["APP0"]


def test_an_unusable_picture_has_its_reason_and_stops_no_other(site, web):
    noise = Image.frombytes("RGB", (300, 200), random.Random(1).randbytes(180000))
    bomb = bytearray(encode(Image.new("RGB", (16, 16))))
    at = bomb.index(b"\xff\xc0") + 5
    bomb[at:at + 4] = struct.pack(">HH", 20000, 20000)
    cases = [(encode(Image.new("P", (1, 1)), "GIF"), "too small: 1x1"), (bytes(bomb), "too large: 20000x20000"),
             (b"<!DOCTYPE html><title>Oops</title>", "a web page"), (b'<svg width="900"/>', "SVG"), (b"", "empty"),
             (encode(noise, "BMP"), "not a JPEG, PNG"),
             *((encode(noise, kind)[:9000], "damaged") for kind in ("JPEG", "PNG", "WEBP"))]
    *reasons, good = rendered(site, web, *(body for body, _ in cases), pictures.photo())
    for reason, (_, words) in zip(reasons, cases):
        assert words in reason
    assert good.size == (600, 400)
    assert site.sql("SELECT DISTINCT state FROM task WHERE queue = 'thumbs'") == [("done",)]
