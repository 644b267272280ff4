#include "jobs/thumbs/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/core/file.h"

#define PROBE_SIZE (128 * KIB) /* about a picture's worth */

struct place {
    char *file;
    char *draft; /* one name will do, as a picture has one writer; so deleting the picture finds it too */
};

static enum status failure(const char *action, const char *path)
{
    return status_fail(ST_UNAVAILABLE, "cannot %s %s (pictures.folder): %s", action, path, strerror(errno));
}

static enum status locate(struct arena *arena, const char *folder, const char *path, struct place *out)
{
    *out = (struct place){ arena_printf(arena, "%s/%s", folder, path), arena_printf(arena, "%s/%s~", folder, path) };
    return arena_status(arena);
}

/* Makes the file's entry in its folder durable. Not every file system can, which is no reason to stop. */
static void sync_entry(char *path)
{
    char *slash = strrchr(path, '/');
    if (!slash)
        return;
    *slash = '\0';
    const int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    *slash = '/';
    if (fd >= 0) {
        fsync(fd);
        close(fd);
    }
}

static enum status make_folders_for(char *path)
{
    enum status st = ST_OK;
    for (char *slash = strchr(path + 1, '/'); slash && st == ST_OK; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0755) == 0) {
            struct stat made; /* which may have inherited the set-group-ID bit */
            if (stat(path, &made) != 0 || chmod(path, (made.st_mode & S_ISGID) | 0755) != 0)
                st = failure("open up", path);
            sync_entry(path);
        } else if (errno != EEXIST) {
            st = failure("make", path);
        }
        *slash = '/';
    }
    return st;
}

/* Closes `fd`. On failure errno says why. */
static bool fill(int fd, struct span bytes, bool sync)
{
    if (fd < 0)
        return false;
    const bool written = file_write_all(fd, bytes) == ST_OK && fchmod(fd, 0644) == 0 && (!sync || fsync(fd) == 0);
    const int cause = errno;
    const bool closed = close(fd) == 0;
    errno = written ? errno : cause;
    return written && closed;
}

enum status folder_probe(struct arena *arena, const char *folder)
{
    char *path = arena_printf(arena, "%s/.probe-XXXXXX", folder);
    const char *zeros = arena_alloc(arena, PROBE_SIZE);
    const enum status st = path && zeros ? make_folders_for(path) : ST_NO_MEMORY;
    if (st != ST_OK)
        return st;
    const int fd = mkostemp(path, O_CLOEXEC);
    if (fd >= 0)
        unlink(path);
    return fill(fd, (struct span){ zeros, PROBE_SIZE }, true) ? ST_OK : failure("write in", folder);
}

static enum status put(struct arena *arena, const char *folder, const char *path, struct span bytes, bool sync)
{
    struct place place;
    enum status st = locate(arena, folder, path, &place);
    if (st == ST_OK)
        st = make_folders_for(place.file);
    if (st != ST_OK)
        return st;
    unlink(place.draft);
    if (!fill(open(place.draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644), bytes, sync) ||
        rename(place.draft, place.file) != 0) {
        st = failure("write", place.file);
        unlink(place.draft);
        return st;
    }
    if (sync)
        sync_entry(place.file);
    return ST_OK;
}

enum status folder_put(struct arena *arena, const char *folder, const char *path, struct span bytes)
{
    return put(arena, folder, path, bytes, true);
}

enum status folder_put_unsynced(struct arena *arena, const char *folder, const char *path, struct span bytes)
{
    return put(arena, folder, path, bytes, false);
}

enum status folder_sync(const char *folder)
{
    const int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const enum status st = fd >= 0 && syncfs(fd) == 0 ? ST_OK : failure("write in", folder);
    if (fd >= 0)
        close(fd);
    return st;
}

enum status folder_delete(struct arena *arena, const char *folder, const char *path)
{
    struct place place;
    const enum status st = locate(arena, folder, path, &place);
    if (st != ST_OK)
        return st;
    /* On a machine that lacks the folder, every file would seem to be deleted already. */
    if (access(folder, F_OK) != 0)
        return failure("reach", folder);
    unlink(place.draft);
    return unlink(place.file) == 0 || errno == ENOENT ? ST_OK : failure("delete", place.file);
}
