/* like_partner.h - the sites that may show the button, and vouch for their users. A change reaches every site. */
#ifndef TIDINGS_STORE_LIKE_PARTNER_H
#define TIDINGS_STORE_LIKE_PARTNER_H

#include "app/store/db.h"

struct like_partner {
    const char *name;
    const char *secret;       /* signs its JWTs. Saving it as NULL removes the partner */
    struct text_list origins; /* as from like_origin_of() */
};

struct like_partners {
    const struct like_partner *items; /* by name */
    size_t count;
};

enum status like_partners_load(struct db *db, struct arena *arena, struct like_partners *out);
enum status like_partner_save(struct db *db, struct arena *arena, const char *site, const struct like_partner *partner);

/* NULL if there is none. */
const struct like_partner *like_partner_named(struct like_partners partners, struct span name);

/* Whether the Origin that a browser sent is one of the partner's. */
bool like_partner_has_origin(const struct like_partner *partner, struct span origin);

/* The origin of an address, as a browser writes it; a host that starts with "*." stands for that domain and all
 * below it. NULL if it is not a web address. */
const char *like_origin_of(struct arena *arena, const char *url);

#endif
