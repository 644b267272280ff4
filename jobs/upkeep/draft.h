/* draft.h - a private file that gets its name only once it is whole and on the disk.
 *
 * Until then it is NAME.partial-XXXXXX, which is all that a crash can leave. */
#ifndef TIDINGS_UPKEEP_DRAFT_H
#define TIDINGS_UPKEEP_DRAFT_H

#include <sys/types.h>

#include "app/core/text.h"

struct draft {
    const char *path;
    char *partial; /* NULL unless it is open */
    int fd;
};

/* Call draft_close() whether or not it succeeds. */
enum status draft_open(struct arena *arena, const char *path, struct draft *out);
enum status draft_write(const struct draft *draft, struct span bytes);
enum status draft_set_access(const struct draft *draft, uid_t owner, gid_t group, mode_t mode);

/* Without `replace`, ST_CONFLICT if the name is taken. */
enum status draft_publish(struct draft *draft, bool replace);

/* Removes it, unless it was published. */
void draft_close(struct draft *draft);

/* The folder that a path is in, as it would be written: "." if it names none. */
const char *folder_of(struct arena *arena, const char *path);

#endif
