/* libgd.h - libgd's functions, loaded when a picture first needs them.
 *
 * libgd brings some forty libraries for formats and fonts. Linking it would double the time that every command and
 * every job of cron's takes to start. */
#ifndef TIDINGS_THUMBS_LIBGD_H
#define TIDINGS_THUMBS_LIBGD_H

#include <gd.h>

#include "app/core/status.h"

#define LIBGD_FUNCTIONS(X)         \
    X(AlphaBlend)                  \
    X(Free)                        \
    X(ImageCreateFromAvifPtr)      \
    X(ImageCreateFromGifPtr)       \
    X(ImageCreateFromPngPtr)       \
    X(ImageCreateFromWebpPtr)      \
    X(ImageCreateTrueColor)        \
    X(ImageDestroy)                \
    X(ImageGetTrueColorPixel)      \
    X(ImageJpegPtr)                \
    X(ImageScale)                  \
    X(ImageSetInterpolationMethod) \
    X(SetErrorMethod)

#define LIBGD_POINTER(name) __typeof__(gd##name) *(name);

/* gd.ImageScale is gdImageScale(), once libgd_load() has succeeded. */
extern struct libgd {
    LIBGD_FUNCTIONS(LIBGD_POINTER)
} gd;

/* May be repeated. ST_UNAVAILABLE says what is missing. */
enum status libgd_load(void);

#endif
