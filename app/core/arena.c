#include "app/core/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Under a sanitizer every allocation is its own block; in a shared one an overrun would go unseen. */
#ifdef TIDINGS_SANITIZE
enum { SHARE_BLOCKS = false };
#else
enum { SHARE_BLOCKS = true };
#endif

#define BLOCK_SIZE (128 * KIB)
#define FIRST_BLOCK_SIZE (2 * KIB) /* a poller has thousands of arenas that hold a few strings */

struct arena_block {
    struct arena_block *next;
    size_t size;
    size_t used;
    alignas(max_align_t) char bytes[];
};

struct arena arena_make(size_t limit)
{
    return (struct arena){ .limit = limit };
}

static void *refuse(struct arena *arena)
{
    arena->failed = true;
    return NULL;
}

static char *take_from_new_block(struct arena *arena, size_t size)
{
    const bool alone = !SHARE_BLOCKS || size > BLOCK_SIZE / 2;
    const size_t block_size = alone ? size : !arena->blocks && size <= FIRST_BLOCK_SIZE ? FIRST_BLOCK_SIZE : BLOCK_SIZE;
    struct arena_block *block = malloc(sizeof *block + block_size);
    if (!block)
        return refuse(arena);
    /* A full block goes second, so that the first goes on being filled. */
    struct arena_block **place = alone && arena->blocks ? &arena->blocks->next : &arena->blocks;
    *block = (struct arena_block){ .next = *place, .size = block_size, .used = size };
    *place = block;
    return block->bytes;
}

static char *take(struct arena *arena, size_t size, size_t alignment)
{
    if (size > arena->limit - arena->used)
        return refuse(arena);
    arena->used += size;

    struct arena_block *block = arena->blocks;
    if (SHARE_BLOCKS && block) {
        const size_t start = (block->used + alignment - 1) & ~(alignment - 1);
        if (start <= block->size && size <= block->size - start) {
            block->used = start + size;
            return block->bytes + start;
        }
    }
    return take_from_new_block(arena, size);
}

char *arena_bytes(struct arena *arena, size_t size)
{
    return take(arena, size, 1);
}

void *arena_alloc(struct arena *arena, size_t size)
{
    void *memory = take(arena, size, alignof(max_align_t));
    return memory ? memset(memory, 0, size) : NULL;
}

void *arena_alloc_array(struct arena *arena, size_t count, size_t size)
{
    return size && count > SIZE_MAX / size ? refuse(arena) : arena_alloc(arena, count * size);
}

void *arena_grow_array(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    const size_t wanted = count < 8 ? 16 : 2 * count;
    void *grown = arena_alloc_array(arena, wanted, size);
    if (!grown)
        return NULL;
    *capacity = wanted;
    return count ? memcpy(grown, items, count * size) : grown;
}

char *arena_copy(struct arena *arena, const void *bytes, size_t len)
{
    char *copy = len < SIZE_MAX ? arena_bytes(arena, len + 1) : refuse(arena);
    if (!copy)
        return NULL;
    if (len)
        memcpy(copy, bytes, len);
    copy[len] = '\0';
    return copy;
}

char *arena_strdup(struct arena *arena, const char *text)
{
    return text ? arena_copy(arena, text, strlen(text)) : NULL;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const int len = vsnprintf(NULL, 0, format, args);
    va_end(args);

    char *text = len < 0 ? refuse(arena) : arena_bytes(arena, (size_t)len + 1);
    if (!text)
        return NULL;
    va_start(args, format);
    vsnprintf(text, (size_t)len + 1, format, args);
    va_end(args);
    return text;
}

enum status arena_status(const struct arena *arena)
{
    if (arena->failed)
        return status_fail(ST_NO_MEMORY, "out of memory (this work may use %zu KB)", arena->limit / KIB);
    return ST_OK;
}

static void release(struct arena *arena, bool keep_one)
{
    struct arena_block *kept = NULL;
    for (struct arena_block *block = arena->blocks, *next = NULL; block; block = next) {
        next = block->next;
        if (keep_one && !kept && block->size == BLOCK_SIZE) {
            *block = (struct arena_block){ .size = BLOCK_SIZE };
            kept = block;
        } else {
            free(block);
        }
    }
    *arena = (struct arena){ .blocks = kept, .limit = arena->limit };
}

void arena_reset(struct arena *arena)
{
    release(arena, SHARE_BLOCKS);
}

void arena_free(struct arena *arena)
{
    release(arena, false);
}
