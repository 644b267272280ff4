/* A view's order has a head, which is its pins and its edition, and a tail, which is every other story by time. */
#include "app/core/id_map.h"
#include "app/store/story_summary.h"

struct paging {
    struct arena *arena;
    const struct story_query *query;
    struct story_page *out;
    struct view_name view;
    struct int_list head;
    int64_t *chosen; /* room for the query's limit */
    size_t count;
};

static enum status read_head(struct db *db, struct paging *paging)
{
    const struct story_position *from = &paging->query->from;
    const bool begun = from->newest_id != 0;
    struct db_row row;
    const enum status st =
        db_one(db, paging->arena, SQL_STORY_HEAD,
               DB_ARGS(db_text(paging->view.text), db_bool(paging->query->order == STORY_TRENDING),
                       begun ? db_int(from->edition) : db_null(DB_INT), begun ? db_int(from->pins) : db_null(DB_INT)),
               &row);
    if (st == ST_NOT_FOUND)
        return status_fail(st, "cursor is too old, as the stories have been ranked anew; start again without it");
    if (st != ST_OK)
        return st;
    struct story_position *next = &paging->out->next;
    *next = *from;
    next->edition = row_int(&row, "edition");
    next->pins = row_int(&row, "pins");
    next->newest_id = begun ? from->newest_id : row_int(&row, "newest_id");
    paging->head = row_ints(&row, "stories", paging->arena);
    return arena_status(paging->arena);
}

/* False, and the page is known to have a successor, if it is full. */
static bool choose(struct paging *paging, int64_t id)
{
    paging->out->more = paging->count == (size_t)paging->query->limit;
    if (!paging->out->more)
        paging->chosen[paging->count++] = id;
    return !paging->out->more;
}

/* Stories that have merged since share the first of their places. The others, and those behind, become 0. */
static struct int_list head_to_come(const struct paging *paging)
{
    struct id_map met = { .arena = paging->arena };
    int64_t *ids = arena_alloc_array(paging->arena, paging->head.count, sizeof *ids);
    for (size_t i = 0; ids && i < paging->head.count; i++) {
        const int64_t id = paging->head.items[i];
        if ((int64_t)i >= paging->query->from.passed && !id_map_get(&met, id, NULL))
            ids[i] = id;
        if (id)
            id_map_put(&met, id, i);
    }
    return (struct int_list){ ids, ids ? paging->head.count : 0 };
}

static enum status choose_from_head(struct db *db, struct paging *paging)
{
    const struct int_list ids = head_to_come(paging);
    if (!ids.items)
        return arena_status(paging->arena);
    struct db_row row;
    const enum status st = db_one(
        db, paging->arena, SQL_STORY_VISIBLE,
        DB_ARGS(db_ints(paging->arena, ids), db_text(paging->view.text), db_int(paging->query->limit + 1)), &row);
    if (st != ST_OK)
        return st;
    const struct int_list places = row_ints(&row, "places", paging->arena);
    for (size_t i = 0; i < places.count && choose(paging, ids.items[places.items[i] - 1]); i++)
        paging->out->next.passed = places.items[i];
    return arena_status(paging->arena);
}

static enum status choose_from_tail(struct db *db, struct paging *paging)
{
    struct story_position *next = &paging->out->next;
    const struct position after = next->after.id ? next->after : POSITION_START;
    struct db_rows rows;
    const enum status st = db_query(db, paging->arena, SQL_STORY_TAIL,
                                    DB_ARGS(db_text(paging->view.text), db_time(after.published_at), db_int(after.id),
                                            db_int(paging->query->limit + 1 - (int64_t)paging->count),
                                            db_int(next->newest_id), db_ints(paging->arena, paging->head)),
                                    &rows);
    for (size_t i = 0; st == ST_OK && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        if (choose(paging, row_int(&row, "story_id")))
            next->after = (struct position){ row_time(&row, "published_at"), row_int(&row, "id") };
    }
    return st;
}

static enum status read_page(struct db *db, void *context)
{
    struct paging *paging = context;
    const struct story_query *query = paging->query;
    *paging->out = (struct story_page){ 0 };
    paging->count = 0;
    enum status st = read_head(db, paging);
    if (st == ST_OK && !query->from.after.id && query->from.passed < (int64_t)paging->head.count)
        st = choose_from_head(db, paging);
    if (st == ST_OK && !paging->out->more && query->order == STORY_TOP)
        st = choose_from_tail(db, paging);
    if (st != ST_OK || !paging->count)
        return st;
    return story_summaries(db, paging->arena, query->view, (struct int_list){ paging->chosen, paging->count },
                           paging->out);
}

enum status story_page(struct stores *stores, struct arena *arena, const struct story_query *query,
                       struct story_page *out)
{
    struct paging paging = { arena, query, out, .view = view_name(query->view) };
    paging.chosen = arena_alloc_array(arena, (size_t)query->limit, sizeof *paging.chosen);
    return paging.chosen ? stores_read(stores, read_page, &paging) : arena_status(arena);
}
