#include "jobs/upkeep/site_user.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static struct site_user from_entry(struct arena *arena, const struct passwd *entry)
{
    if (!entry || entry->pw_uid == getuid())
        return (struct site_user){ 0 };
    return (struct site_user){ arena_strdup(arena, entry->pw_name), entry->pw_uid, entry->pw_gid };
}

enum status site_user_named(struct arena *arena, const char *name, struct site_user *out)
{
    const struct passwd *entry = getpwnam(name);
    if (!entry)
        return status_fail(ST_NOT_FOUND, "there is no user %s; make one with: adduser --system --group %s", name, name);
    if (getuid() != 0 && entry->pw_uid != getuid())
        return status_fail(ST_DENIED, "only root can set a site up for the user %s", name);
    *out = from_entry(arena, entry);
    return arena_status(arena);
}

struct site_user site_user_of(struct arena *arena, const char *path)
{
    struct stat file;
    if (getuid() != 0 || !path || stat(path, &file) != 0)
        return (struct site_user){ 0 };
    if (file.st_uid != 0)
        return from_entry(arena, getpwuid(file.st_uid));
    const struct group *group = getgrgid(file.st_gid);
    return from_entry(arena, group ? getpwnam(group->gr_name) : NULL);
}

enum status site_user_enter(struct site_user user)
{
    if (user.name && (initgroups(user.name, user.gid) != 0 || setegid(user.gid) != 0 || seteuid(user.uid) != 0))
        return status_fail(ST_DENIED, "cannot act as the user %s: %s", user.name, strerror(errno));
    return ST_OK;
}

void site_user_leave(struct site_user user)
{
    /* The real user is still root, so this cannot be refused. */
    if (user.name && (seteuid(0) != 0 || setegid(getgid()) != 0))
        abort();
}
