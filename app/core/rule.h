/* rule.h - the operator's rules: which articles each holds for, and what they make of one. No I/O.
 *
 * Patterns are blind to case and accents, and "*" stands for any text. One for the address matches any part of it; one
 * for the title or author, whole words; one for a tag, a whole tag. Matching never goes back, so it takes no longer
 * than reading the text once for each rule. */
#ifndef TIDINGS_CORE_RULE_H
#define TIDINGS_CORE_RULE_H

#include "app/core/categories.h"

enum { RULES_MAX = 500, RULE_PATTERN_MAX = 200 /* bytes */ };
enum rule_field { RULE_URL, RULE_TITLE, RULE_TAG, RULE_AUTHOR, RULE_FIELDS };

extern const char *const rule_field_names[RULE_FIELDS];

struct rule {
    int64_t id;
    int64_t publisher_id;              /* 0 for every publisher */
    const char *patterns[RULE_FIELDS]; /* all that are not NULL must match */
    const char *category;
    const char *label; /* "paywalled" or "sponsored" */
    bool drops;
};

/* Gives the category and label their one spelling. ST_INVALID says what is wrong with the rule. */
enum status rule_check(struct arena *arena, struct text_list extra_categories, struct rule *rule);

struct rule_set {
    const struct rule *rules;
    const struct span *folded; /* RULE_FIELDS for each */
    size_t count;
};

/* The categories of earlier rules will come first. */
enum status rule_set_make(struct arena *arena, const struct rule *rules, size_t count, struct rule_set *out);

struct rule_subject {
    int64_t publisher_id;
    const char *url;
    const char *title;
    const char *author;
    struct text_list tags;
};

struct rule_verdict {
    struct categories categories;
    struct text_list labels;
    int64_t dropped_by; /* a rule's id, or 0 */
    bool matched;
};

/* Ask arena_status() before acting on it. */
struct rule_verdict rule_set_judge(struct arena *arena, const struct rule_set *set, const struct rule_subject *subject);

#endif
