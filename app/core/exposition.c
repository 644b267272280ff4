#include "app/core/exposition.h"

#include <stdio.h>

#include "app/core/utf8.h"

#define PREFIX "tidings_"
#define MICROSECONDS 1e6

struct family family_begin(struct buf *out, const char *type, const char *name, const char *help)
{
    buf_printf(out, "# HELP " PREFIX "%s %s.\n# TYPE " PREFIX "%s %s\n", name, help, name, type);
    return (struct family){ out, name };
}

/* One byte that is not UTF-8 would make Prometheus refuse the whole scrape. */
static void add_label(struct buf *out, struct label label, bool is_first)
{
    buf_printf(out, "%c%s=\"", is_first ? '{' : ',', label.name);
    for (struct span rest = span_of(label.value); rest.len;) {
        int32_t rune = 0;
        const size_t len = utf8_decode(rest, &rune);
        if (len && (rune == '"' || rune == '\\' || rune == '\n'))
            buf_add_char(out, '\\');
        utf8_add(out, !len ? UTF8_REPLACEMENT : rune == '\n' ? 'n' : rune);
        rest = span_skip(rest, len ? len : 1);
    }
    buf_add_char(out, '"');
}

/* `bound` is a bucket's, or NULL. */
static void add_sample(struct family family, const char *suffix, const struct label *labels, const char *bound,
                       double value)
{
    buf_printf(family.out, PREFIX "%s%s", family.name, suffix);
    size_t count = 0;
    for (; labels && labels[count].name; count++)
        add_label(family.out, labels[count], count == 0);
    if (bound)
        add_label(family.out, (struct label){ "le", bound }, count == 0);
    buf_printf(family.out, "%s %.15g\n", count || bound ? "}" : "", value);
}

void family_add(struct family family, const struct label *labels, double value)
{
    add_sample(family, "", labels, NULL, value);
}

void family_add_timing(struct family family, const struct label *labels, const struct timing *timing)
{
    uint64_t total = 0;
    for (size_t i = 0; i <= TIMING_BOUNDS; i++) {
        char bound[16] = "+Inf";
        if (i < TIMING_BOUNDS)
            snprintf(bound, sizeof bound, "%g", (double)timing_bounds_us[i] / MICROSECONDS);
        total += timing->buckets[i];
        add_sample(family, "_bucket", labels, bound, (double)total);
    }
    add_sample(family, "_sum", labels, NULL, (double)timing->total_us / MICROSECONDS);
    add_sample(family, "_count", labels, NULL, (double)total);
}

void exposition_add_gauge(struct buf *out, const char *name, const char *help, double value)
{
    family_add(family_begin(out, "gauge", name, help), NULL, value);
}

void exposition_add_counters(struct buf *out, const struct counter_name *table, const _Atomic uint64_t *counters)
{
    for (; table->name; table++) {
        if (table->help)
            family_begin(out, "counter", table->name, table->help);
        family_add((struct family){ out, table->name }, table->labels, (double)counters[table->counter]);
    }
}
