#include "app/store/story_summary.h"

#include "app/store/story_copies.h"
#include "app/store/story_lead.h"

static struct story read_story(struct db_row *row)
{
    struct story story = { .id = row_int(row, "story") };
    story.article_count = row_int(row, "article_count");
    story.publisher_count = row_int(row, "publisher_count");
    story.first_at = row_time(row, "first_at");
    story.latest_at = row_time(row, "latest_at");
    story.broke_at = row_time(row, "broke_at");
    story.breaking = row_bool(row, "breaking");
    story.trending = row_bool(row, "trending");
    story.pinned = row_bool(row, "pinned");
    return story;
}

/* Keeps the first few that are not copies, and returns their number. */
static size_t drop_copies(struct article *articles, size_t count)
{
    struct copy_wording wordings[1 + STORY_OTHERS_MAX];
    size_t kept = 0;
    for (size_t i = 0; i < count && kept < COUNT_OF(wordings); i++) {
        articles[kept] = articles[i];
        wordings[kept] = wording_of(&articles[kept]);
        kept += wording_find_original(wordings, kept, &wordings[kept]) == kept;
    }
    return kept;
}

/* Reads the story whose rows start at *next into `articles`, which has a place for each row. */
static struct story read_rows(const struct db_rows *rows, size_t *next, struct arena *arena, struct article *articles)
{
    struct db_row row = db_row_at(rows, *next);
    struct story story = read_story(&row);
    struct article *own = articles + *next;
    size_t count = 0;
    size_t eligible = 0;
    for (; *next < rows->count; ++*next) {
        row = db_row_at(rows, *next);
        if (row_int(&row, "story") != story.id)
            break;
        eligible += row_bool(&row, "may_lead");
        article_read_row(&row, arena, &own[count++]);
    }
    const size_t lead = story_lead_choose(own, count, eligible);
    story.lead = own[lead];
    memmove(own + 1, own, lead * sizeof *own);
    own[0] = story.lead;
    story.others = own + 1;
    story.other_count = drop_copies(own, count) - 1;
    return story;
}

enum status story_summaries(struct db *db, struct arena *arena, struct view view, struct int_list ids,
                            struct story_page *out)
{
    const struct view_name name = view_name(view);
    struct db_rows rows;
    const enum status st =
        db_query(db, arena, SQL_STORY_SUMMARIES,
                 DB_ARGS(db_ints(arena, ids), db_text(name.text), db_int(LEAD_CANDIDATES_MAX)), &rows);
    if (st != ST_OK)
        return st;
    struct story *stories = arena_alloc_array(arena, ids.count, sizeof *stories);
    struct article *articles = arena_alloc_array(arena, rows.count, sizeof *articles);
    out->items = stories;
    out->count = 0;
    for (size_t next = 0; stories && articles && next < rows.count;)
        stories[out->count++] = read_rows(&rows, &next, arena, articles);
    return arena_status(arena);
}

struct list_request {
    struct arena *arena;
    struct view view;
    struct int_list ids;
    struct story_page *out;
};

static enum status read_list(struct db *db, void *context)
{
    const struct list_request *request = context;
    return story_summaries(db, request->arena, request->view, request->ids, request->out);
}

enum status story_list(struct stores *stores, struct arena *arena, struct view view, struct int_list ids,
                       struct story_page *out)
{
    *out = (struct story_page){ 0 };
    return ids.count ? stores_read(stores, read_list, &(struct list_request){ arena, view, ids, out }) : ST_OK;
}
