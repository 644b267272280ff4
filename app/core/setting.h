/* setting.h - one row of the settings table, and how each type of value is read and shown. */
#ifndef TIDINGS_CORE_SETTING_H
#define TIDINGS_CORE_SETTING_H

#include "app/core/buf.h"

/* The comment gives the type of the field. */
enum setting_type {
    SETTING_TEXT,       /* const char * */
    SETTING_SECRET,     /* const char *, never shown or quoted */
    SETTING_URL,        /* const char * */
    SETTING_SWITCH,     /* bool */
    SETTING_COUNT,      /* int64_t */
    SETTING_SECONDS,    /* int64_t, in milliseconds */
    SETTING_BYTES,      /* int64_t */
    SETTING_CHOICE,     /* int64_t, an index into `choices` */
    SETTING_REGION,     /* struct region */
    SETTING_WORDS,      /* struct text_list */
    SETTING_SECRETS,    /* struct text_list, never shown */
    SETTING_CATEGORIES, /* struct text_list */
    SETTING_NETWORKS,   /* struct network_list */
};

struct setting {
    const char *name; /* section.key */
    enum setting_type type;
    size_t offset; /* in struct settings */
    const char *fallback;
    int64_t min, max;           /* in the field's unit; for a list of words, a `max` other than 0 limits their number */
    const char *const *choices; /* ended by NULL */
};

/* ST_INVALID says what is wrong with the value; the caller adds where it stood. */
enum status setting_read(struct arena *arena, const struct setting *setting, struct span value, void *field);

/* In a form that setting_read() takes. */
void setting_show(const struct setting *setting, const void *field, struct buf *out);

#endif
