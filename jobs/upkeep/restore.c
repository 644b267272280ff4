#include "jobs/upkeep/restore.h"

#include <inttypes.h>

#include "app/core/shared.h"
#include "jobs/index/indexer.h"
#include "jobs/upkeep/databases.h"
#include "jobs/upkeep/pictures.h"
#include "jobs/upkeep/secrets.h"
#include "jobs/upkeep/site_user.h"
#include "jobs/upkeep/tables.h"

enum {
    MOST_NOTES = 8,
    REDIS_TIMEOUT_MS = 2000,
    LIKES_CACHED_MS = 1500, /* see app/likes/counts.c */
};

struct work {
    struct arena *arena;
    const struct restore_order *order;
    const struct settings *settings;
    struct site_user user;
    struct databases databases;
    struct dump news, likes; /* `likes.db` is NULL if they are left alone */
    struct draft new_settings;
    bool had_data;
    int64_t news_rows, likes_rows, campaigns_paused;
    const char **notes;
    struct restore_totals *totals;
};

static void note(const struct work *work, const char *words)
{
    if (words && work->totals->notes.count < MOST_NOTES)
        work->notes[work->totals->notes.count++] = words;
}

static enum status as_site_user(struct work *work, enum status (*step)(struct work *work))
{
    enum status st = site_user_enter(work->user);
    if (st == ST_OK)
        st = step(work);
    site_user_leave(work->user);
    return st;
}

static enum status check_target(struct work *work, const struct dump *dump)
{
    struct dump_target target;
    const enum status st = dump_inspect(dump, &target);
    if (st != ST_OK)
        return status_wrap(st, "%s", dump->schema->setting);
    work->had_data = work->had_data || target.has_data;
    if (target.is_linked)
        return status_fail(ST_FAILED, "the likes are shared with other sites, which would not hear of the change; "
                                      "give --no-likes, or first run: tidings likes unlink");
    if (target.has_data && !work->order->replace)
        return status_fail(ST_CONFLICT, "%s has data, which would be lost; --force replaces it", dump->schema->setting);
    return ST_OK;
}

static enum status open_targets(struct work *work)
{
    const struct manifest *manifest = work->order->manifest;
    struct settings needed = *work->settings;
    if (!work->order->with_likes || !manifest->likes_version)
        needed.likes.database_url = NULL;
    else if (!needed.likes.database_url)
        return status_fail(ST_FAILED, "the backup has likes; set likes.database, or give --no-likes");
    enum status st = databases_open(&needed, &work->databases);
    work->news = (struct dump){ &schema_news, work->databases.news.db, work->arena, .version = manifest->news_version };
    work->likes =
        (struct dump){ &schema_likes, work->databases.likes.db, work->arena, .version = manifest->likes_version };
    if (st == ST_OK)
        st = check_target(work, &work->news);
    return st == ST_OK && work->likes.db ? check_target(work, &work->likes) : st;
}

static enum status load_news(void *context)
{
    struct work *work = context;
    work->news_rows = 0;
    const enum status st = tables_load(work->order->archive, &work->news, &work->news_rows);
    return st == ST_OK ? dump_settle_news(work->news.db, work->arena, &work->campaigns_paused) : st;
}

static enum status load_likes(void *context)
{
    struct work *work = context;
    work->likes_rows = 0;
    const enum status st = tables_load(work->order->archive, &work->likes, &work->likes_rows);
    return st == ST_OK ? dump_settle_likes(work->likes.db, work->arena, work->settings->likes.site) : st;
}

/* Programs that connected meanwhile may hold what they read of the old site. */
static enum status replace_database(struct work *work, const struct dump *dump, enum status (*load)(void *context))
{
    const enum status st = db_transaction(dump->db, load, work);
    if (st != ST_OK && dump == &work->likes)
        return status_wrap(st, "the news are restored, but not the likes or the secrets; repeat with --force");
    return st == ST_OK ? schema_end_sessions(dump->schema, dump->db, work->arena, dump->schema->count) : st;
}

static enum status replace_data(struct work *work)
{
    enum status st = pictures_unpack(work->order->archive, work->settings, &work->totals->picture_files);
    if (st == ST_OK)
        st = replace_database(work, &work->news, load_news);
    if (st == ST_OK && work->likes.db)
        st = replace_database(work, &work->likes, load_likes);
    work->totals->rows = work->news_rows + work->likes_rows;
    if (work->campaigns_paused)
        note(work, arena_printf(work->arena,
                                "Campaigns paused, as part of them may have been sent since: %" PRId64
                                ". Resume or cancel each.",
                                work->campaigns_paused));
    return st;
}

static enum status replace_settings(struct work *work)
{
    struct buf files = buf_in(work->arena);
    const enum status st = secrets_unpack_files(work->order->archive, work->arena, work->settings, &files);
    if (st != ST_OK)
        note(work, arena_printf(work->arena, "The backup's other settings were not unpacked: %s.", status_cause(st)));
    if (files.len)
        note(work, arena_printf(work->arena, "Copy any other settings that you want from %s.", buf_text(&files)));
    if (!work->new_settings.partial)
        return ST_OK;
    note(work, arena_printf(work->arena, "The backup's secrets are now in %s. Reload the web programs and the jobs.",
                            work->settings->path));
    return draft_publish(&work->new_settings, true);
}

static enum status rebuild_redis(const struct work *work)
{
    const struct job job = { .deadline_ms = INT64_MAX };
    const struct redis_options options = { &work->settings->redis, REDIS_MASTER, REDIS_TIMEOUT_MS, NULL };
    struct index_round round = { work->news.db, NULL, work->settings->redis.deployment, &job, .rebuild = true };
    enum status st = redis_create(work->arena, options, &round.redis);
    if (st == ST_OK && round.redis)
        st = indexer_run(&round);
    redis_close(round.redis);
    return st;
}

/* Other machines' caches cannot be reached from here, but all are short enough to wait for. */
static void outlast_caches(const struct work *work)
{
    struct shared *shared = shared_open_existing(work->settings);
    if (shared)
        shared->pages_after_ms = clock_now_ms();
    shared_close(shared);
    const int64_t pages_ms = work->settings->web.page_ttl_ms;
    if (work->had_data && (work->settings->memcached.servers.count || pages_ms))
        clock_sleep_ms(pages_ms > LIKES_CACHED_MS ? pages_ms : LIKES_CACHED_MS);
}

/* The site is restored by now, so a failure here is only told. */
static enum status tidy_up(struct work *work)
{
    int64_t lost = 0;
    enum status st =
        work->settings->s3.url ? ST_OK : pictures_square(work->news.db, work->settings->pictures.folder, &lost);
    if (st != ST_OK)
        note(work, arena_printf(work->arena, "The pictures were not checked: %s.", status_cause(st)));
    if (lost)
        note(work,
             arena_printf(work->arena, "Pictures that lack a file, and will be fetched again: %" PRId64 ".", lost));
    st = rebuild_redis(work);
    if (st != ST_OK)
        note(work, arena_printf(work->arena,
                                "Redis was not rebuilt (%s). It may hold the old feeds until `tidings index` runs.",
                                status_cause(st)));
    outlast_caches(work);
    return ST_OK;
}

enum status restore_run(struct arena *arena, const struct restore_order *order, struct restore_totals *out)
{
    struct work work = { arena, order, order->settings, site_user_of(arena, order->settings->path), .totals = out };
    work.notes = arena_alloc_array(arena, MOST_NOTES, sizeof *work.notes);
    *out = (struct restore_totals){ .notes.items = work.notes };
    enum status st = work.notes ? as_site_user(&work, open_targets) : ST_NO_MEMORY;
    if (st == ST_OK)
        st = secrets_draft(order->archive, arena, order->settings, work.likes.db != NULL, &work.new_settings);
    if (st == ST_OK)
        st = as_site_user(&work, replace_data);
    if (st == ST_OK)
        st = replace_settings(&work);
    if (st == ST_OK)
        st = as_site_user(&work, tidy_up);
    if (st == ST_OK && !text_equal(order->manifest->site_url, order->settings->site.url))
        note(&work,
             arena_printf(arena,
                          "The backup was of %s. Cookies, push subscriptions and mailed links belong to that address.",
                          order->manifest->site_url));
    draft_close(&work.new_settings);
    databases_close(&work.databases);
    return st;
}
