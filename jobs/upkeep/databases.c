#include "jobs/upkeep/databases.h"

enum { CONNECT_TIMEOUT_MS = 10000 };

enum status database_open(const struct settings *settings, const struct schema *schema, struct database *out)
{
    const struct db_options options = {
        .url = schema == &schema_likes ? settings->likes.database_url : settings->database.url,
        .name = "tidings",
        .likes = schema == &schema_likes,
        .connect_timeout_ms = CONNECT_TIMEOUT_MS,
    };
    *out = (struct database){ schema, NULL };
    if (options.likes && !options.url)
        return ST_OK;
    const enum status st = db_create(&options, &out->db);
    return st == ST_OK ? db_connect(out->db) : st;
}

enum status databases_open(const struct settings *settings, struct databases *out)
{
    *out = (struct databases){ 0 };
    enum status st = database_open(settings, &schema_news, &out->news);
    if (st != ST_OK)
        return settings->database.url ? status_wrap(st, "%s", schema_news.setting) : st;
    st = database_open(settings, &schema_likes, &out->likes);
    return st == ST_OK ? ST_OK : status_wrap(st, "%s", schema_likes.setting);
}

void databases_close(struct databases *databases)
{
    db_close(databases->likes.db);
    db_close(databases->news.db);
    *databases = (struct databases){ 0 };
}
