#include "jobs/thumbs/custody.h"

/* A sweep may take the row in the instant between its being reserved and locked. */
enum { MOST_RESERVATIONS = 20 };

struct handling {
    struct db *db;
    struct arena *arena;
    struct shelf *shelf;
    const char *name;
    const struct picture_want *want;
    const struct rendering *picture;
    enum picture_fit fit;
    int64_t bytes;
};

static enum status write_and_attach(void *context)
{
    struct handling *it = context;
    bool stored = false;
    enum status st = picture_lock(it->db, it->arena, it->name, &stored);
    if (st == ST_NOT_FOUND)
        return ST_OK;
    if (st == ST_OK && !stored)
        st = shelf_put(it->shelf, it->arena, it->picture);
    return st == ST_OK ? picture_attach(it->db, it->arena, it->want, it->name, true, &it->fit) : st;
}

enum status custody_keep(struct db *db, struct arena *arena, struct shelf *shelf, const struct picture_want *want,
                         const struct rendering *picture, enum picture_fit *out)
{
    struct handling it = { db, arena, shelf, picture->name, want, picture, PICTURE_MISSING, 0 };
    for (size_t size = 0; size < THUMBNAIL_SIZES; size++)
        it.bytes += (int64_t)picture->files[size].len;
    enum status st = ST_OK;
    for (int tries = 0; st == ST_OK && it.fit == PICTURE_MISSING && tries < MOST_RESERVATIONS; tries++) {
        st = picture_reserve(db, arena, want, it.name, it.bytes);
        if (st == ST_OK)
            st = db_transaction(db, write_and_attach, &it);
    }
    if (st == ST_OK && it.fit == PICTURE_UNWANTED)
        st = custody_discard(db, arena, shelf, it.name, &it.bytes);
    *out = st == ST_NOT_FOUND ? PICTURE_UNWANTED : it.fit;
    return st == ST_NOT_FOUND ? ST_OK : st;
}

static enum status remove_and_delete(void *context)
{
    struct handling *it = context;
    const enum status st = picture_remove(it->db, it->arena, it->name, &it->bytes);
    return st == ST_OK ? shelf_delete(it->shelf, it->arena, it->name) : st;
}

enum status custody_discard(struct db *db, struct arena *arena, struct shelf *shelf, const char *name, int64_t *bytes)
{
    struct handling it = { .db = db, .arena = arena, .shelf = shelf, .name = name };
    const enum status st = db_transaction(db, remove_and_delete, &it);
    *bytes = it.bytes;
    return st;
}
