/* sendgrid.h - SendGrid's signed Event Webhook. No I/O. */
#ifndef TIDINGS_SITE_SENDGRID_H
#define TIDINGS_SITE_SENDGRID_H

#include "app/core/json.h"
#include "app/store/delivery.h"

/* `key` is mail.sendgrid_key: Base64, bare or as PEM. ST_DENIED for a wrong signature; ST_FAILED for a wrong key.
 * The timestamp may be of any age, as SendGrid retries for a day and an event that repeats changes nothing. */
enum status sendgrid_check(struct arena *arena, const char *key, struct span timestamp, struct span body,
                           struct span signature);

/* What the event says of its message. False if it is of no account, as "processed" and "deferred" are. */
bool sendgrid_status(struct json_object *event, enum delivery_status *out);

/* Whether the recipient left through SendGrid's own link. */
bool sendgrid_is_leaving(struct json_object *event);

/* Our id of the message; empty if it names none. */
struct span sendgrid_message_id(struct json_object *event);

#endif
