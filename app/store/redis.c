#include "app/store/redis.h"

#include "app/core/crypto.h"

enum { REDIS_PORT = 6379, SENTINEL_PORT = 26379 };

struct endpoints {
    struct endpoint *items;
    size_t count;
    size_t first; /* to try: the one that answered last */
};

struct redis {
    struct redis_options options;
    struct breaker breaker;
    struct endpoint account; /* redis.url; its password and database serve for servers found through Sentinel too */
    struct endpoints servers;
    struct endpoints sentinels; /* asked if no server is listed */
    struct redis_link *link;
    bool failed;
};

static enum status parse_all(struct arena *arena, const char *setting, struct text_list texts, int usual_port,
                             struct endpoints *out)
{
    *out = (struct endpoints){ .items = arena_alloc_array(arena, texts.count, sizeof *out->items) };
    enum status st = arena_status(arena);
    for (; st == ST_OK && out->count < texts.count; out->count++)
        st = endpoint_parse(arena, setting, texts.items[out->count], usual_port, &out->items[out->count]);
    return st;
}

enum status redis_create(struct arena *arena, struct redis_options options, struct redis **out)
{
    const struct redis_settings *settings = options.settings;
    struct redis *redis = arena_alloc(arena, sizeof *redis);
    if (!redis)
        return status_fail(ST_NO_MEMORY, "out of memory");
    redis->options = options;
    redis->breaker =
        (struct breaker){ options.breaker, options.role == REDIS_MASTER ? "Redis" : "Redis replica", false };
    enum status st = parse_all(arena, "redis.sentinels", settings->sentinels, SENTINEL_PORT, &redis->sentinels);
    if (st == ST_OK && settings->url)
        st = endpoint_parse(arena, "redis.url", settings->url, REDIS_PORT, &redis->account);
    if (st == ST_OK && options.role == REDIS_REPLICA)
        st = parse_all(arena, "redis.replicas", settings->replicas, REDIS_PORT, &redis->servers);
    else if (settings->url && !redis->sentinels.count)
        redis->servers = (struct endpoints){ &redis->account, 1, 0 };
    *out = redis->servers.count || redis->sentinels.count ? redis : NULL;
    return st;
}

static void disconnect(struct redis *redis)
{
    redis_link_close(redis->link);
    redis->link = NULL;
}

void redis_close(struct redis *redis)
{
    if (redis)
        disconnect(redis);
}

static enum status open_server(struct redis *redis, struct endpoint server)
{
    if (!server.password) {
        server.user = redis->account.user;
        server.password = redis->account.password;
    }
    server.database = redis->account.database;
    return redis_link_open(&server, redis->options.timeout_ms, &redis->link);
}

/* Sentinel describes a server as a list of names, each followed by its value. */
static struct redis_value field_of(struct redis_value server, const char *name)
{
    for (size_t i = 0; i + 1 < server.count; i += 2)
        if (span_is(server.items[i].text, name))
            return server.items[i + 1];
    return (struct redis_value){ 0 };
}

static bool read_address(struct redis_value host, struct redis_value port, struct endpoint *out)
{
    int64_t number = 0;
    const bool found = host.text.len && span_to_int(port.text, 1, UINT16_MAX, &number);
    *out = (struct endpoint){ .host = host.text.data, .port = (int)number };
    return found;
}

/* At random, so that the processes spread over the replicas. */
static bool choose_replica(struct redis_value replicas, struct endpoint *out)
{
    const size_t start = (size_t)random_between(0, (int64_t)replicas.count);
    for (size_t i = 0; i < replicas.count; i++) {
        const struct redis_value replica = replicas.items[(start + i) % replicas.count];
        if (span_is(field_of(replica, "flags").text, "slave") &&
            read_address(field_of(replica, "ip"), field_of(replica, "port"), out))
            return true;
    }
    return false;
}

/* A Sentinel that has been cut off may name a server that is no longer the master. */
static enum status check_is_master(struct redis *redis, struct arena *arena)
{
    struct pipeline pipeline = pipeline_make(arena);
    struct redis_value replies;
    pipeline_add(&pipeline, span_of("ROLE"));
    const enum status st = redis_link_run(redis->link, &pipeline, &replies);
    if (st == ST_OK && !span_is(redis_item(redis_item(replies, 0), 0).text, "master"))
        return status_fail(ST_UNAVAILABLE, "Redis: the server that Sentinel names is not the master");
    return st;
}

static enum status open_through_sentinel(struct redis *redis, struct arena *arena, struct endpoint sentinel)
{
    const bool master = redis->options.role == REDIS_MASTER;
    const char *name = redis->options.settings->master_name;
    struct pipeline pipeline = pipeline_make(arena);
    pipeline_add(&pipeline, span_of("SENTINEL"), span_of(master ? "get-master-addr-by-name" : "replicas"),
                 span_of(name));
    struct redis_link *link = NULL;
    struct redis_value replies;
    enum status st = redis_link_open(&sentinel, redis->options.timeout_ms, &link);
    if (st == ST_OK)
        st = redis_link_run(link, &pipeline, &replies);
    redis_link_close(link);
    if (st != ST_OK)
        return st;

    const struct redis_value answer = redis_item(replies, 0);
    struct endpoint server;
    if (master ? !read_address(redis_item(answer, 0), redis_item(answer, 1), &server)
               : !choose_replica(answer, &server))
        return status_fail(ST_UNAVAILABLE, "Sentinel knows no %s for \"%s\"", master ? "master" : "live replica", name);
    st = open_server(redis, server);
    return st == ST_OK && master ? check_is_master(redis, arena) : st;
}

static enum status connect_to_any(struct redis *redis, struct arena *arena)
{
    const bool listed = redis->servers.count > 0;
    struct endpoints *places = listed ? &redis->servers : &redis->sentinels;
    if (listed) /* a frozen server takes a connection, so trying them in order could find the same one for ever */
        places->first = (size_t)random_between(0, (int64_t)places->count - 1);
    enum status st = ST_UNAVAILABLE;
    for (size_t tried = 0; st == ST_UNAVAILABLE && tried < places->count; tried++) {
        const struct endpoint place = places->items[places->first];
        st = listed ? open_server(redis, place) : open_through_sentinel(redis, arena, place);
        if (st != ST_OK) {
            disconnect(redis);
            places->first = (places->first + 1) % places->count;
        }
    }
    return st;
}

static enum status connect_and_run(struct redis *redis, struct pipeline *pipeline, struct redis_value *out)
{
    const enum status st = redis->link ? ST_OK : connect_to_any(redis, pipeline->bytes.arena);
    return st == ST_OK ? redis_link_run(redis->link, pipeline, out) : st;
}

enum status redis_run(struct redis *redis, struct pipeline *pipeline, struct redis_value *out)
{
    if (!redis)
        return status_fail(ST_UNAVAILABLE, "no Redis is set");
    enum status st = breaker_check(&redis->breaker);
    if (st != ST_OK) {
        disconnect(redis); /* when the breaker closes, it may be for another server */
        return st;
    }
    const bool was_connected = redis->link != NULL;
    st = connect_and_run(redis, pipeline, out);
    if (st != ST_OK && was_connected && redis_link_was_closed(redis->link)) {
        disconnect(redis);
        st = connect_and_run(redis, pipeline, out);
    }
    redis->failed = st != ST_OK;
    if (redis->failed)
        disconnect(redis);
    return st == ST_UNAVAILABLE ? breaker_trip(&redis->breaker, st) : st;
}

bool redis_has_failed(const struct redis *redis)
{
    return redis && redis->failed;
}

static enum status ping(void *redis)
{
    struct arena arena = arena_make(MIB);
    struct pipeline pipeline = pipeline_make(&arena);
    pipeline_add(&pipeline, span_of("PING"));
    const enum status st = redis_run(redis, &pipeline, &(struct redis_value){ 0 });
    arena_free(&arena);
    return st;
}

/* Two chances, so that a moment's delay on a busy machine is not taken for an outage. */
static enum status probe(void *redis)
{
    const enum status st = ping(redis);
    return st == ST_OK ? st : ping(redis);
}

void redis_tend(struct redis *redis)
{
    if (redis)
        breaker_tend(&redis->breaker, probe, redis);
}

void redis_retry(struct redis *redis)
{
    if (redis)
        breaker_retry(&redis->breaker, probe, redis);
}
