#include "app/store/site_secret.h"

#include "app/core/encoding.h"

static enum status read_root(struct db *db, struct arena *arena, struct digest *out)
{
    struct db_row row;
    enum status st = db_one(db, arena, SQL_SITE_SECRET, DB_NO_ARGS, &row);
    if (st == ST_NOT_FOUND)
        st = db_one(db, arena, SQL_SITE_SECRET_MAKE, DB_ARGS(db_text(random_token(arena, sizeof *out))), &row);
    if (st == ST_OK)
        *out = digest_sha256(span_of(row_text(&row, "value")));
    return st;
}

enum status site_secret_read(struct db *db, struct arena *arena, const char *purpose, struct digest *out)
{
    struct digest root;
    const enum status st = read_root(db, arena, &root);
    if (st == ST_OK)
        *out = HMAC_OF(DIGEST_SPAN(root), span_of(purpose));
    return st;
}

enum status site_secret_current(struct stores *stores, struct arena *arena, const char *purpose, struct digest *out)
{
    static struct digest root;
    static int64_t read_ms;
    if (!stores_is_fresh(stores, read_ms)) {
        const enum status st = read_root(stores->primary, arena, &root);
        if (st != ST_OK && (st != ST_UNAVAILABLE || !read_ms))
            return st;
        read_ms = clock_now_ms();
    }
    *out = HMAC_OF(DIGEST_SPAN(root), span_of(purpose));
    return ST_OK;
}
