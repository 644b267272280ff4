#include "app/core/thumbnail.h"

const struct thumbnail_shape thumbnail_shapes[THUMBNAIL_SIZES] = {
    { 150, 100, "-150x100.jpg" },
    { 300, 200, "-300x200.jpg" },
    { 600, 400, "-600x400.jpg" },
};

void thumbnail_add_path(struct buf *out, const char *name, enum thumbnail_size size)
{
    buf_add(out, name, strnlen(name, 2));
    buf_add_char(out, '/');
    buf_add_text(out, name);
    buf_add_text(out, thumbnail_shapes[size].ending);
}

void thumbnail_add_url(struct buf *out, const struct settings *settings, const char *name, enum thumbnail_size size)
{
    buf_add_text(out, settings->pictures.url ? settings->pictures.url : settings->site.url);
    buf_add_text(out, settings->pictures.url ? "/" : "/pictures/");
    thumbnail_add_path(out, name, size);
}

const char *thumbnail_url(struct arena *arena, const struct settings *settings, const char *name,
                          enum thumbnail_size size)
{
    if (!name)
        return NULL;
    struct buf url = buf_in(arena);
    thumbnail_add_url(&url, settings, name, size);
    return buf_text(&url);
}
