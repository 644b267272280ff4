#include "jobs/topics/retrain.h"

#include "app/core/category.h"
#include "app/store/rules.h"
#include "app/store/topics.h"
#include "jobs/topics/guess.h"
#include "jobs/topics/trainer.h"

#define TRAINING_MEMORY (512 * MIB)
#define CORRECTION_WEIGHT 5.0F

enum { TURN_MS = 3000 }; /* a job that follows has stories to see to as well */

static enum status add_example(struct trainer *trainer, const struct labelled_text *text, struct text_list extra)
{
    struct categories labels = { 0 };
    for (size_t i = 0; i < text->categories.count; i++) {
        const char *name = text->categories.items[i];
        if (!text_equal(name, CATEGORY_GENERAL) &&
            (text_list_has(built_in_categories, name) || text_list_has(extra, name)))
            categories_add(&labels, name);
    }
    if (!labels.count && !text->is_corrected) /* the operator has given up its category */
        return ST_OK;
    const struct wording wording = { text->language, span_of(text->title), span_of(text->summary),
                                     span_of(text->content) };
    return trainer_add(trainer, &wording, categories_list(&labels), text->is_corrected ? CORRECTION_WEIGHT : 1);
}

static enum status train(struct db *db, struct arena *arena, const struct settings *settings,
                         const struct topic_work *work, struct retrain_totals *totals)
{
    const struct labelled_text *texts = NULL;
    size_t count = 0;
    struct trainer trainer = { .arena = arena };
    enum status st = topics_examples(db, arena, work->language, &texts, &count);
    for (size_t i = 0; st == ST_OK && i < count; i++)
        st = add_example(&trainer, &texts[i], settings->site.extra_categories);

    struct model model = { .labels = { trainer.labels, trainer.label_count }, .examples = trainer.label_examples };
    if (st == ST_OK && guess_can_use(&model))
        st = trainer_finish(&trainer, &model);
    const struct stored_model stored = {
        .articles = (int64_t)trainer.count,
        .categories = model.labels,
        .examples = { model.examples, model.labels.count },
        .weights = model.table,
    };
    if (st == ST_OK)
        st = topics_save_model(db, arena, work, MODEL_FORMAT, &stored);
    if (st != ST_OK)
        return status_wrap(st, "training the model for \"%s\"", work->language);
    totals->models += model.table.len > 0;
    return ST_OK;
}

/* ST_NOT_FOUND when nothing is due. */
static enum status do_next(struct db *db, struct arena *arena, const struct settings *settings,
                           struct retrain_totals *totals)
{
    struct topic_work work;
    enum status st = topics_claim(db, arena, MODEL_FORMAT, &work);
    if (st != ST_OK)
        return st;
    if (!work.sweeping)
        return work.language ? train(db, arena, settings, &work, totals) : ST_NOT_FOUND;
    struct sweep_totals swept = { 0 };
    st = rules_sweep(db, &swept);
    totals->articles += swept.changed + swept.dropped;
    return st == ST_NOT_FOUND ? ST_OK : st;
}

enum status topics_retrain(struct db *db, const struct settings *settings, const struct job *job,
                           struct retrain_totals *totals)
{
    const int64_t turn_ends = clock_ms() + TURN_MS;
    enum status st = ST_OK;
    while (st == ST_OK && job_may_continue(job) && (!job->follow || clock_ms() < turn_ends)) {
        struct arena arena = arena_make(TRAINING_MEMORY);
        st = do_next(db, &arena, settings, totals);
        arena_free(&arena);
    }
    return st == ST_NOT_FOUND ? ST_OK : st;
}
