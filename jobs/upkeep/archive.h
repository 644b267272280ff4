/* archive.h - a backup's file: a plain tar, written and read a member at a time.
 *
 * Its last member, CHECKSUM, covers every byte before it. */
#ifndef TIDINGS_UPKEEP_ARCHIVE_H
#define TIDINGS_UPKEEP_ARCHIVE_H

#include <sys/types.h>

#include "app/core/clock.h"
#include "app/core/crypto.h"

#define ARCHIVE_MEMBER_MAX (256 * MIB)

struct archive_writer {
    const char *path; /* for messages */
    int fd;
    unix_time made_at;
    struct fingerprint checksum;
    int64_t size;
};

/* Fails once the process has been told to stop. */
enum status archive_add(struct archive_writer *writer, const char *name, struct span bytes);
enum status archive_finish(struct archive_writer *writer);

struct archive {
    const char *path;
    int fd;
};

/* Opens the file and reads it all. ST_INVALID says whether it is no backup, cut short or damaged.
 * Call archive_close() whether or not it succeeds. */
enum status archive_open(const char *path, struct archive *out);
void archive_close(struct archive *archive);

/* `name` is without the prefix. It and the bytes, which end in a NUL, live in `scratch` until the call returns. */
typedef enum status archive_visitor(void *context, struct arena *scratch, const char *name, struct span bytes);

/* Visits, in order, the members whose names start with `prefix`. */
enum status archive_each(const struct archive *archive, const char *prefix, archive_visitor *visit, void *context);

/* A copy of one member; `data` is NULL if there is none. */
enum status archive_get(const struct archive *archive, struct arena *arena, const char *name, struct span *out);

#endif
