#include "jobs/ingest/filing.h"

#include <stdio.h>

#include "app/store/rules.h"
#include "app/store/topics.h"
#include "jobs/topics/guess.h"
#include "jobs/topics/language_guess.h"
#include "jobs/topics/sections.h"

#define KEPT_MEMORY (64 * MIB) /* for the rules, and for each model */

enum { MODELS_KEPT = 24, ITEMS_POLLED = 20 };

struct kept_model {
    char language[16];
    int64_t edition; /* in which it was last found to be current */
    int64_t version; /* 0 if the language has no model */
    struct arena arena;
    struct model model;
};

static struct {
    struct text_list extra_categories;
    struct text_list guessable;
    int64_t rules_edition;
    struct arena rules_arena;
    struct rule_set rules;
    struct kept_model models[MODELS_KEPT];
    size_t models_seen;
} kept;

void filing_configure(const struct settings *settings)
{
    kept.extra_categories = settings->site.extra_categories;
    kept.guessable = settings->rank.categories;
}

static enum status refresh_rules(const struct filer *filer)
{
    if (kept.rules_edition == filer->edition)
        return ST_OK;
    struct arena arena = arena_make(KEPT_MEMORY);
    struct rule_set rules;
    const enum status st = rules_load(filer->db, &arena, &rules);
    arena_free(st == ST_OK ? &kept.rules_arena : &arena);
    if (st == ST_OK) {
        kept.rules_edition = filer->edition;
        kept.rules_arena = arena;
        kept.rules = rules;
    }
    return st;
}

/* A language that is new takes the place of the one that came longest ago. */
static struct kept_model *place_for(const char *tag)
{
    struct span rest = span_of(tag ? tag : "und");
    const struct span language = span_cut(&rest, "-");
    for (size_t i = 0; i < MODELS_KEPT; i++)
        if (span_is(language, kept.models[i].language))
            return &kept.models[i];
    struct kept_model *place = &kept.models[kept.models_seen++ % MODELS_KEPT];
    arena_free(&place->arena);
    *place = (struct kept_model){ 0 };
    snprintf(place->language, sizeof place->language, "%.*s", SPAN_ARG(language));
    return place;
}

/* Takes over `arena`. A damaged model must not stop the news, so the keywords stand in for it. */
static void keep_model(struct kept_model *place, struct arena arena, const struct stored_model *stored)
{
    arena_free(&place->arena);
    place->arena = arena;
    place->version = stored->version;
    place->model = (struct model){ stored->categories, stored->examples.items, stored->weights };
    if (stored->version && (stored->examples.count != stored->categories.count || !model_is_sound(&place->model))) {
        log_warning("category model is damaged", log_text("language", place->language));
        place->version = 0;
    }
}

static enum status refresh_model(const struct filer *filer, struct kept_model *place)
{
    if (place->edition == filer->edition)
        return ST_OK;
    struct arena arena = arena_make(KEPT_MEMORY);
    struct stored_model stored = { 0 };
    enum status st = topics_load_model(filer->db, &arena, place->language, MODEL_FORMAT, place->version, &stored);
    st = st == ST_NOT_FOUND ? ST_OK : st;
    if (st == ST_OK && stored.version != place->version)
        keep_model(place, arena, &stored);
    else
        arena_free(&arena);
    place->edition = st == ST_OK ? filer->edition : place->edition;
    return st;
}

static enum status guess(const struct filer *filer, struct article_record *record)
{
    struct kept_model *place = place_for(record->language);
    const enum status st = refresh_model(filer, place);
    if (st != ST_OK)
        return st;
    const struct wording wording = { record->language, span_of(record->title), span_of(record->summary),
                                     span_of(record->content) };
    struct categories *guessed = &record->filing.guessed;
    *guessed = guess_categories(&wording, place->version ? &place->model : NULL, kept.guessable);
    for (size_t i = 0; i < guessed->count; i++) /* the model may lose its place before the batch is stored */
        guessed->names[i] = arena_strdup(filer->arena, guessed->names[i]);
    return ST_OK;
}

static const char *likely_language(struct filer *filer)
{
    if (!filer->has_polled) {
        struct language_poll poll = { 0 };
        for (size_t i = 0; i < filer->batch->count && i < ITEMS_POLLED; i++) {
            const struct item *item = &filer->batch->items[i];
            language_poll_add(&poll, language_guess(span_of(item->title), span_of(item->summary), NULL));
        }
        filer->likely_language = language_poll_winner(&poll);
        filer->has_polled = true;
    }
    return filer->likely_language;
}

static const char *detect_language(struct filer *filer, const struct article_record *record)
{
    const struct span title = span_of(record->title);
    const struct span more = span_of(record->summary ? record->summary : record->content);
    const char *language = language_guess(title, more, filer->likely_language);
    const bool is_open = !language || text_equal(language, "zh"); /* or Japanese without kana */
    return is_open && !filer->has_polled ? language_guess(title, more, likely_language(filer)) : language;
}

enum status filing_decide(struct filer *filer, struct article_record *record, int64_t *dropped_by)
{
    enum status st = refresh_rules(filer);
    if (st != ST_OK)
        return st;
    const struct rule_subject subject = { record->publisher_id, record->url, record->title, record->author,
                                          record->tags };
    const struct rule_verdict verdict = rule_set_judge(filer->arena, &kept.rules, &subject);
    *dropped_by = verdict.dropped_by;
    if (verdict.dropped_by)
        return arena_status(filer->arena);

    if (!record->language)
        record->language = detect_language(filer, record);
    record->filing = (struct filing){
        .labels = verdict.labels,
        .ruled = verdict.categories,
        .hinted = sections_named(record->tags, record->url, kept.extra_categories),
    };
    /* Even under a rule or a source's setting, since the operator may take those away. */
    if (!record->filing.hinted.count && !record->stated)
        st = guess(filer, record);
    return st == ST_OK ? arena_status(filer->arena) : st;
}
