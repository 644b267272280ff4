/* The checks of Redis, memcached and the mail server. */
#include <curl/curl.h>

#include "app/core/channel.h"
#include "app/core/url.h"
#include "app/store/memcached.h"
#include "app/store/redis.h"
#include "jobs/notify/carrier.h"
#include "jobs/upkeep/exam.h"

enum { CACHE_TIMEOUT_MS = 3000, MAIL_TIMEOUT_MS = 10000 };

/* A line of Redis's INFO. */
static struct span info_field(struct span info, const char *name)
{
    while (info.len) {
        struct span line = span_trim(span_cut(&info, "\n"));
        if (span_is(span_cut(&line, ":"), name))
            return line;
    }
    return span_of(NULL);
}

static void judge_redis(const struct exam *exam, const char *check, enum redis_role role, struct span info)
{
    int64_t used = 0;
    int64_t most = 0;
    span_to_int(info_field(info, "used_memory"), 0, INT64_MAX, &used);
    span_to_int(info_field(info, "maxmemory"), 0, INT64_MAX, &most);
    const struct span policy = info_field(info, "maxmemory_policy");
    const struct span version = info_field(info, "redis_version");
    if (role == REDIS_MASTER && span_is(info_field(info, "role"), "slave"))
        exam_fail(exam, check, "name the master in redis.url", "it is a replica, which the indexer cannot write to");
    else if (span_is(info_field(info, "master_link_status"), "down"))
        exam_warn(exam, check, "see why in that Redis's log", "it has lost its master, so readers pass it by");
    else if (most && used > most / 10 * 9)
        exam_fail(exam, check, "raise maxmemory in redis.conf", "its memory is full, or nearly");
    else if (policy.len && !span_is(policy, "noeviction"))
        exam_warn(exam, check, "set maxmemory-policy noeviction in redis.conf",
                  "its policy is %.*s, so it may drop feeds", SPAN_ARG(policy));
    else
        exam_pass(exam, check, "Redis %.*s answers", SPAN_ARG(version));
}

static void check_redis(const struct exam *exam, const char *check, enum redis_role role)
{
    struct redis *redis = NULL;
    struct redis_value replies = { 0 };
    struct pipeline ask = pipeline_make(exam->arena);
    pipeline_add(&ask, span_of("INFO"));
    const struct redis_options options = { &exam->settings->redis, role, CACHE_TIMEOUT_MS, NULL };
    enum status st = redis_create(exam->arena, options, &redis);
    if (st == ST_OK && redis)
        st = redis_run(redis, &ask, &replies);
    if (st != ST_OK)
        exam_fail(exam, check, "start Redis, or correct the [redis] settings; without them PostgreSQL does its work",
                  "%s", status_cause(st));
    else if (redis)
        judge_redis(exam, check, role, redis_item(replies, 0).text);
    else if (role == REDIS_MASTER)
        exam_skip(exam, check, "redis.url is not set, and need not be");
    redis_close(redis);
}

/* In a pool of its own, or the others would stand in for it. */
static void check_memcached(const struct exam *exam, const char *server)
{
    static const char key[] = "tidings:doctor";
    const struct memcached_settings alone = { { &server, 1 }, CACHE_TIMEOUT_MS };
    struct shared *unshared = arena_alloc(exam->arena, sizeof *unshared);
    struct memcached *pool = NULL;
    enum status st = unshared ? memcached_pool_create(exam->arena, &alone, unshared, &pool) : ST_NO_MEMORY;
    if (st == ST_OK)
        st = memcached_pool_set(pool, key, span_of("well"), MINUTE);
    if (st == ST_OK)
        st = memcached_pool_get(pool, exam->arena, key, &(struct span){ 0 });
    if (st == ST_OK)
        exam_pass(exam, "caches.memcached", "%s keeps what it is given", server);
    else
        exam_fail(exam, "caches.memcached", "start memcached, or take it out of memcached.servers", "%s: %s", server,
                  status_cause(st));
    memcached_pool_close(pool);
}

void exam_caches(const struct exam *exam)
{
    const struct text_list servers = exam->settings->memcached.servers;
    check_redis(exam, "caches.redis", REDIS_MASTER);
    check_redis(exam, "caches.replica", REDIS_REPLICA);
    if (!servers.count)
        exam_skip(exam, "caches.memcached", "memcached.servers is not set, and need not be");
    for (size_t i = 0; i < servers.count; i++)
        check_memcached(exam, servers.items[i]);
}

static enum status probe_mail(const struct exam *exam)
{
    struct settings hasty = *exam->settings;
    hasty.notify.timeout_ms = MAIL_TIMEOUT_MS;
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        return status_fail(ST_FAILED, "libcurl cannot start");
    const enum status st = smtp_probe(exam->arena, &hasty);
    curl_global_cleanup();
    return st;
}

void exam_mail(const struct exam *exam)
{
    const struct settings *settings = exam->settings;
    if (!settings->mail.url) {
        exam_warn(exam, "mail", "set mail.url, mail.from and watch.to",
                  "no mail server is set, so nobody is mailed when a job stops or a disk fills");
        return;
    }
    const struct url url = url_split(span_of(settings->mail.url));
    enum status st = channel_check(settings, CHANNEL_EMAIL);
    if (st != ST_OK)
        exam_fail(exam, "mail", "correct the [mail] settings", "%s", status_cause(st));
    else if ((st = probe_mail(exam)) != ST_OK)
        exam_fail(exam, "mail", "start the server, or correct its address, user and password in mail.url, or mail.tls",
                  "%s", status_cause(st));
    else if (!settings->watch.to.count)
        exam_warn(exam, "mail", "put your address in watch.to",
                  "%.*s lets us in, but nobody is mailed when a job stops or a disk fills", SPAN_ARG(url.host));
    else
        exam_pass(exam, "mail", "%.*s lets us in; no mail was sent", SPAN_ARG(url.host));
}
