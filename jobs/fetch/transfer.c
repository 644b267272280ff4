#include "jobs/fetch/transfer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "app/core/gzip.h"
#include "app/core/url.h"
#include "jobs/fetch/guard.h"
#include "jobs/fetch/origin.h"
#include "jobs/fetch/trust.h"

#define HEADER_MEMORY (2 * MIB)
#define HEADER_BYTES (256 * KIB)   /* libcurl keeps every header, and before 8.3 took any number */
#define ERROR_PAGE_KEPT (64 * KIB) /* enough to recognise a bot check */

enum { LONGEST_VALIDATOR = 1024 };

static void record_failure(struct transfer *transfer, enum status st)
{
    if (transfer->st != ST_OK || st == ST_OK)
        return;
    transfer->st = st;
    snprintf(transfer->cause, sizeof transfer->cause, "%s", status_cause(st));
}

static enum status too_large(const struct fetch_settings *settings)
{
    return status_fail(ST_TOO_LARGE, "larger than %" PRId64 " KB (fetch.max_size)", settings->max_bytes / (int64_t)KIB);
}

static curl_socket_t on_connect(void *context, curlsocktype purpose, struct curl_sockaddr *peer)
{
    struct transfer *transfer = context;
    struct address address;
    if (purpose != CURLSOCKTYPE_IPCXN || !address_from_socket(&peer->addr, peer->addrlen, &address) ||
        !guard_allows(transfer->settings, &address)) {
        transfer->refused = true;
        return CURL_SOCKET_BAD;
    }
    return socket(peer->family, peer->socktype | SOCK_CLOEXEC, peer->protocol);
}

static void join_header(struct buf *joined, char separator, struct span value)
{
    if (joined->len)
        buf_add_char(joined, separator);
    buf_add_span(joined, value);
}

static void keep_header(struct transfer *transfer, struct span name, struct span value)
{
    struct transfer_headers *headers = &transfer->headers;
    const struct {
        const char *name;
        const char **field;
    } wanted[] = {
        { "content-type", &headers->content_type },   { "etag", &headers->etag },
        { "last-modified", &headers->last_modified }, { "location", &headers->location },
        { "retry-after", &headers->retry_after },     { "date", &headers->date },
    };
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        if (span_is_fold(name, wanted[i].name))
            *wanted[i].field = span_dup(&transfer->arena, value);
    if (span_is_fold(name, "link"))
        join_header(&headers->links, ',', value);
    else if (span_is_fold(name, "x-robots-tag"))
        join_header(&headers->robots_tag, '\n', value);
}

static size_t on_header(char *bytes, size_t size, size_t count, void *context)
{
    struct transfer *transfer = context;
    struct span value = { bytes, size * count };
    transfer->header_bytes += value.len;
    if (span_starts(value, "HTTP/")) { /* a new reply: what a 103 or a redirect said is over */
        transfer->headers =
            (struct transfer_headers){ .links = buf_in(&transfer->arena), .robots_tag = buf_in(&transfer->arena) };
        span_cut(&value, " ");
        value = span_trim(value);
        span_to_int(span_cut(&value, " "), 100, 999, &transfer->code);
        return size * count;
    }
    const struct span name = span_cut(&value, ":");
    keep_header(transfer, name, span_trim(value));
    if (transfer->header_bytes > HEADER_BYTES || transfer->arena.failed)
        record_failure(transfer,
                       status_fail(ST_TOO_LARGE, "the reply's headers are larger than %zu KB", HEADER_BYTES / KIB));
    return transfer->st == ST_OK ? size * count : 0;
}

static bool is_success(int64_t code)
{
    return code / 100 == 2;
}

static size_t on_body(char *bytes, size_t size, size_t count, void *context)
{
    struct transfer *transfer = context;
    const struct span chunk = { bytes, size * count };
    if (!is_success(transfer->code) && transfer->body.size >= ERROR_PAGE_KEPT)
        return 0;
    /* libcurl has already expanded these bytes, so a compression bomb ends here. */
    if (is_success(transfer->code) && chunk.len > (size_t)transfer->settings->max_bytes - transfer->body.size)
        record_failure(transfer, too_large(transfer->settings));
    else
        record_failure(transfer, spool_add(&transfer->body, chunk));
    return transfer->st == ST_OK ? chunk.len : 0;
}

static bool add_header_line(struct transfer *transfer, const char *line)
{
    struct curl_slist *headers = line ? curl_slist_append(transfer->request_headers, line) : NULL;
    if (headers)
        transfer->request_headers = headers;
    return headers != NULL;
}

static bool add_request_header(struct transfer *transfer, const char *name, const char *value)
{
    return !value || add_header_line(transfer, arena_printf(&transfer->arena, "%s: %s", name, value));
}

static bool set_headers(struct transfer *transfer, const struct fetch_request *request)
{
    const bool added = (!request->secret_header || add_header_line(transfer, request->secret_header)) &&
                       add_request_header(transfer, "Accept", request->accept) &&
                       add_request_header(transfer, "If-None-Match", request->etag) &&
                       add_request_header(transfer, "If-Modified-Since", request->last_modified);
    if (!added)
        return false;
    transfer->open_headers = request->secret_header ? transfer->request_headers->next : transfer->request_headers;
    return curl_easy_setopt(transfer->easy, CURLOPT_HTTPHEADER, transfer->request_headers) == CURLE_OK;
}

static bool set_options(struct transfer *transfer, const char *user_agent, const struct fetch_request *request)
{
    CURL *easy = transfer->easy;
    curl_easy_setopt(easy, CURLOPT_PRIVATE, transfer);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, on_connect);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
#if CURL_AT_LEAST_VERSION(7, 87, 0)
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L); /* or a DNS look-up that hangs would stall every transfer */
#endif
    /* Through a proxy from the environment, the guard would see only the proxy's address. */
    return curl_easy_setopt(easy, CURLOPT_PROXY, "") == CURLE_OK &&
           curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, "") == CURLE_OK &&
           curl_easy_setopt(easy, CURLOPT_USERAGENT, user_agent) == CURLE_OK &&
           trust_set(easy, transfer->settings->ca_file) && set_headers(transfer, request) &&
           (!request->form || curl_easy_setopt(easy, CURLOPT_COPYPOSTFIELDS, request->form) == CURLE_OK);
}

static enum status aim_at(struct transfer *transfer, const char *url)
{
    const enum status st = guard_check_url(transfer->settings, url);
    if (st != ST_OK)
        return st;
    transfer->url = url;
    transfer->code = 0;
    transfer->refused = false;
    spool_clear(&transfer->body);
    /* The time limit is for the whole chain of redirects. */
    const int64_t left_ms = transfer->started_ms + transfer->settings->timeout_ms - clock_ms();
    curl_easy_setopt(transfer->easy, CURLOPT_TIMEOUT_MS, (long)(left_ms > 0 ? left_ms : 1));
    if (curl_easy_setopt(transfer->easy, CURLOPT_URL, url) != CURLE_OK)
        return status_fail(ST_NO_MEMORY, "out of memory");
    return ST_OK;
}

struct transfer *transfer_create(const struct fetch_settings *settings, const char *user_agent, size_t *memory_budget,
                                 const struct fetch_request *request)
{
    struct transfer *transfer = malloc(sizeof *transfer);
    if (!transfer)
        return NULL;
    *transfer = (struct transfer){
        .started_ms = clock_ms(),
        .settings = settings,
        .stay = request->stay,
        .arena = arena_make(HEADER_MEMORY),
        .easy = curl_easy_init(),
        .body = spool_make(memory_budget),
    };
    transfer->url = arena_strdup(&transfer->arena, request->url);
    if (!transfer->url || !transfer->easy || !set_options(transfer, user_agent, request)) {
        transfer_free(transfer);
        return NULL;
    }
    record_failure(transfer, aim_at(transfer, transfer->url));
    return transfer;
}

static enum status explain(const struct transfer *transfer, CURLcode code)
{
    switch (code) {
    case CURLE_COULDNT_RESOLVE_HOST:
        return status_fail(ST_UNAVAILABLE, "no such host: its name is not in the DNS");
    case CURLE_COULDNT_CONNECT:
        if (transfer->refused)
            return guard_refusal(transfer->settings);
        return status_fail(ST_UNAVAILABLE, "cannot connect: the server is down, or refuses connections");
    case CURLE_OPERATION_TIMEDOUT:
        return status_fail(ST_UNAVAILABLE, "timed out: %s in %g seconds (fetch.timeout)",
                           transfer->code ? "the reply did not finish" : "no answer",
                           (double)transfer->settings->timeout_ms / 1000);
    case CURLE_PEER_FAILED_VERIFICATION:
        return status_fail(ST_UNAVAILABLE, "its TLS certificate has expired, is not trusted or is for another name");
    case CURLE_SSL_CONNECT_ERROR:
        return status_fail(ST_UNAVAILABLE, "no secure connection could be agreed with the server");
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_RECV_ERROR:
    case CURLE_SEND_ERROR:
        return status_fail(ST_UNAVAILABLE, "the server hung up before its reply was complete");
    case CURLE_BAD_CONTENT_ENCODING:
        return status_fail(ST_INVALID, "the reply's compression is damaged or unknown");
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_WEIRD_SERVER_REPLY:
        return status_fail(ST_INVALID, "the reply is not HTTP");
    default:
        return status_fail(ST_UNAVAILABLE, "%s", curl_easy_strerror(code));
    }
}

static enum status follow_redirect(struct transfer *transfer)
{
    if (!transfer->stay && transfer->redirects++ == transfer->settings->max_redirects)
        return status_fail(ST_INVALID, "more than %" PRId64 " redirects (fetch.max_redirects)",
                           transfer->settings->max_redirects);
    const char *target = url_normalize(
        &transfer->arena, url_resolve(&transfer->arena, transfer->url, span_of(transfer->headers.location)));
    if (!target)
        return status_fail(ST_DENIED, "redirected to something other than an http or https address");
    if (transfer->stay) {
        transfer->redirect_to = target;
        return ST_OK;
    }
    if (!origin_is_same(transfer->url, target))
        curl_easy_setopt(transfer->easy, CURLOPT_HTTPHEADER, transfer->open_headers);
    transfer->detoured = transfer->detoured || (transfer->code != 301 && transfer->code != 308);
    if (!transfer->detoured)
        transfer->moved_to = target;
    return aim_at(transfer, target);
}

bool transfer_advance(struct transfer *transfer, CURLcode code)
{
    const int64_t http = transfer->code;
    /* What an error or a redirect has to say is in its headers, so a body that fails or is cut short does no harm. */
    if (code != CURLE_OK && http < 300)
        record_failure(transfer, explain(transfer, code));
    const bool is_redirect = http == 301 || http == 302 || http == 303 || http == 307 || http == 308;
    if (transfer->st != ST_OK || !is_redirect || text_is_empty(transfer->headers.location))
        return false;
    record_failure(transfer, follow_redirect(transfer));
    return transfer->st == ST_OK && !transfer->stay;
}

/* A validator is sent back as it came, so it must be fit for a header, and for the database. */
static const char *usable_validator(struct arena *arena, const char *value)
{
    const struct span text = span_of(value);
    for (size_t i = 0; i < text.len; i++)
        if (text.data[i] < ' ' || text.data[i] > '~')
            return NULL;
    return text.len && text.len <= LONGEST_VALIDATOR ? span_dup(arena, text) : NULL;
}

static int64_t retry_after_seconds(const struct transfer_headers *headers)
{
    int64_t seconds = 0;
    if (!headers->retry_after || span_to_int(span_of(headers->retry_after), 0, INT64_MAX, &seconds))
        return headers->retry_after ? seconds : -1;
    /* A date is counted from the server's own clock, which may be wrong. */
    const time_t until = curl_getdate(headers->retry_after, NULL);
    const time_t its_now = headers->date ? curl_getdate(headers->date, NULL) : -1;
    seconds = until - (its_now < 0 ? clock_now() : its_now);
    return until < 0 ? -1 : seconds > 0 ? seconds : 0;
}

static enum status read_body(const struct transfer *transfer, struct arena *arena, struct span *out)
{
    enum status st = spool_read(&transfer->body, arena, out);
    if (st == ST_OK && is_success(transfer->code) && gzip_is_compressed(*out)) /* a .gz file, or gzip twice over */
        st = gzip_expand(arena, *out, (size_t)transfer->settings->max_bytes, out);
    return st == ST_TOO_LARGE ? too_large(transfer->settings) : st;
}

static const char *copy_joined(struct arena *arena, const struct buf *joined)
{
    return joined->len ? span_dup(arena, buf_span(joined)) : NULL;
}

void transfer_read_reply(const struct transfer *transfer, struct arena *arena, struct fetch_reply *out)
{
    *out = (struct fetch_reply){
        .st = transfer->st,
        .cause = arena_strdup(arena, transfer->cause),
        .url = arena_strdup(arena, transfer->url),
        .moved_to = arena_strdup(arena, transfer->moved_to),
        .code = (int)transfer->code,
        .content_type = arena_strdup(arena, transfer->headers.content_type),
        .etag = usable_validator(arena, transfer->headers.etag),
        .last_modified = usable_validator(arena, transfer->headers.last_modified),
        .links = copy_joined(arena, &transfer->headers.links),
        .robots_tag = copy_joined(arena, &transfer->headers.robots_tag),
        .redirect_to = arena_strdup(arena, transfer->redirect_to),
        .retry_after = retry_after_seconds(&transfer->headers),
        .body = span_of(NULL),
    };
    if (out->st != ST_OK)
        return;
    out->st = read_body(transfer, arena, &out->body);
    out->cause = out->st == ST_OK ? NULL : arena_strdup(arena, status_cause(out->st));
}

void transfer_free(struct transfer *transfer)
{
    curl_easy_cleanup(transfer->easy);
    curl_slist_free_all(transfer->request_headers);
    spool_clear(&transfer->body);
    arena_free(&transfer->arena);
    free(transfer);
}
