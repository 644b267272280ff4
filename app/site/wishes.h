/* wishes.h - a subscriber's preferences as a form: reading it, and drawing it. */
#ifndef TIDINGS_SITE_WISHES_H
#define TIDINGS_SITE_WISHES_H

#include "app/core/json.h"
#include "app/site/page.h"
#include "app/store/subscriber.h"

/* Changes those preferences that the form names; an empty value clears one. ST_INVALID starts with the name of one
 * that is wrong, and the others are still read, so that the form can be shown again. */
enum status wishes_read(const struct request *req, struct form form, struct preferences *chosen);

/* The same from the members of a JSON object. */
enum status wishes_read_json(const struct request *req, struct json_object *object, struct preferences *chosen);

/* The cause of such an ST_INVALID, in the reader's language if it is one that a browser lets them make. */
const char *wishes_refusal(const struct page *page);

/* The form's fields, less those that mean nothing on this site. */
void wishes_add_fields(const struct page *page, const struct preferences *chosen, bool unfolded, struct safe_html *out);

#endif
