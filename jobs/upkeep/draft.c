#include "jobs/upkeep/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/core/file.h"

static enum status failure(const char *path)
{
    const int error = errno;
    return status_fail(error == EEXIST ? ST_CONFLICT : ST_FAILED, "cannot write %s: %s", path, strerror(error));
}

enum status draft_open(struct arena *arena, const char *path, struct draft *out)
{
    *out = (struct draft){ .path = path };
    char *partial = arena_printf(arena, "%s.partial-XXXXXX", path);
    if (!partial)
        return arena_status(arena);
    out->fd = mkostemp(partial, O_CLOEXEC);
    if (out->fd < 0)
        return failure(path);
    out->partial = partial;
    return ST_OK;
}

enum status draft_write(const struct draft *draft, struct span bytes)
{
    const enum status st = file_write_all(draft->fd, bytes);
    return st == ST_OK ? ST_OK : status_wrap(st, "cannot write %s", draft->path);
}

enum status draft_set_access(const struct draft *draft, uid_t owner, gid_t group, mode_t mode)
{
    return fchown(draft->fd, owner, group) == 0 && fchmod(draft->fd, mode) == 0 ? ST_OK : failure(draft->path);
}

/* Some file systems can refuse to replace only in a rename, and others only in a link. */
static bool take_free_name(const struct draft *draft)
{
    if (renameat2(AT_FDCWD, draft->partial, AT_FDCWD, draft->path, RENAME_NOREPLACE) == 0)
        return true;
    return errno != EEXIST && link(draft->partial, draft->path) == 0 && unlink(draft->partial) == 0;
}

enum status draft_publish(struct draft *draft, bool replace)
{
    if (fsync(draft->fd) != 0 || !(replace ? rename(draft->partial, draft->path) == 0 : take_free_name(draft)))
        return failure(draft->path);
    close(draft->fd);
    const int folder = open(dirname(draft->partial), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    draft->partial = NULL;
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    return ST_OK;
}

void draft_close(struct draft *draft)
{
    if (!draft->partial)
        return;
    close(draft->fd);
    unlink(draft->partial);
    draft->partial = NULL;
}

const char *folder_of(struct arena *arena, const char *path)
{
    return dirname(arena_strdup(arena, path));
}
