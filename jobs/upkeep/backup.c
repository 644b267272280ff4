#include "jobs/upkeep/backup.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/core/job.h"
#include "app/core/version.h"
#include "jobs/upkeep/databases.h"
#include "jobs/upkeep/pictures.h"
#include "jobs/upkeep/secrets.h"
#include "jobs/upkeep/site_user.h"
#include "jobs/upkeep/tables.h"

struct work {
    struct arena *arena;
    const struct backup_order *order;
    struct databases databases;
    struct dump news, likes;
    struct backup_totals *totals;
};

static enum status hold_schemas(struct work *work)
{
    enum status st = databases_open(work->order->settings, &work->databases);
    work->news = (struct dump){ &schema_news, work->databases.news.db, .arena = work->arena };
    work->likes = (struct dump){ &schema_likes, work->databases.likes.db, .arena = work->arena };
    if (st == ST_OK)
        st = dump_hold(&work->news);
    return st == ST_OK && work->likes.db ? dump_hold(&work->likes) : st;
}

/* Pictures come after the rows, since a picture is on the disk before any row says so. */
static enum status write_archive(struct work *work, struct archive_writer *writer)
{
    const struct settings *settings = work->order->settings;
    struct backup_totals *totals = work->totals;
    totals->manifest = (struct manifest){
        .release = TIDINGS_VERSION,
        .site_url = settings->site.url,
        .made_at = writer->made_at,
        .news_version = work->news.version,
        .likes_version = work->likes.version,
        .has_pictures = work->order->with_pictures && !settings->s3.url,
    };
    enum status st = manifest_add(writer, work->arena, &totals->manifest);
    if (st == ST_OK)
        st = secrets_add(writer, work->arena, settings);
    if (st == ST_OK)
        st = tables_add(writer, &work->news, &totals->rows);
    if (st == ST_OK && work->likes.db)
        st = tables_add(writer, &work->likes, &totals->rows);
    const bool has_files =
        st == ST_OK && totals->manifest.has_pictures && dump_expects_pictures(work->news.db, work->arena);
    databases_close(&work->databases);
    if (has_files)
        st = pictures_add(writer, settings->pictures.folder, &totals->picture_files);
    if (st == ST_OK)
        st = archive_finish(writer);
    totals->bytes = writer->size;
    return st;
}

static enum status check_destination(const struct backup_order *order)
{
    struct stat file;
    if (text_equal(order->path, "-"))
        return isatty(STDOUT_FILENO) ? status_fail(ST_FAILED, "a backup cannot be written to a terminal") : ST_OK;
    if (lstat(order->path, &file) != 0)
        return ST_OK;
    if (!S_ISREG(file.st_mode))
        return status_fail(ST_FAILED, "%s is not a plain file; for a pipe or a device, write to -", order->path);
    return order->replace ? ST_OK : status_fail(ST_CONFLICT, "%s is there already; --force replaces it", order->path);
}

static enum status run(struct work *work, struct draft *draft)
{
    const struct backup_order *order = work->order;
    const struct site_user user = site_user_of(work->arena, order->settings->path);
    struct archive_writer writer = { "standard output", STDOUT_FILENO, .made_at = order->made_at };
    enum status st = site_user_enter(user);
    if (st == ST_OK)
        st = hold_schemas(work);
    site_user_leave(user);
    if (st != ST_OK)
        return st;

    /* From here a signal or a quota must leave us time to remove the draft. */
    job_start(false, 0);
    signal(SIGXFSZ, SIG_IGN);
    if (!text_equal(order->path, "-")) {
        st = draft_open(work->arena, order->path, draft);
        writer.path = draft->path;
        writer.fd = draft->fd;
    }
    if (st == ST_OK)
        st = site_user_enter(user);
    if (st == ST_OK)
        st = write_archive(work, &writer);
    site_user_leave(user);
    return st == ST_OK && draft->partial ? draft_publish(draft, order->replace) : st;
}

enum status backup_make(struct arena *arena, const struct backup_order *order, struct backup_totals *out)
{
    struct work work = { arena, order, .totals = out };
    struct draft draft = { 0 };
    *out = (struct backup_totals){ 0 };
    enum status st = check_destination(order);
    if (st == ST_OK)
        st = run(&work, &draft);
    draft_close(&draft);
    databases_close(&work.databases);
    return st;
}
