/* buf.h - bytes that grow, up to a ceiling, and remember their first error.
 *
 * After a failure every further append does nothing, so a writer appends freely and asks buf_status() once. */
#ifndef TIDINGS_CORE_BUF_H
#define TIDINGS_CORE_BUF_H

#include "app/core/arena.h"
#include "app/core/text.h"

struct buf {
    char *data; /* NULL until the first append; there is always room for a NUL after `len` */
    size_t len;
    size_t capacity;
    size_t limit;
    struct arena *arena; /* NULL on the heap, or over the caller's storage */
    enum status status;
};

/* Lives as long as `arena`, whose ceiling it shares. */
struct buf buf_in(struct arena *arena);

/* Holds at most `limit` bytes, and needs buf_free(). For large contents: growing leaves no old copies behind. */
struct buf buf_on_heap(size_t limit);
void buf_free(struct buf *buf);

/* Over the caller's storage, for code that must not allocate. */
struct buf buf_over(char *storage, size_t size);

/* Makes room for `len` more bytes and returns where they go, or NULL. Add what you wrote to buf->len. */
char *buf_reserve(struct buf *buf, size_t len);

static inline void buf_add(struct buf *buf, const void *bytes, size_t len)
{
    const bool fits = buf->status == ST_OK && len < buf->capacity - buf->len;
    char *end = fits ? buf->data + buf->len : buf_reserve(buf, len);
    if (end && len) {
        memcpy(end, bytes, len);
        buf->len += len;
    }
}

static inline void buf_add_char(struct buf *buf, char c)
{
    buf_add(buf, &c, 1);
}

static inline void buf_add_span(struct buf *buf, struct span span)
{
    buf_add(buf, span.data, span.len);
}

/* NULL adds nothing. */
static inline void buf_add_text(struct buf *buf, const char *text)
{
    buf_add_span(buf, span_of(text));
}

void buf_add_list(struct buf *buf, struct text_list list, const char *separator);
void buf_add_int(struct buf *buf, int64_t value);
void buf_printf(struct buf *buf, const char *format, ...) PRINTF_LIKE(2, 3);

/* Empties it and forgets its error. */
void buf_clear(struct buf *buf);

/* ST_TOO_LARGE past the limit, ST_NO_MEMORY when memory was refused. */
enum status buf_status(const struct buf *buf);

/* The contents, ended by a NUL and valid until the next append; NULL after a failure. */
const char *buf_text(struct buf *buf);

static inline struct span buf_span(const struct buf *buf)
{
    return (struct span){ buf->data ? buf->data : "", buf->len };
}

#endif
