#include "app/core/shared.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/core/crypto.h"

/* `start` is web.shared_file, or NULL. */
static void find_path(const struct settings *settings, const char *start, const char *end, char path[PATH_MAX])
{
    if (start) {
        snprintf(path, PATH_MAX, "%s%s", start, end);
        return;
    }
    const char *folder = access("/dev/shm", W_OK) == 0 ? "/dev/shm" : "/tmp";
    snprintf(path, PATH_MAX, "%s/tidings-%u-%016" PRIx64 "%s", folder, (unsigned)geteuid(),
             hash_quick(span_of(settings->site.url), 0), end);
}

/* In a folder that anyone can write, someone else may have put a file of that name first. */
static int claim_file(int fd, off_t size, bool create)
{
    struct stat file;
    if (fstat(fd, &file) != 0)
        return errno;
    if (!S_ISREG(file.st_mode) || file.st_uid != geteuid())
        return EPERM;
    if (file.st_size >= size)
        return 0;
    /* With its blocks reserved, a full disk cannot later kill a process that writes to the mapping. */
    return create ? posix_fallocate(fd, 0, size) : ENOENT;
}

static enum status map_file(const char *path, size_t size, bool create, void **out)
{
    const int fd = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | (create ? O_CREAT : 0), 0600);
    int error = fd < 0 ? errno : claim_file(fd, (off_t)size, create);
    void *memory = error ? MAP_FAILED : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (!error && memory == MAP_FAILED)
        error = errno;
    if (fd >= 0)
        close(fd);
    if (memory == MAP_FAILED)
        return status_fail(ST_FAILED, "%s: %s", path, strerror(error));
    *out = memory;
    return ST_OK;
}

static enum status map_shared(const struct settings *settings, bool create, struct shared **out)
{
    char path[PATH_MAX];
    void *memory = NULL;
    find_path(settings, settings->web.shared_file, "." SHARED_LAYOUT, path);
    const enum status st = map_file(path, sizeof **out, create, &memory);
    *out = memory;
    return st;
}

struct shared *shared_open(const struct settings *settings)
{
    struct shared *shared = NULL;
    const enum status st = map_shared(settings, true, &shared);
    if (st != ST_OK) {
        log_warning("web.shared_file cannot be used, so limits hold for each process alone", log_cause(st));
        void *memory = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        if (memory == MAP_FAILED)
            return NULL;
        shared = memory;
    }
    if (!shared->salt) {
        uint64_t unset = 0;
        uint64_t salt = 0;
        random_fill(&salt, sizeof salt);
        atomic_compare_exchange_strong(&shared->salt, &unset, salt);
    }
    metrics_use(&shared->metrics);
    return shared;
}

struct shared *shared_open_existing(const struct settings *settings)
{
    struct shared *shared = NULL;
    return map_shared(settings, false, &shared) == ST_OK ? shared : NULL;
}

void shared_close(struct shared *shared)
{
    if (!shared)
        return;
    if (metrics_in_use() == &shared->metrics)
        metrics_use(NULL);
    munmap(shared, sizeof *shared);
}

enum status shared_map_memo(const struct settings *settings, const char *name, size_t size, void **out)
{
    char path[PATH_MAX];
    find_path(settings, settings->web.shared_file, name, path);
    if (map_file(path, size, true, out) == ST_OK)
        return ST_OK;
    find_path(settings, NULL, name, path);
    return map_file(path, size, true, out);
}

bool shared_note(_Atomic uint32_t *table, size_t size, uint64_t hash)
{
    const uint32_t mark = (uint32_t)(hash >> 32) | 1;
    return atomic_exchange_explicit(&table[hash % size], mark, memory_order_relaxed) == mark;
}
