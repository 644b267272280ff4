/* profile.h - what an anonymous reader has chosen, and what we have learned of their taste.
 *
 * It is always read from the primary, so that a choice shows on the next page. No feed is stored for anyone. */
#ifndef TIDINGS_STORE_PROFILE_H
#define TIDINGS_STORE_PROFILE_H

#include "app/core/taste.h"
#include "app/store/db.h"

enum choice_kind { CHOICE_TOPIC, CHOICE_PUBLISHER, CHOICE_WORD, CHOICE_KINDS };

enum { CHOSEN_MAX = 100, CHOSEN_WORDS_MAX = 30, SAVED_MAX = 200, OPENED_MAX = 100, MOVE_SECONDS = 900 };

/* All zero is one with nothing in it. */
struct profile {
    unix_time created_at;
    struct text_list followed[CHOICE_KINDS]; /* a publisher by its id */
    struct text_list muted[CHOICE_KINDS];
    struct text_list languages; /* of the articles to show, as "en"; none for all */
    struct int_list saved;      /* articles, the latest first */
    struct int_list opened;     /* stories, the same */
    bool learns;
    struct taste taste; /* faded to now */
};

/* ST_NOT_FOUND if the token has none. */
enum status profile_read(struct db *db, struct arena *arena, struct span token, struct profile *out);

struct profile_change {
    enum status (*apply)(struct profile *profile, const void *context); /* it may be run again */
    const void *context;
    bool creates;    /* otherwise a profile that is not there is ST_NOT_FOUND */
    bool is_durable; /* otherwise a crash may lose it */
};

enum status profile_change(struct db *db, struct arena *arena, struct span token, const struct profile_change *change,
                           struct profile *out);

enum status profile_erase(struct db *db, struct arena *arena, struct span token);

/* For MOVE_SECONDS, `code` can be changed once for the token. */
enum status profile_offer(struct db *db, struct arena *arena, const char *token, struct span code);
enum status profile_claim(struct db *db, struct arena *arena, struct span code, const char **token);

struct named_publisher {
    int64_t id;
    const char *name;
    const char *url;
};

/* Those of `ids` that exist, by name. */
enum status profile_name_publishers(struct db *db, struct arena *arena, struct text_list ids,
                                    const struct named_publisher **out, size_t *count);

#endif
