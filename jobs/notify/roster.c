#include "jobs/notify/roster.h"

#include <stdio.h>

#include "app/core/utf8.h"
#include "jobs/parse/date.h"

#define NO_COLUMN SIZE_MAX

static const char *const role_names[ROLE_FIELD] = {
    "email",  "fcm_token", "endpoint", "p256dh",  "auth",       "subscription", "agreed_at", "agreed_via",  "regions",
    "topics", "timezone",  "alerts",   "tracked", "quiet_from", "quiet_to",     "daily_cap", "digest_hour",
};

/* What other programs call them. But for the address, these stay fields too. */
static const struct {
    const char *name;
    enum column_role role;
} other_names[] = {
    { "e_mail", ROLE_EMAIL },       { "email_address", ROLE_EMAIL },  { "e_mail_address", ROLE_EMAIL },
    { "emailaddress", ROLE_EMAIL }, { "e_mail_adresse", ROLE_EMAIL }, { "mail", ROLE_EMAIL },
    { "emails", ROLE_EMAIL },       { "e_mail_1_value", ROLE_EMAIL }, { "status", ROLE_SUBSCRIPTION },
    { "region", ROLE_REGIONS },     { "country", ROLE_REGIONS },      { "topic", ROLE_TOPICS },
    { "time_zone", ROLE_TIMEZONE },
};

const char *role_name(enum column_role role)
{
    return role_names[role];
}

static enum column_role role_of(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(role_names); i++)
        if (text_equal(name, role_names[i]))
            return (enum column_role)i;
    for (size_t i = 0; i < COUNT_OF(other_names); i++)
        if (text_equal(name, other_names[i].name))
            return other_names[i].role;
    return ROLE_FIELD;
}

static size_t column_for(const struct roster *roster, enum column_role role, const char *preferred)
{
    size_t found = NO_COLUMN;
    for (size_t i = roster->width; i--;) {
        if (text_equal(roster->columns[i].name, preferred))
            return i;
        found = roster->columns[i].role == role ? i : found;
    }
    return found;
}

static enum status check_names(const struct roster *roster)
{
    if (roster->width > FIELDS_MAX)
        return status_fail(ST_INVALID, "more than %d columns", FIELDS_MAX);
    for (size_t i = 0; i < roster->width; i++)
        for (size_t j = 0; roster->columns[i].name && j < i; j++)
            if (text_equal(roster->columns[i].name, roster->columns[j].name))
                return status_fail(ST_INVALID, "columns %zu and %zu are both called %s; rename one", j + 1, i + 1,
                                   roster->columns[i].name);
    return ST_OK;
}

enum status roster_read_headings(struct roster *roster, const struct csv_row *row, const char *email_heading)
{
    roster->width = 0;
    for (size_t i = 0; i < row->count; i++) {
        const char *name = field_name(roster->arena, csv_cell(roster->arena, row, i));
        roster->columns[i].name = name;
        roster->columns[i].role = role_of(name);
        roster->width = name ? i + 1 : roster->width;
    }
    const char *chosen = email_heading ? field_name(roster->arena, span_of(email_heading)) : NULL;
    size_t *at = roster->address_at;
    for (enum column_role role = ROLE_EMAIL; role < ROLE_SUBSCRIPTION; role++)
        at[role] = column_for(roster, role, role == ROLE_EMAIL && chosen ? chosen : role_names[role]);
    const bool has_push = at[ROLE_ENDPOINT] != NO_COLUMN && at[ROLE_P256DH] != NO_COLUMN && at[ROLE_AUTH] != NO_COLUMN;
    if (at[ROLE_EMAIL] == NO_COLUMN ? !has_push && at[ROLE_TOKEN] == NO_COLUMN
                                    : chosen && !text_equal(chosen, roster->columns[at[ROLE_EMAIL]].name))
        return ST_NOT_FOUND;
    roster->kind = at[ROLE_EMAIL] != NO_COLUMN ? CHANNEL_EMAIL : has_push ? CHANNEL_WEBPUSH : CHANNEL_FCM;
    for (enum column_role role = ROLE_EMAIL; role < ROLE_SUBSCRIPTION; role++) {
        const enum channel kind = role == ROLE_EMAIL   ? CHANNEL_EMAIL
                                  : role == ROLE_TOKEN ? CHANNEL_FCM
                                                       : CHANNEL_WEBPUSH;
        at[role] = kind == roster->kind ? at[role] : NO_COLUMN;
    }
    return check_names(roster);
}

bool roster_take_as_list(struct roster *roster, const struct csv_row *row)
{
    for (size_t i = 1; i < row->count; i++)
        if (csv_cell(roster->arena, row, i).len)
            return false;
    roster->kind = CHANNEL_EMAIL;
    roster->width = 1;
    roster->columns[0].name = role_names[ROLE_EMAIL];
    roster->columns[0].role = ROLE_EMAIL;
    for (enum column_role role = ROLE_EMAIL; role < ROLE_SUBSCRIPTION; role++)
        roster->address_at[role] = role == ROLE_EMAIL ? 0 : NO_COLUMN;
    return subscriber_mail_address(roster->arena, csv_cell(roster->arena, row, 0), &(struct subscriber_address){ 0 }) ==
           ST_OK;
}

bool roster_is_headings(const struct roster *roster, struct arena *arena, const struct csv_row *row)
{
    for (size_t i = 0; i < roster->width; i++)
        if (!text_equal(roster->columns[i].name, field_name(arena, csv_cell(arena, row, i))))
            return false;
    return true;
}

static enum status read_address(const struct roster *roster, struct arena *arena, const struct csv_row *row,
                                struct subscriber_address *out)
{
    const size_t *at = roster->address_at;
    if (roster->kind == CHANNEL_WEBPUSH)
        return subscriber_push_address(arena, csv_cell(arena, row, at[ROLE_ENDPOINT]),
                                       csv_cell(arena, row, at[ROLE_P256DH]), csv_cell(arena, row, at[ROLE_AUTH]), out);
    if (roster->kind == CHANNEL_FCM)
        return subscriber_fcm_address(arena, csv_cell(arena, row, at[ROLE_TOKEN]), out);
    const struct span email = csv_cell(arena, row, at[ROLE_EMAIL]);
    return email.len ? subscriber_mail_address(arena, email, out) : status_fail(ST_INVALID, "it has no mail address");
}

static enum status read_timezone(struct roster *roster, struct arena *arena, struct span value, const char **out)
{
    const char *name = span_dup(arena, value);
    const size_t slot = hash_quick(value, 0) % TIMEZONES_KEPT;
    if (name && !text_equal(roster->timezones[slot].name, name)) {
        const enum status st = subscriber_check_timezone(roster->db, arena, name);
        if (st != ST_OK && st != ST_INVALID)
            return st;
        snprintf(roster->timezones[slot].name, sizeof roster->timezones[slot].name, "%s", name);
        roster->timezones[slot].is_known = st == ST_OK;
    }
    if (!name || !roster->timezones[slot].is_known)
        return status_fail(ST_INVALID, "it is not a time zone such as Europe/Prague");
    *out = name;
    return ST_OK;
}

static enum status read_state(struct span value, const char **out)
{
    static const char *const ours[] = { "left", "bounced", "complained", "gone" };
    static const char *const ended[] = { "unsubscribed", "unsubscribe", "opted out", "opt-out",     "blocklisted",
                                         "blacklisted",  "cleaned",     "disabled",  "unconfirmed", "pending" };
    static const char *const going[] = { "active", "subscribed", "enabled", "confirmed" };
    for (size_t i = 0; i < COUNT_OF(ours); i++)
        if (span_is_fold(value, ours[i]))
            *out = ours[i];
    if (span_in_fold(value, ended, COUNT_OF(ended)))
        *out = "left";
    if (!text_equal(*out, "active") || span_in_fold(value, going, COUNT_OF(going)))
        return ST_OK;
    return status_fail(ST_INVALID, "it is neither \"active\" nor \"left\"");
}

static enum status read_switch(struct span value, bool *out)
{
    static const char *const yes[] = { "yes", "true", "on", "1" };
    static const char *const no[] = { "no", "false", "off", "0" };
    if (!span_in_fold(value, yes, COUNT_OF(yes)) && !span_in_fold(value, no, COUNT_OF(no)))
        return status_fail(ST_INVALID, "it is neither yes nor no");
    *out = span_in_fold(value, yes, COUNT_OF(yes));
    return ST_OK;
}

static enum status read_number(struct span value, int most, int64_t *out)
{
    static const char *const nothing[] = { "", "0", "00", "00:00" }; /* as in 7.0 and 07:00, but not 1,000 */
    const struct span whole = span_cut(&value, ".,:");
    if (!span_in_fold(value, nothing, COUNT_OF(nothing)) || !span_to_int(whole, 0, most, out))
        return status_fail(ST_INVALID, "it is not a whole number from 0 to %d", most);
    return ST_OK;
}

static enum status read_date(struct span value, unix_time *out)
{
    if (!clock_read_iso(value, out))
        *out = date_parse(value, (struct date_hints){ 0 });
    return *out != TIME_NONE ? ST_OK : status_fail(ST_INVALID, "it is no date, or could be two; write 2026-12-25");
}

static enum status read_choice(struct roster *roster, struct arena *arena, enum column_role role, struct span value,
                               struct subscriber *out)
{
    struct preferences *chosen = &out->preferences;
    switch (role) {
    case ROLE_SUBSCRIPTION:
        return read_state(value, &out->state);
    case ROLE_AGREED_AT:
        return read_date(value, &out->agreed_at);
    case ROLE_AGREED_VIA:
        out->agreed_via = utf8_line(arena, value, FIELD_VALUE_MAX);
        return ST_OK;
    case ROLE_REGIONS:
        return subscriber_read_regions(arena, value, &chosen->regions);
    case ROLE_TOPICS:
        return subscriber_read_topics(arena, roster->settings, value, &chosen->topics);
    case ROLE_TIMEZONE:
        return read_timezone(roster, arena, value, &chosen->timezone);
    case ROLE_ALERTS:
    case ROLE_TRACKED:
        return read_switch(value, role == ROLE_ALERTS ? &chosen->alerts : &chosen->tracked);
    case ROLE_QUIET_FROM:
    case ROLE_QUIET_TO:
        return read_number(value, 23, role == ROLE_QUIET_FROM ? &chosen->quiet_from : &chosen->quiet_to);
    case ROLE_DAILY_CAP:
        return read_number(value, DAILY_CAP_MAX, &chosen->daily_cap);
    default:
        return read_number(value, 23, &chosen->digest_hour);
    }
}

static bool holds_address(const struct roster *roster, size_t column)
{
    for (enum column_role role = ROLE_EMAIL; role < ROLE_SUBSCRIPTION; role++)
        if (roster->address_at[role] == column)
            return true;
    return false;
}

/* Sets *field to NULL if the cell makes none. */
static enum status read_cell(struct roster *roster, struct arena *arena, size_t column, struct span value,
                             struct subscriber *out, const char **field, const char **remark)
{
    const char *name = roster->columns[column].name;
    const enum column_role role = roster->columns[column].role;
    const bool is_choice = role >= ROLE_SUBSCRIPTION && role < ROLE_FIELD;
    const enum status st = is_choice ? read_choice(roster, arena, role, value, out) : ST_OK;
    if (st != ST_OK && st != ST_INVALID)
        return st;
    if (st == ST_INVALID && role != ROLE_SUBSCRIPTION) /* which is as often the name of a plan */
        *remark = arena_printf(arena, "%s is only kept as a field: %s", name, status_cause(st));
    const bool is_used_up = is_choice && st == ST_OK && text_equal(name, role_names[role]);
    *field = is_used_up ? NULL : field_make(arena, name, value);
    return ST_OK;
}

enum status roster_read_row(struct roster *roster, struct arena *arena, const struct csv_row *row,
                            struct subscriber *out, const char **remark)
{
    *remark = NULL;
    *out = (struct subscriber){
        .state = "active", .preferences = PREFERENCES_DEFAULT, .agreed_at = TIME_NONE, .agreed_via = roster->agreed_via
    };
    if (row->has_open_quote)
        return status_fail(ST_INVALID, "it has a quotation mark that nothing closes");
    enum status st = read_address(roster, arena, row, &out->address);
    for (size_t i = roster->width; st == ST_OK && i < row->count; i++)
        if (csv_cell(arena, row, i).len)
            *remark = "it has more cells than there are headings, and those are left out";
    const char **fields = arena_alloc_array(arena, roster->width, sizeof *fields);
    out->fields.items = fields;
    for (size_t i = 0; st == ST_OK && fields && i < roster->width; i++) {
        const struct span value = csv_cell(arena, row, i);
        const char *field = NULL;
        if (value.len && roster->columns[i].name && !holds_address(roster, i))
            st = read_cell(roster, arena, i, value, out, &field, remark);
        if (field)
            fields[out->fields.count++] = field;
    }
    if (out->preferences.quiet_from == HOUR_NONE || out->preferences.quiet_to == HOUR_NONE)
        out->preferences.quiet_from = out->preferences.quiet_to = HOUR_NONE;
    return arena->failed ? arena_status(arena) : st;
}
