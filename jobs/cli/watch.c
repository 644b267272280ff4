/* `tidings watch`: the job that tells the operator what is wrong. It starts without the database, to tell of that too.
 */
#include <stdio.h>

#include "jobs/cli/commands.h"
#include "jobs/cli/job_run.h"
#include "jobs/watch/operator_mail.h"
#include "jobs/watch/watcher.h"

#define LOOK_MEMORY (256 * MIB)

enum { LOOK_EVERY_MS = 60000 };

static void print_bulletin(struct notice bulletin)
{
    printf("%s\n\n%s\n\n", bulletin.title, bulletin.body);
    fflush(stdout);
}

/* With --json, each trouble's own line says that it was told. */
static void print_nothing(struct notice bulletin)
{
    (void)bulletin;
}

static enum status print_json(const struct trouble *trouble)
{
    struct json_doc doc = json_start();
    json_put_text(&doc, doc.root, "key", trouble->key);
    json_put_text(&doc, doc.root, "kind", trouble->kind);
    json_put_text(&doc, doc.root, "state", trouble_state_name(trouble->state));
    json_put_text(&doc, doc.root, "words", trouble->words);
    json_put_bool(&doc, doc.root, "told", trouble->is_due);
    return cli_print_json(&doc);
}

static enum status show_round(const struct cli *cli, const struct watch_round *round)
{
    enum status st = ST_OK;
    size_t wrong = 0;
    bool has_told = false;
    for (size_t i = 0; st == ST_OK && i < round->troubles.count; i++) {
        const struct trouble *trouble = &round->troubles.items[i];
        wrong += trouble->state != TROUBLE_MENDED;
        has_told = has_told || trouble->is_due;
        if (cli->json && (trouble->is_due || !cli_option(cli, "quiet")))
            st = print_json(trouble);
        else if (!cli_option(cli, "quiet"))
            printf("%-9s %s\n", trouble_state_name(trouble->state), trouble->words);
    }
    if (cli->json || cli_option(cli, "quiet"))
        return st;
    if (!round->has_looked && !wrong)
        puts("Another watcher is at work.");
    else
        printf("%zu thing%s wrong%s.\n", wrong, plural(wrong),
               has_told && cli->settings.watch.to.count ? "; watch.to has been mailed" : "");
    return st;
}

static enum status look(struct cli *cli)
{
    struct arena arena = arena_make(LOOK_MEMORY);
    struct watch_round round = {
        .settings = &cli->settings,
        .arena = &arena,
        .spares_mail_server = cli_option(cli, "quiet") || cli_option(cli, "follow"),
        .print = cli->json ? print_nothing : print_bulletin,
    };
    enum status st = watcher_look(&round);
    if (st == ST_OK)
        st = show_round(cli, &round);
    fflush(stdout);
    arena_free(&arena);
    return st;
}

static enum status send_test(struct cli *cli)
{
    const struct notice notice = {
        arena_printf(cli->arena, "[%s] A test", cli->settings.site.name),
        arena_printf(cli->arena, "`tidings watch` can tell you of trouble at %s", cli->settings.site.url),
        NULL,
    };
    enum status st = arena_status(cli->arena);
    if (st == ST_OK)
        st = operator_mail_send(cli->arena, &cli->settings, notice);
    if (st == ST_OK && !cli_option(cli, "quiet"))
        puts(cli->json ? "{\"sent\":true}" : "The mail server has taken the test.");
    return st;
}

static enum status watch(struct cli *cli)
{
    if (cli_option(cli, "test"))
        return send_test(cli);
    struct job job;
    enum status st = cli_start_job(cli, cli_option(cli, "follow") != NULL, &job);
    if (st != ST_OK)
        return st;
    /* Better heard now than on the day of the first trouble. */
    st = cli->settings.watch.to.count && !cli_option(cli, "quiet") ? operator_mail_check(cli->arena, &cli->settings)
                                                                   : ST_OK;
    if (st != ST_OK)
        log_warning("watch.to cannot be mailed, so troubles will be printed", log_cause(st));
    for (;;) {
        st = look(cli);
        if (!job.follow)
            return st;
        if (st != ST_OK)
            log_error("the operator could not be told", log_cause(st));
        job_rest(&job, LOOK_EVERY_MS);
        if (!job_may_continue(&job))
            return ST_OK;
    }
}

const struct command command_watch = {
    .name = "watch",
    .usage = "",
    .summary = "Tell the operator of stopped jobs, silent sources and filling disks",
    .needs = NEEDS_SETTINGS,
    .run = watch,
    .options = { { "test", NULL, "only send a test mail to watch.to" },
                 { "follow", NULL, "stay, and look every minute" },
                 OPTION_FOR,
                 { "quiet", NULL, "print only news that is not mailed: for cron" } },
};
