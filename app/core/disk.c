#include "app/core/disk.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

static struct disk measure(const char *path)
{
    struct stat file;
    struct statvfs system;
    if (stat(path, &file) != 0 || statvfs(path, &system) != 0)
        return (struct disk){ path, .error = errno };
    return (struct disk){
        .path = path,
        .device = file.st_dev,
        .size = (uint64_t)(system.f_blocks - system.f_bfree + system.f_bavail) * system.f_frsize,
        .free = (uint64_t)system.f_bavail * system.f_frsize,
        .most_files = system.f_files,
        .free_files = system.f_favail,
    };
}

static bool is_listed(struct disk_list list, const struct disk *disk)
{
    for (const struct disk *other = list.items; other < list.items + list.count; other++)
        if (text_equal(other->path, disk->path) || (!other->error && !disk->error && other->device == disk->device))
            return true;
    return false;
}

struct disk_list disk_survey(struct arena *arena, const struct settings *settings)
{
    const char *const usual[] = { settings->s3.url ? NULL : settings->pictures.folder, settings->log.file,
                                  "/var/lib/postgresql" };
    const struct text_list named = settings->watch.disks;
    struct disk *disks = arena_alloc_array(arena, named.count + COUNT_OF(usual), sizeof *disks);
    struct disk_list list = { disks, 0 };
    for (size_t i = 0; disks && i < named.count + COUNT_OF(usual); i++) {
        const char *path = i < named.count ? named.items[i] : usual[i - named.count];
        if (!path)
            continue;
        const struct disk disk = measure(path);
        if ((i < named.count || (!disk.error && disk.size)) && !is_listed(list, &disk))
            disks[list.count++] = disk;
    }
    return list;
}

static int64_t percent_used(uint64_t whole, uint64_t free)
{
    return free < whole ? 100 - (int64_t)(100 * (double)free / (double)whole) : 0;
}

int64_t disk_percent_used(const struct disk *disk)
{
    const int64_t of_bytes = percent_used(disk->size, disk->free);
    const int64_t of_files = percent_used(disk->most_files, disk->free_files);
    return of_bytes > of_files ? of_bytes : of_files;
}
