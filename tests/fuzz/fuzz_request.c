/* A line for each of the variables that a client fills in. */
#include "app/http/client.h"
#include "app/http/cookie.h"
#include "app/http/negotiate.h"
#include "app/http/query.h"
#include "tests/fuzz/fuzz.h"

static void read_query(struct arena *arena, struct span query)
{
    const char *text = NULL;
    int64_t limit = 20;
    if (query_text(arena, query, "q", &text) == ST_OK)
        assert(!text || (*text && utf8_is_valid(span_of(text))));
    if (query_int(arena, query, "limit", 1, 100, &limit) == ST_OK)
        assert(limit >= 1 && limit <= 100);
    query_switch(arena, query, "dry_run", &(bool){ false });
}

static void negotiate(const struct gateway *gateway)
{
    struct span tags[4];
    const char *languages = gateway_variable(gateway, "HTTP_ACCEPT_LANGUAGE");
    assert(negotiate_languages(languages, tags, COUNT_OF(tags)) <= COUNT_OF(tags));
    negotiate_gzip(gateway_variable(gateway, "HTTP_ACCEPT_ENCODING"));
    negotiate_html(gateway_variable(gateway, "HTTP_ACCEPT"));
    negotiate_unchanged(gateway_variable(gateway, "HTTP_IF_NONE_MATCH"), "\"abc\"");
}

static void fuzz(struct arena *arena, struct span input)
{
    static const char *const names[] = {
        "REQUEST_METHOD",       "REQUEST_URI",          "REMOTE_ADDR",        "HTTP_X_FORWARDED_FOR",
        "HTTP_COOKIE",          "HTTP_AUTHORIZATION",   "HTTP_ACCEPT",        "HTTP_USER_AGENT",
        "HTTP_ACCEPT_ENCODING", "HTTP_ACCEPT_LANGUAGE", "HTTP_IF_NONE_MATCH",
    };
    char *variables[COUNT_OF(names) + 1] = { 0 };
    for (size_t i = 0; i < COUNT_OF(names) && input.len; i++) {
        const struct span value = span_cut(&input, "\n");
        variables[i] = arena_printf(arena, "%s=%.*s", names[i], SPAN_ARG(value));
    }
    static struct network proxy;
    static struct settings settings = { .web.proxies = { &proxy, 1 } };
    assert(network_parse(span_of("10.0.0.0/8"), &proxy));
    struct gateway gateway = { .variables = variables };
    struct request req = { .arena = arena, .settings = &settings, .base_path = "/news", .gateway = &gateway };

    request_read(&req);
    assert(!req.path.len || req.path.data[0] == '/');
    struct address peer;
    if (address_parse(span_of(gateway_variable(&gateway, "REMOTE_ADDR")), &peer))
        assert(network_list_contains(settings.web.proxies, &peer) ||
               memcmp(peer.bytes, req.client.bytes, sizeof peer.bytes) == 0);
    assert(!span_find(cookie_get(&req, "reader"), ";"));
    if (request_redirect(&req, HTTP_FOUND, span_dup(arena, request_bearer(&req))) == ST_OK)
        assert(strpbrk(buf_text(&req.headers), "\r\n") == buf_text(&req.headers) + req.headers.len - 2);
    client_is_automatic(&gateway);
    read_query(arena, req.query);
    negotiate(&gateway);
}
