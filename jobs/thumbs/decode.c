#include "jobs/thumbs/decode.h"

#include <errno.h>
#include <libdeflate.h>

#include "jobs/thumbs/framing.h"
#include "jobs/thumbs/steer.h"

#define LARGEST_PROFILE (4 * MIB)

enum { WHITE = 0xFFFFFF };

static struct span inflate_profile(struct arena *arena, struct span deflated)
{
    struct libdeflate_decompressor *inflater = deflated.len ? libdeflate_alloc_decompressor() : NULL;
    char *bytes = inflater ? arena_bytes(arena, LARGEST_PROFILE) : NULL;
    size_t len = 0;
    const bool whole = bytes && libdeflate_zlib_decompress(inflater, deflated.data, deflated.len, bytes,
                                                           LARGEST_PROFILE, &len) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    return whole ? (struct span){ bytes, len } : span_of(NULL);
}

static gdImagePtr read_whole(const struct image_header *header)
{
    gdImagePtr (*const readers[])(int, void *) = {
        [IMAGE_PNG] = gd.ImageCreateFromPngPtr,
        [IMAGE_GIF] = gd.ImageCreateFromGifPtr,
        [IMAGE_WEBP] = gd.ImageCreateFromWebpPtr,
        [IMAGE_AVIF] = gd.ImageCreateFromAvifPtr,
    };
    return readers[header->format]((int)header->still.len, (void *)header->still.data);
}

static void copy_onto_white(gdImagePtr to, gdImagePtr from, struct area area)
{
    for (int y = 0; y < area.height; y++) {
        for (int x = 0; x < area.width; x++) {
            const int pixel = gd.ImageGetTrueColorPixel(from, area.x + x, area.y + y);
            const bool keyed_out = from->trueColor && pixel == from->transparent;
            to->tpixels[y][x] = keyed_out ? WHITE : gd.AlphaBlend(WHITE, pixel);
        }
    }
}

static enum status decode_other(struct arena *arena, const struct image_header *header, struct decoded *out)
{
    out->profile = header->format == IMAGE_PNG ? inflate_profile(arena, header->profile) : header->profile;
    errno = 0;
    gdImagePtr whole = read_whole(header);
    if (!whole)
        return errno == ENOMEM ? ST_NO_MEMORY : status_fail(ST_INVALID, "damaged: it cannot be decoded");
    const struct turn turn = framing_turn(header->orientation);
    const struct area area = framing_with_leeway(framing_area(whole->sx, whole->sy, turn), turn);
    out->image = gd.ImageCreateTrueColor(area.width, area.height);
    if (out->image)
        copy_onto_white(out->image, whole, area);
    gd.ImageDestroy(whole);
    return out->image ? ST_OK : ST_NO_MEMORY;
}

enum status decode_picture(struct arena *arena, const struct image_header *header, struct decoded *out)
{
    *out = (struct decoded){ .profile = span_of(NULL) };
    const enum status st = (header->format == IMAGE_JPEG ? decode_jpeg : decode_other)(arena, header, out);
    if (st != ST_OK)
        return st;
    gdImagePtr wide = out->image;
    const int width = framing_area(wide->sx, wide->sy, framing_turn(header->orientation)).width;
    if (width == wide->sx)
        return ST_OK;
    const int offset = steer_offset(arena, wide, width);
    out->image = gd.ImageCreateTrueColor(width, wide->sy);
    for (int y = 0; out->image && y < wide->sy; y++)
        memcpy(out->image->tpixels[y], wide->tpixels[y] + offset, (size_t)width * sizeof(int));
    gd.ImageDestroy(wide);
    return out->image ? ST_OK : ST_NO_MEMORY;
}
