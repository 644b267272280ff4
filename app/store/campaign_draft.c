/* The part of campaign.h that takes drafts. */
#include <inttypes.h>

#include "app/store/campaign.h"

enum { LONGEST_KEY = 255, LONGEST_LIFETIME = 366 * DAY };

static bool can_reach(enum channel channel, enum channel kind)
{
    return kind == (channel == CHANNEL_GATEWAY ? CHANNEL_EMAIL : channel);
}

static enum status check_recipient(struct db *db, struct arena *arena, const struct campaign_draft *draft,
                                   struct subscriber *out)
{
    const enum status st = subscriber_find(db, arena, draft->subscriber_id, (struct fingerprint){ { 0 } }, out);
    if (st == ST_OK && !can_reach(draft->channel, out->address.kind))
        return status_fail(ST_INVALID, "that subscriber is reached by %s, not by %s", channel_name(out->address.kind),
                           channel_name(draft->channel));
    return st;
}

static enum status check(struct arena *arena, const struct settings *settings, const struct campaign_draft *draft,
                         struct notice *notice)
{
    enum status st = notice_tidy(arena, &draft->notice, notice);
    if (st != ST_OK)
        return st;
    const size_t size = strlen(notice->title) + strlen(notice->body) + span_of(notice->url).len;
    if (channel_is_push(draft->channel) && size > PUSH_TEXT_MAX)
        return status_fail(ST_INVALID, "a push has room for %d bytes of title, body and link, and this has %zu",
                           PUSH_TEXT_MAX, size);
    if (draft->lifetime < 0 || draft->lifetime > LONGEST_LIFETIME)
        return status_fail(ST_INVALID, "the lifetime may be at most 366 days");
    if (span_of(draft->idempotency_key).len > LONGEST_KEY)
        return status_fail(ST_INVALID, "an idempotency key may have %d bytes", LONGEST_KEY);
    if ((draft->kind >= CAMPAIGN_SINGLE) != (draft->subscriber_id != 0))
        return status_fail(ST_INVALID, "a message to one subscriber needs that subscriber, and no other kind has one");
    return channel_check(settings, draft->channel);
}

static bool is_at_most_once(const struct campaign_draft *draft)
{
    return draft->delivery == DELIVERY_AT_MOST_ONCE ||
           (draft->delivery == DELIVERY_DEFAULT && draft->channel == CHANNEL_EMAIL);
}

static struct fingerprint fingerprint_request(struct arena *arena, const struct campaign_draft *draft)
{
    const int64_t numbers[] = { draft->kind,
                                draft->channel,
                                is_at_most_once(draft),
                                draft->subscriber_id,
                                draft->send_at > 0 ? draft->send_at : 0,
                                draft->lifetime,
                                draft->proposed };
    const struct db_value lists[] = {
        db_ints(arena, (struct int_list){ numbers, COUNT_OF(numbers) }),
        db_texts(arena, draft->audience.regions),
        db_texts(arena, draft->audience.topics),
        db_texts(arena, draft->audience.fields),
    };
    return FINGERPRINT(span_of(draft->notice.title), span_of(draft->notice.body), span_of(draft->notice.url),
                       db_value_bytes(&lists[0]), db_value_bytes(&lists[1]), db_value_bytes(&lists[2]),
                       db_value_bytes(&lists[3]));
}

static enum status find_earlier(struct db *db, struct arena *arena, struct fingerprint key, struct fingerprint request,
                                int64_t *id)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_CAMPAIGN_BY_KEY, DB_ARGS(db_fingerprint(key)), &row);
    if (st != ST_OK)
        return st == ST_NOT_FOUND ? status_fail(ST_CONFLICT, "such a campaign is already under way") : st;
    *id = row_int(&row, "id");
    if (!fingerprint_equal(request, row_fingerprint(&row, "request")))
        return status_fail(ST_CONFLICT, "that idempotency key was used for another campaign, %" PRId64, *id);
    return ST_OK;
}

enum status campaign_create(struct db *db, struct arena *arena, const struct settings *settings,
                            const struct campaign_draft *draft, int64_t *id, bool *repeated)
{
    struct notice notice;
    enum status st = check(arena, settings, draft, &notice);
    if (st == ST_OK && draft->subscriber_id)
        st = check_recipient(db, arena, draft, &(struct subscriber){ 0 });
    if (st != ST_OK)
        return st;

    struct fingerprint key = { { 0 } };
    struct fingerprint request = { { 0 } };
    if (!text_is_empty(draft->idempotency_key)) {
        key = FINGERPRINT(span_of(draft->idempotency_key));
        request = fingerprint_request(arena, draft);
    }
    st = db_number(db, arena, SQL_CAMPAIGN_ADD,
                   DB_ARGS(db_fingerprint(key), db_fingerprint(request), db_text(campaign_kind_name(draft->kind)),
                           db_text(channel_name(draft->channel)), db_bool(is_at_most_once(draft)),
                           db_text(notice.title), db_text(notice.body), db_text(notice.url),
                           db_texts(arena, draft->audience.regions), db_texts(arena, draft->audience.topics),
                           db_texts(arena, draft->audience.fields), db_id(draft->subscriber_id), db_id(draft->story_id),
                           db_time(draft->send_at > 0 ? draft->send_at : TIME_NONE), db_int(draft->lifetime),
                           db_bool(draft->proposed)),
                   id);
    *repeated = st == ST_NOT_FOUND;
    return *repeated ? find_earlier(db, arena, key, request, id) : st;
}

static enum status find_tester(struct db *db, struct arena *arena, enum channel channel, struct span address,
                               int64_t *id)
{
    struct subscriber_address mail = { .key = subscriber_key(arena, address) };
    struct db_row row;
    enum status st = channel_is_push(channel) ? ST_OK : subscriber_mail_address(arena, address, &mail);
    if (st == ST_OK)
        st = db_one(db, arena, SQL_SUBSCRIBER_GUEST, DB_ARGS(db_fingerprint(mail.key), db_text(mail.text)), &row);
    if (st == ST_NOT_FOUND)
        return mail.text ? status_fail(ST_DENIED, "that address was erased, and gets nothing more")
                         : status_fail(st, "no subscriber has that endpoint or token");
    if (st != ST_OK)
        return st;
    const char *state = row_text(&row, "state");
    if (!text_equal(state, "active") && !text_equal(state, "pending"))
        return status_fail(ST_DENIED, "that address gets nothing more: its state is \"%s\"", state);
    *id = row_int(&row, "id");
    return ST_OK;
}

enum status campaign_send_test(struct db *db, struct arena *arena, const struct settings *settings,
                               const struct campaign_draft *draft, struct span address, int64_t *id)
{
    struct campaign_draft test = {
        .channel = draft->channel, .delivery = draft->delivery, .notice = draft->notice, .lifetime = HOUR
    };
    enum status st = check(arena, settings, &test, &(struct notice){ 0 });
    if (st == ST_OK)
        st = find_tester(db, arena, draft->channel, address, &test.subscriber_id);
    test.kind = CAMPAIGN_TEST;
    return st == ST_OK ? campaign_create(db, arena, settings, &test, id, &(bool){ false }) : st;
}

static enum status count_audience(struct db *db, struct arena *arena, const struct campaign_draft *draft,
                                  struct campaign_preview *out, struct subscriber *first)
{
    if (draft->subscriber_id) {
        const enum status st = check_recipient(db, arena, draft, first);
        out->audience = st == ST_OK && text_equal(first->state, "active");
        return st;
    }
    struct db_row row;
    const enum status st =
        db_one(db, arena, SQL_CAMPAIGN_AUDIENCE,
               DB_ARGS(db_text(channel_name(draft->channel)), db_bool(draft->kind == CAMPAIGN_ALERT),
                       db_texts(arena, draft->audience.regions), db_texts(arena, draft->audience.topics),
                       db_texts(arena, draft->audience.fields), db_int(AUDIENCE_COUNTED)),
               &row);
    if (st != ST_OK)
        return st;
    out->audience = row_int(&row, "audience");
    out->estimated = row_bool(&row, "estimated");
    const int64_t id = row_int(&row, "first_id");
    return id ? subscriber_find(db, arena, id, (struct fingerprint){ { 0 } }, first) : ST_OK;
}

enum status campaign_count_audience(struct db *db, struct arena *arena, const struct campaign *campaign,
                                    struct campaign_preview *out)
{
    const struct campaign_draft draft = { .kind = campaign->kind,
                                          .channel = campaign->channel,
                                          .audience = campaign->audience,
                                          .subscriber_id = campaign->subscriber_id };
    *out = (struct campaign_preview){ 0 };
    return count_audience(db, arena, &draft, out, &(struct subscriber){ 0 });
}

enum status campaign_preview(struct db *db, struct arena *arena, const struct settings *settings,
                             const struct campaign_draft *draft, struct campaign_preview *out)
{
    struct notice notice;
    struct subscriber first = { 0 };
    *out = (struct campaign_preview){ 0 };
    enum status st = check(arena, settings, draft, &notice);
    if (st == ST_OK)
        st = count_audience(db, arena, draft, out, &first);
    if (st != ST_OK)
        return st;
    out->address = first.address.text;
    out->notice = notice_fill(arena, &notice, first.fields, channel_is_push(draft->channel) ? NULL : out->address);
    out->blank = notice_blanks(arena, &notice, first.fields);
    return arena_status(arena);
}
