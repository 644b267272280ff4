#include "app/likes/partners.h"

#define PARTNERS_MEMORY (64 * MIB)

enum { BRAND_NEW_MS = 50, RENEW_MS = 1000, TOO_OLD_MS = 3000 };

static struct {
    struct arena arena;
    struct like_partners list;
    int64_t tried_ms;
    bool loaded;
    bool used; /* since it was last tended */
} kept;

static enum status renew_if_older(struct request *req, int64_t age_ms)
{
    if (kept.loaded && clock_ms() - kept.tried_ms < age_ms)
        return ST_CONFLICT;
    struct arena arena = arena_make(PARTNERS_MEMORY);
    struct like_partners list;
    const enum status st = like_partners_load(req->stores->primary, &arena, &list);
    kept.tried_ms = clock_ms();
    arena_free(st == ST_OK ? &kept.arena : &arena);
    if (st == ST_OK) {
        kept.arena = arena;
        kept.list = list;
        kept.loaded = true;
    }
    return st;
}

enum status partners_get(struct request *req, struct like_partners *out)
{
    const enum status st = kept.used ? ST_OK : renew_if_older(req, TOO_OLD_MS);
    kept.used = kept.loaded;
    *out = kept.list;
    return kept.loaded ? ST_OK : st;
}

bool partners_look_again(struct request *req, struct like_partners *out)
{
    const bool renewed = renew_if_older(req, BRAND_NEW_MS) == ST_OK;
    *out = kept.list;
    return renewed;
}

void partners_tend(struct request *req)
{
    if (kept.used)
        renew_if_older(req, RENEW_MS);
    kept.used = false;
}
