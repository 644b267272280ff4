#include "app/store/story_work.h"

enum { MEMBERS_READ = 2000, TIDY_BATCH = 5000, EDITIONS_KEPT = 3 * HOUR };

/* In order and all of one subject, so one copy of the job works at a time and the others load nothing. */
const struct queue story_queue = {
    .name = "stories",
    .lease_ms = 120000,
    .most_attempts = 10,
    .first_backoff = 1,
    .longest_backoff = MINUTE,
    .in_order = true,
};

enum status story_lock(struct db *db, struct arena *arena)
{
    return db_run(db, arena, SQL_STORY_LOCK, DB_NO_ARGS);
}

enum status story_texts(struct db *db, struct arena *arena, struct int_list ids, const struct story_text **out,
                        size_t *count)
{
    struct db_rows rows;
    const enum status st = db_query(db, arena, SQL_STORY_TEXTS, DB_ARGS(db_ints(arena, ids)), &rows);
    if (st != ST_OK)
        return st;
    struct story_text *texts = arena_alloc_array(arena, rows.count, sizeof *texts);
    for (size_t i = 0; texts && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        texts[i] = (struct story_text){
            row_int(&row, "id"),        row_int(&row, "publisher_id"), row_time(&row, "published_at"),
            row_text(&row, "language"), row_text(&row, "title"),       row_text(&row, "summary"),
            row_text(&row, "content"),  !row_bool(&row, "known"),
        };
    }
    *out = texts;
    *count = rows.count;
    return arena_status(arena);
}

enum status story_profiles(struct db *db, struct arena *arena, int64_t window, size_t most, int64_t *revision,
                           const struct stored_profile **out, size_t *count)
{
    struct db_rows rows;
    const enum status st = db_query(db, arena, SQL_STORY_PROFILES,
                                    DB_ARGS(db_int(*revision), db_int(window), db_int((int64_t)most)), &rows);
    if (st != ST_OK)
        return st;
    struct stored_profile *profiles = arena_alloc_array(arena, rows.count, sizeof *profiles);
    for (size_t i = 0; profiles && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, rows.count - 1 - i);
        profiles[i] =
            (struct stored_profile){ row_int(&row, "id"), row_bool(&row, "several"), row_bytes(&row, "profile") };
        const int64_t changed = row_int(&row, "revision");
        *revision = changed > *revision ? changed : *revision;
    }
    *out = profiles;
    *count = rows.count;
    return arena_status(arena);
}

enum status story_profiles_save(struct db *db, struct arena *arena, const struct stored_profile *profiles, size_t count,
                                int64_t *revision)
{
    struct db_array ids = db_array_make(arena, DB_INT);
    struct db_array several = db_array_make(arena, DB_BOOL);
    struct db_array bytes = db_array_make(arena, DB_BYTES);
    for (size_t i = 0; i < count; i++) {
        db_array_add(&ids, db_int(profiles[i].id));
        db_array_add(&several, db_bool(profiles[i].several));
        db_array_add(&bytes, db_bytes(profiles[i].bytes));
    }
    return db_number(db, arena, SQL_STORY_PROFILES_SAVE,
                     DB_ARGS(db_array_value(&ids), db_array_value(&several), db_array_value(&bytes), db_int(*revision)),
                     revision);
}

enum status story_merge(struct db *db, struct arena *arena, const struct story_move *moves, size_t count)
{
    if (!count)
        return ST_OK;
    struct db_array from = db_array_make(arena, DB_INT);
    struct db_array into = db_array_make(arena, DB_INT);
    struct db_array aliased = db_array_make(arena, DB_BOOL);
    for (size_t i = 0; i < count; i++) {
        db_array_add(&from, db_int(moves[i].from));
        db_array_add(&into, db_int(moves[i].into));
        db_array_add(&aliased, db_bool(moves[i].was_ranked));
    }
    return db_run(db, arena, SQL_STORY_MERGE,
                  DB_ARGS(db_array_value(&from), db_array_value(&into), db_array_value(&aliased)));
}

static struct story_member read_member(struct db_row *row, struct arena *arena)
{
    struct story_member member = { .publisher = row_int(row, "publisher_id") };
    if (!member.publisher)
        return member;
    member.published_at = row_time(row, "published_at");
    member.regions = row_texts(row, "regions", arena);
    member.categories = row_texts(row, "categories", arena);
    member.sponsored = row_bool(row, "sponsored");
    member.clicks = row_real(row, "clicks");
    member.heat = row_real(row, "heat");
    member.backlog = row_bool(row, "backlog");
    return member;
}

enum status story_facts(struct db *db, struct arena *arena, struct int_list ids, int64_t half_life,
                        const struct story_facts **out, size_t *count)
{
    struct db_rows rows;
    const enum status st = db_query(db, arena, SQL_STORY_FACTS,
                                    DB_ARGS(db_ints(arena, ids), db_int(MEMBERS_READ), db_int(half_life)), &rows);
    if (st != ST_OK)
        return st;
    struct story_facts *stories = arena_alloc_array(arena, ids.count, sizeof *stories);
    struct story_member *members = arena_alloc_array(arena, rows.count, sizeof *members);
    *count = 0;
    for (size_t i = 0; stories && members && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        const int64_t id = row_int(&row, "story_id");
        if (!*count || stories[*count - 1].id != id)
            stories[(*count)++] = (struct story_facts){ id, &members[i], 0 };
        members[i] = read_member(&row, arena);
        stories[*count - 1].count += members[i].publisher != 0;
    }
    *out = stories;
    return arena_status(arena);
}

enum status story_publisher_count(struct db *db, struct arena *arena, int64_t *out)
{
    return db_number(db, arena, SQL_STORY_PUBLISHER_COUNT, DB_NO_ARGS, out);
}

enum status story_break(struct db *db, struct arena *arena, int64_t id, unix_time until)
{
    return db_run(db, arena, SQL_STORY_BREAK, DB_ARGS(db_int(id), db_time(until)));
}

enum status story_board(struct db *db, struct arena *arena, struct board *board)
{
    struct db_row row;
    const enum status st =
        db_one(db, arena, SQL_STORY_BOARD, DB_ARGS(db_text(board->view.text), db_bool(board->trending)), &row);
    board->count = 0;
    if (st != ST_OK)
        return st == ST_NOT_FOUND ? ST_OK : st;
    const struct int_list stories = row_ints(&row, "stories", arena);
    const struct int_list scores = row_ints(&row, "scores", arena);
    const struct int_list owners = row_ints(&row, "owners", arena);
    board->items = arena_alloc_array(arena, stories.count, sizeof *board->items);
    for (size_t i = 0; !arena->failed && i < stories.count; i++)
        board->items[board->count++] = (struct standing){ stories.items[i], scores.items[i], owners.items[i] };
    return arena_status(arena);
}

enum status story_board_save(struct db *db, struct arena *arena, const struct board *board)
{
    struct db_array stories = db_array_make(arena, DB_INT);
    struct db_array scores = db_array_make(arena, DB_INT);
    struct db_array owners = db_array_make(arena, DB_INT);
    for (size_t i = 0; i < board->count; i++) {
        db_array_add(&stories, db_int(board->items[i].story));
        db_array_add(&scores, db_int(board->items[i].score));
        db_array_add(&owners, db_int(board->items[i].owner));
    }
    return db_run(db, arena, SQL_STORY_BOARD_SAVE,
                  DB_ARGS(db_text(board->view.text), db_bool(board->trending), db_array_value(&stories),
                          db_array_value(&scores), db_array_value(&owners)));
}

enum status story_tidy(struct db *db, struct arena *arena, int64_t window, bool *more)
{
    int64_t removed = 0;
    const enum status st = db_number(db, arena, SQL_STORY_TIDY,
                                     DB_ARGS(db_int(window), db_int(EDITIONS_KEPT), db_int(TIDY_BATCH)), &removed);
    *more = removed >= TIDY_BATCH;
    return st;
}
