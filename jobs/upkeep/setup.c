#include "jobs/upkeep/setup.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/core/encoding.h"
#include "app/core/password.h"
#include "app/core/setting.h"
#include "app/store/account.h"
#include "app/store/change.h"
#include "app/store/like_site.h"
#include "jobs/thumbs/folder.h"
#include "jobs/upkeep/databases.h"
#include "jobs/upkeep/draft.h"
#include "jobs/upkeep/settings_text.h"

#define SYSTEM_USER "tidings"
#define SYSTEM_DATA "/var/lib/tidings"

enum { SECRET_BYTES = 32 };

struct work {
    struct arena *arena;
    const struct setup_wishes *wishes;
    const char *path;
    const char *url; /* as it is read back */
    struct databases databases;
    struct setup *setup;
};

/* The web server and cron start elsewhere. */
static const char *absolute(struct arena *arena, const char *path)
{
    char here[PATH_MAX];
    struct span rest = span_of(path);
    while (rest.len > 1 && span_ends_fold(rest, "/"))
        rest.len--;
    if (span_starts(rest, "/") || !getcwd(here, sizeof here))
        return span_dup(arena, rest);
    if (span_is(rest, "."))
        return arena_strdup(arena, here);
    return arena_printf(arena, "%s/%.*s", here, SPAN_ARG(span_skip(rest, span_starts(rest, "./") ? 2 : 0)));
}

static const char *data_folder(const struct work *work)
{
    if (work->wishes->data)
        return absolute(work->arena, work->wishes->data);
    return text_equal(work->path, SETTINGS_SYSTEM_FILE) ? SYSTEM_DATA : folder_of(work->arena, work->path);
}

static const char *pictures_folder(const struct work *work)
{
    return arena_printf(work->arena, "%s/pictures", data_folder(work));
}

/* With those above it. Only a folder that is made here is given away. */
static enum status make_folder(struct arena *arena, const char *path, struct site_user owner)
{
    char *above = arena_strdup(arena, path);
    if (!above)
        return arena_status(arena);
    for (char *slash = strchr(above + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(above, 0755); /* the last will say what is wrong */
        *slash = '/';
    }
    if (mkdir(path, 0755) != 0 ? errno == EEXIST : !owner.name || lchown(path, owner.uid, owner.gid) == 0)
        return ST_OK;
    return status_fail(ST_FAILED, "cannot make the folder %s: %s", path, strerror(errno));
}

static enum status compose_settings(const struct work *work, struct buf *out)
{
    struct arena *arena = work->arena;
    const struct setup_wishes *wishes = work->wishes;
    const char *likes = wishes->likes_database ? wishes->likes_database : wishes->database;
    const struct {
        const char *heading, *key, *value;
    } lines[] = {
        { "site", "url", work->url },
        { "database", "url", wishes->database },
        { "pictures", "folder", pictures_folder(work) },
        { "likes", "url", wishes->no_likes ? NULL : arena_printf(arena, "%s/likes", work->url) },
        { NULL, "database", wishes->no_likes ? NULL : likes },
        { NULL, "secret", wishes->no_likes ? NULL : random_token(arena, SECRET_BYTES) },
    };
    buf_add_text(out, "# The settings of Tidings. They hold secrets, so keep this file from other users and from the\n"
                      "# web. `tidings settings` lists every key, and `tidings doctor` checks them.\n");
    enum status st = arena_status(arena);
    for (size_t i = 0; st == ST_OK && i < COUNT_OF(lines); i++) {
        if (lines[i].value && lines[i].heading)
            buf_printf(out, "\n[%s]\n", lines[i].heading);
        if (lines[i].value)
            st = settings_text_add(out, lines[i].key, lines[i].value);
    }
    buf_add_text(out, "\n[mail]\n# url = smtp://127.0.0.1:25\n# from = news@example.org\n"
                      "\n[redis]\n# url = 127.0.0.1:6379\n"
                      "\n[memcached]\n# servers = 127.0.0.1:11211\n");
    return st == ST_OK ? buf_status(out) : st;
}

static enum status choose_user(const struct work *work)
{
    if (work->wishes->user)
        return site_user_named(work->arena, work->wishes->user, &work->setup->user);
    if (!work->setup->wrote_settings)
        work->setup->user = site_user_of(work->arena, work->path);
    else if (getuid() == 0 && text_equal(work->path, SETTINGS_SYSTEM_FILE))
        return site_user_named(work->arena, SYSTEM_USER, &work->setup->user);
    return ST_OK;
}

/* The site may read its settings but not change them, unless its group is one that others share. */
static enum status draft_settings(const struct work *work, struct draft *draft)
{
    struct arena *arena = work->arena;
    const struct site_user user = work->setup->user;
    if (text_is_empty(work->url) || text_is_empty(work->wishes->database))
        return status_fail(ST_INVALID, "there is no %s yet, so --url and --database are needed", work->path);
    struct buf text = buf_in(arena);
    enum status st = compose_settings(work, &text);
    if (st != ST_OK)
        return st;
    st = make_folder(arena, folder_of(arena, work->path), (struct site_user){ 0 });
    if (st == ST_OK)
        st = draft_open(arena, work->path, draft);
    if (st != ST_OK)
        return status_fail(st, "%s; choose another file with --config", status_cause(st));
    st = draft_write(draft, buf_span(&text));
    if (st == ST_OK && user.name)
        st = draft_set_access(draft, 0, user.gid, 0640);
    if (st == ST_OK && !text_equal(site_user_of(arena, draft->partial).name, user.name))
        st = draft_set_access(draft, user.uid, user.gid, 0600);
    return st;
}

static enum status refuse_other_wishes(const struct work *work)
{
    const struct setup_wishes *wishes = work->wishes;
    const struct settings *settings = &work->setup->settings;
    const struct {
        const char *option, *setting, *wished, *set;
    } pairs[] = {
        { "url", "site.url", work->url, settings->site.url },
        { "database", "database.url", wishes->database, settings->database.url },
        { "likes-database", "likes.database", wishes->likes_database, settings->likes.database_url },
        { "data", "pictures.folder", wishes->data ? pictures_folder(work) : NULL, settings->pictures.folder },
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i].wished && !text_equal(pairs[i].wished, pairs[i].set))
            return status_fail(ST_CONFLICT, "--%s differs from %s in %s%s; change it there, or leave the option out",
                               pairs[i].option, pairs[i].setting,
                               work->setup->wrote_settings ? "a TIDINGS_ variable" : work->path,
                               work->setup->wrote_settings ? "" : ", which is never overwritten");
    return ST_OK;
}

static enum status make_schemas(struct work *work)
{
    struct setup *setup = work->setup;
    struct databases *databases = &work->databases;
    enum status st = databases_open(&setup->settings, databases);
    if (st == ST_INVALID)
        return status_fail(ST_FAILED, "%s", status_cause(st));
    if (st == ST_OK)
        st = schema_migrate(databases->news.db, work->arena, &setup->news);
    if (st != ST_OK || !databases->likes.db)
        return st;
    st = schema_migrate_likes(databases->likes.db, work->arena, &setup->likes);
    return st == ST_OK ? like_site_settle(databases->likes.db, work->arena, setup->settings.likes.site) : st;
}

static enum status make_folders(const struct work *work)
{
    const struct settings *settings = &work->setup->settings;
    const struct site_user user = work->setup->user;
    if (settings->s3.url)
        return ST_OK;
    const char *pictures = settings->pictures.folder;
    enum status st = make_folder(work->arena, folder_of(work->arena, pictures), user);
    if (st == ST_OK)
        st = make_folder(work->arena, pictures, user);
    if (st == ST_OK)
        st = site_user_enter(user);
    if (st == ST_OK)
        st = folder_probe(work->arena, pictures);
    site_user_leave(user);
    return st;
}

static enum status make_first_account(void *context)
{
    const struct work *work = context;
    struct db *db = work->databases.news.db;
    struct db_rows accounts = { 0 };
    work->setup->password = NULL;
    enum status st = schema_lock(&schema_news, db, work->arena, &(int){ 0 }); /* against another run */
    if (st == ST_OK)
        st = account_list(db, work->arena, 0, &accounts);
    if (st != ST_OK || accounts.count)
        return st;
    work->setup->password = password_invent(work->arena);
    st = account_add(db, work->arena, SETUP_ACCOUNT, "admin", work->setup->password, &(int64_t){ 0 });
    const struct change change = { ACTOR_SHELL, "account_add", SETUP_ACCOUNT, "role: admin" };
    return st == ST_OK ? change_add(db, work->arena, change) : st;
}

static enum status run(struct work *work, struct draft *draft)
{
    struct setup *setup = work->setup;
    enum status st = choose_user(work);
    if (st == ST_OK && setup->wrote_settings)
        st = draft_settings(work, draft);
    if (st != ST_OK)
        return st;
    st = settings_load(work->arena, draft->partial ? draft->partial : work->path, &setup->settings);
    setup->settings.path = work->path;
    if (st != ST_OK)
        return status_fail(ST_FAILED, "%s", status_cause(st));
    st = refuse_other_wishes(work);
    if (st == ST_OK)
        st = site_user_enter(setup->user);
    if (st == ST_OK)
        st = make_schemas(work);
    site_user_leave(setup->user);
    if (st == ST_OK)
        st = make_folders(work);
    if (st == ST_OK && setup->wrote_settings)
        st = draft_publish(draft, false);
    /* Last, so that no failure can come between making the password and showing it. */
    return st == ST_OK ? db_transaction(work->databases.news.db, make_first_account, work) : st;
}

enum status setup_run(struct arena *arena, const struct setup_wishes *wishes, struct setup *out)
{
    struct work work = { arena, wishes, absolute(arena, settings_text_path(wishes->config)), .setup = out };
    *out = (struct setup){ .wrote_settings = work.path && access(work.path, F_OK) != 0 };
    if (wishes->no_likes && wishes->likes_database)
        return status_fail(ST_INVALID, "give --likes-database or --no-likes, not both");
    const enum status read =
        setting_read(arena, &(struct setting){ .type = SETTING_URL }, span_of(wishes->url), &work.url);
    if (read != ST_OK || !work.path)
        return work.path ? status_wrap(read, "--url") : arena_status(arena);

    const mode_t mask = umask(022); /* the web server must reach the pictures */
    struct draft draft = { 0 };
    const enum status st = run(&work, &draft);
    draft_close(&draft);
    databases_close(&work.databases);
    umask(mask);
    return st;
}
