/* image_header.h - what a picture's file says of itself, read without decoding any of it. No I/O, no allocation. */
#ifndef TIDINGS_THUMBS_IMAGE_HEADER_H
#define TIDINGS_THUMBS_IMAGE_HEADER_H

#include "app/core/text.h"

enum image_format { IMAGE_JPEG, IMAGE_PNG, IMAGE_GIF, IMAGE_WEBP, IMAGE_AVIF };

/* The spans are views into the file. */
struct image_header {
    enum image_format format;
    uint32_t width, height; /* as stored, and never 0; the largest, where a file states several */
    int orientation;        /* 1 to 8, as in EXIF */
    struct span still;      /* what to decode: the file, or an animated WebP's first frame */
    struct span profile;    /* its ICC profile: deflated in a PNG, and left to libjpeg in a JPEG */
};

/* Goes by the bytes, whatever the address or the Content-Type says. ST_INVALID says what they are instead. */
enum status image_header_read(struct span file, struct image_header *out);

#endif
