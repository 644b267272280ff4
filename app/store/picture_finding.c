#include "app/store/picture_finding.h"

static const char *const kind_names[] = { "claimed", "picture", "link", "moved", "refusal", "failure" };

enum status finding_claim(struct db *db, struct arena *arena, struct fingerprint key, int64_t lease_ms,
                          struct picture_finding *out)
{
    struct db_row row;
    const enum status st =
        db_one(db, arena, SQL_PICTURE_FINDING_CLAIM, DB_ARGS(db_fingerprint(key), db_int(lease_ms)), &row);
    if (st != ST_OK)
        return st;
    const char *kind = row_text(&row, "kind");
    *out = (struct picture_finding){ .detail = row_text(&row, "detail"), .lifetime = row_int(&row, "lifetime") };
    for (size_t i = 0; i < COUNT_OF(kind_names); i++)
        if (text_equal(kind, kind_names[i]))
            out->kind = (enum finding_kind)i;
    return ST_OK;
}

enum status finding_record(struct db *db, struct arena *arena, struct fingerprint key, struct picture_finding finding)
{
    return db_run(db, arena, SQL_PICTURE_FINDING_RECORD,
                  DB_ARGS(db_fingerprint(key), db_text(kind_names[finding.kind]), db_text(finding.detail),
                          db_int(finding.lifetime)));
}

enum status finding_expire(struct db *db, struct arena *arena, int64_t most, int64_t *expired)
{
    return db_number(db, arena, SQL_PICTURE_FINDING_EXPIRE, DB_ARGS(db_int(most)), expired);
}
