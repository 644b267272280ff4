#include "app/likes/service.h"

#include "app/likes/endpoint.h"
#include "app/likes/metrics.h"
#include "app/likes/resolvers.h"
#include "app/store/like_partner.h"
#include "app/store/schema.h"
#include "like_files.h"

enum { SHORTEST_SECRET = 16 };

static struct like_setup setup;

const struct like_setup *like_setup(void)
{
    return &setup;
}

static enum status configure(struct arena *arena, struct settings *settings)
{
    const struct like_settings *likes = &settings->likes;
    if (!likes->database_url)
        return status_fail(ST_INVALID,
                           "likes.database is not set; name the settings file with --config or TIDINGS_CONF");
    if (span_of(likes->secret).len < SHORTEST_SECRET)
        return status_fail(ST_INVALID, "likes.secret needs at least %d characters; make one with: openssl rand -hex 32",
                           SHORTEST_SECRET);
    setup.news_origin = like_origin_of(arena, settings->site.url);
    settings->site.url = likes->url ? likes->url : arena_printf(arena, "%s/likes", settings->site.url);
    setup.own_origin = like_origin_of(arena, settings->site.url);
    setup.cache_space = hash_quick(span_of(settings->site.url), hash_quick(span_of(likes->site), 0));

    settings->database.url = likes->database_url;
    settings->database.read_url = NULL;
    settings->redis = (struct redis_settings){ 0 };
    settings->web.country_database = NULL;
    if (settings->web.shared_file) /* or else it is named after the address */
        settings->web.shared_file = arena_printf(arena, "%s.likes", settings->web.shared_file);
    settings->log.file = likes->log_file;
    return gql_schema_load(arena, LIKE_FILE_SCHEMA_GRAPHQL, like_bindings, &setup.schema);
}

static void adapt_stores(struct stores *stores)
{
    db_use_for_likes(stores->primary);
}

static enum status serve_button(struct request *req)
{
    req->content_type = "text/javascript; charset=utf-8";
    req->cache_control = "public, max-age=3600, stale-while-revalidate=86400, stale-if-error=86400";
    req->any_origin = true; /* so that a page may check its integrity */
    buf_add(&req->body, LIKE_FILE_BUTTON_JS->text, LIKE_FILE_BUTTON_JS->size);
    return request_add_header(req, "Cross-Origin-Resource-Policy", "cross-origin");
}

static enum status serve_ready(struct request *req)
{
    db_retry(req->stores->primary);
    const enum status st = schema_check_likes(req->stores->primary, req->arena);
    req->status = st == ST_OK ? HTTP_OK : HTTP_UNAVAILABLE;
    return st == ST_OK ? route_alive(req) : st;
}

/* The endpoint applies the rate limit itself, so that a refusal is in GraphQL's form and a partner's page can read it.
 */
static const struct route routes[] = {
    { HTTP_POST, "/graphql", endpoint_serve, ACCESS_UNLIMITED },
    { HTTP_GET, "/graphql", endpoint_serve, ACCESS_UNLIMITED },
    { HTTP_OPTIONS, "/graphql", endpoint_serve, ACCESS_UNLIMITED },
    { HTTP_GET, "/button.js", serve_button, ACCESS_PUBLIC },
    { HTTP_GET, "/healthz", route_alive, ACCESS_UNLIMITED },
    { HTTP_GET, "/readyz", serve_ready, ACCESS_UNLIMITED },
    { HTTP_GET, "/metrics", metrics_serve, ACCESS_PUBLIC },
    { 0 },
};

const struct service like_service = {
    .name = "tidings-likes.fcgi",
    .routes = (const struct route *const[]){ routes, NULL },
    .configure = configure,
    .adapt_stores = adapt_stores,
};
