/* `tidings rule add`, `list` and `remove`. */
#include "app/store/rules.h"

#include <inttypes.h>
#include <stdio.h>

#include "app/core/job.h"
#include "jobs/cli/progress.h"
#include "jobs/cli/source_options.h"
#include "jobs/cli/topics.h"

static enum status sweep_now(struct cli *cli, struct sweep_totals *totals)
{
    const struct job job = job_start(false, 0);
    struct progress progress = progress_start("Past articles", false);
    enum status st = ST_OK;
    while (st == ST_OK) {
        st = job_may_continue(&job) ? rules_sweep(cli->db, totals) : status_fail(ST_FAILED, "interrupted");
        progress_show(&progress, totals->seen, totals->seen + totals->left);
    }
    progress_clear(&progress);
    return st == ST_NOT_FOUND ? ST_OK : status_wrap(st, "it is recorded, and `tidings rank` will finish it");
}

/* `deed` is "Added" or "Removed". */
static enum status apply_and_report(struct cli *cli, const char *deed, int64_t id)
{
    struct sweep_totals totals = { 0 };
    const enum status st = sweep_now(cli, &totals);
    if (st != ST_OK)
        return st;
    if (!cli->json) {
        printf("%s rule %" PRId64 ". Past articles: %zu changed, %zu dropped.\n", deed, id, totals.changed,
               totals.dropped);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_id(&doc, doc.root, "id", id);
    json_put_int(&doc, doc.root, "changed", (int64_t)totals.changed);
    json_put_int(&doc, doc.root, "dropped", (int64_t)totals.dropped);
    return cli_print_json(&doc);
}

static enum status try_rule(struct cli *cli, const struct rule *rule)
{
    struct rule_trial trial;
    const enum status st = rules_try(cli->db, cli->arena, rule, &trial);
    if (st != ST_OK)
        return st;
    const size_t shown = trial.matched < RULE_TRIAL_SHOWN ? trial.matched : RULE_TRIAL_SHOWN;
    if (!cli->json) {
        printf("It would match %zu of the newest %zu article%s.\n", trial.matched, trial.seen, plural(trial.seen));
        for (size_t i = 0; i < shown; i++)
            printf("  %s\n", trial.titles[i]);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_int(&doc, doc.root, "tried", (int64_t)trial.seen);
    json_put_int(&doc, doc.root, "matched", (int64_t)trial.matched);
    json_put_texts(&doc, doc.root, "titles", (struct text_list){ trial.titles, shown });
    return cli_print_json(&doc);
}

static enum status add_rule(struct cli *cli)
{
    struct source_ref publisher = { 0 };
    const char *name = cli_option(cli, "publisher");
    enum status st = name ? cli_find_sources(cli, name, NULL, &publisher) : ST_OK;
    struct rule rule = {
        .publisher_id = publisher.publisher_id,
        .category = cli_option(cli, "category"),
        .label = cli_option(cli, "label"),
        .drops = cli_option(cli, "drop") != NULL,
    };
    for (enum rule_field field = 0; field < RULE_FIELDS; field++)
        rule.patterns[field] = cli_option(cli, rule_field_names[field]);
    if (st == ST_OK)
        st = cli_blame_call(cli, rule_check(cli->arena, cli->settings.site.extra_categories, &rule));
    if (st != ST_OK)
        return st;
    if (cli_option(cli, "dry-run"))
        return try_rule(cli, &rule);
    st = rules_add(cli->db, cli->arena, &rule);
    return st == ST_OK ? apply_and_report(cli, "Added", rule.id) : st;
}

static enum status remove_rule(struct cli *cli)
{
    int64_t id = 0;
    if (!span_to_int(span_of(cli->args.items[0]), 1, INT64_MAX, &id))
        return cli_blame_call(cli, status_fail(ST_INVALID, "give the rule's number, as `tidings rule list` shows it"));
    const enum status st = rules_remove(cli->db, cli->arena, id);
    return st == ST_OK ? apply_and_report(cli, "Removed", id) : st;
}

static void print_rule(const struct rule *rule)
{
    printf("%4" PRId64 " ", rule->id);
    if (rule->publisher_id)
        printf(" publisher %" PRId64, rule->publisher_id);
    for (enum rule_field field = 0; field < RULE_FIELDS; field++)
        if (rule->patterns[field])
            printf(" %s \"%s\"", rule_field_names[field], rule->patterns[field]);
    printf(": %s%s%s%s\n", rule->drops ? "drop" : "", rule->category ? rule->category : "",
           rule->category && rule->label ? ", " : "", rule->label ? rule->label : "");
}

static enum status print_rule_json(const struct rule *rule)
{
    struct json_doc doc = json_start();
    json_put_id(&doc, doc.root, "id", rule->id);
    json_put_id(&doc, doc.root, "publisher_id", rule->publisher_id);
    for (enum rule_field field = 0; field < RULE_FIELDS; field++)
        json_put_text(&doc, doc.root, rule_field_names[field], rule->patterns[field]);
    json_put_text(&doc, doc.root, "category", rule->category);
    json_put_text(&doc, doc.root, "label", rule->label);
    json_put_bool(&doc, doc.root, "drop", rule->drops);
    return cli_print_json(&doc);
}

static enum status list_rules(struct cli *cli)
{
    struct rule_set set = { 0 };
    enum status st = rules_load(cli->db, cli->arena, &set);
    if (st == ST_OK && !set.count && !cli->json)
        puts("There are no rules. See: tidings rule add --help");
    for (size_t i = 0; st == ST_OK && i < set.count; i++) {
        if (cli->json)
            st = print_rule_json(&set.rules[i]);
        else
            print_rule(&set.rules[i]);
    }
    return st;
}

const struct command command_rule_add = {
    .name = "rule add",
    .usage = "",
    .summary = "Categorise, label or drop the articles that match, past ones too",
    .needs = NEEDS_DATABASE,
    .run = add_rule,
    .options = {
        { "url", "TEXT", "match any part of the address; in each pattern, * is any text" },
        { "title", "WORDS", "match these words in the title" },
        { "tag", "TAG", "match a whole tag" },
        { "author", "WORDS", "match these words in the author" },
        { "publisher", "ID", "match only this publisher's articles" },
        { "category", "CATEGORY", "put them in this category" },
        { "label", "LABEL", "mark them paywalled or sponsored" },
        { "drop", NULL, "keep them out, and remove those that are stored" },
        { "dry-run", NULL, "only show what it would match" },
    },
};

const struct command command_rule_list = {
    .name = "rule list",
    .usage = "",
    .summary = "Show the rules, the newest first",
    .needs = NEEDS_DATABASE,
    .run = list_rules,
};

const struct command command_rule_remove = {
    .name = "rule remove",
    .usage = "ID",
    .summary = "Remove a rule, and take back its category and label",
    .min_args = 1,
    .max_args = 1,
    .needs = NEEDS_DATABASE,
    .run = remove_rule,
};
