#include "jobs/ingest/outlet.h"

#include "app/core/url.h"
#include "app/core/utf8.h"
#include "app/store/publisher.h"

static const char *const title_separators[] = { " - ", " – ", " — ", " | ", ": ", " > ", " » ", " / ", " · " };

static struct span next_title_part(struct span *rest)
{
    struct span part = *rest;
    size_t separator_len = 0;
    for (size_t i = 0; i < COUNT_OF(title_separators); i++) {
        const char *at = span_find(part, title_separators[i]);
        if (at) {
            part.len = (size_t)(at - part.data);
            separator_len = strlen(title_separators[i]);
        }
    }
    *rest = span_skip(*rest, part.len + separator_len);
    return span_trim(part);
}

/* The length of the longest run of letters and digits that the two have in common, or of the part's initials. */
static size_t likeness(struct arena *arena, struct span part, struct span label)
{
    struct buf letters = buf_in(arena);
    struct buf initials = buf_in(arena);
    for (size_t i = 0; i < part.len; i++) {
        if (!ascii_is_alnum(part.data[i]))
            continue;
        buf_add_char(&letters, ascii_lower(part.data[i]));
        if (i == 0 || part.data[i - 1] == ' ')
            buf_add_char(&initials, ascii_lower(part.data[i]));
    }
    if (initials.len > 1 && span_equal(buf_span(&initials), label))
        return 2 * label.len;
    size_t best = 0;
    for (size_t start = 0; start < label.len; start++)
        while (letters.len && start + best < label.len &&
               memmem(letters.data, letters.len, label.data + start, best + 1))
            best++;
    return best;
}

const char *outlet_name(struct arena *arena, const char *title, const char *domain)
{
    struct span labels = span_of(domain);
    const char *slash = span_find(labels, "/");
    const struct span label = slash ? span_of(slash + 1) : span_cut(&labels, ".");

    struct span name = span_of(title);
    size_t best = 2; /* two letters in common is chance */
    for (struct span rest = name; rest.len;) {
        const struct span part = next_title_part(&rest);
        const size_t score = likeness(arena, part, label);
        if (score > best) {
            best = score;
            name = part;
        }
    }
    return utf8_line(arena, name, PUBLISHER_NAME_MAX);
}

struct source_address outlet_address(struct arena *arena, const char *url)
{
    return (struct source_address){ url, FINGERPRINT(span_of(url_identity(arena, url))),
                                    domain_registrable(arena, url) };
}
