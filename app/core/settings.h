/* settings.h - everything that an operator can set: one INI file, overridden by TIDINGS_SECTION_KEY variables.
 *
 * To add a setting, add its field here, its row in settings.c and its row in docs/settings.md. */
#ifndef TIDINGS_CORE_SETTINGS_H
#define TIDINGS_CORE_SETTINGS_H

#include "app/core/buf.h"
#include "app/core/log.h"
#include "app/core/network.h"
#include "app/core/region.h"

struct site_settings {
    const char *url; /* with no closing slash */
    const char *name;
    const char *contact;
    const char *language;
    struct region region;
    struct text_list extra_categories;
};

struct database_settings {
    const char *url;
    const char *read_url;
    int64_t timeout_ms;
};

struct redis_settings {
    const char *url;
    struct text_list sentinels;
    const char *master_name;
    struct text_list replicas;
    const char *deployment;
    int64_t timeout_ms;
    int64_t max_lag_ms;
};

struct memcached_settings {
    struct text_list servers;
    int64_t timeout_ms;
};

struct web_settings {
    int64_t page_ttl_ms;
    const char *shared_file;
    struct network_list proxies;
    bool infer_region;
    const char *country_header;
    const char *country_database;
    int64_t min_workers;
    int64_t max_workers;
    int64_t worker_idle_ms;
};

struct limit_settings {
    int64_t rate;
    struct text_list keys;
    int64_t key_rate;
    int64_t personal_rate;
};

struct fetch_settings {
    struct network_list allow;
    bool public;
    int64_t host_delay_ms;
    int64_t timeout_ms;
    int64_t max_bytes;
    int64_t max_redirects;
    int64_t max_items;
    int64_t concurrency;
    const char *ca_file;
    bool websub;
};

struct picture_settings {
    const char *folder;
    const char *url; /* with no closing slash; NULL for /pictures below site.url */
    int64_t budget_bytes;
    int64_t max_pixels;
    bool from_pages;
};

struct s3_settings {
    const char *url; /* of the bucket, with no closing slash */
    const char *region;
    const char *access_key;
    const char *secret_key;
};

struct retention_settings {
    int64_t article_days;
    int64_t task_days;
    int64_t profile_days;
    int64_t delivery_days;
};

struct rank_settings {
    struct text_list categories; /* that the classifier may guess; empty for all */
    int64_t story_days;
};

struct like_settings {
    const char *database_url;
    const char *secret;
    const char *site;
    const char *url;
    int64_t voter_rate;
    int64_t vote_rate;
    const char *metrics_key;
    const char *log_file;
};

enum mail_tls { MAIL_TLS_AUTO, MAIL_TLS_REQUIRED, MAIL_TLS_OFF };

struct mail_settings {
    const char *url;
    const char *from;
    const char *reply_to;
    const char *footer;
    int64_t tls; /* an enum mail_tls */
    int64_t connections;
    int64_t hourly_quota, daily_quota;
    int64_t max_bounces, max_complaints; /* in a thousand */
    const char *sendgrid_key;
};

struct push_settings {
    bool enabled;
    const char *private_key;
    const char *contact;
};

struct fcm_settings {
    const char *key_file;
    const char *url; /* with no closing slash */
};

struct gateway_settings {
    const char *url;
    const char *secret;
};

enum alert_mode { ALERTS_OFF, ALERTS_PROPOSE, ALERTS_SEND };

struct notify_settings {
    int64_t lease_ms;
    int64_t timeout_ms;
    int64_t backoff;                                      /* seconds */
    int64_t mail_rate, push_rate, fcm_rate, gateway_rate; /* messages a second; 0 for no limit */
    bool tracking;
    int64_t alerts; /* an enum alert_mode */
    bool alerts_by_mail;
    int64_t alert_lifetime_ms;
};

struct metrics_settings {
    const char *key;
};

struct watch_settings {
    struct text_list to;
    int64_t job_silence_ms;
    bool sources;
    struct text_list disks;
    int64_t disk_percent; /* 0 for never */
};

struct log_settings {
    int64_t level; /* an enum log_level */
    const char *file;
};

/* Text that is not set is NULL. */
struct settings {
    const char *path; /* the file that was read, or NULL */
    struct site_settings site;
    struct database_settings database;
    struct redis_settings redis;
    struct memcached_settings memcached;
    struct web_settings web;
    struct limit_settings limits;
    struct fetch_settings fetch;
    struct picture_settings pictures;
    struct s3_settings s3;
    struct retention_settings retention;
    struct rank_settings rank;
    struct like_settings likes;
    struct mail_settings mail;
    struct push_settings push;
    struct fcm_settings fcm;
    struct gateway_settings gateway;
    struct notify_settings notify;
    struct metrics_settings metrics;
    struct watch_settings watch;
    struct log_settings log;
};

/* Reads the defaults, then the file, then the environment. The file is `path`, or else $TIDINGS_CONF, or else
 * /etc/tidings/tidings.conf if there is one. ST_INVALID names an unknown key or a bad value, with its line. */
enum status settings_load(struct arena *arena, const char *path, struct settings *out);

/* The defaults alone. */
enum status settings_defaults(struct arena *arena, struct settings *out);

/* Appends a "section.key = value" line for every setting, with secrets starred out. */
void settings_describe(const struct settings *settings, struct buf *out);

#endif
