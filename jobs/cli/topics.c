/* `tidings article set`, `article topics` and `category models`. */
#include "jobs/cli/topics.h"

#include <inttypes.h>
#include <stdio.h>

#include "app/core/url.h"
#include "app/store/topics.h"
#include "jobs/cli/commands.h"
#include "jobs/cli/source_options.h"

static void print_list(const char *name, struct text_list texts)
{
    if (texts.count)
        printf("  %-18s", name);
    for (size_t i = 0; i < texts.count; i++)
        printf("%s%s", texts.items[i], i + 1 < texts.count ? ", " : "\n");
}

static enum status print_topics(const struct cli *cli, const struct article_topics *article)
{
    static const char *const captions[GROUNDS] = { "by correction", "by rule",           "by webhook",
                                                   "by source",     "by tag or address", "by its text" };
    if (!cli->json) {
        printf("%" PRId64 " %s\n", article->id, article->title);
        print_list("language", (struct text_list){ &article->language, article->language != NULL });
        print_list("labels", article->labels);
        print_list("categories", article->categories);
        for (enum ground ground = 0; ground < GROUNDS; ground++)
            print_list(captions[ground], article->grounds[ground]);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_id(&doc, doc.root, "id", article->id);
    json_put_text(&doc, doc.root, "title", article->title);
    json_put_text(&doc, doc.root, "language", article->language);
    json_put_texts(&doc, doc.root, "labels", article->labels);
    json_put_texts(&doc, doc.root, "categories", article->categories);
    for (enum ground ground = 0; ground < GROUNDS; ground++)
        json_put_texts(&doc, doc.root, ground_names[ground], article->grounds[ground]);
    return cli_print_json(&doc);
}

static enum status find_article(struct cli *cli, struct article_topics *out)
{
    const char *name = cli->args.items[0];
    int64_t id = 0;
    const bool is_id = span_to_int(span_of(name), 1, INT64_MAX, &id);
    const char *url = is_id ? NULL : url_clean(cli->arena, typed_url(cli->arena, name));
    const enum status st = topics_of_article(cli->db, cli->arena, id, url, out);
    return st == ST_NOT_FOUND ? status_fail(st, "no article has the id or address \"%s\"", name) : st;
}

static enum status show_article(struct cli *cli)
{
    struct article_topics article;
    const enum status st = find_article(cli, &article);
    return st == ST_OK ? print_topics(cli, &article) : st;
}

static enum status correct_article(struct cli *cli)
{
    const struct span wanted = span_of(cli_option(cli, "category"));
    struct categories categories = { 0 };
    struct article_topics article;
    enum status st = ST_OK;
    if (!span_is_fold(wanted, "auto"))
        st = topics_read_correction(cli->settings.site.extra_categories, wanted, &categories);
    if (st != ST_OK)
        return cli_blame_call(cli, status_wrap(st, "--category"));
    st = find_article(cli, &article);
    if (st == ST_OK)
        st = topics_correct(cli->db, cli->arena, article.id, &categories);
    return st == ST_OK ? show_article(cli) : st;
}

static enum status print_model(struct cli *cli, const struct stored_model *model)
{
    const size_t count =
        model->categories.count < model->examples.count ? model->categories.count : model->examples.count;
    if (!cli->json) {
        const char *trained_at = clock_iso(cli->arena, model->trained_at);
        printf("%s: %s%s; %" PRId64 " labelled article%s\n", model->language, trained_at ? "trained " : "",
               trained_at ? trained_at : "too little to learn from yet", model->articles,
               plural((size_t)model->articles));
        for (size_t i = 0; i < count; i++)
            printf("  %-18s%" PRId64 "\n", model->categories.items[i], model->examples.items[i]);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_text(&doc, doc.root, "language", model->language);
    json_put_time(&doc, doc.root, "trained_at", model->trained_at);
    json_put_int(&doc, doc.root, "articles", model->articles);
    struct json_object *examples = json_put_object(&doc, doc.root, "examples");
    for (size_t i = 0; i < count; i++)
        json_put_int(&doc, examples, model->categories.items[i], model->examples.items[i]);
    return cli_print_json(&doc);
}

static enum status list_models(struct cli *cli)
{
    const struct stored_model *models = NULL;
    size_t count = 0;
    enum status st = topics_list_models(cli->db, cli->arena, &models, &count);
    if (st == ST_OK && !count && !cli->json)
        puts("There is no model yet. `tidings rank` trains them, from articles that sources, tags or rules label.");
    for (size_t i = 0; st == ST_OK && i < count; i++)
        st = print_model(cli, &models[i]);
    return st;
}

static const struct command command_article_set = {
    .name = "article set",
    .usage = "ID|URL --category LIST",
    .summary = "Correct an article's categories",
    .min_args = 1,
    .max_args = 1,
    .needs = NEEDS_DATABASE,
    .run = correct_article,
    .options = { { "category", "LIST", "up to three, such as sports,business; auto takes the correction back" } },
};

static const struct command command_article_topics = {
    .name = "article topics",
    .usage = "ID|URL",
    .summary = "Show an article's categories and what they rest on",
    .min_args = 1,
    .max_args = 1,
    .needs = NEEDS_DATABASE,
    .run = show_article,
};

static const struct command command_category_models = {
    .name = "category models",
    .usage = "",
    .summary = "Show what each language's classifier has learnt from",
    .needs = NEEDS_DATABASE,
    .run = list_models,
};

const struct command *const topic_commands[] = {
    &command_article_set,
    &command_article_topics,
    &command_rule_add,
    &command_rule_list,
    &command_rule_remove,
    &command_category_models,
    NULL,
};
