#include <inttypes.h>

#include "app/store/story_copies.h"
#include "app/store/story_summary.h"

struct coverage_request {
    struct arena *arena;
    int64_t id;
    struct story_coverage *out;
};

struct folding {
    struct article article;
    size_t entry; /* of its original */
    bool is_copy;
};

/* Each entry's copies are counted by now. They go side by side in one array. */
static void place_copies(struct arena *arena, const struct folding *foldings, size_t count, struct story_entry *entries)
{
    struct article *copies = arena_alloc_array(arena, count, sizeof *copies);
    size_t used = 0;
    for (size_t i = 0; copies && i < count; i++) {
        struct story_entry *entry = &entries[foldings[i].entry];
        if (foldings[i].is_copy) {
            copies[(size_t)(entry->copies - copies) + entry->copy_count++] = foldings[i].article;
        } else {
            entry->copies = copies + used;
            used += entry->copy_count;
            entry->copy_count = 0;
        }
    }
}

static enum status fold(struct arena *arena, const struct db_rows *rows, struct story_coverage *out)
{
    struct folding *foldings = arena_alloc_array(arena, rows->count, sizeof *foldings);
    struct copy_wording *wordings = arena_alloc_array(arena, rows->count, sizeof *wordings);
    struct story_entry *entries = arena_alloc_array(arena, rows->count, sizeof *entries);
    if (!foldings || !wordings || !entries)
        return arena_status(arena);
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++) {
        struct folding *folding = &foldings[i];
        struct db_row row = db_row_at(rows, i);
        article_read_row(&row, arena, &folding->article);
        wordings[count] = wording_of(&folding->article);
        folding->entry = wording_find_original(wordings, count, &wordings[count]);
        folding->is_copy = folding->entry < count;
        if (folding->is_copy)
            entries[folding->entry].copy_count++;
        else
            entries[count++].article = folding->article;
    }
    place_copies(arena, foldings, rows->count, entries);
    out->entries = entries;
    out->count = count;
    return arena_status(arena);
}

static enum status read_coverage(struct db *db, void *context)
{
    const struct coverage_request *request = context;
    struct story_page found = { 0 };
    struct db_rows rows = { 0 };
    enum status st =
        story_summaries(db, request->arena, view_named("all"), (struct int_list){ &request->id, 1 }, &found);
    if (st == ST_OK && found.count)
        st = db_query(db, request->arena, SQL_STORY_COVERAGE,
                      DB_ARGS(db_int(found.items[0].id), db_int(STORY_COVERAGE_MAX)), &rows);
    if (st != ST_OK)
        return st;
    if (!found.count || !rows.count)
        return status_fail(ST_NOT_FOUND, "there is no story %" PRId64 "; it may have been withdrawn", request->id);
    request->out->story = found.items[0];
    return fold(request->arena, &rows, request->out);
}

enum status story_coverage(struct stores *stores, struct arena *arena, int64_t id, struct story_coverage *out)
{
    return stores_read(stores, read_coverage, &(struct coverage_request){ arena, id, out });
}
