#include "jobs/ingest/enrol.h"

#include "app/core/url.h"
#include "app/core/utf8.h"
#include "app/store/publisher.h"
#include "app/store/takedown.h"
#include "jobs/ingest/outlet.h"

/* The front page of the outlet that `url` belongs to. */
static const char *front_page(struct arena *arena, const char *url, const char *domain)
{
    const char *clean = url_clean(arena, url);
    const struct url parts = url_split(span_of(clean));
    const char *slash = span_find(span_of(domain), "/");
    const char *writer = slash ? span_find_fold(parts.path, slash) : NULL;
    if (slash && !writer)
        return clean;
    const size_t path_len = writer ? (size_t)(writer - parts.path.data) + strlen(slash) : 0;
    return arena_printf(arena, "%.*s://%.*s%.*s/", SPAN_ARG(parts.scheme), SPAN_ARG(parts.authority), (int)path_len,
                        parts.path.data);
}

static enum status choose_publisher(struct db *db, struct arena *arena, const struct enrolment *enrolment, int64_t *id)
{
    const char *stated_home = url_normalize(arena, enrolment->home_url);
    const char *home_url = stated_home ? stated_home : enrolment->feed_url;
    const char *home = domain_of_outlet(arena, home_url);
    const char *given_name = utf8_line(arena, span_of(enrolment->publisher_name), PUBLISHER_NAME_MAX);
    const struct publisher_hint hint = {
        .home = home,
        .home_url = front_page(arena, home_url, home),
        .feed_site = domain_registrable(arena, enrolment->feed_url),
        .proven = enrolment->home_is_proven || text_equal(home, domain_of_outlet(arena, enrolment->feed_url)),
        .neighbour = text_equal(domain_registrable(arena, home_url), domain_registrable(arena, enrolment->feed_url)),
        .name = given_name ? given_name : outlet_name(arena, enrolment->title, home),
        .name_is_given = given_name != NULL,
    };
    return publisher_choose(db, arena, &hint, id);
}

/* A publisher has one at most, and it leaves the site's address free for a source that is fetched. */
static enum status enrol_webhook(struct db *db, struct arena *arena, const struct enrolment *enrolment,
                                 struct new_source source, struct source_ref *out, bool *added)
{
    struct source_list sources = { 0 };
    enum status st = source.publisher_id ? ST_OK : choose_publisher(db, arena, enrolment, &source.publisher_id);
    if (st == ST_OK)
        st = source_list(db, arena, source.publisher_id, source.publisher_id, &sources);
    *out = (struct source_ref){ .publisher_id = source.publisher_id };
    for (size_t i = 0; i < sources.count; i++)
        if (sources.items[i].recipe.kind == SOURCE_WEBHOOK)
            out->source_id = sources.items[i].id;
    *added = !out->source_id;
    random_fill(&source.address.key, sizeof source.address.key);
    source.settled = true;
    source.secret_header = NULL;
    return st == ST_OK && *added ? source_add(db, arena, &source, &out->source_id) : st;
}

enum status enrol_check_unblocked(struct db *db, struct arena *arena, const char *url)
{
    struct int_list blocked = { 0 };
    const enum status st = takedown_find_blocked(db, arena, (struct text_list){ &url, 1 }, &blocked);
    if (st != ST_OK || !blocked.count)
        return st;
    return status_fail(ST_CONFLICT, "%s is on a blocked domain; see `tidings domain list` and `tidings domain unblock`",
                       url_redact(arena, url));
}

/* As the block would have, had the source been there. */
static enum status pause_if_blocked(struct db *db, struct arena *arena, struct source_ref source, const char *url)
{
    const enum status st = enrol_check_unblocked(db, arena, url);
    return st == ST_CONFLICT ? source_change(db, arena, source, &(struct source_change){ .state = "paused" }) : st;
}

enum status enrol_source(struct db *db, struct arena *arena, const struct enrolment *enrolment, struct source_ref *out,
                         bool *added)
{
    struct new_source source = {
        .publisher_id = enrolment->publisher_id,
        .address = outlet_address(arena, enrolment->feed_url),
        .title = enrolment->title,
        .settled = enrolment->fetched || enrolment->publisher_id || enrolment->publisher_name ||
                   (enrolment->home_url && enrolment->title),
        .settings = enrolment->settings,
        .recipe = enrolment->recipe,
        .secret_header = enrolment->secret_header,
    };
    enum status st = publisher_lock(db, arena);
    if (st != ST_OK)
        return st;
    if (source.recipe.kind == SOURCE_WEBHOOK)
        return enrol_webhook(db, arena, enrolment, source, out, added);
    st = source_find(db, arena, source.address.key, out);
    *added = st == ST_NOT_FOUND;
    if (!*added)
        return st;

    st = source.publisher_id ? ST_OK : choose_publisher(db, arena, enrolment, &source.publisher_id);
    out->publisher_id = source.publisher_id;
    if (st == ST_OK)
        st = source_add(db, arena, &source, &out->source_id);
    return st == ST_OK ? pause_if_blocked(db, arena, *out, enrolment->feed_url) : st;
}

enum status enrol_settle(struct db *db, struct arena *arena, struct source_ref source,
                         const struct enrolment *enrolment)
{
    int64_t publisher_id = 0;
    enum status st = publisher_lock(db, arena);
    if (st == ST_OK)
        st = choose_publisher(db, arena, enrolment, &publisher_id);
    if (st == ST_OK)
        st = source_move(db, arena, source.source_id, publisher_id, enrolment->title);
    if (st == ST_OK && publisher_id != source.publisher_id)
        st = publisher_remove_if_empty(db, arena, source.publisher_id);
    return st;
}
