/* site_look.h - how the operator has made the site their own, which holds with no restart. */
#ifndef TIDINGS_STORE_SITE_LOOK_H
#define TIDINGS_STORE_SITE_LOOK_H

#include "app/store/stores.h"

#define LOGO_MAX (256 * KIB)

enum { LOOK_TEXT_MAX = 20000 }; /* bytes */

/* What is not set is NULL. */
struct site_look {
    const char *name;         /* in place of site.name */
    const char *colour;       /* "#b3301d" */
    struct text_list regions; /* that readers are offered, in order; none for all that have articles */
    const char *about;        /* plain text: a blank line starts a paragraph, and "# " a heading */
    const char *privacy;      /* the same, shown above our own account of cookies and data */
    const char *logo_tag;     /* changes with the logo */
};

/* A copy that is as fresh as a page is, and lasts until the next call. In an outage it is the last one read, or else
 * the defaults. Its name is never NULL. */
const struct site_look *site_look_current(struct stores *stores);

/* Those that site_look_set() takes, in the order of a form: name, colour, regions, about, privacy. */
extern const struct text_list site_look_fields;

enum status site_look_read(struct db *db, struct arena *arena, struct site_look *out);

/* `value` is as a person types it; an empty one restores the default. ST_INVALID starts with the field's name. */
enum status site_look_set(struct db *db, struct arena *arena, const char *field, struct span value);

/* A PNG, JPEG, WebP or SVG file, best square. No bytes restore ours. */
enum status site_look_set_logo(struct db *db, struct arena *arena, struct span bytes);

/* ST_NOT_FOUND if none is set. */
enum status site_look_logo(struct db *db, struct arena *arena, struct span *bytes, const char **content_type);

#endif
