/* rules.h - the operator's rules (app/core/rule.h) as they are stored, and their effect on past articles.
 *
 * A change holds for every article ingested after it. Earlier ones get it from rules_sweep(), which `tidings rank`
 * runs if no one else does. Call none of these but rules_load() in a transaction. */
#ifndef TIDINGS_STORE_RULES_H
#define TIDINGS_STORE_RULES_H

#include "app/core/rule.h"
#include "app/store/db.h"

/* Of a rule that has passed rule_check(). Sets its id, which is that of the same rule if there is one already. */
enum status rules_add(struct db *db, struct arena *arena, struct rule *rule);

/* What it dropped comes back if a feed still lists it. ST_NOT_FOUND if there is no such rule. */
enum status rules_remove(struct db *db, struct arena *arena, int64_t id);

/* The newest first. */
enum status rules_load(struct db *db, struct arena *arena, struct rule_set *out);

struct sweep_totals {
    size_t seen;
    size_t changed;
    size_t dropped;
    size_t left; /* at most */
};

/* One short step, newest articles first, which adds to *totals. ST_NOT_FOUND when all are as the rules have them. */
enum status rules_sweep(struct db *db, struct sweep_totals *totals);

enum { RULE_TRIAL_ARTICLES = 10000, RULE_TRIAL_SHOWN = 10 };

struct rule_trial {
    size_t seen;
    size_t matched;
    const char *titles[RULE_TRIAL_SHOWN]; /* of the newest that did */
};

/* Which of the newest articles a rule would hold for. It changes nothing. */
enum status rules_try(struct db *db, struct arena *arena, const struct rule *rule, struct rule_trial *out);

#endif
