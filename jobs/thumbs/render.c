#include "jobs/thumbs/render.h"

#include <inttypes.h>

#include "app/core/crypto.h"
#include "app/core/encoding.h"
#include "jobs/thumbs/colour.h"
#include "jobs/thumbs/decode.h"
#include "jobs/thumbs/framing.h"
#include "jobs/thumbs/shrink.h"

#define PROFILE_MEMORY (32 * MIB)
#define DECODER_MEMORY (192 * MIB)

enum {
    JPEG_QUALITY = 82,
    BYTES_PER_PIXEL = 16, /* libgd holds two or three copies of what it reads */
    LONGEST_SIDE = 65535,
    TIME_LIMIT_MS = 10000,
};

static gdImagePtr scale(gdImagePtr image, int width, int height)
{
    if (width <= image->sx && height <= image->sy)
        return shrink_image(image, width, height);
    gd.ImageSetInterpolationMethod(image, GD_LANCZOS3);
    return gd.ImageScale(image, (unsigned)width, (unsigned)height);
}

static gdImagePtr turn_upright(gdImagePtr stored, struct turn turn)
{
    gdImagePtr upright = turn.transposed ? gd.ImageCreateTrueColor(stored->sy, stored->sx)
                                         : gd.ImageCreateTrueColor(stored->sx, stored->sy);
    for (int y = 0; upright && y < stored->sy; y++) {
        const int *line = stored->tpixels[turn.backwards_y ? stored->sy - 1 - y : y];
        for (int x = 0; x < stored->sx; x++)
            upright->tpixels[turn.transposed ? x : y][turn.transposed ? y : x] =
                line[turn.backwards_x ? stored->sx - 1 - x : x];
    }
    return upright;
}

static bool replace(gdImagePtr *image, gdImagePtr next)
{
    gd.ImageDestroy(*image);
    *image = next;
    return next != NULL;
}

/* Shrinks first, so that turning and colouring have the fewest pixels to do. */
static enum status prepare(struct decoded *picture, int orientation)
{
    const struct thumbnail_shape *large = &thumbnail_shapes[THUMBNAIL_LARGE];
    const struct turn turn = framing_turn(orientation);
    const int width = turn.transposed ? large->height : large->width;
    const int height = turn.transposed ? large->width : large->height;
    if (picture->image->sx > width && !replace(&picture->image, scale(picture->image, width, height)))
        return ST_NO_MEMORY;
    if (orientation != 1 && !replace(&picture->image, turn_upright(picture->image, turn)))
        return ST_NO_MEMORY;
    colour_from_profile(picture->image, picture->profile);
    return ST_OK;
}

/* Appends its length and then the file, less the comment with which libgd signs it. */
static enum status add_jpeg(struct buf *out, gdImagePtr image)
{
    int size = 0;
    uint8_t *jpeg = gd.ImageJpegPtr(image, &size, JPEG_QUALITY);
    if (!jpeg)
        return ST_NO_MEMORY;
    const size_t comment = 4 + (size_t)(jpeg[4] << 8 | jpeg[5]); /* it follows the JFIF segment */
    const size_t skipped = jpeg[comment + 1] == 0xFE ? 2 + (size_t)(jpeg[comment + 2] << 8 | jpeg[comment + 3]) : 0;
    const size_t len = (size_t)size - skipped;
    buf_add(out, &len, sizeof len);
    buf_add(out, jpeg, comment);
    buf_add(out, jpeg + comment + skipped, len - comment);
    gd.Free(jpeg);
    return ST_OK;
}

/* Largest first, and each from the one before, unless that was an enlargement. */
static enum status add_sizes(struct buf *out, gdImagePtr *source)
{
    enum status st = ST_OK;
    for (int size = THUMBNAIL_LARGE; st == ST_OK && size >= 0; size--) {
        const struct thumbnail_shape *shape = &thumbnail_shapes[size];
        if ((*source)->sx == shape->width && (*source)->sy == shape->height) {
            st = add_jpeg(out, *source);
            continue;
        }
        gdImagePtr scaled = scale(*source, shape->width, shape->height);
        if (!scaled)
            return ST_NO_MEMORY;
        st = add_jpeg(out, scaled);
        if (scaled->sx < (*source)->sx)
            replace(source, scaled);
        else
            gd.ImageDestroy(scaled);
    }
    return st;
}

static void say_nothing(int priority, const char *format, va_list args)
{
    (void)priority, (void)format, (void)args;
}

static enum status make_files(const void *input, struct buf *out)
{
    const struct image_header *header = input;
    struct arena arena = arena_make(PROFILE_MEMORY);
    struct decoded picture;
    gd.SetErrorMethod(say_nothing);
    enum status st = decode_picture(&arena, header, &picture);
    if (st == ST_OK)
        st = prepare(&picture, header->orientation);
    if (st == ST_OK)
        st = add_sizes(out, &picture.image);
    if (picture.image)
        gd.ImageDestroy(picture.image);
    arena_free(&arena);
    return st;
}

static enum status check_size(const struct image_header *header, int64_t max_pixels)
{
    const uint32_t width = header->width;
    const uint32_t height = header->height;
    if (width > LONGEST_SIDE || height > LONGEST_SIDE)
        return status_fail(ST_TOO_LARGE, "too large: %" PRIu32 "x%" PRIu32 " has a side longer than %d", width, height,
                           LONGEST_SIDE);
    if ((int64_t)width * height > max_pixels)
        return status_fail(ST_TOO_LARGE,
                           "too large: %" PRIu32 "x%" PRIu32 " is more than %" PRId64 " pixels (pictures.max_pixels)",
                           width, height, max_pixels);
    const struct thumbnail_shape *small = &thumbnail_shapes[THUMBNAIL_SMALL];
    const struct turn turn = framing_turn(header->orientation);
    if (!framing_covers(framing_area((int)width, (int)height, turn), turn, small->width))
        return status_fail(ST_INVALID, "too small: %" PRIu32 "x%" PRIu32 " does not fill %dx%d",
                           turn.transposed ? height : width, turn.transposed ? width : height, small->width,
                           small->height);
    return ST_OK;
}

static enum status split_files(struct span rest, struct span files[THUMBNAIL_SIZES])
{
    for (int size = THUMBNAIL_LARGE; size >= 0; size--) {
        size_t len = 0;
        if (rest.len > sizeof len)
            memcpy(&len, rest.data, sizeof len);
        rest = span_skip(rest, sizeof len);
        if (len > rest.len || !span_starts((struct span){ rest.data, len }, "\xFF\xD8\xFF"))
            return status_fail(ST_INVALID, "damaged: it confused the decoder");
        files[size] = (struct span){ rest.data, len };
        rest = span_skip(rest, len);
    }
    return ST_OK;
}

struct sandbox render_sandbox(int64_t max_pixels)
{
    return (struct sandbox){ .memory = DECODER_MEMORY + BYTES_PER_PIXEL * (size_t)max_pixels,
                             .time_ms = TIME_LIMIT_MS,
                             .largest_output = 2 * MIB };
}

enum status render_picture(struct arena *arena, const struct sandbox *sandbox, int64_t max_pixels, struct span file,
                           struct rendering *out)
{
    struct image_header header;
    struct span output;
    enum status st = image_header_read(file, &header);
    if (st == ST_OK)
        st = check_size(&header, max_pixels);
    if (st == ST_OK)
        st = libgd_load();
    if (st == ST_OK)
        st = sandbox_run(arena, sandbox, make_files, &header, &output);
    if (st == ST_OK)
        st = split_files(output, out->files);
    if (st != ST_OK)
        return st;
    const struct fingerprint fingerprint = fingerprint_of(out->files, THUMBNAIL_SIZES);
    struct buf name = buf_in(arena);
    hex_add(&name, (struct span){ (const char *)fingerprint.bytes, sizeof fingerprint.bytes });
    out->name = buf_text(&name);
    return arena_status(arena);
}
