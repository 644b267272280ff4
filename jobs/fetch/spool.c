#include "jobs/fetch/spool.h"

#include <errno.h>

struct spool spool_make(size_t *budget)
{
    return (struct spool){ .budget = budget, .head = buf_on_heap(SIZE_MAX) };
}

enum status spool_add(struct spool *spool, struct span bytes)
{
    spool->size += bytes.len;
    if (!spool->tail && bytes.len <= *spool->budget) {
        const size_t before = spool->head.len;
        buf_add_span(&spool->head, bytes);
        *spool->budget -= spool->head.len - before;
        return buf_status(&spool->head);
    }
    if (!spool->tail)
        spool->tail = tmpfile();
    if (!spool->tail || fwrite(bytes.data, 1, bytes.len, spool->tail) != bytes.len)
        return status_fail(ST_FAILED, "cannot write a temporary file: %s", strerror(errno));
    return ST_OK;
}

enum status spool_read(const struct spool *spool, struct arena *arena, struct span *out)
{
    char *bytes = arena_bytes(arena, spool->size + 1);
    if (!bytes)
        return arena_status(arena);
    const struct span head = buf_span(&spool->head);
    const size_t tail_len = spool->size - head.len;
    memcpy(bytes, head.data, head.len);
    if (tail_len &&
        (fseek(spool->tail, 0, SEEK_SET) != 0 || fread(bytes + head.len, 1, tail_len, spool->tail) != tail_len))
        return status_fail(ST_FAILED, "cannot read back a temporary file: %s", strerror(errno));
    bytes[spool->size] = '\0';
    *out = (struct span){ bytes, spool->size };
    return ST_OK;
}

void spool_clear(struct spool *spool)
{
    *spool->budget += spool->head.len;
    buf_free(&spool->head);
    if (spool->tail)
        fclose(spool->tail);
    *spool = spool_make(spool->budget);
}
