/* site_user.h - the user whom a site runs as, for commands that root runs.
 *
 * Root does the site's work as that user, so that PostgreSQL's peer authentication lets it in, what it makes is the
 * site's, and no link that the site has planted can lead it to write elsewhere. Anyone else stays who they are. */
#ifndef TIDINGS_UPKEEP_SITE_USER_H
#define TIDINGS_UPKEEP_SITE_USER_H

#include <sys/types.h>

#include "app/core/text.h"

/* All zero is "whoever runs this", for whom the functions here do nothing. */
struct site_user {
    const char *name;
    uid_t uid;
    gid_t gid;
};

/* ST_NOT_FOUND if there is none; ST_DENIED if it is another user and we are not root. */
enum status site_user_named(struct arena *arena, const char *name, struct site_user *out);

/* The settings file's owner or, if that is root, the user who has its group's name. `path` may be NULL. */
struct site_user site_user_of(struct arena *arena, const char *path);

/* From entering to leaving, files and connections are opened as the user. */
enum status site_user_enter(struct site_user user);
void site_user_leave(struct site_user user);

#endif
