#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#include <jerror.h>

#include "app/core/thumbnail.h"
#include "jobs/thumbs/colour.h"
#include "jobs/thumbs/decode.h"
#include "jobs/thumbs/framing.h"

/* How libgd's pixel, 0xAARRGGBB, lies in memory. */
#define GD_PIXEL (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? JCS_EXT_BGRX : JCS_EXT_XRGB)

struct reader {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf escape;
};

static void on_error(j_common_ptr jpeg)
{
    struct reader *reader = jpeg->client_data;
    longjmp(reader->escape, 1); /* NOLINT(cert-err52-cpp): libjpeg has no other way back */
}

/* libjpeg would fill in what is missing with grey. Its other warnings are of slips that browsers also pass by. */
static void on_message(j_common_ptr jpeg, int level)
{
    const int code = jpeg->err->msg_code;
    const bool lacks_pixels = code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_ARITH_BAD_CODE;
    if (level < 0 && lacks_pixels)
        on_error(jpeg);
}

static enum status explain(struct reader *reader)
{
    char message[JMSG_LENGTH_MAX];
    if (reader->errors.msg_code == JERR_OUT_OF_MEMORY)
        return ST_NO_MEMORY;
    reader->errors.format_message((j_common_ptr)&reader->jpeg, message);
    return status_fail(ST_INVALID, "damaged: %s", message);
}

static struct span read_profile(struct arena *arena, j_decompress_ptr jpeg)
{
    JOCTET *bytes = NULL;
    unsigned int len = 0;
    const char *copy = jpeg_read_icc_profile(jpeg, &bytes, &len) ? arena_copy(arena, bytes, len) : NULL;
    free(bytes);
    return copy ? (struct span){ copy, len } : span_of(NULL);
}

/* The fewest eighths of its size that still cover the largest thumbnail. */
static struct area choose_scale(j_decompress_ptr jpeg, struct turn turn)
{
    jpeg->scale_denom = 8;
    for (jpeg->scale_num = 1;; jpeg->scale_num++) {
        jpeg_calc_output_dimensions(jpeg);
        const struct area area = framing_area((int)jpeg->output_width, (int)jpeg->output_height, turn);
        if (jpeg->scale_num == 8 || framing_covers(area, turn, thumbnail_shapes[THUMBNAIL_LARGE].width))
            return framing_with_leeway(area, turn);
    }
}

/* Each pixel is four bytes, of which `keep` are wanted and `invert` are stored inverted. */
static void read_area(j_decompress_ptr jpeg, struct area area, int keep, int invert, gdImagePtr image)
{
    JSAMPARRAY line = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, 4 * jpeg->output_width, 1);
    for (int y = -area.y; y < area.height; y++) {
        jpeg_read_scanlines(jpeg, line, 1);
        for (int x = 0; y >= 0 && x < area.width; x++) {
            int pixel = 0;
            memcpy(&pixel, line[0] + 4 * (area.x + x), sizeof pixel);
            image->tpixels[y][x] = (pixel & keep) ^ invert;
        }
    }
}

static enum status read_picture(struct arena *arena, j_decompress_ptr jpeg, const struct image_header *header,
                                struct decoded *out)
{
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, (const unsigned char *)header->still.data, header->still.len);
    jpeg_save_markers(jpeg, JPEG_APP0 + 2, 0xFFFF);
    jpeg_read_header(jpeg, TRUE);
    const struct span profile = read_profile(arena, jpeg);
    const bool inks = jpeg->out_color_space == JCS_CMYK;
    jpeg->out_color_space = inks ? JCS_CMYK : GD_PIXEL;
    const struct area area = choose_scale(jpeg, framing_turn(header->orientation));
    jpeg_start_decompress(jpeg);
    out->image = gd.ImageCreateTrueColor(area.width, area.height);
    if (!out->image)
        return ST_NO_MEMORY;

    /* Adobe's programs write inks inverted, and so does whatever uses their marker. */
    read_area(jpeg, area, inks ? ~0 : 0xFFFFFF, inks && jpeg->saw_Adobe_marker ? ~0 : 0, out->image);
    if (inks)
        colour_from_inks(out->image, profile);
    else
        out->profile = profile;
    return ST_OK;
}

/* Apart from the reader's owner, so that nothing local changes between the jump and its target. */
static enum status try_reading(struct arena *arena, struct reader *reader, const struct image_header *header,
                               struct decoded *out)
{
    if (setjmp(reader->escape)) /* NOLINT(cert-err52-cpp) */
        return explain(reader);
    return read_picture(arena, &reader->jpeg, header, out);
}

enum status decode_jpeg(struct arena *arena, const struct image_header *header, struct decoded *out)
{
    struct reader reader = { .jpeg.client_data = &reader };
    reader.jpeg.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = on_error;
    reader.errors.emit_message = on_message;
    const enum status st = try_reading(arena, &reader, header, out);
    jpeg_destroy_decompress(&reader.jpeg);
    return st;
}
