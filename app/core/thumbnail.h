/* thumbnail.h - the sizes of an article's picture, and the names of their files. */
#ifndef TIDINGS_CORE_THUMBNAIL_H
#define TIDINGS_CORE_THUMBNAIL_H

#include "app/core/settings.h"

enum thumbnail_size { THUMBNAIL_SMALL, THUMBNAIL_MEDIUM, THUMBNAIL_LARGE, THUMBNAIL_SIZES };

struct thumbnail_shape {
    int width, height;
    const char *ending;
};

extern const struct thumbnail_shape thumbnail_shapes[THUMBNAIL_SIZES];

/* "3f/3f9c...-300x200.jpg", below pictures.folder or in the bucket. A picture's name is hexadecimal. */
void thumbnail_add_path(struct buf *out, const char *name, enum thumbnail_size size);

/* The same below pictures.url. */
void thumbnail_add_url(struct buf *out, const struct settings *settings, const char *name, enum thumbnail_size size);

/* NULL if `name` is. */
const char *thumbnail_url(struct arena *arena, const struct settings *settings, const char *name,
                          enum thumbnail_size size);

#endif
