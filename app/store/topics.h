/* topics.h - what an article's categories rest on, the operator's corrections, and the classifier's models. */
#ifndef TIDINGS_STORE_TOPICS_H
#define TIDINGS_STORE_TOPICS_H

#include "app/core/categories.h"
#include "app/store/db.h"

/* In order of trust. */
enum ground { GROUND_CORRECTED, GROUND_RULED, GROUND_STATED, GROUND_SOURCED, GROUND_HINTED, GROUND_GUESSED, GROUNDS };

extern const char *const ground_names[GROUNDS];

struct article_topics {
    int64_t id;
    const char *title;
    const char *language;
    struct text_list categories;
    struct text_list labels;
    struct text_list grounds[GROUNDS];
};

/* By its id or, if that is 0, its cleaned address. ST_NOT_FOUND if there is no such article. */
enum status topics_of_article(struct db *db, struct arena *arena, int64_t id, const char *url,
                              struct article_topics *out);

/* Reads "sports, business". ST_INVALID for an unknown name, too many, none, or "general" beside another. */
enum status topics_read_correction(struct text_list extra_categories, struct span text, struct categories *out);

/* It outlasts edits, rules and changes to sources. No categories takes it back. ST_NOT_FOUND if the article is gone. */
enum status topics_correct(struct db *db, struct arena *arena, int64_t id, const struct categories *categories);

struct stored_model {
    const char *language; /* "und" for articles whose language is unknown */
    int64_t version;
    unix_time trained_at; /* TIME_NONE if there has been too little to learn from */
    int64_t articles;
    struct text_list categories;
    struct int_list examples; /* of each category */
    struct span weights;      /* `data` is NULL where they are absent */
};

/* Without their versions and weights. */
enum status topics_list_models(struct db *db, struct arena *arena, const struct stored_model **out, size_t *count);

/* Its weights are left out if it is still the version `known`. ST_NOT_FOUND if the language has none in `format`. */
enum status topics_load_model(struct db *db, struct arena *arena, const char *language, int format, int64_t known,
                              struct stored_model *out);

struct topic_work {
    bool sweeping;        /* rules are yet to be applied to past articles, and training waits for that */
    const char *language; /* whose model is due, and ours to train for five minutes; or NULL */
    int64_t lessons;
};

enum status topics_claim(struct db *db, struct arena *arena, int format, struct topic_work *out);

struct labelled_text {
    const char *language;
    const char *title;
    const char *summary;
    const char *content;
    struct text_list categories;
    bool is_corrected;
};

/* A bounded choice of the articles whose categories are no guess. */
enum status topics_examples(struct db *db, struct arena *arena, const char *language, const struct labelled_text **out,
                            size_t *count);

/* Ends the claim. */
enum status topics_save_model(struct db *db, struct arena *arena, const struct topic_work *work, int format,
                              const struct stored_model *model);

#endif
