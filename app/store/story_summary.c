#include "app/store/story_summary.h"

#include "app/store/story_copies.h"

enum { ARTICLES_READ = 2 * (1 + STORY_OTHERS_MAX) }; /* some may be copies */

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

/* Reads the story whose rows start at *next into `articles`, which has a place for each row. */
static struct story read_rows(const struct db_rows *rows, size_t *next, struct arena *arena, struct article *articles)
{
    struct db_row row = db_row_at(rows, *next);
    struct story story = read_story(&row);
    struct wording wordings[1 + STORY_OTHERS_MAX];
    struct article *kept = articles + *next;
    size_t count = 0;
    for (; *next < rows->count; ++*next) {
        row = db_row_at(rows, *next);
        if (row_int(&row, "story") != story.id)
            break;
        if (count == COUNT_OF(wordings))
            continue;
        article_read_row(&row, arena, &kept[count]);
        wordings[count] = wording_of(&kept[count]);
        count += wording_find_original(wordings, count, &wordings[count]) == count;
    }
    story.lead = kept[0];
    story.others = kept + 1;
    story.other_count = count - 1;
    return story;
}

enum status story_summaries(struct db *db, struct arena *arena, struct view view, struct int_list ids,
                            struct story_page *out)
{
    const struct view_name name = view_name(view);
    struct db_rows rows;
    const enum status st = db_query(db, arena, SQL_STORY_SUMMARIES,
                                    DB_ARGS(db_ints(arena, ids), db_text(name.text), db_int(ARTICLES_READ)), &rows);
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

enum status story_read(struct stores *stores, enum status (*read)(struct db *db, void *context), void *context)
{
    if (stores->replica && read(stores->replica, context) == ST_OK)
        return ST_OK;
    db_retry(stores->primary);
    return read(stores->primary, context);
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
    return ids.count ? story_read(stores, read_list, &(struct list_request){ arena, view, ids, out }) : ST_OK;
}
