#include "app/store/topics.h"

#include "app/core/category.h"
#include "app/store/intake.h"

enum { ARTICLES_SEARCHED = 200000, EXAMPLES_PER_CATEGORY = 2500, EXAMPLES_MAX = 25000 };

const char *const ground_names[GROUNDS] = { "corrected", "ruled", "stated", "sourced", "hinted", "guessed" };

enum status topics_of_article(struct db *db, struct arena *arena, int64_t id, const char *url,
                              struct article_topics *out)
{
    const struct fingerprint key = !id && url ? intake_page_key(arena, url) : (struct fingerprint){ { 0 } };
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_TOPIC_GROUNDS, DB_ARGS(db_id(id), db_fingerprint(key)), &row);
    if (st != ST_OK)
        return st;
    *out = (struct article_topics){
        .id = row_int(&row, "id"),
        .title = row_text(&row, "title"),
        .language = row_text(&row, "language"),
        .categories = row_texts(&row, "categories", arena),
        .labels = row_texts(&row, "labels", arena),
    };
    for (enum ground ground = 0; ground < GROUNDS; ground++)
        out->grounds[ground] = row_texts(&row, ground_names[ground], arena);
    return arena_status(arena);
}

enum status topics_read_correction(struct text_list extra_categories, struct span text, struct categories *out)
{
    *out = (struct categories){ 0 };
    while (text.len) {
        const struct span word = span_cut(&text, ", ");
        const char *name = NULL;
        const enum status st = word.len ? category_parse(extra_categories, word, &name) : ST_OK;
        if (st != ST_OK)
            return st;
        categories_add(out, name);
        if (name && !text_list_has(categories_list(out), name))
            return status_fail(ST_INVALID, "an article has at most %d categories", CATEGORIES_PER_ARTICLE);
    }
    if (out->count > 1 && text_list_has(categories_list(out), CATEGORY_GENERAL))
        return status_fail(ST_INVALID, "\"general\" is for an article that has no other category");
    return out->count ? ST_OK : status_fail(ST_INVALID, "name a category");
}

enum status topics_correct(struct db *db, struct arena *arena, int64_t id, const struct categories *categories)
{
    return db_number(db, arena, SQL_TOPIC_CORRECT, DB_ARGS(db_id(id), db_texts(arena, categories_list(categories))),
                     &id);
}

enum status topics_list_models(struct db *db, struct arena *arena, const struct stored_model **out, size_t *count)
{
    struct db_rows rows;
    const enum status st = db_query(db, arena, SQL_TOPIC_MODEL_LIST, DB_NO_ARGS, &rows);
    if (st != ST_OK)
        return st;
    struct stored_model *models = arena_alloc_array(arena, rows.count, sizeof *models);
    for (size_t i = 0; models && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        models[i] = (struct stored_model){
            .language = row_text(&row, "language"),
            .trained_at = row_time(&row, "trained_at"),
            .articles = row_int(&row, "articles"),
            .categories = row_texts(&row, "categories", arena),
            .examples = row_ints(&row, "examples", arena),
        };
    }
    *out = models;
    *count = models ? rows.count : 0;
    return arena_status(arena);
}

enum status topics_load_model(struct db *db, struct arena *arena, const char *language, int format, int64_t known,
                              struct stored_model *out)
{
    struct db_row row;
    const enum status st =
        db_one(db, arena, SQL_TOPIC_MODEL_LOAD, DB_ARGS(db_text(language), db_int(format), db_int(known)), &row);
    if (st != ST_OK)
        return st;
    *out = (struct stored_model){
        .version = row_int(&row, "version"),
        .categories = row_texts(&row, "categories", arena),
        .examples = row_ints(&row, "examples", arena),
        .weights = row_bytes(&row, "weights"),
    };
    return arena_status(arena);
}

enum status topics_claim(struct db *db, struct arena *arena, int format, struct topic_work *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_TOPIC_CLAIM, DB_ARGS(db_int(format)), &row);
    if (st == ST_OK)
        *out = (struct topic_work){ row_bool(&row, "sweeping"), row_text(&row, "due"), row_int(&row, "due_lessons") };
    return st;
}

enum status topics_examples(struct db *db, struct arena *arena, const char *language, const struct labelled_text **out,
                            size_t *count)
{
    struct db_rows rows;
    const enum status st = db_query(
        db, arena, SQL_TOPIC_EXAMPLES,
        DB_ARGS(db_text(language), db_int(ARTICLES_SEARCHED), db_int(EXAMPLES_PER_CATEGORY), db_int(EXAMPLES_MAX)),
        &rows);
    if (st != ST_OK)
        return st;
    struct labelled_text *texts = arena_alloc_array(arena, rows.count, sizeof *texts);
    for (size_t i = 0; texts && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        texts[i] = (struct labelled_text){
            .language = row_text(&row, "language"),
            .title = row_text(&row, "title"),
            .summary = row_text(&row, "summary"),
            .content = row_text(&row, "content"),
            .categories = row_texts(&row, "categories", arena),
            .is_corrected = row_bool(&row, "is_corrected"),
        };
    }
    *out = texts;
    *count = texts ? rows.count : 0;
    return arena_status(arena);
}

enum status topics_save_model(struct db *db, struct arena *arena, const struct topic_work *work, int format,
                              const struct stored_model *model)
{
    return db_run(db, arena, SQL_TOPIC_MODEL_SAVE,
                  DB_ARGS(db_text(work->language), db_int(work->lessons), db_int(model->articles), db_int(format),
                          db_texts(arena, model->categories), db_ints(arena, model->examples),
                          db_bytes(model->weights)));
}
