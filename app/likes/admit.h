/* admit.h - whether a request may be answered: its origin, its token, and its sender's allowances. */
#ifndef TIDINGS_LIKES_ADMIT_H
#define TIDINGS_LIKES_ADMIT_H

#include "app/http/request.h"
#include "app/likes/viewer.h"

/* Adds the CORS headers for our own pages and for partners'. ST_DENIED for any other origin. */
enum status admit_origin(struct request *req);

/* Leaves *out empty if there is no token, and sets a 401 for a bad one. */
enum status admit_viewer(struct request *req, struct viewer *out);

enum like_allowance { ALLOW_VOTERS = 1, ALLOW_VOTES };

/* Spends one of likes.voter_rate or likes.vote_rate, or sets a 429. */
enum status admit_spending(struct request *req, enum like_allowance allowance);

#endif
