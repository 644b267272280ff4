#include "jobs/watch/bulletin.h"

#include "app/core/utf8.h"

enum { MOST_LISTED = 40, LONGEST_GIST = 90 };

/* In the order of the mail. The first that has anything gives the subject. */
static const struct {
    enum trouble_state state;
    const char *heading, *in_subject;
} sections[] = {
    { TROUBLE_NEW, "Wrong", "" },
    { TROUBLE_MENDED, "Mended, and no longer so", "Mended: " },
    { TROUBLE_STANDING, "Still wrong", "Still: " },
};

static const struct {
    const char *kind, *advice;
} remedies[] = {
    { "database", "No job can work without the database. `tidings doctor` looks for the cause." },
    { "disk", "PostgreSQL stops when its disk is full. pictures.budget and retention.articles limit what is kept." },
    { "job", "Jobs are started by cron or by `tidings run`: see that one is running, then read the log." },
    { "polls", "When most sources fail, the fault is usually here: the network, DNS, the clock or the certificates." },
    { "source", "`tidings publisher show ID` says more. Pause or remove a source to hear no more of it." },
};

/* Gives the first that it listed, or NULL, and counts them. */
static const struct trouble *add_section(struct buf *out, size_t section, struct trouble_list troubles, size_t *count)
{
    const struct trouble *first = NULL;
    *count = 0;
    for (size_t i = 0; i < troubles.count; i++) {
        const struct trouble *trouble = &troubles.items[i];
        if (!trouble->is_due || trouble->state != sections[section].state)
            continue;
        if (!first) {
            first = trouble;
            buf_printf(out, "%s:\n", sections[section].heading);
        }
        if (++*count <= MOST_LISTED)
            buf_printf(out, "- %s\n", trouble->words);
    }
    if (*count > MOST_LISTED)
        buf_printf(out, "- and %zu more, which `tidings watch` lists\n", *count - MOST_LISTED);
    buf_add_text(out, first ? "\n" : "");
    return first;
}

static bool needs_remedy(struct trouble_list troubles, const char *kind)
{
    for (size_t i = 0; i < troubles.count; i++) {
        const struct trouble *trouble = &troubles.items[i];
        if (trouble->is_due && trouble->state != TROUBLE_MENDED && text_equal(trouble->kind, kind))
            return true;
    }
    return false;
}

struct notice bulletin_write(struct arena *arena, const struct settings *settings, const char *machine,
                             struct trouble_list troubles)
{
    struct buf subject = buf_in(arena);
    struct buf body = buf_in(arena);
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        size_t count = 0;
        const struct trouble *first = add_section(&body, i, troubles, &count);
        if (!first || subject.len)
            continue;
        buf_printf(&subject, "[%s] %s", settings->site.name, sections[i].in_subject);
        buf_add_text(&subject, utf8_line(arena, span_of(first->words), LONGEST_GIST));
        if (count > 1)
            buf_printf(&subject, " (and %zu more)", count - 1);
    }
    for (size_t i = 0; i < COUNT_OF(remedies); i++)
        if (needs_remedy(troubles, remedies[i].kind))
            buf_printf(&body, "%s\n\n", remedies[i].advice);
    buf_printf(&body, "From `tidings watch` on %s, for %s", machine, settings->site.url);
    return (struct notice){ buf_text(&subject), buf_text(&body), NULL };
}
