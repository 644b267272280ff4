/* viewer.h - who is asking: an anonymous voter with a token of ours, or someone whom a partner vouches for with a JWT.
 *
 * Nothing is stored for either until they vote, and any site that has the same secrets knows them. No I/O. */
#ifndef TIDINGS_LIKES_VIEWER_H
#define TIDINGS_LIKES_VIEWER_H

#include "app/store/like_partner.h"

enum { VIEWER_TOKEN_MAX = 4096 };

struct viewer {
    struct fingerprint id; /* unset if there is no voter */
    struct span token;
    const struct like_partner *partner; /* who signed the token, or NULL */
    bool may_report;
};

enum status viewer_create(struct arena *arena, const char *secret, struct viewer *out);

static inline bool viewer_token_is_jwt(struct span token)
{
    return memchr(token.data, '.', token.len) != NULL;
}

/* ST_DENIED says what is wrong with it. */
enum status viewer_from_token(struct arena *arena, const char *secret, struct span token, struct viewer *out);

/* Takes HS256 alone. ST_NOT_FOUND if its issuer is no partner; otherwise as above. */
enum status viewer_from_jwt(struct arena *arena, struct like_partners partners, struct span token, unix_time now,
                            struct viewer *out);

#endif
