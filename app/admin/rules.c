/* The rules that give articles a category or a label, or drop them. */
#include "app/store/rules.h"

#include "app/admin/console.h"
#include "app/admin/source_fields.h"
#include "app/store/rule_json.h"

static enum status list_rules(struct call *call)
{
    struct rule_set set;
    const enum status st = rules_load(call->db, call->arena, &set);
    struct json_object *list = json_put_array(call->doc, call->out, "rules");
    for (size_t i = 0; st == ST_OK && i < set.count; i++)
        rule_put(call->doc, json_put_object(call->doc, list, NULL), &set.rules[i]);
    return st;
}

static enum status read_rule(struct call *call, struct rule *out)
{
    const enum status st = rule_from_json(call->arena, call->req->settings->site.extra_categories, call->input, out);
    return st == ST_OK ? call_check_publisher(call) : st;
}

static enum status check_rule(struct call *call)
{
    return read_rule(call, &(struct rule){ 0 });
}

static enum status add_rule(struct call *call)
{
    struct rule rule;
    enum status st = read_rule(call, &rule);
    if (st == ST_OK)
        st = rules_add(call->db, call->arena, &rule);
    if (st == ST_OK)
        rule_put(call->doc, call->out, &rule);
    call->next = "/admin/rules";
    return st;
}

static enum status remove_rule(struct call *call)
{
    return rules_remove(call->db, call->arena, call->id);
}

/* clang-format off */
static const struct field rule_fields[] = {
    { "title", FIELD_LINE, "If its title has", .max = RULE_PATTERN_MAX, .blank = "world cup" },
    { "url", FIELD_LINE, "If its address has", .max = RULE_PATTERN_MAX, .blank = "/sport/" },
    { "tag", FIELD_LINE, "If it has the tag", .max = RULE_PATTERN_MAX },
    { "author", FIELD_LINE, "If its author is", .max = RULE_PATTERN_MAX },
    { "publisher_id", FIELD_ID, "If its publisher's number is", .blank = "Any" },
    { "category", FIELD_CATEGORY, .label = "Give it the category" },
    { "label", FIELD_CHOICE, "Give it the label", .choices = CHOICES("paywalled", "sponsored") },
    { "drop", FIELD_FLAG, .label = "Drop it" },
    { 0 },
};

static const struct operation operations[] = {
    { "rule_list", HTTP_GET, "/api/rules", ACCESS_READ, "List the rules", .reply = "{rules:[Rule]}",
      .run = list_rules },
    { "rule_try", HTTP_POST, "/api/rule-trials", ACCESS_EDIT, "Try a rule", rule_fields,
      "{tried_count:int matched_count:int titles:[text]}", .run = check_rule, .errand = true, .button = "Try it" },
    { "rule_add", HTTP_POST, "/api/rules", ACCESS_EDIT, "Add a rule", rule_fields, "Rule", HTTP_CREATED, add_rule,
      .own_transaction = true, .button = "Add rule", .done = "Rule added. Past articles get it shortly." },
    { "rule_remove", HTTP_DELETE, "/api/rules/{id}", ACCESS_EDIT, "Remove a rule", .run = remove_rule,
      .own_transaction = true, .button = "Remove", .done = "Rule removed." },
    { 0 },
};

static const struct console_page pages[] = {
    { "/admin/rules", ACCESS_READ, "Rules", TEMPLATE_ADMIN_RULES_HTML, CHOICES("rule_list"), .group = MENU_NEWSROOM,
      .icon = "M3 5h18l-7 8v6l-4 2v-8z" },
    { 0 },
};

static const struct shape shapes[] = {
    { "Rule", "{id:id publisher_id:id? url:text? title:text? tag:text? author:text? category:text?"
              " label:paywalled|sponsored? drop:bool}" },
    { 0 },
};
/* clang-format on */

const struct console_part rule_part = { "Rules", operations, pages, .shapes = shapes };
