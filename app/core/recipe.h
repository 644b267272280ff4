/* recipe.h - how a source is read: its kind, with the operator's field paths for JSON or selectors for a page. */
#ifndef TIDINGS_CORE_RECIPE_H
#define TIDINGS_CORE_RECIPE_H

#include "app/core/text.h"

enum source_kind { SOURCE_FEED, SOURCE_JSON, SOURCE_PAGE, SOURCE_WEBHOOK };

enum recipe_field {
    RECIPE_ITEM,
    RECIPE_LINK,
    RECIPE_TITLE,
    RECIPE_DATE,
    RECIPE_PICTURE,
    RECIPE_SUMMARY, /* this and the rest are for JSON only */
    RECIPE_AUTHOR,
    RECIPE_GUID,
    RECIPE_TAGS,
    RECIPE_NEXT,
    RECIPE_PAGE_PARAM,
    RECIPE_PRESET,
    RECIPE_FIELDS,
};

enum { RECIPE_VALUE_MAX = 1000 }; /* bytes */

/* Zeroed, it is that of a feed. */
struct recipe {
    enum source_kind kind;
    const char *fields[RECIPE_FIELDS]; /* NULL where the operator gave none */
};

/* As they are spelt in options, exports and the database. */
extern const char *const recipe_field_names[RECIPE_FIELDS];
const char *source_kind_name(enum source_kind kind);

/* Takes "sitemap" and "rss" for a feed too. ST_INVALID lists the kinds. */
enum status source_kind_parse(struct span name, enum source_kind *out);

/* Whether any of the fields from `first` on is set. */
bool recipe_has_fields(const struct recipe *recipe, enum recipe_field first);

/* The fields as a JSON object; NULL if none is set. */
const char *recipe_pack(struct arena *arena, const struct recipe *recipe);

/* Either may be empty. ST_INVALID names what is wrong. */
enum status recipe_unpack(struct arena *arena, struct span kind, struct span fields, struct recipe *out);

#endif
