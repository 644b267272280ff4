#include "jobs/upkeep/caller.h"

#include "app/core/version.h"
#include "jobs/fetch/guard.h"
#include "jobs/fetch/trust.h"

enum { TIMEOUT_MS = 15000 };

struct exchange {
    struct buf body;
    unix_time date;
    bool is_from_cache;
};

static size_t on_body(char *bytes, size_t size, size_t count, void *context)
{
    struct buf *body = context;
    if (body->len < MIB)
        buf_add(body, bytes, size * count);
    return size * count;
}

static size_t on_header(char *bytes, size_t size, size_t count, void *context)
{
    struct exchange *exchange = context;
    struct span value = { bytes, size * count };
    const struct span name = span_cut(&value, ":");
    const char *date = span_is_fold(name, "Date") ? span_dup(exchange->body.arena, span_trim(value)) : NULL;
    if (date)
        exchange->date = curl_getdate(date, NULL);
    exchange->is_from_cache = exchange->is_from_cache || span_is_fold(name, "Age");
    return size * count;
}

static bool set_options(CURL *easy, const struct settings *settings, const char *url, struct exchange *exchange)
{
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, (long)TIMEOUT_MS);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, &exchange->body);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, exchange);
    return curl_easy_setopt(easy, CURLOPT_URL, url) == CURLE_OK &&
           curl_easy_setopt(easy, CURLOPT_USERAGENT, "Tidings/" TIDINGS_VERSION " (doctor)") == CURLE_OK &&
           curl_easy_setopt(easy, CURLOPT_PROXY, "") == CURLE_OK && trust_set(easy, settings->fetch.ca_file);
}

static enum status perform(CURL *easy, struct exchange *exchange, struct caller_answer *out)
{
    char error[CURL_ERROR_SIZE] = "";
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, error);
    const unix_time asked_at = clock_now();
    const CURLcode result = curl_easy_perform(easy);
    const unix_time answered_at = clock_now();
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, NULL);
    if (result != CURLE_OK)
        return status_fail(result == CURLE_PEER_FAILED_VERIFICATION ? ST_INVALID : ST_UNAVAILABLE, "%s",
                           error[0] ? error : curl_easy_strerror(result));

    struct arena *arena = exchange->body.arena;
    const char *type = NULL;
    const char *location = NULL;
    curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &out->code);
    curl_easy_getinfo(easy, CURLINFO_CONTENT_TYPE, &type);
    curl_easy_getinfo(easy, CURLINFO_REDIRECT_URL, &location);
    out->type = span_of(arena_strdup(arena, type));
    out->location = arena_strdup(arena, location);
    out->body = buf_span(&exchange->body);
    const unix_time date = exchange->date;
    if (date > 0 && !exchange->is_from_cache && (date < asked_at || date > answered_at))
        out->clock_ahead = date - (date < asked_at ? asked_at : answered_at);
    return arena_status(arena);
}

enum status caller_get(struct arena *arena, const struct settings *settings, const char *url, const char *header,
                       struct caller_answer *out)
{
    *out = (struct caller_answer){ .type = span_of(NULL), .body = span_of(NULL) };
    enum status st = url ? guard_check_url(&settings->fetch, url) : ST_NO_MEMORY;
    if (st != ST_OK)
        return st;
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        return status_fail(ST_FAILED, "libcurl cannot start");
    struct exchange exchange = { .body = buf_in(arena) };
    struct curl_slist headers = { arena_strdup(arena, header), NULL };
    CURL *easy = curl_easy_init();
    st = easy && set_options(easy, settings, url, &exchange) ? ST_OK : ST_NO_MEMORY;
    if (st == ST_OK) {
        curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers.data ? &headers : NULL);
        st = perform(easy, &exchange, out);
    }
    curl_easy_cleanup(easy);
    curl_global_cleanup();
    return st;
}
