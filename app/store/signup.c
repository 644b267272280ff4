#include "app/store/signup.h"

struct work {
    struct db *db;
    struct arena *arena;
    const struct signup *signup;
    const struct settings *settings;
    const struct signup_letters *letters;
    int64_t id, replaced_id;
};

/* Most servers deliver ann+anything@ to ann@, and Gmail ignores dots too, so those spellings share one allowance. */
static struct fingerprint inbox_key(struct arena *arena, const char *address)
{
    struct span domain = span_of(span_dup_lower(arena, span_of(address)));
    struct span local = span_cut(&domain, "@");
    const bool is_gmail = span_is(domain, "gmail.com") || span_is(domain, "googlemail.com");
    struct buf name = buf_in(arena);
    for (local = span_cut(&local, "+"); local.len;)
        buf_add_span(&name, span_cut(&local, is_gmail ? "." : "+"));
    return FINGERPRINT(span_of("inbox"), buf_span(&name), is_gmail ? span_of("gmail.com") : domain);
}

static enum status choose(const struct work *work)
{
    const struct preferences *chosen = &work->signup->preferences;
    const char *language = field_make(work->arena, FIELD_LANGUAGE, span_of(work->signup->language));
    return db_run(work->db, work->arena, SQL_SIGNUP_CHOOSE,
                  DB_ARGS(db_int(work->id), db_texts(work->arena, chosen->regions),
                          db_texts(work->arena, chosen->topics), db_text(chosen->timezone), db_bool(chosen->alerts),
                          db_bool(chosen->tracked), db_int(chosen->quiet_from), db_int(chosen->quiet_to),
                          db_int(chosen->daily_cap), db_int(chosen->digest_hour), db_text(language)));
}

static enum status ask(void *context)
{
    struct work *work = context;
    const struct subscriber_address *address = &work->signup->address;
    struct db_row row;
    enum status st = db_one(work->db, work->arena, SQL_SIGNUP_GUARD_PASS,
                            DB_ARGS(db_fingerprint(inbox_key(work->arena, address->text))), &row);
    if (st == ST_OK)
        st = db_one(work->db, work->arena, SQL_SIGNUP_ASK,
                    DB_ARGS(db_fingerprint(address->key), db_text(address->text), db_int(CONFIRM_DAYS)), &row);
    if (st != ST_OK)
        return st == ST_NOT_FOUND ? ST_OK : st;

    work->id = row_int(&row, "id");
    const bool is_active = row_bool(&row, "is_active");
    const struct campaign_draft letter = {
        .kind = CAMPAIGN_CONFIRMATION,
        .channel = channel_for_mail(work->settings),
        .notice = is_active ? work->letters->to_subscriber : work->letters->to_confirm,
        .subscriber_id = work->id,
        .lifetime = DAY,
    };
    st = is_active ? ST_OK : choose(work);
    return st == ST_OK
               ? campaign_create(work->db, work->arena, work->settings, &letter, &(int64_t){ 0 }, &(bool){ false })
               : st;
}

enum status signup_ask(struct db *db, struct arena *arena, const struct settings *settings, const struct signup *signup,
                       const struct signup_letters *letters)
{
    return db_transaction(db, ask, &(struct work){ db, arena, signup, .settings = settings, .letters = letters });
}

enum status signup_is_awaited(struct db *db, struct arena *arena, int64_t id)
{
    return db_number(db, arena, SQL_SIGNUP_AWAITED, DB_ARGS(db_int(id)), &id);
}

static enum status clear_guard(const struct work *work)
{
    const struct subscriber_address *address = &work->signup->address;
    if (address->kind != CHANNEL_EMAIL)
        return ST_OK;
    return db_run(work->db, work->arena, SQL_SIGNUP_GUARD_CLEAR,
                  DB_ARGS(db_fingerprint(inbox_key(work->arena, address->text))));
}

static enum status confirm(void *context)
{
    struct work *work = context;
    const enum status st = clear_guard(work);
    return st == ST_OK ? db_number(work->db, work->arena, SQL_SIGNUP_CONFIRM,
                                   DB_ARGS(db_int(work->id), db_text("the site, confirmed by mail")), &work->id)
                       : st;
}

enum status signup_confirm(struct db *db, struct arena *arena, const struct subscriber *subscriber)
{
    const struct signup signup = { subscriber->address, subscriber->preferences, NULL };
    return db_transaction(db, confirm, &(struct work){ db, arena, &signup, .id = subscriber->id });
}

static enum status enrol(void *context)
{
    struct work *work = context;
    const struct subscriber_address *address = &work->signup->address;
    enum status st = db_number(work->db, work->arena, SQL_SIGNUP_REGISTER,
                               DB_ARGS(db_fingerprint(address->key), db_text(channel_name(address->kind)),
                                       db_text(address->service), db_text(address->text), db_bytes(address->push_keys),
                                       db_text(address->kind == CHANNEL_FCM ? "an app" : "the site, in a browser")),
                               &work->id);
    if (st == ST_NOT_FOUND)
        return status_fail(ST_DENIED, "that endpoint is subscribed with other keys");
    if (st == ST_OK && work->replaced_id && work->replaced_id != work->id)
        st = subscriber_retire(work->db, work->arena, (struct int_list){ &work->replaced_id, 1 }, ENDING_GONE);
    return st == ST_OK ? choose(work) : st;
}

enum status signup_register(struct db *db, struct arena *arena, const struct signup *signup, int64_t replaced_id,
                            int64_t *id)
{
    struct work work = { db, arena, signup, .replaced_id = replaced_id };
    const enum status st = db_transaction(db, enrol, &work);
    *id = work.id;
    return st;
}

static enum status answer(void *context)
{
    const enum status st = clear_guard(context);
    return st == ST_OK ? choose(context) : st;
}

enum status signup_choose(struct db *db, struct arena *arena, const struct subscriber *subscriber)
{
    const struct signup signup = { subscriber->address, subscriber->preferences, NULL };
    return db_transaction(db, answer, &(struct work){ db, arena, &signup, .id = subscriber->id });
}
