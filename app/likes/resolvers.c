#include "app/likes/resolvers.h"

#include "app/core/encoding.h"
#include "app/http/problem.h"
#include "app/likes/admit.h"
#include "app/likes/counts.h"
#include "app/likes/memo.h"
#include "app/likes/service.h"

enum { RANKING_MAX = 1000, RANKING_DAYS_MAX = 3650, REPORT_TIMEOUT_MS = 4000 };

/* An address as one field gave it. */
struct mention {
    const char *url;
    const char *fault; /* why it is no address, or NULL */
    struct like_entity *entity;
};

const char *resolvers_explain(struct request *req, enum status st)
{
    if (req->status == HTTP_UNAUTHORIZED)
        return "UNAUTHENTICATED";
    if (req->status == HTTP_TOO_MANY_REQUESTS)
        return "RATE_LIMITED";
    if (st == ST_INVALID || st == ST_DENIED) {
        if (req->status == HTTP_OK)
            req->status = st == ST_INVALID ? HTTP_BAD_REQUEST : HTTP_FORBIDDEN;
        return st == ST_INVALID ? "BAD_REQUEST" : "FORBIDDEN";
    }
    log_error("request failed", log_cause(st));
    const bool passes = st == ST_UNAVAILABLE || st == ST_CONFLICT;
    req->status = passes ? HTTP_UNAVAILABLE : HTTP_INTERNAL_ERROR;
    status_record(st, "%s", problem_public_cause(st, req->status));
    return passes ? "SERVICE_UNAVAILABLE" : "INTERNAL_SERVER_ERROR";
}

static enum status explained(struct gql_call *call, enum status st)
{
    const struct like_call *like = call->context;
    if (st != ST_OK)
        call->code = resolvers_explain(like->req, st);
    return st;
}

static const struct gql_value *urls_of(const struct gql_step *step)
{
    const struct gql_value *list = gql_step_argument(step, "urls");
    return list ? list->items : gql_step_argument(step, "url");
}

static size_t count_of(const struct gql_value *values)
{
    size_t count = 0;
    for (; values && count <= URLS_MAX; values = values->next)
        count++;
    return count;
}

static struct mention mention_of(struct like_call *call, struct names *known, struct span url)
{
    struct arena *arena = call->req->arena;
    struct like_entity *entity = arena_alloc(arena, sizeof *entity);
    const enum status st = entity ? memo_entity_of(arena, url, entity) : ST_NO_MEMORY;
    if (st != ST_OK)
        return (struct mention){ .fault = arena_strdup(arena, status_cause(st)) };
    const struct span id = { (const char *)entity->id.bytes, sizeof entity->id.bytes };
    struct like_entity *earlier = names_add(known, arena, id, entity);
    if (!earlier)
        call->entities[call->entity_count++] = entity;
    return (struct mention){ .url = entity->url, .entity = earlier ? earlier : entity };
}

static bool check_size(struct gql_operation *operation, size_t *url_count)
{
    size_t mutations = 0;
    size_t reports = 0;
    for (const struct gql_step *step = operation->steps; step; step = step->next) {
        if ((*url_count += count_of(urls_of(step))) > URLS_MAX)
            return gql_fail(&operation->errors, GQL_OVER_LIMIT, step->at, "more than %d addresses in one request",
                            URLS_MAX);
        if (operation->root == operation->schema->mutation && ++mutations > MUTATIONS_MAX)
            return gql_fail(&operation->errors, GQL_OVER_LIMIT, step->at, "more than %d mutations in one request",
                            MUTATIONS_MAX);
        if (span_is(step->field->name, "mostLiked") && ++reports > 1)
            return gql_fail(&operation->errors, GQL_OVER_LIMIT, step->at, "more than one mostLiked in one request");
    }
    return true;
}

bool resolvers_prepare(struct like_call *call, struct gql_operation *operation)
{
    size_t url_count = 0;
    if (!check_size(operation, &url_count))
        return false;
    struct names known = { 0 };
    struct mention *mentions = arena_alloc_array(operation->arena, url_count + 1, sizeof *mentions);
    call->entities = arena_alloc_array(operation->arena, url_count + 1, sizeof(struct like_entity *));
    for (struct gql_step *step = operation->steps; step && mentions && call->entities; step = step->next) {
        step->prepared = mentions;
        for (const struct gql_value *url = urls_of(step); url; url = url->next)
            *mentions++ = mention_of(call, &known, url->text);
    }
    call->was_read = operation->root == operation->schema->mutation; /* each vote brings its own count */
    return !operation->arena->failed;
}

static enum status give_mention(const struct mention *mention, struct gql_result *out)
{
    *out = gql_object(mention);
    return mention->fault ? status_fail(ST_INVALID, "%s", mention->fault) : ST_OK;
}

static enum status resolve_entity(struct gql_call *call, struct gql_result *out)
{
    return give_mention(call->step->prepared, out);
}

static enum status resolve_entities(struct gql_call *call, struct gql_result *out)
{
    const struct mention *mentions = call->step->prepared;
    const size_t count = count_of(urls_of(call->step));
    struct gql_result *items = gql_list(call->arena, count, out);
    enum status st = arena_status(call->arena);
    for (size_t i = 0; items && st == ST_OK && i < count; i++)
        st = give_mention(&mentions[i], &items[i]);
    return st;
}

static enum status resolve_url(struct gql_call *call, struct gql_result *out)
{
    const struct mention *mention = call->parent;
    *out = gql_text(span_of(mention->url));
    return ST_OK;
}

/* A failure ends the execution, since nothing between these fields and the root may be null. */
static enum status resolve_likes_or_liked(struct gql_call *call, struct gql_result *out)
{
    struct like_call *like = call->context;
    const enum status st =
        like->was_read ? ST_OK : counts_read(like->req, like->viewer.id, like->entities, like->entity_count);
    like->was_read = st == ST_OK;
    const struct like_entity *entity = ((const struct mention *)call->parent)->entity;
    *out = span_is(call->step->field->name, "likes") ? gql_int(entity->likes) : gql_boolean(entity->liked);
    return explained(call, st);
}

static enum status resolve_vote(struct gql_call *call, struct gql_result *out)
{
    struct like_call *like = call->context;
    struct request *req = like->req;
    const struct mention *mention = call->step->prepared;
    if (!fingerprint_is_set(like->viewer.id)) {
        call->code = "UNAUTHENTICATED";
        return status_fail(ST_DENIED, "a vote needs a voter: send the token from createViewer as a bearer token");
    }
    enum status st = give_mention(mention, out);
    if (st != ST_OK)
        return st;
    mention->entity->liked = span_is(call->step->field->name, "like");
    st = admit_spending(req, ALLOW_VOTES);
    if (st == ST_OK) {
        db_retry(req->stores->primary);
        st = like_cast(req->stores->primary, req->arena, req->settings->likes.site, like->viewer.id, mention->entity);
    }
    if (st == ST_OK)
        metrics_count(mention->entity->liked ? COUNT_LIKES : COUNT_UNLIKES, 1);
    return explained(call, st);
}

static enum status resolve_viewer(struct gql_call *call, struct gql_result *out)
{
    const struct like_call *like = call->context;
    *out = gql_object(fingerprint_is_set(like->viewer.id) ? &like->viewer : NULL);
    return ST_OK;
}

static enum status resolve_new_viewer(struct gql_call *call, struct gql_result *out)
{
    struct like_call *like = call->context;
    if (fingerprint_is_set(like->viewer.id))
        return resolve_viewer(call, out);
    enum status st = admit_spending(like->req, ALLOW_VOTERS);
    if (st == ST_OK)
        st = viewer_create(call->arena, like->req->settings->likes.secret, &like->viewer);
    if (st != ST_OK)
        return explained(call, st);
    metrics_count(COUNT_VOTERS, 1);
    return resolve_viewer(call, out);
}

static enum status resolve_viewer_field(struct gql_call *call, struct gql_result *out)
{
    const struct viewer *viewer = call->parent;
    if (span_is(call->step->field->name, "id")) {
        struct buf id = buf_in(call->arena);
        hex_add(&id, (struct span){ (const char *)viewer->id.bytes, sizeof viewer->id.bytes });
        *out = gql_text(buf_span(&id));
    } else {
        *out = span_is(call->step->field->name, "token") ? gql_text(viewer->token) : gql_boolean(viewer->partner);
    }
    return ST_OK;
}

/* On a connection of its own: a slow report must not be taken for a dead database, and turn voters away. */
static enum status load_ranking(struct request *req, const struct like_top_query *query, struct like_ranking *out)
{
    const struct db_options options = {
        .url = req->settings->database.url,
        .name = like_service.name,
        .likes = true,
        .connect_timeout_ms = req->settings->database.timeout_ms,
        .statement_timeout_ms = REPORT_TIMEOUT_MS,
    };
    struct db *db = NULL;
    enum status st = breaker_check(&(struct breaker){ &req->stores->shared->primary, "PostgreSQL", false });
    if (st == ST_OK)
        st = db_create(&options, &db);
    if (st == ST_OK)
        st = like_top(db, req->arena, query, out);
    db_close(db);
    return st;
}

static enum status resolve_most_liked(struct gql_call *call, struct gql_result *out)
{
    const struct like_call *like = call->context;
    if (!like->viewer.may_report) {
        call->code = "FORBIDDEN";
        return status_fail(ST_DENIED, "mostLiked needs a partner's JWT with \"scope\": \"reports\"");
    }
    const int64_t first = gql_int_of(gql_step_argument(call->step, "first"));
    const struct gql_value *days = gql_step_argument(call->step, "days");
    if (first < 1 || first > RANKING_MAX || (days && (gql_int_of(days) < 1 || gql_int_of(days) > RANKING_DAYS_MAX)))
        return status_fail(ST_INVALID, "first must be 1 to %d, and days 1 to %d", RANKING_MAX, RANKING_DAYS_MAX);
    const struct like_top_query query = { &like->viewer.partner->origins,
                                          days ? clock_now() - gql_int_of(days) * DAY : TIME_NONE, first };
    struct like_ranking ranking = { 0 };
    const enum status st = load_ranking(like->req, &query, &ranking);
    struct gql_result *items = st == ST_OK ? gql_list(call->arena, ranking.count, out) : NULL;
    for (size_t i = 0; items && i < ranking.count; i++)
        items[i] = gql_object(&ranking.items[i]);
    return explained(call, st);
}

static enum status resolve_ranking_field(struct gql_call *call, struct gql_result *out)
{
    const struct like_entity *entity = call->parent;
    *out = span_is(call->step->field->name, "url") ? gql_text(span_of(entity->url)) : gql_int(entity->likes);
    return ST_OK;
}

const struct gql_binding like_bindings[] = {
    { "Query", "viewer", resolve_viewer },
    { "Query", "entity", resolve_entity },
    { "Query", "entities", resolve_entities },
    { "Query", "mostLiked", resolve_most_liked },
    { "Mutation", "createViewer", resolve_new_viewer },
    { "Mutation", "like", resolve_vote },
    { "Mutation", "unlike", resolve_vote },
    { "Viewer", "id", resolve_viewer_field },
    { "Viewer", "token", resolve_viewer_field },
    { "Viewer", "signedIn", resolve_viewer_field },
    { "Entity", "url", resolve_url },
    { "Entity", "likes", resolve_likes_or_liked },
    { "Entity", "liked", resolve_likes_or_liked },
    { "Ranking", "url", resolve_ranking_field },
    { "Ranking", "likes", resolve_ranking_field },
    { 0 },
};
