#include <stdio.h>

#include "app/core/utf8.h"
#include "jobs/cli/commands.h"
#include "jobs/upkeep/exam.h"
#include "jobs/upkeep/site_user.h"

enum { LONGEST_LINE = 1000 };

static const struct check {
    const char *name;
    void (*run)(const struct exam *exam);
} checks[] = {
    { "settings", exam_settings }, { "database", exam_databases }, { "caches", exam_caches },
    { "folders", exam_folders },   { "disks", exam_disks },        { "clock", exam_clock },
    { "jobs", exam_jobs },         { "sources", exam_sources },    { "mail", exam_mail },
    { "web", exam_web },
};

struct tally {
    const struct cli *cli;
    size_t counts[FINDING_STATES];
    enum status st;
};

static void print_finding(void *context, const struct finding *finding)
{
    static const char *const states[FINDING_STATES] = { "ok", "skipped", "warning", "failed" };
    struct tally *tally = context;
    const char *message = utf8_line(tally->cli->arena, span_of(finding->message), LONGEST_LINE);
    const char *mend = utf8_line(tally->cli->arena, span_of(finding->mend), LONGEST_LINE);
    tally->counts[finding->state]++;
    if (finding->state < FINDING_WARNING && cli_option(tally->cli, "quiet"))
        return;
    if (tally->cli->json) {
        struct json_doc doc = json_start();
        json_put_text(&doc, doc.root, "check", finding->check);
        json_put_text(&doc, doc.root, "state", states[finding->state]);
        json_put_text(&doc, doc.root, "message", message);
        json_put_text(&doc, doc.root, "mend", mend);
        const enum status st = cli_print_json(&doc);
        tally->st = tally->st == ST_OK ? st : tally->st;
    } else {
        printf("%-8s %-18s %s\n", states[finding->state], finding->check, span_of(message).data);
        if (mend)
            printf("%-27s To mend: %s\n", "", mend);
    }
    fflush(stdout); /* the next may take a while */
}

static enum status refuse_unknown_checks(struct cli *cli)
{
    const char *names[COUNT_OF(checks)];
    struct buf known = buf_in(cli->arena);
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        names[i] = checks[i].name;
        buf_printf(&known, "%s%s", i ? ", " : "", names[i]);
    }
    for (size_t i = 0; i < cli->args.count; i++)
        if (!text_list_has((struct text_list){ names, COUNT_OF(names) }, cli->args.items[i]))
            return cli_blame_call(cli, status_fail(ST_INVALID, "\"%s\" is no check; there are %.*s", cli->args.items[i],
                                                   SPAN_ARG(buf_span(&known))));
    return ST_OK;
}

static enum status examine(struct cli *cli, const struct exam *exam)
{
    enum status st = settings_load(cli->arena, cli->config, &cli->settings);
    if (st != ST_OK) {
        const char *mend = st == ST_DENIED      ? "run this as the site's user, or as root"
                           : st == ST_NOT_FOUND ? "run `tidings init`, or name the file with --config or TIDINGS_CONF"
                                                : "correct that setting; nothing else can be checked until then";
        exam_fail(exam, "settings", mend, "%s", status_cause(st));
        return ST_OK;
    }
    const struct site_user user = site_user_of(cli->arena, cli->settings.path);
    st = log_open("tidings", LOG_LEVEL_ERROR, NULL); /* what would be logged is a finding */
    if (st == ST_OK)
        st = site_user_enter(user);
    for (size_t i = 0; st == ST_OK && i < COUNT_OF(checks); i++)
        if (!cli->args.count || text_list_has(cli->args, checks[i].name))
            checks[i].run(exam);
    site_user_leave(user);
    return st == ST_OK ? arena_status(cli->arena) : st;
}

static enum status doctor(struct cli *cli)
{
    struct tally tally = { .cli = cli };
    enum status st = refuse_unknown_checks(cli);
    if (st == ST_OK)
        st = examine(cli, &(struct exam){ cli->arena, &cli->settings, print_finding, &tally });
    if (st != ST_OK || tally.st != ST_OK)
        return st != ST_OK ? st : tally.st;
    const size_t failed = tally.counts[FINDING_FAILED];
    const size_t warnings = tally.counts[FINDING_WARNING];
    if (failed)
        return status_fail(ST_FAILED, "%zu check%s failed", failed, plural(failed));
    if (!cli->json && !cli_option(cli, "quiet"))
        printf("\nNothing failed; %zu warning%s.\n", warnings, plural(warnings));
    return ST_OK;
}

const struct command command_doctor = {
    .name = "doctor",
    .usage = "[CHECK...]",
    .summary =
        "Check the settings, database, caches, folders, disks, clock, jobs, mail and web, and say how to mend them",
    .max_args = COUNT_OF(checks),
    .needs = NEEDS_NOTHING,
    .run = doctor,
    .options = { { "quiet", NULL, "print only warnings and failures" } },
};
