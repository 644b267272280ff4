/* spool.h - a body on its way in.
 *
 * Bodies share a memory budget. One that arrives while the budget is spent goes on in a temporary file, so hundreds
 * of large or slow downloads at once cost disk and not memory. */
#ifndef TIDINGS_FETCH_SPOOL_H
#define TIDINGS_FETCH_SPOOL_H

#include <stdio.h>

#include "app/core/buf.h"

struct spool {
    size_t *budget; /* bytes of memory left, for all */
    struct buf head;
    FILE *tail;
    size_t size;
};

struct spool spool_make(size_t *budget);

enum status spool_add(struct spool *spool, struct span bytes);

/* Copies it all into the arena, with a NUL after it. */
enum status spool_read(const struct spool *spool, struct arena *arena, struct span *out);

/* Frees what it holds. It can be used again. */
void spool_clear(struct spool *spool);

#endif
