/* status.h - how every function says that it failed, and why.
 *
 * A function returns an enum status. Where it knows more than the code tells, it leaves a sentence for a person
 * through status_fail(). Like errno, that sentence belongs to the thread and lasts until the next failure;
 * recording it allocates nothing. */
#ifndef TIDINGS_CORE_STATUS_H
#define TIDINGS_CORE_STATUS_H

#include <stdbool.h>

#define PRINTF_LIKE(format_index, first_index) __attribute__((format(printf, format_index, first_index)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum status {
    ST_OK = 0,
    ST_NOT_FOUND,   /* no such thing */
    ST_INVALID,     /* the input is wrong, and would be wrong again */
    ST_TOO_LARGE,   /* the input is past a stated limit */
    ST_DENIED,      /* not allowed */
    ST_CONFLICT,    /* someone else got there first; trying again may work */
    ST_UNAVAILABLE, /* something that we depend on does not answer */
    ST_NO_MEMORY,
    ST_FAILED, /* anything else */
};

enum { STATUS_CAUSE_SIZE = 768 };

/* Records the cause and yields `st`: `return status_fail(ST_INVALID, "limit must be 1 to %d", max);`.
 * A macro, so that the compiler and the analyser see which status comes back. It reads `st` twice. */
#define status_fail(st, ...) (status_record((st), __VA_ARGS__), (enum status)(st))

/* As status_fail(), but puts its words before the cause already recorded: "feeds.csv line 3: <cause>". */
#define status_wrap(st, ...) (status_prefix((st), __VA_ARGS__), (enum status)(st))

void status_record(enum status st, const char *format, ...) PRINTF_LIKE(2, 3);
void status_prefix(enum status st, const char *format, ...) PRINTF_LIKE(2, 3);

/* The sentence last recorded for `st`, or a general one. Never NULL. It may quote a stranger's bytes. */
const char *status_cause(enum status st);

/* Marks the failure just recorded, wrapped or not, as a full disk's: no input's fault, and it may last for hours. */
enum status status_blame_full_disk(enum status st);
bool status_is_full_disk(enum status st);

/* A failure set aside while something runs that may fail too. */
struct status_kept {
    enum status st;
    bool full_disk;
    char cause[STATUS_CAUSE_SIZE];
};

struct status_kept status_keep(enum status st);

/* Makes it the last failure again, and returns its status. */
enum status status_restore(const struct status_kept *kept);

/* Call between requests or tasks, so that one's cause is never reported for another. */
void status_forget(void);

#endif
