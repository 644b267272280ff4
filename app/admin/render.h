/* render.h - templates (app/http/template.h) whose slots are filled from JSON. The rules and the escaping are the same.
 *
 *     {{name}}                  a member of the object in hand, or of one around it. Arrays are joined by commas
 *     {{#name}}...{{/name}}     for each of an array's items, which is {{item}}; inside an object; or if it is true
 *     {{#name__any}}            once, if it is true or not empty
 *     {{#name__is_paused}}      if it is "paused"
 *     {{name__ago}}             a time, as "5 min ago" or "in 5 min"
 *     {{name__due}}             the same, but "now" or "overdue" once it has passed
 *     {{name__duration}}        seconds, as "5 min"
 *     {{name__words}}           "source_pause" as "Source pause"
 *     {{name__initial}}         its first character
 *     href="{{id__sources}}"    /admin/sources/ID
 *     {{part__admin_chart}}     the template admin_chart.html
 *
 * widget.h adds forms and buttons. Every page has `admin` and `site`, which are addresses that end in a slash, and
 * `may_read`, `may_edit`, `may_campaigns` and `may_admin`. */
#ifndef TIDINGS_ADMIN_RENDER_H
#define TIDINGS_ADMIN_RENDER_H

#include "app/admin/screen.h"

struct context {
    struct json_object *value;
    const struct context *outer;
};

/* As text; NULL if it is missing or null. */
const char *context_text(struct arena *arena, const struct context *context, const char *name);

enum status render(struct screen *screen, struct buf *out, const struct embedded *template,
                   const struct context *context);

/* With `doc` inside `outer`. It frees the document. */
enum status render_doc(struct screen *screen, struct buf *out, const struct embedded *template, struct json_doc *doc,
                       const struct context *outer);

#endif
