/* counts.h - the counts and the viewer's votes for many entities: one multi-get, and at most one query.
 *
 * memcached is only ever filled by readers, and a count in it carries the time when it was read. So nothing has to be
 * invalidated, and a server that comes back with old values does no harm. */
#ifndef TIDINGS_LIKES_COUNTS_H
#define TIDINGS_LIKES_COUNTS_H

#include "app/http/request.h"
#include "app/store/like.h"

/* No id may repeat. `voter` is unset if nobody's votes are wanted. */
enum status counts_read(struct request *req, struct fingerprint voter, struct like_entity *const *entities,
                        size_t count);

#endif
