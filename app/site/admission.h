/* admission.h - whom the routes of notifications let in: a ticket's holder, and a newcomer at a modest rate. */
#ifndef TIDINGS_SITE_ADMISSION_H
#define TIDINGS_SITE_ADMISSION_H

#include "app/core/json.h"
#include "app/core/ticket.h"
#include "app/http/request.h"
#include "app/store/subscriber.h"

enum status admission_secret(const struct request *req, struct digest *out);

/* The number in a ticket of that kind. ST_NOT_FOUND unless it is ours. */
enum status admission_read(const struct request *req, enum ticket_kind kind, struct span ticket, int64_t *number);

/* Whose ticket it is. ST_NOT_FOUND also if they have been erased. */
enum status admission_find(const struct request *req, enum ticket_kind kind, struct span ticket,
                           struct subscriber *out);

/* The ticket that lets a subscriber change or end their subscription. */
enum status admission_issue(const struct request *req, int64_t subscriber_id, const char **out);

/* Fails with a 429 once a client has signed up a few addresses in a minute, unless limits.rate is 0. */
enum status admission_limit(struct request *req);

static inline bool admission_offers(const struct request *req, enum channel channel)
{
    return channel_check(req->settings, channel) == ST_OK;
}

#endif
