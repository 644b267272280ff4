/* shared.h - what a machine's web processes know in common, in one memory-mapped file, since CGI remembers nothing.
 *
 * There are no locks, so a process may die or freeze at any point. All zero is a valid start, and losing the file
 * loses nothing that matters. */
#ifndef TIDINGS_CORE_SHARED_H
#define TIDINGS_CORE_SHARED_H

#include "app/core/breaker.h"
#include "app/core/metrics.h"
#include "app/core/settings.h"

enum { MEMCACHED_SERVERS_MAX = 32 };

/* One client's use of its allowance; see app/http/rate_limit.h. */
struct rate_bucket {
    _Atomic uint64_t client;
    _Atomic int64_t full_at_ns;  /* when the allowance will be whole again */
    _Atomic uint32_t minute;     /* that the next two are about */
    _Atomic uint32_t unreported; /* requests here that other machines have not been told of */
    _Atomic int64_t known_total; /* those reported by us, or learned of from the others */
};

/* Raise SHARED_LAYOUT with any change to this, so that old and new processes use different files. */
#define SHARED_LAYOUT "3"

struct shared {
    _Atomic uint64_t salt;          /* random, so that nobody can aim at another client's place in the tables */
    _Atomic int64_t pages_after_ms; /* a page made before this time is out of date */
    struct breaker_state primary, replica, redis_master, redis_replica;
    struct breaker_state memcached[MEMCACHED_SERVERS_MAX];
    struct rate_bucket buckets[1 << 15];
    _Atomic uint32_t clicks_seen[1 << 18];
    _Atomic uint32_t pages_seen[1 << 14];
    struct metrics metrics;
};

/* Maps web.shared_file, making it if need be. If that fails it logs why and gives memory that only this process and
 * its children share. Either way the process counts its metrics there from now on. NULL only for want of memory. */
struct shared *shared_open(const struct settings *settings);

/* NULL unless a web process has made the file, and it is ours to write. */
struct shared *shared_open_existing(const struct settings *settings);
void shared_close(struct shared *shared);

/* Maps another file, for what a job must remember on this machine without PostgreSQL. It starts as zeros, and lies
 * beside the shared file if it can, with `name` at its end. Release it with munmap(). */
enum status shared_map_memo(const struct settings *settings, const char *name, size_t size, void **out);

/* Notes `hash` in one of the "seen" tables, and says whether it was there. A table forgets as it fills. */
bool shared_note(_Atomic uint32_t *table, size_t size, uint64_t hash);

#endif
