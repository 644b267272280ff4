#include "app/core/settings.h"

#include <stdlib.h>
#include <unistd.h>

#include "app/core/category.h"
#include "app/core/file.h"
#include "app/core/ini.h"
#include "app/core/setting.h"
#include "app/core/shared.h"

#define SYSTEM_FILE "/etc/tidings/tidings.conf"
#define VARIABLE_PREFIX "TIDINGS_"
#define LARGEST_FILE (256 * KIB)
#define AT(field) offsetof(struct settings, field)

static const char *const mail_tls_names[] = { "auto", "required", "off", NULL };
static const char *const alert_modes[] = { "off", "propose", "send", NULL };

/* clang-format off */
static const struct setting table[] = {
    { "site.url",              SETTING_URL,        AT(site.url),              .fallback = "http://localhost" },
    { "site.name",             SETTING_TEXT,       AT(site.name),             .fallback = "Tidings" },
    { "site.contact",          SETTING_TEXT,       AT(site.contact),          .fallback = "" },
    { "site.language",         SETTING_TEXT,       AT(site.language),         .fallback = "en" },
    { "site.region",           SETTING_REGION,     AT(site.region),           .fallback = "all" },
    { "site.extra_categories", SETTING_CATEGORIES, AT(site.extra_categories), .fallback = "" },

    { "database.url",          SETTING_SECRET,     AT(database.url),          .fallback = "" },
    { "database.read_url",     SETTING_SECRET,     AT(database.read_url),     .fallback = "" },
    { "database.timeout",      SETTING_SECONDS,    AT(database.timeout_ms),   .fallback = "1", 10, 600000 },

    { "redis.url",             SETTING_SECRET,     AT(redis.url),             .fallback = "" },
    { "redis.sentinels",       SETTING_SECRETS,    AT(redis.sentinels),       .fallback = "" },
    { "redis.master_name",     SETTING_TEXT,       AT(redis.master_name),     .fallback = "tidings" },
    { "redis.replicas",        SETTING_SECRETS,    AT(redis.replicas),        .fallback = "" },
    { "redis.deployment",      SETTING_TEXT,       AT(redis.deployment),      .fallback = "main" },
    { "redis.timeout",         SETTING_SECONDS,    AT(redis.timeout_ms),      .fallback = "0.06", 1, 10000 },
    { "redis.max_lag",         SETTING_SECONDS,    AT(redis.max_lag_ms),      .fallback = "600", 1000, 86400000 },

    { "memcached.servers",     SETTING_WORDS,      AT(memcached.servers),     .fallback = "", 0, MEMCACHED_SERVERS_MAX },
    { "memcached.timeout",     SETTING_SECONDS,    AT(memcached.timeout_ms),  .fallback = "0.04", 1, 10000 },

    { "web.page_ttl",          SETTING_SECONDS,    AT(web.page_ttl_ms),       .fallback = "1.5", 0, 60000 },
    { "web.shared_file",       SETTING_TEXT,       AT(web.shared_file),       .fallback = "" },
    { "web.proxies",           SETTING_NETWORKS,   AT(web.proxies),           .fallback = "" },
    { "web.infer_region",      SETTING_SWITCH,     AT(web.infer_region),      .fallback = "on" },
    { "web.country_header",    SETTING_TEXT,       AT(web.country_header),    .fallback = "CF-IPCountry" },
    { "web.country_database",  SETTING_TEXT,       AT(web.country_database),  .fallback = "" },
    { "web.min_workers",       SETTING_COUNT,      AT(web.min_workers),       .fallback = "4", 1, 256 },
    { "web.max_workers",       SETTING_COUNT,      AT(web.max_workers),       .fallback = "16", 1, 256 },
    { "web.worker_idle",       SETTING_SECONDS,    AT(web.worker_idle_ms),    .fallback = "30", 100, 86400000 },

    { "limits.rate",           SETTING_COUNT,      AT(limits.rate),           .fallback = "1200", 0, INT32_MAX },
    { "limits.keys",           SETTING_SECRETS,    AT(limits.keys),           .fallback = "" },
    { "limits.key_rate",       SETTING_COUNT,      AT(limits.key_rate),       .fallback = "12000", 0, INT32_MAX },
    { "limits.personal_rate",  SETTING_COUNT,      AT(limits.personal_rate),  .fallback = "1000", 0, INT32_MAX },

    { "fetch.allow",           SETTING_NETWORKS,   AT(fetch.allow),           .fallback = "" },
    { "fetch.public",          SETTING_SWITCH,     AT(fetch.public),          .fallback = "on" },
    { "fetch.host_delay",      SETTING_SECONDS,    AT(fetch.host_delay_ms),   .fallback = "1", 0, 3600000 },
    { "fetch.timeout",         SETTING_SECONDS,    AT(fetch.timeout_ms),      .fallback = "20", 100, 300000 },
    { "fetch.max_size",        SETTING_BYTES,      AT(fetch.max_bytes),       .fallback = "16 MB", KIB, 64 * MIB },
    { "fetch.max_redirects",   SETTING_COUNT,      AT(fetch.max_redirects),   .fallback = "8", 0, 30 },
    { "fetch.max_items",       SETTING_COUNT,      AT(fetch.max_items),       .fallback = "5000", 1, 50000 },
    { "fetch.concurrency",     SETTING_COUNT,      AT(fetch.concurrency),     .fallback = "200", 1, 2000 },
    { "fetch.ca_file",         SETTING_TEXT,       AT(fetch.ca_file),         .fallback = "" },
    { "fetch.websub",          SETTING_SWITCH,     AT(fetch.websub),          .fallback = "on" },

    { "pictures.folder",       SETTING_TEXT,       AT(pictures.folder),       .fallback = "/var/lib/tidings/pictures" },
    { "pictures.url",          SETTING_URL,        AT(pictures.url),          .fallback = "" },
    { "pictures.budget",       SETTING_BYTES,      AT(pictures.budget_bytes), .fallback = "10 GB", 0, INT64_MAX / 2 },
    { "pictures.max_pixels",   SETTING_COUNT,      AT(pictures.max_pixels),   .fallback = "50000000", 10000, 250000000 },
    { "pictures.from_pages",   SETTING_SWITCH,     AT(pictures.from_pages),   .fallback = "on" },

    { "s3.url",                SETTING_URL,        AT(s3.url),                .fallback = "" },
    { "s3.region",             SETTING_TEXT,       AT(s3.region),             .fallback = "us-east-1" },
    { "s3.access_key",         SETTING_TEXT,       AT(s3.access_key),         .fallback = "" },
    { "s3.secret_key",         SETTING_SECRET,     AT(s3.secret_key),         .fallback = "" },

    { "retention.articles",    SETTING_COUNT,      AT(retention.article_days),.fallback = "365", 0, 36500 },
    { "retention.tasks",       SETTING_COUNT,      AT(retention.task_days),   .fallback = "7", 1, 365 },
    { "retention.profiles",    SETTING_COUNT,      AT(retention.profile_days),.fallback = "365", 1, 36500 },
    { "retention.deliveries",  SETTING_COUNT,      AT(retention.delivery_days),   .fallback = "90", 1, 36500 },

    { "rank.categories",       SETTING_WORDS,      AT(rank.categories),       .fallback = "" },
    { "rank.story_days",       SETTING_COUNT,      AT(rank.story_days),       .fallback = "4", 2, 14 },

    { "likes.database",        SETTING_SECRET,     AT(likes.database_url),    .fallback = "" },
    { "likes.secret",          SETTING_SECRET,     AT(likes.secret),          .fallback = "" },
    { "likes.site",            SETTING_TEXT,       AT(likes.site),            .fallback = "main" },
    { "likes.url",             SETTING_URL,        AT(likes.url),             .fallback = "" },
    { "likes.voter_rate",      SETTING_COUNT,      AT(likes.voter_rate),      .fallback = "10", 0, INT32_MAX },
    { "likes.vote_rate",       SETTING_COUNT,      AT(likes.vote_rate),       .fallback = "120", 0, INT32_MAX },
    { "likes.metrics_key",     SETTING_SECRET,     AT(likes.metrics_key),     .fallback = "" },
    { "likes.log_file",        SETTING_TEXT,       AT(likes.log_file),        .fallback = "" },

    { "mail.url",              SETTING_SECRET,     AT(mail.url),                  .fallback = "" },
    { "mail.from",             SETTING_TEXT,       AT(mail.from),                 .fallback = "" },
    { "mail.reply_to",         SETTING_TEXT,       AT(mail.reply_to),             .fallback = "" },
    { "mail.footer",           SETTING_TEXT,       AT(mail.footer),               .fallback = "" },
    { "mail.tls",              SETTING_CHOICE,     AT(mail.tls), .fallback = "auto", .choices = mail_tls_names },
    { "mail.connections",      SETTING_COUNT,      AT(mail.connections),          .fallback = "8", 1, 50 },
    { "mail.hourly_quota",     SETTING_COUNT,      AT(mail.hourly_quota),         .fallback = "0", 0, INT32_MAX },
    { "mail.daily_quota",      SETTING_COUNT,      AT(mail.daily_quota),          .fallback = "0", 0, INT32_MAX },
    { "mail.max_bounces",      SETTING_COUNT,      AT(mail.max_bounces),          .fallback = "100", 1, 1000 },
    { "mail.max_complaints",   SETTING_COUNT,      AT(mail.max_complaints),       .fallback = "3", 1, 1000 },
    { "mail.sendgrid_key",     SETTING_TEXT,       AT(mail.sendgrid_key),         .fallback = "" },

    { "push.enabled",          SETTING_SWITCH,     AT(push.enabled),              .fallback = "on" },
    { "push.private_key",      SETTING_SECRET,     AT(push.private_key),          .fallback = "" },
    { "push.contact",          SETTING_TEXT,       AT(push.contact),              .fallback = "" },
    { "fcm.key_file",          SETTING_TEXT,       AT(fcm.key_file),              .fallback = "" },
    { "fcm.url",               SETTING_URL,        AT(fcm.url),            .fallback = "https://fcm.googleapis.com" },
    { "gateway.url",           SETTING_SECRET,     AT(gateway.url),               .fallback = "" },
    { "gateway.secret",        SETTING_SECRET,     AT(gateway.secret),            .fallback = "" },

    { "notify.lease",          SETTING_SECONDS,    AT(notify.lease_ms),           .fallback = "60", 500, 3600000 },
    { "notify.timeout",        SETTING_SECONDS,    AT(notify.timeout_ms),         .fallback = "30", 100, 600000 },
    { "notify.backoff",        SETTING_COUNT,      AT(notify.backoff),            .fallback = "10", 0, 3600 },
    { "notify.mail_rate",      SETTING_COUNT,      AT(notify.mail_rate),          .fallback = "200", 0, INT32_MAX },
    { "notify.push_rate",      SETTING_COUNT,      AT(notify.push_rate),          .fallback = "5000", 0, INT32_MAX },
    { "notify.fcm_rate",       SETTING_COUNT,      AT(notify.fcm_rate),           .fallback = "9000", 0, INT32_MAX },
    { "notify.gateway_rate",   SETTING_COUNT,      AT(notify.gateway_rate),       .fallback = "0", 0, INT32_MAX },
    { "notify.tracking",       SETTING_SWITCH,     AT(notify.tracking),           .fallback = "on" },
    { "notify.alerts",         SETTING_CHOICE,     AT(notify.alerts), .fallback = "propose", .choices = alert_modes },
    { "notify.alerts_by_mail", SETTING_SWITCH,     AT(notify.alerts_by_mail),     .fallback = "off" },
    { "notify.alert_lifetime", SETTING_SECONDS,    AT(notify.alert_lifetime_ms),  .fallback = "3600", 1000, 86400000 },

    { "metrics.key",           SETTING_SECRET,     AT(metrics.key),               .fallback = "" },
    { "watch.to",              SETTING_WORDS,      AT(watch.to),                  .fallback = "" },
    { "watch.job_silence",     SETTING_SECONDS,    AT(watch.job_silence_ms),    .fallback = "1200", 120000, 604800000 },
    { "watch.sources",         SETTING_SWITCH,     AT(watch.sources),             .fallback = "on" },
    { "watch.disks",           SETTING_WORDS,      AT(watch.disks),               .fallback = "" },
    { "watch.disk_percent",    SETTING_COUNT,      AT(watch.disk_percent),        .fallback = "90", 0, 100 },

    { "log.level",             SETTING_CHOICE,     AT(log.level), .fallback = "info", .choices = log_level_names },
    { "log.file",              SETTING_TEXT,       AT(log.file),              .fallback = "" },
};
/* clang-format on */

struct loading {
    struct arena *arena;
    struct settings *settings;
    struct {
        int line;
        const char *value;
    } seen[COUNT_OF(table)];
};

static char name_char(char c)
{
    return (char)(ascii_is_alnum(c) ? ascii_lower(c) : '_');
}

/* "fetch.host_delay" is also "Fetch.Host-Delay" and "FETCH_HOST_DELAY". */
static const struct setting *find(struct span name)
{
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        size_t same = 0;
        while (same < name.len && table[i].name[same] && name_char(table[i].name[same]) == name_char(name.data[same]))
            same++;
        if (same == name.len && !table[i].name[same])
            return &table[i];
    }
    return NULL;
}

/* An empty value means the default. */
static enum status assign(struct arena *arena, struct settings *settings, const struct setting *setting,
                          struct span value)
{
    void *field = (char *)settings + setting->offset;
    const enum status st = setting_read(arena, setting, value.len ? value : span_of(setting->fallback), field);
    return st == ST_OK ? arena_status(arena) : st;
}

static enum status refuse_unknown(struct arena *arena, const char *name, struct span section)
{
    struct buf known = buf_in(arena);
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        struct span key = span_of(table[i].name);
        if (text_equal(span_dup(arena, span_cut(&key, ".")), span_dup_lower(arena, section)))
            buf_printf(&known, "%s%s", known.len ? ", " : "; this section has ", key.data);
    }
    return status_fail(ST_INVALID, "unknown setting %s%.*s", name, SPAN_ARG(buf_span(&known)));
}

static enum status on_entry(void *context, const struct ini_entry *entry)
{
    struct loading *loading = context;
    const char *name = arena_printf(loading->arena, "%.*s%s%.*s", SPAN_ARG(entry->section),
                                    entry->section.len ? "." : "", SPAN_ARG(entry->key));
    if (!name)
        return arena_status(loading->arena);
    const struct setting *setting = find(span_of(name));
    if (!setting) /* a full name, as the docs spell it, is right under any heading */
        setting = find(entry->key);
    if (!setting)
        return refuse_unknown(loading->arena, name, entry->section);

    const size_t index = (size_t)(setting - table);
    if (loading->seen[index].line && !span_is(entry->value, loading->seen[index].value))
        return status_fail(ST_INVALID, "%s has another value on line %d; keep one", name, loading->seen[index].line);
    loading->seen[index].line = entry->line;
    loading->seen[index].value = span_dup(loading->arena, entry->value);

    const enum status st = assign(loading->arena, loading->settings, setting, entry->value);
    return st == ST_OK ? ST_OK : status_wrap(st, "%s", setting->name);
}

static enum status load_file(struct arena *arena, struct settings *settings)
{
    struct span text;
    enum status st = file_read(arena, settings->path, LARGEST_FILE, &text);
    if (st != ST_OK)
        return st;
    st = file_decode_text(arena, text, &text);
    if (st != ST_OK)
        return status_wrap(st, "%s", settings->path);
    return ini_read(settings->path, text, on_entry, &(struct loading){ .arena = arena, .settings = settings });
}

static enum status load_environment(struct arena *arena, struct settings *settings)
{
    for (char **variable = environ; variable && *variable; variable++) {
        struct span value = span_of(*variable);
        const struct span name = span_cut(&value, "=");
        if (!span_starts(name, VARIABLE_PREFIX) || span_is(name, "TIDINGS_CONF"))
            continue;
        const struct setting *setting = find(span_skip(name, strlen(VARIABLE_PREFIX)));
        /* Only a warning: an environment is shared with other programs, and with other releases. */
        if (!setting) {
            log_warning("variable names no setting", log_text("variable", span_dup(arena, name)));
            continue;
        }
        const enum status st = assign(arena, settings, setting, span_trim(value));
        if (st != ST_OK)
            return status_wrap(st, "%.*s", SPAN_ARG(name));
    }
    return ST_OK;
}

/* Last, as it depends on another setting. */
static enum status spell_guessable_categories(struct arena *arena, struct settings *settings)
{
    struct text_list *list = &settings->rank.categories;
    const char **names = arena_alloc_array(arena, list->count, sizeof *names);
    enum status st = arena_status(arena);
    for (size_t i = 0; names && st == ST_OK && i < list->count; i++)
        st = category_parse(settings->site.extra_categories, span_of(list->items[i]), &names[i]);
    list->items = names;
    return st == ST_OK ? ST_OK : status_wrap(st, "rank.categories");
}

enum status settings_defaults(struct arena *arena, struct settings *out)
{
    *out = (struct settings){ 0 };
    enum status st = ST_OK;
    for (size_t i = 0; i < COUNT_OF(table) && st == ST_OK; i++)
        st = assign(arena, out, &table[i], span_of(NULL));
    return st;
}

enum status settings_load(struct arena *arena, const char *path, struct settings *out)
{
    enum status st = settings_defaults(arena, out);
    if (text_is_empty(path))
        path = getenv("TIDINGS_CONF");
    if (text_is_empty(path))
        path = access(SYSTEM_FILE, F_OK) == 0 ? SYSTEM_FILE : NULL;
    out->path = path;
    if (st == ST_OK && path)
        st = load_file(arena, out);
    if (st == ST_OK)
        st = load_environment(arena, out);
    return st == ST_OK ? spell_guessable_categories(arena, out) : st;
}

void settings_describe(const struct settings *settings, struct buf *out)
{
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        buf_printf(out, "%s = ", table[i].name);
        setting_show(&table[i], (const char *)settings + table[i].offset, out);
        buf_add_char(out, '\n');
    }
}
