/* exposition.h - writing Prometheus's text format. No I/O.
 *
 * Begin a family, then add all its samples. Names are given without the "tidings_" that each gets. */
#ifndef TIDINGS_CORE_EXPOSITION_H
#define TIDINGS_CORE_EXPOSITION_H

#include "app/core/buf.h"
#include "app/core/metrics.h"

#define TYPE_EXPOSITION "text/plain; version=0.0.4; charset=utf-8"

/* A value may be any text. A list ends with a NULL name. */
struct label {
    const char *name, *value;
};

#define LABELS(...) ((const struct label[]){ __VA_ARGS__, { 0 } })

struct family {
    struct buf *out;
    const char *name;
};

/* `type` is "counter", "gauge" or "histogram". */
struct family family_begin(struct buf *out, const char *type, const char *name, const char *help);

/* `labels` may be NULL. */
void family_add(struct family family, const struct label *labels, double value);
void family_add_timing(struct family family, const struct label *labels, const struct timing *timing);

/* A whole family of one sample. */
void exposition_add_gauge(struct buf *out, const char *name, const char *help, double value);

/* A row of a program's table of counters, which ends with a NULL name. Those of one name are together, and the first
 * has the help. */
struct counter_name {
    enum counter counter;
    const char *name;
    struct label labels[3];
    const char *help;
};

void exposition_add_counters(struct buf *out, const struct counter_name *table, const _Atomic uint64_t *counters);

#endif
