#include "app/store/rule_json.h"

#include "app/store/db_json.h"

static const char *text_at(struct arena *arena, struct json_object *object, const char *key)
{
    const char *text = json_text_at(object, key);
    return text_is_empty(text) ? NULL : arena_strdup(arena, text);
}

enum status rule_from_json(struct arena *arena, struct text_list extra_categories, struct json_object *object,
                           struct rule *out)
{
    *out = (struct rule){
        .publisher_id = json_int_at(object, "publisher_id"),
        .category = text_at(arena, object, "category"),
        .label = text_at(arena, object, "label"),
        .drops = json_int_at(object, "drop") != 0,
    };
    for (enum rule_field field = RULE_URL; field < RULE_FIELDS; field++)
        out->patterns[field] = text_at(arena, object, rule_field_names[field]);
    return rule_check(arena, extra_categories, out);
}

void rule_put(struct json_doc *doc, struct json_object *object, const struct rule *rule)
{
    json_put_id(doc, object, "id", rule->id);
    json_put_id(doc, object, "publisher_id", rule->publisher_id);
    for (enum rule_field field = RULE_URL; field < RULE_FIELDS; field++)
        json_put_text(doc, object, rule_field_names[field], rule->patterns[field]);
    json_put_text(doc, object, "category", rule->category);
    json_put_text(doc, object, "label", rule->label);
    json_put_bool(doc, object, "drop", rule->drops);
}
