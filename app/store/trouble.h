/* trouble.h - what is wrong with the site, and what the operator has been told of it.
 *
 * The rules are in sql/queries/trouble_*.sql. Use one transaction, so that a telling which fails is forgotten. */
#ifndef TIDINGS_STORE_TROUBLE_H
#define TIDINGS_STORE_TROUBLE_H

#include "app/core/settings.h"
#include "app/store/db.h"

enum trouble_state {
    TROUBLE_NEW,      /* or worse than was told */
    TROUBLE_STANDING, /* told before */
    TROUBLE_MENDED,
    TROUBLE_RECENT, /* it may yet pass by itself */
};

const char *trouble_state_name(enum trouble_state state);

struct trouble {
    const char *key;
    const char *kind;  /* database, disk, job, polls or source */
    const char *words; /* one line, with no full stop; it may quote a stranger */
    enum trouble_state state;
    bool is_due; /* to be told now */
};

struct trouble_list {
    struct trouble *items; /* the gravest kinds first */
    size_t count;
};

struct disk_finding {
    const char *key, *words;
    int64_t percent;
};

/* What the database cannot see for itself. */
struct machine_report {
    const char *name;
    const struct disk_finding *disks;
    size_t disk_count;
};

/* Looks, notes what has begun and ended, and lists it. ST_NOT_FOUND while another watcher is at it. */
enum status trouble_review(struct db *db, struct arena *arena, const struct watch_settings *settings,
                           const struct machine_report *machine, struct trouble_list *out);

/* Those of them that are due. */
enum status trouble_mark_told(struct db *db, struct arena *arena, struct trouble_list troubles);

/* It changes nothing, and needs no transaction. */
enum status trouble_count_stopped_jobs(struct db *db, struct arena *arena, const struct watch_settings *settings,
                                       int64_t *out);

#endif
