#include "jobs/thumbs/image_header.h"

enum { EXIF_ORIENTATION = 0x0112, MOST_PROPERTIES = 64 };

enum byte_order { BIG, LITTLE };

/* What lies past the end reads as 0, so no reader below checks a length but to stop. */
static uint32_t number_at(struct span bytes, size_t at, size_t size, enum byte_order order)
{
    uint32_t value = 0;
    for (size_t i = 0; at <= bytes.len && size <= bytes.len - at && i < size; i++)
        value = value << 8 | (uint8_t)bytes.data[at + (order == BIG ? i : size - 1 - i)];
    return value;
}

static struct span part_of(struct span bytes, size_t at, size_t len)
{
    const struct span rest = span_skip(bytes, at);
    return (struct span){ rest.data, len < rest.len ? len : rest.len };
}

static bool has_at(struct span bytes, size_t at, const char *text)
{
    return span_starts(span_skip(bytes, at), text);
}

static void note_size(struct image_header *header, uint32_t width, uint32_t height)
{
    header->width = width > header->width ? width : header->width;
    header->height = height > header->height ? height : header->height;
}

static void read_exif(struct span exif, struct image_header *header)
{
    const struct span tiff = has_at(exif, 0, "Exif") ? span_skip(exif, 6) : exif;
    const enum byte_order order = has_at(tiff, 0, "II") ? LITTLE : BIG;
    const struct span directory = span_skip(tiff, number_at(tiff, 4, 4, order));
    const size_t count = number_at(directory, 0, 2, order);
    for (size_t i = 0; i < count && 12 * i < directory.len; i++) {
        const struct span entry = span_skip(directory, 2 + 12 * i);
        const uint32_t value = number_at(entry, 8, 2, order);
        if (number_at(entry, 0, 2, order) == EXIF_ORIENTATION && value >= 1 && value <= 8)
            header->orientation = (int)value;
    }
}

static void read_jpeg(struct span rest, struct image_header *header)
{
    while (rest.len >= 4) {
        const uint32_t marker = number_at(rest, 1, 1, BIG);
        const bool has_length = marker >= 0xC0 && marker != 0xFF && (marker < 0xD0 || marker > 0xD9);
        if (number_at(rest, 0, 1, BIG) != 0xFF || !has_length) {
            rest = span_skip(rest, 1);
            continue;
        }
        if (marker == 0xDA) /* the pixels begin */
            return;
        const size_t end = 2 + number_at(rest, 2, 2, BIG);
        const struct span segment = span_skip(part_of(rest, 0, end), 4);
        if (marker <= 0xCF && marker != 0xC4 && marker != 0xC8 && marker != 0xCC)
            note_size(header, number_at(segment, 3, 2, BIG), number_at(segment, 1, 2, BIG));
        else if (marker == 0xE1 && has_at(segment, 0, "Exif"))
            read_exif(segment, header);
        rest = span_skip(rest, end);
    }
}

static void read_png(struct span file, struct image_header *header)
{
    for (struct span rest = span_skip(file, 8); rest.len >= 12;) {
        const struct span chunk = part_of(rest, 8, number_at(rest, 0, 4, BIG));
        if (has_at(rest, 4, "IHDR"))
            note_size(header, number_at(chunk, 0, 4, BIG), number_at(chunk, 4, 4, BIG));
        else if (has_at(rest, 4, "eXIf"))
            read_exif(chunk, header);
        else if (has_at(rest, 4, "iCCP"))
            header->profile = span_skip(chunk, strnlen(chunk.data, chunk.len) + 2); /* after a name and a method */
        rest = span_skip(rest, 12 + chunk.len);
    }
}

/* libgd refuses a frame that is larger than this, the screen. */
static void read_gif(struct span file, struct image_header *header)
{
    note_size(header, number_at(file, 6, 2, LITTLE), number_at(file, 8, 2, LITTLE));
}

static void read_webp(struct span file, struct image_header *header)
{
    bool animated = false;
    for (struct span rest = span_skip(file, 12); rest.len >= 8;) {
        const struct span chunk = part_of(rest, 8, number_at(rest, 4, 4, LITTLE));
        size_t len = chunk.len + chunk.len % 2;
        if (has_at(rest, 0, "VP8X")) {
            note_size(header, number_at(chunk, 4, 3, LITTLE) + 1, number_at(chunk, 7, 3, LITTLE) + 1);
        } else if (has_at(rest, 0, "VP8 ")) {
            note_size(header, number_at(chunk, 6, 2, LITTLE) & 0x3FFF, number_at(chunk, 8, 2, LITTLE) & 0x3FFF);
        } else if (has_at(rest, 0, "VP8L")) {
            const uint32_t bits = number_at(chunk, 1, 4, LITTLE);
            note_size(header, (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1);
        } else if (has_at(rest, 0, "ICCP")) {
            header->profile = chunk;
        } else if (has_at(rest, 0, "EXIF")) {
            read_exif(chunk, header);
        } else if (has_at(rest, 0, "ANMF") && !animated) {
            animated = true;
            len = 16; /* step inside, to the frame's own chunks */
            header->still = span_skip(chunk, len);
        }
        rest = span_skip(rest, 8 + len);
    }
}

struct box {
    struct span type, contents;
};

static struct box next_box(struct span *rest)
{
    const size_t size = number_at(*rest, 0, 4, BIG);
    const struct span whole = size < 8 ? *rest : part_of(*rest, 0, size);
    *rest = span_skip(*rest, whole.len);
    return (struct box){ part_of(whole, 4, 4), span_skip(whole, 8) };
}

static struct span find_box(struct span rest, const char *type)
{
    while (rest.len) {
        const struct box box = next_box(&rest);
        if (span_is(box.type, type))
            return box.contents;
    }
    return rest;
}

/* Turns, anticlockwise, come before any mirroring. */
static void read_avif(struct span file, struct image_header *header)
{
    static const int orientations[3][4] = { { 1, 8, 3, 6 }, { 4, 5, 2, 7 }, { 2, 7, 4, 5 } };
    uint32_t turns = 0;
    uint32_t mirror = 0;
    struct span rest = find_box(find_box(span_skip(find_box(file, "meta"), 4), "iprp"), "ipco");
    for (size_t i = 0; rest.len && i < MOST_PROPERTIES; i++) {
        const struct box box = next_box(&rest);
        if (span_is(box.type, "ispe"))
            note_size(header, number_at(box.contents, 4, 4, BIG), number_at(box.contents, 8, 4, BIG));
        else if (span_is(box.type, "irot"))
            turns = number_at(box.contents, 0, 1, BIG) % 4;
        else if (span_is(box.type, "imir"))
            mirror = 1 + number_at(box.contents, 0, 1, BIG) % 2;
        else if (span_is(box.type, "colr") && (has_at(box.contents, 0, "prof") || has_at(box.contents, 0, "rICC")))
            header->profile = span_skip(box.contents, 4);
    }
    header->orientation = orientations[mirror][turns];
}

static bool is_avif(struct span file)
{
    const struct box box = next_box(&file);
    return span_is(box.type, "ftyp") && (span_find(box.contents, "avif") || span_find(box.contents, "avis"));
}

static enum status refuse(struct span file)
{
    const struct span start = part_of(file, 0, 1024);
    if (!file.len)
        return status_fail(ST_INVALID, "not a picture: the file is empty");
    if (span_find_fold(start, "<html") || span_find_fold(start, "<!doctype html"))
        return status_fail(ST_INVALID, "not a picture, but a web page");
    if (span_find_fold(start, "<svg"))
        return status_fail(ST_INVALID, "an SVG drawing, which is not read");
    return status_fail(ST_INVALID, "not a JPEG, PNG, GIF, WebP or AVIF picture");
}

enum status image_header_read(struct span file, struct image_header *out)
{
    static void (*const readers[])(struct span, struct image_header *) = {
        [IMAGE_JPEG] = read_jpeg, [IMAGE_PNG] = read_png,   [IMAGE_GIF] = read_gif,
        [IMAGE_WEBP] = read_webp, [IMAGE_AVIF] = read_avif,
    };
    *out = (struct image_header){ .orientation = 1, .still = file, .profile = span_of(NULL) };
    if (has_at(file, 0, "\xFF\xD8\xFF"))
        out->format = IMAGE_JPEG;
    else if (has_at(file, 0, "\x89PNG\r\n\x1A\n"))
        out->format = IMAGE_PNG;
    else if (has_at(file, 0, "GIF87a") || has_at(file, 0, "GIF89a"))
        out->format = IMAGE_GIF;
    else if (has_at(file, 0, "RIFF") && has_at(file, 8, "WEBP"))
        out->format = IMAGE_WEBP;
    else if (is_avif(file))
        out->format = IMAGE_AVIF;
    else
        return refuse(file);
    readers[out->format](file, out);
    return out->width && out->height ? ST_OK : status_fail(ST_INVALID, "damaged: its header gives no size");
}
