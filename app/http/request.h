/* request.h - what a handler is given, and where it drafts its reply.
 *
 * Handlers free nothing and send nothing: they describe the reply, fill `body` and return a status. If that is not
 * ST_OK, the draft is dropped and an error is sent in its place. */
#ifndef TIDINGS_HTTP_REQUEST_H
#define TIDINGS_HTTP_REQUEST_H

#include "app/core/settings.h"
#include "app/http/form.h"
#include "app/http/gateway.h"
#include "app/http/geo.h"
#include "app/store/member.h"
#include "app/store/stores.h"

#define TYPE_HTML "text/html; charset=utf-8"
#define TYPE_JSON "application/json"

#define CACHE_NEVER "no-store"
#define CACHE_BRIEFLY "public, max-age=5, stale-if-error=600"
#define CACHE_PRIVATELY "private, max-age=5" /* for a reply that depends on who asks */

enum http_method { HTTP_GET, HTTP_HEAD, HTTP_POST, HTTP_PUT, HTTP_PATCH, HTTP_DELETE, HTTP_OPTIONS, HTTP_OTHER };

enum http_status {
    HTTP_OK = 200,
    HTTP_CREATED = 201,
    HTTP_ACCEPTED = 202,
    HTTP_NO_CONTENT = 204,
    HTTP_MOVED = 301,
    HTTP_FOUND = 302,
    HTTP_SEE_OTHER = 303,
    HTTP_NOT_MODIFIED = 304,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_METHOD_NOT_ALLOWED = 405,
    HTTP_NOT_ACCEPTABLE = 406,
    HTTP_CONFLICT = 409,
    HTTP_GONE = 410,
    HTTP_CONTENT_TOO_LARGE = 413,
    HTTP_URI_TOO_LONG = 414,
    HTTP_UNSUPPORTED_TYPE = 415,
    HTTP_UNPROCESSABLE = 422,
    HTTP_TOO_MANY_REQUESTS = 429,
    HTTP_INTERNAL_ERROR = 500,
    HTTP_UNAVAILABLE = 503,
};

/* A finished reply; see reply.h. */
struct reply {
    enum http_status status;
    struct span headers; /* whole lines; all but Status, ETag, Content-Encoding and Content-Length */
    struct span body;
    bool gzipped;
    uint64_t etag; /* a hash of the plain body; 0 for a reply that is not to be stored */
};

/* What rate_limit_check() leaves for rate_limit_report(). */
struct rate_report {
    struct rate_bucket *bucket;
    const char *key;
    int64_t rate;
    int64_t count; /* 0 if there is nothing to report */
};

struct request {
    struct arena *arena;
    struct stores *stores;
    struct page_store *pages;
    const struct geo *geo;
    const struct settings *settings;
    const char *base_path; /* the path of site.url: "" or "/news" */

    struct gateway *gateway;
    const char *id; /* in each line of the log, and in an error reply */
    struct address client;
    enum http_method method;
    struct span path; /* below base_path, still escaped; empty if the request is for something outside it */
    struct span query;
    int64_t path_id;       /* the route's {id} */
    struct span path_name; /* the route's {name}, still escaped */
    struct span content;   /* the request's body; a NUL follows it */

    const struct route *const *routes; /* all the program's tables */
    const struct route *route;         /* the one that matched */
    struct member member;              /* who asks; all zero on a public route */
    struct form form;                  /* what was posted, on a route below /admin */
    const struct submission *posted;   /* the console's: what came of the form that this page answers */

    enum http_status status;   /* on failure, set it only where the enum status does not say enough */
    const char *content_type;  /* NULL if there is no body */
    const char *cache_control; /* CACHE_NEVER unless the handler says otherwise */
    bool any_origin;           /* scripts on other sites may read the reply, even an error */
    unsigned allowed_methods;  /* for Allow: a bit for each enum http_method */
    struct buf headers;        /* through request_add_header() */
    struct buf body;
    int64_t retry_after;   /* seconds, for a 429 */
    struct reply finished; /* unless its status is 0, this is sent and the draft is not */
    struct rate_report rate_report;

    /* Runs once the client has its reply. By then `path`, `query` and the gateway's variables are gone. */
    void (*afterwards)(struct request *req);
    const void *for_afterwards; /* in the arena */
};

/* Fills in the method, path and query from the gateway, and starts an empty draft. */
void request_read(struct request *req);

/* Forgets the draft. */
void request_clear_draft(struct request *req);

/* ST_FAILED unless the value is printable ASCII, so that nothing can start a header of its own. */
enum status request_add_header(struct request *req, const char *name, const char *value);

/* Drafts a redirect. `location` may be NULL after a failed allocation. */
enum status request_redirect(struct request *req, enum http_status status, const char *location);

/* What follows "Bearer" in the Authorization header; empty if there is none. */
struct span request_bearer(const struct request *req);

/* NULL for HTTP_OTHER. */
const char *http_method_name(enum http_method method);

/* "Not Found" */
const char *http_status_name(enum http_status status);

#endif
