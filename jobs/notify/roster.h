/* roster.h - a table of subscribers: which column is which, and what one row says.
 *
 * Every column that is not the address is a field. A few also set a choice, if their value is one. */
#ifndef TIDINGS_NOTIFY_ROSTER_H
#define TIDINGS_NOTIFY_ROSTER_H

#include "app/core/notice.h"
#include "app/store/subscriber.h"
#include "jobs/parse/csv.h"

enum column_role {
    ROLE_EMAIL,
    ROLE_TOKEN,
    ROLE_ENDPOINT,
    ROLE_P256DH,
    ROLE_AUTH,
    ROLE_SUBSCRIPTION, /* from here to ROLE_FIELD, in the order of an export */
    ROLE_AGREED_AT,
    ROLE_AGREED_VIA,
    ROLE_REGIONS,
    ROLE_TOPICS,
    ROLE_TIMEZONE,
    ROLE_ALERTS,
    ROLE_TRACKED,
    ROLE_QUIET_FROM,
    ROLE_QUIET_TO,
    ROLE_DAILY_CAP,
    ROLE_DIGEST_HOUR,
    ROLE_FIELD,
};

/* The heading that an export gives it. */
const char *role_name(enum column_role role);

enum { TIMEZONES_KEPT = 1024 };

struct roster {
    struct db *db;
    const struct settings *settings;
    struct arena *arena; /* lasts as long as the roster */
    const char *agreed_via;

    enum channel kind;
    size_t address_at[ROLE_SUBSCRIPTION];
    size_t width;
    struct {
        const char *name; /* NULL for one that is passed over */
        enum column_role role;
    } columns[CSV_COLUMNS_MAX];
    struct {
        char name[64];
        bool is_known;
    } timezones[TIMEZONES_KEPT];
};

/* Takes `row` as the headings. ST_NOT_FOUND if none names an address, as in a title above the table; `email_heading`,
 * unless NULL, is the one that does. ST_INVALID if two columns have one name. */
enum status roster_read_headings(struct roster *roster, const struct csv_row *row, const char *email_heading);

/* For a bare list: false unless `row` is one mail address and nothing else. */
bool roster_take_as_list(struct roster *roster, const struct csv_row *row);

/* Whether `row` is the headings again, as where two files were joined. */
bool roster_is_headings(const struct roster *roster, struct arena *arena, const struct csv_row *row);

/* ST_INVALID says why the row is bad. *remark is NULL, or says which value was kept as a field only. */
enum status roster_read_row(struct roster *roster, struct arena *arena, const struct csv_row *row,
                            struct subscriber *out, const char **remark);

#endif
