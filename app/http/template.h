/* template.h - HTML and XML from the files in app/PART/templates/, escaped without asking.
 *
 *     {{name}}                   a slot's value
 *     {{#name}}...{{/name}}      only if the slot is true, or not empty
 *     {{^name}}...{{/name}}      only if it is not
 *     {{t_key}}                  that string of the catalogue that the safe_html was given
 *
 * Whatever a slot holds, the result is well-formed: a character that XML forbids becomes U+FFFD. A template is
 * parsed once, and refused if escaping would not be enough where a slot stands (template_parse.h has the rules).
 * A slot that is missing or of the wrong type is our own mistake, and gives ST_FAILED. */
#ifndef TIDINGS_HTTP_TEMPLATE_H
#define TIDINGS_HTTP_TEMPLATE_H

#include "app/core/buf.h"
#include "app/core/catalogue.h"
#include "templates.h"

/* Markup that came from templates, and so the only kind that a slot takes. It remembers its first error, which the
 * template that it is put into then reports. Only template.c touches its fields. */
struct safe_html {
    struct buf bytes;
    enum status status;
    const struct catalogue *catalogue;
};

struct slot {
    const char *name;
    enum slot_type { SLOT_TEXT, SLOT_TEXT_AS_HTML, SLOT_URL, SLOT_HTML, SLOT_FLAG } type;
    bool present;
    struct span value;
    enum status status;
};

struct slots {
    const struct slot *items;
    size_t count;
    const struct catalogue *catalogue; /* or NULL */
};

#define SLOTS(...) \
    ((struct slots){ (const struct slot[]){ __VA_ARGS__ }, COUNT_OF(((const struct slot[]){ __VA_ARGS__ })), NULL })

/* NULL is empty, here and below. */
struct slot slot_text(const char *name, const char *text);

/* For an XML element whose content a reader takes for HTML, as RSS's description: escaped twice. */
struct slot slot_text_as_html(const char *name, const char *text);

/* An http(s) address, or a path of our own from its first slash. Anything else is empty. */
struct slot slot_url(const char *name, const char *url);

/* A place in the same page, from its "#". Anything else is empty. */
struct slot slot_fragment(const char *name, const char *fragment);

struct slot slot_html(const char *name, const struct safe_html *html);

/* For sections only. */
struct slot slot_flag(const char *name, bool value);

/* Appends a whole document to `out`. `file` is one of the TEMPLATE_ names. */
enum status template_render(struct buf *out, const struct embedded *file, struct slots slots);

struct safe_html safe_html_make(struct arena *arena);
struct safe_html safe_html_in(struct arena *arena, const struct catalogue *catalogue);

/* Appends a part; once for each item makes a list. */
void safe_html_add(struct safe_html *html, const struct embedded *file, struct slots slots);

#endif
