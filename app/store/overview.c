#include "app/store/overview.h"

#include "app/store/db_json.h"
#include "app/store/heartbeat.h"

static enum status load_deployments(struct db *db, struct arena *arena, struct overview *out)
{
    struct db_rows rows;
    const enum status st = db_query(db, arena, SQL_OVERVIEW_DEPLOYMENTS, DB_NO_ARGS, &rows);
    if (st != ST_OK)
        return st;
    struct deployment_overview *items = arena_alloc_array(arena, rows.count, sizeof *items);
    out->deployments = items;
    for (; items && out->deployment_count < rows.count; out->deployment_count++) {
        struct db_row row = db_row_at(&rows, out->deployment_count);
        items[out->deployment_count] =
            (struct deployment_overview){ row_text(&row, "name"), row_time(&row, "seen_at"), row_int(&row, "waiting") };
    }
    return arena_status(arena);
}

enum status overview_load(struct db *db, struct arena *arena, struct overview *out)
{
    struct db_row row;
    enum status st = db_one(db, arena, SQL_OVERVIEW, DB_NO_ARGS, &row);
    if (st != ST_OK)
        return st;
    *out = (struct overview){
        .publishers = row_int(&row, "publishers"),
        .sources = row_int(&row, "sources"),
        .stopped = row_int(&row, "stopped"),
        .failing = row_int(&row, "failing"),
        .overdue = row_int(&row, "overdue"),
        .last_poll_at = row_time(&row, "last_poll_at"),
        .articles_today = row_int(&row, "articles_today"),
        .proposed_alerts = row_int(&row, "proposed_alerts"),
    };
    for (enum tier tier = TIER_HIGH; tier <= TIER_DORMANT; tier++)
        out->active[tier] = row_int(&row, tier_name(tier));
    st = queue_depths(db, arena, &out->queues, &out->queue_count);
    if (st == ST_OK)
        st = heartbeat_list(db, arena, &out->jobs);
    return st == ST_OK ? load_deployments(db, arena, out) : st;
}

void overview_put(struct json_doc *doc, struct arena *arena, const struct overview *overview)
{
    json_put_int(doc, doc->root, "publishers", overview->publishers);
    struct json_object *sources = json_put_object(doc, doc->root, "sources");
    json_put_int(doc, sources, "total", overview->sources);
    for (enum tier tier = TIER_HIGH; tier <= TIER_DORMANT; tier++)
        json_put_int(doc, sources, tier_name(tier), overview->active[tier]);
    json_put_int(doc, sources, "stopped", overview->stopped);
    json_put_int(doc, sources, "failing", overview->failing);
    json_put_int(doc, sources, "overdue", overview->overdue);
    json_put_time(doc, doc->root, "last_poll_at", overview->last_poll_at);
    json_put_int(doc, doc->root, "articles_today", overview->articles_today);
    json_put_int(doc, doc->root, "proposed_alerts", overview->proposed_alerts);
    struct json_object *queues = json_put_array(doc, doc->root, "queues");
    for (size_t i = 0; i < overview->queue_count; i++) {
        struct json_object *object = json_put_object(doc, queues, NULL);
        json_put_text(doc, object, "name", overview->queues[i].name);
        json_put_int(doc, object, "waiting", overview->queues[i].waiting);
        json_put_int(doc, object, "delayed", overview->queues[i].delayed);
        json_put_int(doc, object, "failed", overview->queues[i].dead);
        json_put_time(doc, object, "oldest_at", overview->queues[i].oldest_at);
    }
    struct json_object *deployments = json_put_array(doc, doc->root, "redis");
    for (size_t i = 0; i < overview->deployment_count; i++) {
        struct json_object *object = json_put_object(doc, deployments, NULL);
        json_put_text(doc, object, "deployment", overview->deployments[i].name);
        json_put_time(doc, object, "indexed_at", overview->deployments[i].seen_at);
        json_put_int(doc, object, "outbox", overview->deployments[i].waiting);
    }
    json_put_rows(doc, doc->root, "jobs", &overview->jobs, arena);
}

enum status overview_unseen(struct db *db, struct arena *arena, struct unseen_sources *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_OVERVIEW_UNSEEN, DB_NO_ARGS, &row);
    if (st == ST_OK)
        *out =
            (struct unseen_sources){ row_int(&row, "active"), row_int(&row, "failing"), row_int(&row, "regionless") };
    return st;
}
