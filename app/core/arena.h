/* arena.h - memory that is freed by lifetime: one request, one feed, one command.
 *
 * An arena has a ceiling. Past it, or when the system refuses, an allocation returns NULL and the arena remembers.
 * So code that treats a NULL string as absent may carry on and ask arena_status() once, before it acts on the
 * result. The database layer asks too, and runs no statement for an arena that has failed. */
#ifndef TIDINGS_CORE_ARENA_H
#define TIDINGS_CORE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

#include "app/core/status.h"

#define KIB ((size_t)1024)
#define MIB (1024 * KIB)

struct arena {
    struct arena_block *blocks; /* the one being filled comes first */
    size_t used;
    size_t limit;
    bool failed;
};

/* An empty arena that will hand out at most `limit` bytes. It holds no memory until it is used. */
struct arena arena_make(size_t limit);

/* Zeroed and aligned for any type. */
void *arena_alloc(struct arena *arena, size_t size);
void *arena_alloc_array(struct arena *arena, size_t count, size_t size);

/* Not zeroed: for bytes that the caller is about to write. */
char *arena_bytes(struct arena *arena, size_t size);

/* Returns an array with room for one item more than `count`, moving it when `*capacity` is reached. */
void *arena_grow_array(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size);

/* Copies end in a NUL. A NULL `text` gives NULL. */
char *arena_strdup(struct arena *arena, const char *text);
char *arena_copy(struct arena *arena, const void *bytes, size_t len);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/* ST_NO_MEMORY if any allocation has failed since the last reset. */
enum status arena_status(const struct arena *arena);

/* Both end the life of every allocation. A reset keeps one block for the next use. */
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);

#endif
