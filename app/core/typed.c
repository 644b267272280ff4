#include "app/core/typed.h"

#include "app/core/domain.h"
#include "app/core/url.h"

const char *typed_url(struct arena *arena, const char *text)
{
    struct span typed = span_trim(span_of(text));
    if (span_starts_fold(typed, "feed:")) /* feed://host and feed:https://host, as "subscribe" links have it */
        typed = span_skip(typed, strlen("feed:"));
    const char *scheme = span_find(typed, "://") ? "" : span_starts(typed, "//") ? "http:" : "https://";
    const char *url = arena_printf(arena, "%s%.*s", scheme, SPAN_ARG(typed));
    return url_normalize(arena, url_resolve(arena, NULL, span_of(url)));
}

enum status typed_domains(struct arena *arena, const char *text, struct text_list *out)
{
    const char **domains = arena_alloc_array(arena, strlen(text) + 1, sizeof *domains);
    *out = (struct text_list){ domains, 0 };
    for (struct span rest = span_of(text); domains && rest.len;) {
        const struct span word = span_cut(&rest, ",; ");
        const char *url = typed_url(arena, span_dup(arena, word));
        if (word.len && !url)
            return status_fail(ST_INVALID, "\"%.*s\" is not a domain", SPAN_ARG(word));
        if (word.len)
            domains[out->count++] = domain_of_outlet(arena, url);
    }
    return arena_status(arena);
}
