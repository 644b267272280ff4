/* What the operator, and other jobs, tell of stories. */
#include "app/store/story.h"

#include <inttypes.h>

enum status story_mark(struct db *db, struct arena *arena, int64_t id, enum story_mark mark, int64_t *current_id)
{
    static const char *const names[] = {
        [STORY_PIN] = "pin", [STORY_UNPIN] = "unpin", [STORY_HIDE] = "hide", [STORY_SHOW] = "show"
    };
    const enum status st = db_number(db, arena, SQL_STORY_MARK, DB_ARGS(db_int(id), db_text(names[mark])), current_id);
    return st == ST_OK && !*current_id ? status_fail(ST_NOT_FOUND, "there is no story %" PRId64, id) : st;
}

enum status story_marked(struct db *db, struct arena *arena, const struct marked_story **out, size_t *count)
{
    struct db_rows rows;
    const enum status st = db_query(db, arena, SQL_STORY_MARKED, DB_NO_ARGS, &rows);
    if (st != ST_OK)
        return st;
    struct marked_story *stories = arena_alloc_array(arena, rows.count, sizeof *stories);
    for (size_t i = 0; stories && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        stories[i] = (struct marked_story){ row_int(&row, "id"), row_text(&row, "title"), row_bool(&row, "pinned"),
                                            row_bool(&row, "hidden") };
    }
    *out = stories;
    *count = rows.count;
    return arena_status(arena);
}

enum status story_add_attention(struct db *db, struct arena *arena, const struct attention *items, size_t count)
{
    struct db_array articles = db_array_make(arena, DB_INT);
    struct db_array times = db_array_make(arena, DB_TIME);
    struct db_array clicks = db_array_make(arena, DB_REAL);
    for (size_t i = 0; i < count; i++) {
        db_array_add(&articles, db_int(items[i].article_id));
        db_array_add(&times, db_time(items[i].at));
        db_array_add(&clicks, db_real(items[i].clicks));
    }
    return db_run(db, arena, SQL_STORY_ADD_ATTENTION,
                  DB_ARGS(db_array_value(&articles), db_array_value(&times), db_array_value(&clicks)));
}
