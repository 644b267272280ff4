#include "app/likes/memo.h"

enum { PLACES = 4096, LONGEST_KEPT = 236 };

/* Only addresses that were clean already. Each has one place, and takes it from whichever was there. */
static struct memo {
    struct fingerprint id;
    uint32_t len;
    char url[LONGEST_KEPT];
} memos[PLACES];

enum status memo_entity_of(struct arena *arena, struct span url, struct like_entity *out)
{
    struct memo *memo = &memos[hash_quick(url, 0) % PLACES];
    if (url.len && span_equal(url, (struct span){ memo->url, memo->len })) {
        *out = (struct like_entity){ .id = memo->id, .url = span_dup(arena, url) };
        return arena_status(arena);
    }
    const enum status st = like_entity_of(arena, url, out);
    if (st == ST_OK && !arena->failed && url.len <= LONGEST_KEPT && span_is(url, out->url)) {
        memo->id = out->id;
        memo->len = (uint32_t)url.len;
        memcpy(memo->url, url.data, url.len);
    }
    return st;
}
