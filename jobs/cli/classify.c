#include <stdio.h>

#include "app/core/category.h"
#include "app/core/file.h"
#include "app/core/utf8.h"
#include "jobs/cli/commands.h"
#include "jobs/cli/progress.h"
#include "jobs/cli/topics.h"
#include "jobs/parse/tsv.h"
#include "jobs/topics/guess.h"
#include "jobs/topics/language_guess.h"
#include "jobs/topics/trainer.h"

#define LARGEST_FILE (64 * MIB)

enum { LONGEST_LABEL = 100, LONGEST_TEXT = 2000, ROWS_FOR_LANGUAGE = 200 };
enum { TITLE, SUMMARY, LABEL };

static const struct tsv_column columns[] = { { "title", true }, { "summary", false }, { "label", true } };

struct texts {
    struct tsv_table table;
    struct wording *wordings; /* of each row, with no language yet */
    const char *language;     /* of most rows, or NULL */
};

static const char *prevailing_language(const struct wording *wordings, size_t count)
{
    struct language_poll poll = { 0 };
    for (size_t i = 0; i < count && i < ROWS_FOR_LANGUAGE; i++)
        language_poll_add(&poll, language_guess(wordings[i].title, wordings[i].summary, NULL));
    return language_poll_winner(&poll);
}

static enum status read_texts(struct arena *arena, const char *path, size_t column_count, struct texts *out)
{
    struct span bytes;
    enum status st = file_read(arena, path, LARGEST_FILE, &bytes);
    if (st != ST_OK)
        return st;
    st = tsv_read(arena, bytes, columns, column_count, &out->table);
    if (st != ST_OK)
        return status_wrap(st, "%s", text_equal(path, "-") ? "standard input" : path);
    out->wordings = arena_alloc_array(arena, out->table.count, sizeof *out->wordings);
    for (size_t i = 0; out->wordings && i < out->table.count; i++) { /* in the form that ingest gets them */
        out->wordings[i].title = span_of(utf8_line(arena, out->table.rows[i].cells[TITLE], LONGEST_TEXT));
        out->wordings[i].summary = span_of(utf8_line(arena, out->table.rows[i].cells[SUMMARY], LONGEST_TEXT));
    }
    out->language = out->wordings ? prevailing_language(out->wordings, out->table.count) : NULL;
    return arena_status(arena);
}

/* `fallback` is the language of a row that does not tell. */
static struct wording wording_at(const struct texts *texts, size_t index, const char *fallback)
{
    struct wording wording = texts->wordings[index];
    const char *language = language_guess(wording.title, wording.summary, texts->language);
    wording.language = language ? language : fallback;
    return wording;
}

static enum status learn(struct trainer *trainer, const char *path, const struct texts *texts, struct model *out)
{
    struct progress progress = progress_start("Learning", false);
    enum status st = ST_OK;
    for (size_t i = 0; st == ST_OK && i < texts->table.count; i++) {
        const struct tsv_row *row = &texts->table.rows[i];
        const char *label = utf8_line(trainer->arena, row->cells[LABEL], LONGEST_LABEL);
        const struct wording wording = wording_at(texts, i, texts->language);
        if (!label && arena_status(trainer->arena) == ST_OK)
            st = status_fail(ST_INVALID, "line %d has no label", row->line);
        else
            st = trainer_add(trainer, &wording, (struct text_list){ &label, 1 }, 1);
        progress_show(&progress, i, texts->table.count);
    }
    if (st == ST_OK)
        st = trainer_finish(trainer, out);
    progress_clear(&progress);
    return st == ST_OK ? st : status_wrap(st, "%s", path);
}

static enum status print_answer(const struct cli *cli, struct categories categories, const char *language)
{
    if (!categories.count)
        categories = (struct categories){ { CATEGORY_GENERAL }, 1 };
    if (!cli->json) {
        puts(categories.names[0]);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_text(&doc, doc.root, "category", categories.names[0]);
    json_put_texts(&doc, doc.root, "categories", categories_list(&categories));
    json_put_text(&doc, doc.root, "language", language);
    return cli_print_json(&doc);
}

static enum status classify(struct cli *cli)
{
    const char *path = cli->args.count ? cli->args.items[0] : "-";
    const char *training_path = cli_option(cli, "train");
    if (text_equal(training_path, "-") && text_equal(path, "-"))
        return cli_blame_call(cli, status_fail(ST_INVALID, "only one of the two tables can be standard input"));

    struct texts questions, examples = { 0 };
    struct trainer trainer = { .arena = cli->arena };
    struct model model;
    enum status st = training_path ? read_texts(cli->arena, training_path, COUNT_OF(columns), &examples) : ST_OK;
    if (st == ST_OK)
        st = read_texts(cli->arena, path, LABEL, &questions);
    if (st == ST_OK && training_path)
        st = learn(&trainer, training_path, &examples, &model);

    for (size_t i = 0; st == ST_OK && i < questions.table.count; i++) {
        const struct wording wording = wording_at(&questions, i, examples.language);
        const struct categories answer = training_path ? (struct categories){ { guess_label(&wording, &model) }, 1 }
                                                       : guess_categories(&wording, NULL, (struct text_list){ 0 });
        st = print_answer(cli, answer, wording.language);
    }
    return st;
}

const struct command command_classify = {
    .name = "classify",
    .usage = "[FILE.tsv]",
    .summary = "Print a category for each row (title, summary) of a table, or of standard input",
    .max_args = 1,
    .needs = NEEDS_NOTHING,
    .run = classify,
    .options = { { "train", "FILE.tsv", "learn the labels of this table (label, title, summary), and print those" } },
};
