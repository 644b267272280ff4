/* request.h - what a handler is given, and where it drafts its reply.
 *
 * Handlers free nothing and send nothing: they describe the reply, fill `body` and return a status. If that is not
 * ST_OK, the draft is dropped and an error is sent in its place. */
#ifndef TIDINGS_HTTP_REQUEST_H
#define TIDINGS_HTTP_REQUEST_H

#include "app/core/settings.h"
#include "app/http/gateway.h"
#include "app/store/db.h"

#define TYPE_HTML "text/html; charset=utf-8"
#define TYPE_JSON "application/json"

#define CACHE_NEVER "no-store"
#define CACHE_BRIEFLY "public, max-age=5, stale-if-error=600"

enum http_method { HTTP_GET, HTTP_HEAD, HTTP_POST, HTTP_OPTIONS, HTTP_OTHER };

enum http_status {
    HTTP_OK = 200,
    HTTP_NO_CONTENT = 204,
    HTTP_FOUND = 302,
    HTTP_NOT_MODIFIED = 304,
    HTTP_BAD_REQUEST = 400,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_METHOD_NOT_ALLOWED = 405,
    HTTP_CONFLICT = 409,
    HTTP_CONTENT_TOO_LARGE = 413,
    HTTP_URI_TOO_LONG = 414,
    HTTP_INTERNAL_ERROR = 500,
    HTTP_UNAVAILABLE = 503,
};

struct request {
    struct arena *arena;
    struct db *db;
    const struct settings *settings;
    const char *base_path; /* the path of site.url: "" or "/news" */

    struct gateway *gateway;
    const char *id; /* in each line of the log, and in an error reply */
    enum http_method method;
    struct span path; /* below base_path, as it was sent; empty if the request is for something outside it */
    struct span query;
    int64_t path_id; /* the route's {id} */

    enum http_status status;   /* on failure, set it only where the enum status does not say enough */
    const char *content_type;  /* NULL if there is no body */
    const char *cache_control; /* CACHE_NEVER unless the handler says otherwise */
    bool any_origin;           /* scripts on other sites may read the reply, even an error */
    unsigned allowed_methods;  /* for Allow: a bit for each enum http_method */
    struct buf headers;        /* through request_add_header() */
    struct buf body;

    /* Runs once the client has its reply. By then `path`, `query` and the gateway's variables are gone. */
    void (*afterwards)(struct request *req);
};

/* Fills in the method, path and query from the gateway, and starts an empty draft. */
void request_read(struct request *req);

/* Forgets the draft. */
void request_clear_draft(struct request *req);

/* ST_FAILED unless the value is printable ASCII, so that nothing can start a header of its own. */
enum status request_add_header(struct request *req, const char *name, const char *value);

/* NULL for HTTP_OTHER. */
const char *http_method_name(enum http_method method);

/* "Not Found" */
const char *http_status_name(enum http_status status);

#endif
