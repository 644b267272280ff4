#include "app/http/negotiate.h"

/* Weights are in thousandths. */
enum { UNLISTED = -1, FULL_WEIGHT = 1000 };

/* One that is malformed refuses: the plain form is always safe. */
static int read_weight(struct span text)
{
    const struct span whole = span_cut(&text, ".");
    if (!span_is(whole, "0"))
        return span_is(whole, "1") ? FULL_WEIGHT : 0;
    int weight = 0;
    for (size_t i = 0; i < 3; i++) {
        if (i < text.len && !ascii_is_digit(text.data[i]))
            return 0;
        weight = 10 * weight + (i < text.len ? text.data[i] - '0' : 0);
    }
    return weight;
}

/* One entry of a list: "en;q=0.8". */
static int weight_of_entry(struct span entry)
{
    for (span_cut(&entry, ";"); entry.len;) {
        struct span value = span_cut(&entry, ";");
        if (span_is_fold(span_trim(span_cut(&value, "=")), "q"))
            return read_weight(span_trim(value));
    }
    return FULL_WEIGHT;
}

static struct span name_of_entry(struct span entry)
{
    return span_trim(span_cut(&entry, ";"));
}

static int weight_of(const char *header, const char *name)
{
    for (struct span rest = span_of(header); rest.len;) {
        const struct span entry = span_cut(&rest, ",");
        if (span_is_fold(name_of_entry(entry), name))
            return weight_of_entry(entry);
    }
    return UNLISTED;
}

/* The weight of the first of `names` that is listed; they go from the most specific to the least, and end in NULL. */
static int weight_of_first(const char *header, const char *const *names)
{
    int weight = UNLISTED;
    for (; *names && weight == UNLISTED; names++)
        weight = weight_of(header, *names);
    return weight;
}

bool negotiate_gzip(const char *accept_encoding)
{
    static const char *const gzip[] = { "gzip", "x-gzip", "*", NULL };
    static const char *const plain[] = { "identity", "*", NULL };
    const int weight = weight_of_first(accept_encoding, gzip);
    return weight > 0 && weight >= weight_of_first(accept_encoding, plain);
}

bool negotiate_html(const char *accept)
{
    static const char *const html[] = { "text/html", "text/*", "*/*", NULL };
    static const char *const json[] = { "application/problem+json", "application/json", "application/*", "*/*", NULL };
    const int weight = weight_of_first(accept, html);
    return weight > 0 && weight > weight_of_first(accept, json);
}

size_t negotiate_languages(const char *accept_language, struct span *tags, size_t most)
{
    size_t count = 0;
    for (struct span rest = span_of(accept_language); rest.len && count < most;) {
        const struct span entry = span_cut(&rest, ",");
        const int weight = weight_of_entry(entry);
        if (!weight)
            continue;
        size_t at = count++;
        for (; at > 0 && weight_of_entry(tags[at - 1]) < weight; at--)
            tags[at] = tags[at - 1];
        tags[at] = entry;
    }
    for (size_t i = 0; i < count; i++)
        tags[i] = name_of_entry(tags[i]);
    return count;
}

bool negotiate_unchanged(const char *if_none_match, const char *etag)
{
    struct span rest = span_trim(span_of(if_none_match));
    if (span_is(rest, "*"))
        return true;
    while (rest.len) {
        const struct span tag = span_trim(span_cut(&rest, ","));
        if (span_is(span_skip(tag, span_starts(tag, "W/") ? 2 : 0), etag))
            return true;
    }
    return false;
}
