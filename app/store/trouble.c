#include "app/store/trouble.h"

#include "app/core/utf8.h"
#include "app/store/heartbeat.h"

enum { LONGEST_WORDS = 400 };

static const char *const state_names[] = { "new", "standing", "mended", "recent" };

const char *trouble_state_name(enum trouble_state state)
{
    return state_names[state];
}

static enum status look(struct db *db, struct arena *arena, const struct watch_settings *settings,
                        const struct machine_report *machine)
{
    struct db_array keys = db_array_make(arena, DB_TEXT);
    struct db_array words = db_array_make(arena, DB_TEXT);
    struct db_array percents = db_array_make(arena, DB_INT);
    for (size_t i = 0; i < machine->disk_count; i++) {
        db_array_add(&keys, db_text(machine->disks[i].key));
        db_array_add(&words, db_text(machine->disks[i].words));
        db_array_add(&percents, db_int(machine->disks[i].percent));
    }
    return db_run(db, arena, SQL_TROUBLE_REVIEW,
                  DB_ARGS(db_text(machine->name), db_texts(arena, heartbeat_jobs), db_int(settings->job_silence_ms),
                          db_bool(settings->sources), db_array_value(&keys), db_array_value(&words),
                          db_array_value(&percents), db_int(settings->disk_percent)));
}

static struct trouble read_trouble(struct arena *arena, struct db_row row)
{
    struct trouble trouble = {
        .key = row_text(&row, "key"),
        .kind = row_text(&row, "kind"),
        .words = utf8_line(arena, span_of(row_text(&row, "words")), LONGEST_WORDS),
        .is_due = row_bool(&row, "is_due"),
    };
    while (trouble.state < TROUBLE_RECENT && !text_equal(state_names[trouble.state], row_text(&row, "state")))
        trouble.state++;
    return trouble;
}

enum status trouble_review(struct db *db, struct arena *arena, const struct watch_settings *settings,
                           const struct machine_report *machine, struct trouble_list *out)
{
    struct db_row lock;
    struct db_rows rows;
    enum status st = db_one(db, arena, SQL_TROUBLE_LOCK, DB_NO_ARGS, &lock);
    if (st == ST_OK && !row_bool(&lock, "locked"))
        return status_fail(ST_NOT_FOUND, "another watcher is at work");
    if (st == ST_OK)
        st = look(db, arena, settings, machine);
    if (st == ST_OK)
        st = db_query(db, arena, SQL_TROUBLE_LIST, DB_ARGS(db_text(machine->name)), &rows);
    if (st != ST_OK)
        return st;
    *out = (struct trouble_list){ arena_alloc_array(arena, rows.count, sizeof *out->items), 0 };
    for (; out->items && out->count < rows.count; out->count++)
        out->items[out->count] = read_trouble(arena, db_row_at(&rows, out->count));
    return arena_status(arena);
}

enum status trouble_mark_told(struct db *db, struct arena *arena, struct trouble_list troubles)
{
    struct db_array keys = db_array_make(arena, DB_TEXT);
    for (size_t i = 0; i < troubles.count; i++)
        if (troubles.items[i].is_due)
            db_array_add(&keys, db_text(troubles.items[i].key));
    return db_run(db, arena, SQL_TROUBLE_TOLD, DB_ARGS(db_array_value(&keys)));
}

enum status trouble_count_stopped_jobs(struct db *db, struct arena *arena, const struct watch_settings *settings,
                                       int64_t *out)
{
    return db_number(db, arena, SQL_TROUBLE_STOPPED_JOBS,
                     DB_ARGS(db_texts(arena, heartbeat_jobs), db_int(settings->job_silence_ms)), out);
}
