#include "app/store/rules.h"

#include <inttypes.h>

#include "app/store/intake.h"

#define STEP_MEMORY (256 * MIB)

enum { STEP_ARTICLES = 1000 };

enum status rules_add(struct db *db, struct arena *arena, struct rule *rule)
{
    const char *const *patterns = rule->patterns;
    const enum status st =
        db_number(db, arena, SQL_RULE_ADD,
                  DB_ARGS(db_id(rule->publisher_id), db_text(patterns[RULE_URL]), db_text(patterns[RULE_TITLE]),
                          db_text(patterns[RULE_TAG]), db_text(patterns[RULE_AUTHOR]), db_text(rule->category),
                          db_text(rule->label), db_bool(rule->drops), db_int(RULES_MAX)),
                  &rule->id);
    if (st == ST_OK && !rule->id)
        return status_fail(ST_TOO_LARGE, "there are %d rules, which is the limit; remove one first", RULES_MAX);
    return st;
}

enum status rules_remove(struct db *db, struct arena *arena, int64_t id)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_RULE_REMOVE, DB_ARGS(db_id(id)), &row);
    if (st == ST_NOT_FOUND)
        return status_fail(st, "there is no rule %" PRId64, id);
    if (st != ST_OK || !row_bool(&row, "drops"))
        return st;
    return db_run(db, arena, SQL_RULE_READ_AGAIN, DB_ARGS(db_id(row_int(&row, "publisher_id"))));
}

enum status rules_load(struct db *db, struct arena *arena, struct rule_set *out)
{
    struct db_rows rows;
    const enum status st = db_query(db, arena, SQL_RULE_LIST, DB_NO_ARGS, &rows);
    if (st != ST_OK)
        return st;
    struct rule *rules = arena_alloc_array(arena, rows.count, sizeof *rules);
    for (size_t i = 0; rules && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        rules[i] = (struct rule){
            .id = row_int(&row, "id"),
            .publisher_id = row_int(&row, "publisher_id"),
            .category = row_text(&row, "category"),
            .label = row_text(&row, "label"),
            .drops = row_bool(&row, "drops"),
        };
        for (enum rule_field field = 0; field < RULE_FIELDS; field++)
            rules[i].patterns[field] = row_text(&row, rule_field_names[field]);
    }
    return rule_set_make(arena, rules, rules ? rows.count : 0, out);
}

static struct rule_verdict judge_row(struct arena *arena, const struct rule_set *rules, struct db_row *row)
{
    const struct rule_subject subject = {
        .publisher_id = row_int(row, "publisher_id"),
        .url = row_text(row, "url"),
        .title = row_text(row, "title"),
        .author = row_text(row, "author"),
        .tags = row_texts(row, "tags", arena),
    };
    return rule_set_judge(arena, rules, &subject);
}

static bool lists_equal(struct text_list a, struct text_list b)
{
    for (size_t i = 0; i < a.count && i < b.count; i++)
        if (!text_equal(a.items[i], b.items[i]))
            return false;
    return a.count == b.count;
}

struct step {
    struct db *db;
    struct arena arena;
    struct sweep_totals done;
};

/* `next` is the id to go on from, or 0 at the end. */
static enum status store_verdicts(struct step *step, const struct rule_set *rules, const struct db_rows *rows,
                                  int64_t next)
{
    struct arena *arena = &step->arena;
    struct db_array ids = db_array_make(arena, DB_INT), words = db_array_make(arena, DB_INT);
    struct db_array drops = db_array_make(arena, DB_BOOL);
    struct db_array ruled = db_array_make(arena, DB_TEXT), labels = db_array_make(arena, DB_TEXT);
    bool some_drop = false;
    for (size_t i = 0; i < rows->count; i++) {
        struct db_row row = db_row_at(rows, i);
        const struct rule_verdict verdict = judge_row(arena, rules, &row);
        if (!verdict.dropped_by && lists_equal(categories_list(&verdict.categories), row_texts(&row, "ruled", arena)) &&
            lists_equal(verdict.labels, row_texts(&row, "labels", arena)))
            continue;
        some_drop = some_drop || verdict.dropped_by;
        db_array_add(&ids, db_int(row_int(&row, "id")));
        db_array_add(&words, db_int(row_int(&row, "words")));
        db_array_add(&drops, db_bool(verdict.dropped_by));
        db_array_add(&ruled, db_lines(arena, categories_list(&verdict.categories)));
        db_array_add(&labels, db_lines(arena, verdict.labels));
    }

    struct db_row row;
    enum status st = some_drop ? db_run(step->db, arena, SQL_RULE_SWEEP_HOLD, DB_NO_ARGS) : ST_OK;
    if (st == ST_OK)
        st = db_one(step->db, arena, SQL_RULE_SWEEP_STORE,
                    DB_ARGS(db_id(next), db_array_value(&ids), db_array_value(&words), db_array_value(&drops),
                            db_array_value(&ruled), db_array_value(&labels)),
                    &row);
    if (st == ST_OK)
        step->done = (struct sweep_totals){ rows->count, (size_t)row_int(&row, "changed"),
                                            (size_t)row_int(&row, "dropped"), (size_t)next };
    return st;
}

static enum status take_step(void *context)
{
    struct step *step = context;
    arena_reset(&step->arena);
    int64_t from = 0;
    struct rule_set rules;
    struct db_rows rows;
    enum status st = db_number(step->db, &step->arena, SQL_RULE_SWEEP_BEGIN, DB_NO_ARGS, &from);
    if (st == ST_OK)
        st = rules_load(step->db, &step->arena, &rules);
    if (st == ST_OK)
        st = db_query(step->db, &step->arena, SQL_RULE_SUBJECTS, DB_ARGS(db_int(from), db_int(STEP_ARTICLES)), &rows);
    if (st != ST_OK)
        return st;
    if (rows.count < STEP_ARTICLES)
        return store_verdicts(step, &rules, &rows, 0);
    struct db_row last = db_row_at(&rows, rows.count - 1);
    return store_verdicts(step, &rules, &rows, row_int(&last, "id") - 1);
}

enum status rules_sweep(struct db *db, struct sweep_totals *totals)
{
    struct step step = { .db = db, .arena = arena_make(STEP_MEMORY) };
    const enum status st = db_transaction(db, take_step, &step);
    arena_free(&step.arena);
    if (st == ST_OK)
        *totals = (struct sweep_totals){ totals->seen + step.done.seen, totals->changed + step.done.changed,
                                         totals->dropped + step.done.dropped, step.done.left };
    return st;
}

enum status rules_try(struct db *db, struct arena *arena, const struct rule *rule, struct rule_trial *out)
{
    struct rule_set rules;
    struct db_rows rows;
    enum status st = rule_set_make(arena, rule, 1, &rules);
    if (st == ST_OK)
        st = db_query(db, arena, SQL_RULE_SUBJECTS, DB_ARGS(db_int(INT64_MAX), db_int(RULE_TRIAL_ARTICLES)), &rows);
    if (st != ST_OK)
        return st;
    *out = (struct rule_trial){ .seen = rows.count };
    for (size_t i = 0; i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        if (judge_row(arena, &rules, &row).matched && out->matched++ < RULE_TRIAL_SHOWN)
            out->titles[out->matched - 1] = row_text(&row, "title");
    }
    return arena_status(arena);
}
