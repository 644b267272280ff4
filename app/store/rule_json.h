/* rule_json.h - a rule as the operator's API has it: url, title, tag, author, publisher_id, category, label, drop. */
#ifndef TIDINGS_STORE_RULE_JSON_H
#define TIDINGS_STORE_RULE_JSON_H

#include "app/core/json.h"
#include "app/core/rule.h"

/* Fails as rule_check() does. */
enum status rule_from_json(struct arena *arena, struct text_list extra_categories, struct json_object *object,
                           struct rule *out);

void rule_put(struct json_doc *doc, struct json_object *object, const struct rule *rule);

#endif
