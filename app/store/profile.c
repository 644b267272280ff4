#include "app/store/profile.h"

#include <inttypes.h>
#include <math.h>

#define WEIGHT_UNIT 1000.0

static struct db_value key_of(struct span token)
{
    return db_fingerprint(FINGERPRINT(span_of("reader"), token));
}

static void read_taste(struct db_row *row, struct arena *arena, struct taste *out)
{
    const struct text_list names = row_texts(row, "taste_names", arena);
    const struct int_list weights = row_ints(row, "taste_weights", arena);
    out->at = row_time(row, "taste_at");
    for (size_t i = 0; i < names.count && i < weights.count && i < TASTE_MAX && names.items[i]; i++) {
        struct interest *interest = &out->interests[out->count++];
        interest->weight = (double)weights.items[i] / WEIGHT_UNIT;
        if (names.items[i][0] != '#' ||
            !span_to_int(span_of(names.items[i] + 1), 1, INT64_MAX, &interest->publisher_id))
            interest->topic = names.items[i];
    }
    taste_fade(out, clock_now());
}

static enum status read_row(struct db_row *row, struct arena *arena, struct profile *out)
{
    *out = (struct profile){
        .created_at = row_time(row, "created_at"),
        .learns = row_bool(row, "learns"),
        .followed = { row_texts(row, "followed_topics", arena), row_texts(row, "followed_publishers", arena),
                      row_texts(row, "followed_words", arena) },
        .muted = { row_texts(row, "muted_topics", arena), row_texts(row, "muted_publishers", arena),
                   row_texts(row, "muted_words", arena) },
        .languages = row_texts(row, "languages", arena),
        .saved = row_ints(row, "saved", arena),
        .opened = row_ints(row, "opened", arena),
    };
    read_taste(row, arena, &out->taste);
    return arena_status(arena);
}

enum status profile_read(struct db *db, struct arena *arena, struct span token, struct profile *out)
{
    struct db_row row;
    enum status st = db_one(db, arena, SQL_PROFILE_READ, DB_ARGS(key_of(token)), &row);
    if (st == ST_OK && row_time(&row, "used_at") < clock_now() - DAY)
        st = db_run(db, arena, SQL_PROFILE_TOUCH, DB_ARGS(key_of(token)));
    return st == ST_OK ? read_row(&row, arena, out) : st;
}

static enum status write_row(struct db *db, struct arena *arena, struct span token, const struct profile *profile)
{
    struct db_array names = db_array_make(arena, DB_TEXT);
    struct db_array weights = db_array_make(arena, DB_INT);
    for (size_t i = 0; i < profile->taste.count; i++) {
        const struct interest *interest = &profile->taste.interests[i];
        db_array_add(&names, db_text(interest->topic ? interest->topic
                                                     : arena_printf(arena, "#%" PRId64, interest->publisher_id)));
        db_array_add(&weights, db_int(llround(interest->weight * WEIGHT_UNIT)));
    }
    const struct text_list *followed = profile->followed;
    const struct text_list *muted = profile->muted;
    return db_run(db, arena, SQL_PROFILE_WRITE,
                  DB_ARGS(key_of(token), db_texts(arena, followed[CHOICE_TOPIC]),
                          db_texts(arena, followed[CHOICE_PUBLISHER]), db_texts(arena, followed[CHOICE_WORD]),
                          db_texts(arena, muted[CHOICE_TOPIC]), db_texts(arena, muted[CHOICE_PUBLISHER]),
                          db_texts(arena, muted[CHOICE_WORD]), db_texts(arena, profile->languages),
                          db_ints(arena, profile->saved), db_ints(arena, profile->opened), db_bool(profile->learns),
                          db_array_value(&names), db_array_value(&weights), db_time(profile->taste.at)));
}

struct changing {
    struct db *db;
    struct arena *arena;
    struct span token;
    const struct profile_change *change;
    struct profile *profile;
};

static enum status apply_change(void *context)
{
    const struct changing *changing = context;
    const struct profile_change *change = changing->change;
    struct db_row row;
    enum status st =
        db_one(changing->db, changing->arena, SQL_PROFILE_LOCK,
               DB_ARGS(key_of(changing->token), db_bool(change->creates), db_bool(change->is_durable)), &row);
    if (st == ST_NOT_FOUND && change->creates)
        return status_fail(ST_CONFLICT, "the profile was being made by another request");
    if (st == ST_OK)
        st = read_row(&row, changing->arena, changing->profile);
    if (st == ST_OK)
        st = change->apply(changing->profile, change->context);
    return st == ST_OK ? write_row(changing->db, changing->arena, changing->token, changing->profile) : st;
}

enum status profile_change(struct db *db, struct arena *arena, struct span token, const struct profile_change *change,
                           struct profile *out)
{
    return db_transaction(db, apply_change, &(struct changing){ db, arena, token, change, out });
}

enum status profile_erase(struct db *db, struct arena *arena, struct span token)
{
    return db_run(db, arena, SQL_PROFILE_ERASE, DB_ARGS(key_of(token)));
}

enum status profile_offer(struct db *db, struct arena *arena, const char *token, struct span code)
{
    return db_run(db, arena, SQL_PROFILE_OFFER,
                  DB_ARGS(key_of(code), key_of(span_of(token)), db_text(token), db_int(MOVE_SECONDS)));
}

enum status profile_claim(struct db *db, struct arena *arena, struct span code, const char **token)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_PROFILE_CLAIM, DB_ARGS(key_of(code)), &row);
    if (st == ST_OK)
        *token = row_text(&row, "token");
    return st == ST_NOT_FOUND ? status_fail(ST_INVALID, "code is wrong, used or too old; ask for another") : st;
}

enum status profile_name_publishers(struct db *db, struct arena *arena, struct text_list ids,
                                    const struct named_publisher **out, size_t *count)
{
    struct db_rows rows = { 0 };
    const enum status st =
        ids.count ? db_query(db, arena, SQL_PUBLISHER_NAMES, DB_ARGS(db_texts(arena, ids)), &rows) : ST_OK;
    if (st != ST_OK)
        return st;
    struct named_publisher *publishers = arena_alloc_array(arena, rows.count, sizeof *publishers);
    for (size_t i = 0; publishers && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        publishers[i] = (struct named_publisher){ row_int(&row, "id"), row_text(&row, "name"), row_text(&row, "url") };
    }
    *out = publishers;
    *count = rows.count;
    return arena_status(arena);
}
