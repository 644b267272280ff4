#include "jobs/thumbs/bucket.h"

#include <curl/curl.h>
#include <stdlib.h>

#include "app/core/crypto.h"
#include "app/core/encoding.h"
#include "jobs/fetch/trust.h"

enum {
    /* A picture's three requests, each tried twice, must fit in the minute for which a transaction may sit idle. */
    TIMEOUT_MS = 9000,
    TRIES = 2,
    REPLY_KEPT = 1024,
};

struct bucket {
    const struct settings *settings;
    CURL *easy; /* kept for its connection */
};

struct exchange {
    const char *method;
    const char *key;
    struct span body;
    long code;
    struct buf reply;
};

enum status bucket_open(const struct settings *settings, struct bucket **out)
{
    if (!settings->s3.access_key || !settings->s3.secret_key || !settings->s3.region)
        return status_fail(ST_UNAVAILABLE, "s3.url is set, so s3.access_key, s3.secret_key and s3.region must be too");
    struct bucket *bucket = malloc(sizeof *bucket);
    if (!bucket || curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
        free(bucket);
        return status_fail(ST_FAILED, "libcurl cannot start");
    }
    *bucket = (struct bucket){ settings, curl_easy_init() };
    if (!bucket->easy) {
        bucket_close(bucket);
        return ST_NO_MEMORY;
    }
    *out = bucket;
    return ST_OK;
}

void bucket_close(struct bucket *bucket)
{
    if (!bucket)
        return;
    curl_easy_cleanup(bucket->easy);
    curl_global_cleanup();
    free(bucket);
}

static size_t on_reply(char *bytes, size_t size, size_t count, void *context)
{
    struct buf *reply = context;
    const size_t room = REPLY_KEPT - 1 - reply->len;
    buf_add(reply, bytes, size * count < room ? size * count : room);
    return size * count;
}

/* AWS wants the body's hash on every request, and libcurl signs it only if we supply it. */
static struct curl_slist *make_headers(struct arena *arena, struct span body)
{
    const struct digest digest = digest_sha256(body);
    struct buf hash = buf_in(arena);
    buf_add_text(&hash, "x-amz-content-sha256: ");
    hex_add(&hash, DIGEST_SPAN(digest));
    const char *const lines[] = { buf_text(&hash), "Content-Type: image/jpeg",
                                  "Cache-Control: public, max-age=31536000, immutable" };
    struct curl_slist *headers = NULL;
    for (size_t i = 0; i < (body.len ? COUNT_OF(lines) : 1); i++) {
        struct curl_slist *longer = lines[i] ? curl_slist_append(headers, lines[i]) : NULL;
        if (!longer) {
            curl_slist_free_all(headers);
            return NULL;
        }
        headers = longer;
    }
    return headers;
}

static bool set_options(const struct bucket *bucket, struct arena *arena, struct exchange *exchange)
{
    CURL *easy = bucket->easy;
    const struct s3_settings *s3 = &bucket->settings->s3;
    const char *url = arena_printf(arena, "%s/%s", s3->url, exchange->key);
    const char *scope = arena_printf(arena, "aws:amz:%s:s3", s3->region);
    curl_easy_reset(easy);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, (long)TIMEOUT_MS);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_reply);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, &exchange->reply);
    if (exchange->body.len) {
        curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE, (long)exchange->body.len);
        curl_easy_setopt(easy, CURLOPT_POSTFIELDS, exchange->body.data);
    }
    return url && scope && curl_easy_setopt(easy, CURLOPT_URL, url) == CURLE_OK &&
           curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, exchange->method) == CURLE_OK &&
           curl_easy_setopt(easy, CURLOPT_PROXY, "") == CURLE_OK &&
           curl_easy_setopt(easy, CURLOPT_AWS_SIGV4, scope) == CURLE_OK &&
           curl_easy_setopt(easy, CURLOPT_USERNAME, s3->access_key) == CURLE_OK &&
           curl_easy_setopt(easy, CURLOPT_PASSWORD, s3->secret_key) == CURLE_OK &&
           trust_set(easy, bucket->settings->fetch.ca_file);
}

static enum status send_once(const struct bucket *bucket, struct arena *arena, struct exchange *exchange)
{
    struct curl_slist *headers = set_options(bucket, arena, exchange) ? make_headers(arena, exchange->body) : NULL;
    if (!headers)
        return ST_NO_MEMORY;
    buf_clear(&exchange->reply);
    curl_easy_setopt(bucket->easy, CURLOPT_HTTPHEADER, headers);
    const CURLcode result = curl_easy_perform(bucket->easy);
    curl_easy_getinfo(bucket->easy, CURLINFO_RESPONSE_CODE, &exchange->code);
    curl_slist_free_all(headers);
    if (result != CURLE_OK)
        return status_fail(ST_UNAVAILABLE, "S3 (s3.url) does not answer: %s", curl_easy_strerror(result));
    return ST_OK;
}

/* "SignatureDoesNotMatch", from an error's XML. */
static struct span error_code(struct span reply)
{
    const char *start = span_find(reply, "<Code>");
    const struct span rest = span_skip(reply, start ? (size_t)(start - reply.data) + strlen("<Code>") : reply.len);
    size_t len = 0;
    while (len < rest.len && ascii_is_alnum(rest.data[len]))
        len++;
    return (struct span){ rest.data, len };
}

static const char *advice_on(long code)
{
    if (code == 401 || code == 403)
        return "; check s3.access_key, s3.secret_key, the key's rights and this machine's clock";
    return code < 500 ? "; check s3.url and s3.region" : "";
}

static enum status ask(struct bucket *bucket, struct arena *arena, const char *method, const char *key,
                       struct span body)
{
    char storage[REPLY_KEPT];
    struct exchange exchange = { method, key, body, .reply = buf_over(storage, sizeof storage) };
    enum status st = send_once(bucket, arena, &exchange);
    for (int tries = 1; st == ST_OK && exchange.code >= 500 && tries < TRIES; tries++) /* routine on AWS */
        st = send_once(bucket, arena, &exchange);
    const struct span error = error_code(buf_span(&exchange.reply));
    if (st != ST_OK || exchange.code / 100 == 2 || (!body.len && span_is(error, "NoSuchKey")))
        return st;
    return status_fail(ST_UNAVAILABLE, "S3 refused a %s with HTTP %ld%s%.*s%s", method, exchange.code,
                       error.len ? " " : "", SPAN_ARG(error), advice_on(exchange.code));
}

enum status bucket_put(struct bucket *bucket, struct arena *arena, const char *key, struct span bytes)
{
    return ask(bucket, arena, "PUT", key, bytes);
}

enum status bucket_delete(struct bucket *bucket, struct arena *arena, const char *key)
{
    return ask(bucket, arena, "DELETE", key, span_of(NULL));
}
