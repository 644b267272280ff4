#include "app/core/buf.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 128 };

/* Far below SIZE_MAX, so that sums of lengths cannot wrap. */
#define NO_LIMIT (SIZE_MAX / 4)

struct buf buf_in(struct arena *arena)
{
    return (struct buf){ .arena = arena, .limit = NO_LIMIT };
}

struct buf buf_on_heap(size_t limit)
{
    return (struct buf){ .limit = limit < NO_LIMIT ? limit : NO_LIMIT };
}

struct buf buf_over(char *storage, size_t size)
{
    assert(size > 0);
    storage[0] = '\0';
    return (struct buf){ .data = storage, .capacity = size, .limit = size - 1 };
}

void buf_free(struct buf *buf)
{
    assert(!buf->arena);
    free(buf->data);
    *buf = buf_on_heap(buf->limit);
}

static char *fail(struct buf *buf, enum status st)
{
    buf->status = st;
    return NULL;
}

char *buf_reserve(struct buf *buf, size_t len)
{
    if (buf->status != ST_OK)
        return NULL;
    if (len > buf->limit - buf->len)
        return fail(buf, ST_TOO_LARGE);
    const size_t needed = buf->len + len + 1;
    if (needed <= buf->capacity)
        return buf->data + buf->len;

    size_t capacity = buf->capacity ? 2 * buf->capacity : FIRST_CAPACITY;
    if (capacity < needed)
        capacity = needed;
    if (capacity > buf->limit)
        capacity = buf->limit + 1;
    char *data = buf->arena ? arena_bytes(buf->arena, capacity) : realloc(buf->data, capacity);
    if (!data)
        return fail(buf, ST_NO_MEMORY);
    if (buf->arena && buf->len)
        memcpy(data, buf->data, buf->len);
    buf->data = data;
    buf->capacity = capacity;
    return data + buf->len;
}

void buf_add_list(struct buf *buf, struct text_list list, const char *separator)
{
    for (size_t i = 0; i < list.count; i++) {
        buf_add_text(buf, i ? separator : NULL);
        buf_add_text(buf, list.items[i]);
    }
}

void buf_add_int(struct buf *buf, int64_t value)
{
    char digits[20];
    size_t start = sizeof digits;
    uint64_t rest = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    do {
        digits[--start] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (value < 0)
        buf_add_char(buf, '-');
    buf_add(buf, digits + start, sizeof digits - start);
}

void buf_printf(struct buf *buf, const char *format, ...)
{
    char *end = buf_reserve(buf, 0);
    while (end) {
        const size_t room = buf->capacity - buf->len;
        va_list args;
        va_start(args, format);
        const int len = vsnprintf(end, room, format, args);
        va_end(args);
        if (len >= 0 && (size_t)len < room) {
            buf->len += (size_t)len;
            return;
        }
        end = len < 0 ? fail(buf, ST_TOO_LARGE) : buf_reserve(buf, (size_t)len);
    }
}

void buf_clear(struct buf *buf)
{
    buf->len = 0;
    buf->status = ST_OK;
}

enum status buf_status(const struct buf *buf)
{
    if (buf->status == ST_TOO_LARGE)
        return status_fail(ST_TOO_LARGE, "more than %zu bytes", buf->limit);
    if (buf->status != ST_OK)
        return status_fail(ST_NO_MEMORY, "out of memory");
    return ST_OK;
}

const char *buf_text(struct buf *buf)
{
    char *end = buf_reserve(buf, 0);
    if (!end)
        return NULL;
    *end = '\0';
    return buf->data;
}
