#include "jobs/notify/google_account.h"

#include <inttypes.h>
#include <openssl/pem.h>
#include <stdlib.h>

#include "app/core/file.h"
#include "app/core/json.h"
#include "app/core/url.h"
#include "jobs/notify/jwt.h"
#include "jobs/notify/upload.h"

#define SCOPE "https://www.googleapis.com/auth/firebase.messaging"
#define USUAL_TOKEN_URL "https://oauth2.googleapis.com/token"
#define GRANT "grant_type=urn%3Aietf%3Aparams%3Aoauth%3Agrant-type%3Ajwt-bearer&assertion="
#define LARGEST_DOCUMENT (64 * KIB)
#define RENEWED_EARLY (5 * MINUTE)

struct google_account {
    const struct settings *settings;
    struct arena arena;
    const char *project, *email, *token_url;
    EVP_PKEY *key;
    char token[4096];
    unix_time renew_at;
};

static const char *copy_member(struct arena *arena, struct json_object *object, const char *name)
{
    const struct span text = json_span_at(object, name);
    return text.len ? span_dup(arena, text) : NULL;
}

static EVP_PKEY *read_rsa_key(struct span pem)
{
    static char no_passphrase[] = "";
    BIO *source = pem.len ? BIO_new_mem_buf(pem.data, (int)pem.len) : NULL;
    EVP_PKEY *key = source ? PEM_read_bio_PrivateKey(source, NULL, NULL, no_passphrase) : NULL;
    BIO_free(source);
    if (key && EVP_PKEY_is_a(key, "RSA"))
        return key;
    EVP_PKEY_free(key);
    return NULL;
}

static enum status read_key_file(struct google_account *account)
{
    struct span text;
    struct json_object *file = NULL;
    enum status st = file_read(&account->arena, account->settings->fcm.key_file, LARGEST_DOCUMENT, &text);
    if (st == ST_OK)
        st = file_decode_text(&account->arena, text, &text);
    if (st == ST_OK)
        st = json_read(text, &file);
    if (st != ST_OK)
        return st;
    account->project = copy_member(&account->arena, file, "project_id");
    account->email = copy_member(&account->arena, file, "client_email");
    const char *token_url = copy_member(&account->arena, file, "token_uri");
    account->token_url = token_url ? token_url : USUAL_TOKEN_URL;
    account->key = read_rsa_key(json_span_at(file, "private_key"));
    json_object_put(file);
    if (!account->project || !account->email || !account->key || !url_is_web(account->token_url))
        return status_fail(ST_INVALID,
                           "it is not a service account's key, with project_id, client_email and private_key");
    return ST_OK;
}

enum status google_account_open(const struct settings *settings, struct google_account **out)
{
    struct google_account *account = calloc(1, sizeof *account);
    if (!account)
        return status_fail(ST_NO_MEMORY, "out of memory");
    account->settings = settings;
    account->arena = arena_make(MIB);
    const enum status st = read_key_file(account);
    if (st != ST_OK) {
        google_account_free(account);
        return status_wrap(st, "fcm.key_file");
    }
    *out = account;
    return ST_OK;
}

void google_account_free(struct google_account *account)
{
    if (account) {
        EVP_PKEY_free(account->key);
        arena_free(&account->arena);
    }
    free(account);
}

const char *google_account_project(const struct google_account *account)
{
    return account->project;
}

static enum status write_grant(const struct google_account *account, struct buf *form)
{
    const unix_time now = clock_now();
    struct buf claims = buf_in(form->arena);
    buf_add_text(&claims, "{\"iss\":");
    json_add_string(&claims, account->email);
    buf_add_text(&claims, ",\"aud\":");
    json_add_string(&claims, account->token_url);
    buf_printf(&claims, ",\"scope\":\"" SCOPE "\",\"iat\":%" PRId64 ",\"exp\":%" PRId64 "}", now, now + HOUR);
    buf_add_text(form, GRANT);
    return jwt_add(form, account->key, buf_span(&claims));
}

static size_t on_reply(char *bytes, size_t size, size_t count, void *reply)
{
    buf_add(reply, bytes, size * count);
    return buf_status(reply) == ST_OK ? size * count : 0;
}

static enum status post_form(const struct google_account *account, struct span form, struct buf *reply)
{
    struct upload upload = { .body = form };
    CURL *easy = curl_easy_init();
    CURLcode result = CURLE_OUT_OF_MEMORY;
    if (easy && upload_attach(easy, &upload, account->settings) &&
        curl_easy_setopt(easy, CURLOPT_URL, account->token_url) == CURLE_OK) {
        curl_easy_setopt(easy, CURLOPT_POST, 1L);
        curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE, (long)form.len);
        curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_reply);
        curl_easy_setopt(easy, CURLOPT_WRITEDATA, reply);
        result = curl_easy_perform(easy);
    }
    curl_easy_cleanup(easy);
    return result == CURLE_OK ? ST_OK : status_fail(ST_UNAVAILABLE, "%s", curl_easy_strerror(result));
}

static bool fits_a_header(struct span text)
{
    for (size_t i = 0; i < text.len; i++)
        if (text.data[i] <= ' ' || text.data[i] > '~')
            return false;
    return text.len > 0;
}

static enum status keep_token(struct google_account *account, struct arena *arena, struct span text)
{
    struct json_object *reply = NULL;
    if (json_read(text, &reply) != ST_OK)
        return status_fail(ST_UNAVAILABLE, "the reply is not JSON");
    const struct span token = span_of(copy_member(arena, reply, "access_token"));
    const char *error = copy_member(arena, reply, "error");
    const int64_t seconds = json_object_get_int(json_object_object_get(reply, "expires_in"));
    json_object_put(reply);
    if (!fits_a_header(token) || token.len >= sizeof account->token)
        return status_fail(ST_UNAVAILABLE, "%s", error ? error : "the reply has none");
    memcpy(account->token, token.data, token.len + 1);
    account->renew_at = clock_now() + (seconds > 2 * RENEWED_EARLY ? seconds - RENEWED_EARLY : seconds / 2);
    return ST_OK;
}

enum status google_account_token(struct google_account *account, const char **token)
{
    *token = account->token;
    if (clock_now() < account->renew_at)
        return ST_OK;
    struct arena arena = arena_make(4 * LARGEST_DOCUMENT);
    struct buf form = buf_in(&arena);
    struct buf reply = buf_in(&arena);
    enum status st = write_grant(account, &form);
    if (st == ST_OK)
        st = post_form(account, buf_span(&form), &reply);
    if (st == ST_OK)
        st = keep_token(account, &arena, buf_span(&reply));
    arena_free(&arena);
    return st == ST_OK ? ST_OK : status_wrap(st, "no access token from Google");
}

void google_account_drop_token(struct google_account *account)
{
    account->renew_at = 0;
}
