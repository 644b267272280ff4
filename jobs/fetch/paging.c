#include "jobs/fetch/paging.h"

#include <inttypes.h>

#include "app/core/scan.h"
#include "app/core/url.h"
#include "jobs/fetch/link_header.h"

/* Its `data` is NULL if the address has no such parameter. */
static struct span parameter_of(const char *url, const char *name)
{
    for (struct span query = url_split(span_of(url)).query; query.len;) {
        struct span value = span_cut(&query, "&");
        if (span_is(span_cut(&value, "="), name))
            return value;
    }
    return (struct span){ 0 };
}

static const char *with_parameter(struct arena *arena, const char *url, const char *name, const char *value)
{
    struct span rest = span_of(url);
    struct buf out = buf_in(arena);
    buf_add_span(&out, span_cut(&rest, "?#"));
    buf_add_char(&out, '?');
    for (struct span query = url_split(span_of(url)).query; query.len;) {
        const struct span pair = span_cut(&query, "&");
        if (pair.len && !span_is(scan_head(pair, scan_offset_of_char(pair, '=')), name))
            buf_printf(&out, "%.*s&", SPAN_ARG(pair));
    }
    buf_printf(&out, "%s=", name);
    url_add_encoded(&out, span_of(value));
    return url_normalize(arena, buf_text(&out));
}

const char *paging_first(struct arena *arena, const struct recipe *recipe, const char *url)
{
    const bool lacks_embed = recipe->fields[RECIPE_PRESET] && !parameter_of(url, "_embed").data;
    const char *embedding = lacks_embed ? with_parameter(arena, url, "_embed", "1") : NULL;
    return embedding ? embedding : url;
}

/* A parameter counts pages from 1, unless its name says that it counts items from 0. */
static const char *count_on(struct arena *arena, const char *url, const char *name, size_t items)
{
    static const char *const offsets[] = { "start", "skip", "from" };
    const bool is_offset = span_find_fold(span_of(name), "offset") || SPAN_IN(span_of(name), offsets);
    int64_t number = is_offset ? 0 : 1;
    span_to_int(parameter_of(url, name), 0, INT32_MAX, &number);
    return with_parameter(arena, url, name, arena_printf(arena, "%" PRId64, number + (is_offset ? (int64_t)items : 1)));
}

const char *paging_next(struct arena *arena, const struct recipe *recipe, const struct fetch_reply *reply,
                        const struct feed *page)
{
    const char *parameter = recipe->fields[RECIPE_PAGE_PARAM];
    const bool by_field = recipe->fields[RECIPE_NEXT] != NULL;
    if (parameter && !by_field)
        return count_on(arena, reply->url, parameter, page->count);
    if (parameter && page->next && !url_is_web(page->next))
        return with_parameter(arena, reply->url, parameter, page->next);
    struct span next = by_field ? span_of(NULL) : link_header_find(reply->links, "next");
    if (!next.len)
        next = span_of(page->next);
    return next.len ? url_normalize(arena, url_resolve(arena, reply->url, next)) : NULL;
}
