/* partners.h - a process's copy of the list of partners.
 *
 * It is renewed between requests, so a busy process never asks for it on a client's time, and no change takes longer
 * than a few seconds to hold. While the database is down, the old copy stays in use. */
#ifndef TIDINGS_LIKES_PARTNERS_H
#define TIDINGS_LIKES_PARTNERS_H

#include "app/http/request.h"
#include "app/store/like_partner.h"

/* The list is good until partners_tend(). It fails only if there has never been one. */
enum status partners_get(struct request *req, struct like_partners *out);

/* For a name or an origin that is not in the list: reads it again unless it is brand new, since someone who has just
 * added a partner will try it at once. True if it did, and then the old list is gone. */
bool partners_look_again(struct request *req, struct like_partners *out);

/* Once the client has its reply. */
void partners_tend(struct request *req);

#endif
