#include "app/http/client.h"

#include "app/core/crypto.h"

#define FORWARDED_FOR "HTTP_X_FORWARDED_FOR"

enum { LONGEST_AGENT = 512 };

/* Takes the last entry of a list, with or without a port. */
static bool take_last_address(struct span *list, struct address *out)
{
    const char *comma = list->len ? memrchr(list->data, ',', list->len) : NULL;
    const size_t start = comma ? (size_t)(comma - list->data) + 1 : 0;
    const struct span entry = span_trim(span_skip(*list, start));
    list->len = comma ? start - 1 : 0;
    struct network place;
    if (span_find(entry, "/") || !network_parse(entry, &place))
        return false;
    *out = place.base;
    out->port = 0;
    return true;
}

struct address client_address(const struct gateway *gateway, struct network_list proxies)
{
    struct address address = { { 0 }, 0 };
    if (!address_parse(span_of(gateway_variable(gateway, "REMOTE_ADDR")), &address))
        return (struct address){ { 0 }, 0 };
    /* lighttpd gives a client's own X_Forwarded_For the same name, and then we cannot tell which is the proxy's. */
    if (!proxies.count || gateway_variable_count(gateway, FORWARDED_FOR) != 1)
        return address;
    struct span list = span_of(gateway_variable(gateway, FORWARDED_FOR));
    while (network_list_contains(proxies, &address) && take_last_address(&list, &address))
        continue;
    return address;
}

uint64_t client_hash(struct address address, uint64_t seed)
{
    const size_t len = address_is_ipv4(&address) ? sizeof address.bytes : sizeof address.bytes / 2;
    return hash_quick((struct span){ (const char *)address.bytes, len }, seed);
}

static bool mentions_any(const char *header, const char *const *words, size_t count)
{
    char lower[LONGEST_AGENT + 1];
    size_t len = 0;
    for (; header && header[len] && len < LONGEST_AGENT; len++)
        lower[len] = ascii_lower(header[len]);
    lower[len] = '\0';
    for (size_t i = 0; len && i < count; i++)
        if (strstr(lower, words[i]))
            return true;
    return false;
}

bool client_is_automatic(const struct gateway *gateway)
{
    static const char *const purpose_headers[] = { "HTTP_SEC_PURPOSE", "HTTP_PURPOSE", "HTTP_X_PURPOSE", "HTTP_X_MOZ" };
    static const char *const purposes[] = { "prefetch", "preview", "prerender" };
    /* A robot's name nearly always has one of these, or the address of a page about it. */
    static const char *const robots[] = { "bot",         "crawl",     "spider",  "slurp",   "preview",
                                          "externalhit", "whatsapp/", "http://", "https://" };
    /* A make of phone, and what fetches a mail's pictures when a person opens it. */
    static const char *const people[] = { "cubot", "yahoomailproxy" };
    for (size_t i = 0; i < COUNT_OF(purpose_headers); i++)
        if (mentions_any(gateway_variable(gateway, purpose_headers[i]), purposes, COUNT_OF(purposes)))
            return true;
    const char *agent = gateway_variable(gateway, "HTTP_USER_AGENT");
    return mentions_any(agent, robots, COUNT_OF(robots)) && !mentions_any(agent, people, COUNT_OF(people));
}
