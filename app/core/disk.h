/* disk.h - how full this machine's disks are, of those that the site writes to. */
#ifndef TIDINGS_CORE_DISK_H
#define TIDINGS_CORE_DISK_H

#include "app/core/settings.h"

struct disk {
    const char *path; /* the first that led to it */
    int error;        /* an errno; if it is not 0, nothing below is known */
    uint64_t device;
    uint64_t size, free;             /* in bytes, without what is kept for root */
    uint64_t most_files, free_files; /* 0 where the file system has no such limit */
};

struct disk_list {
    const struct disk *items;
    size_t count;
};

/* Each disk once: those of watch.disks, then those of the pictures, the log and Debian's PostgreSQL, where they exist
 * here. Only the first kind can have an error. It is empty if the arena fails. */
struct disk_list disk_survey(struct arena *arena, const struct settings *settings);

/* Of its bytes or of its files, whichever is more; rounded up, as by df. */
int64_t disk_percent_used(const struct disk *disk);

#endif
