/* `tidings queue ...`: dead letters. */
#include "app/store/queue.h"

#include <inttypes.h>
#include <stdio.h>

#include "jobs/cli/commands.h"

enum { MOST_LISTED = 200 };

static enum status print_letter(const struct cli *cli, const struct task_record *letter)
{
    if (!cli->json) {
        printf("%8" PRId64 "  %s  about %" PRId64 ": %s\n", letter->task.id,
               span_of(clock_iso(cli->arena, letter->created_at)).data, letter->task.subject,
               letter->result ? letter->result : "");
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_id(&doc, doc.root, "id", letter->task.id);
    json_put_id(&doc, doc.root, "subject", letter->task.subject);
    json_put_time(&doc, doc.root, "created_at", letter->created_at);
    json_put_int(&doc, doc.root, "attempts", letter->task.attempts);
    json_put_text(&doc, doc.root, "result", letter->result);
    return cli_print_json(&doc);
}

static enum status list_failed(struct cli *cli)
{
    const struct task_record *letters = NULL;
    size_t count = 0;
    enum status st = queue_dead_letters(cli->db, cli->arena, cli->args.items[0], MOST_LISTED, &letters, &count);
    if (st == ST_OK && !count && !cli->json)
        printf("No task of a queue named %s has failed. `tidings status` names the queues.\n", cli->args.items[0]);
    for (size_t i = 0; st == ST_OK && i < count; i++)
        st = print_letter(cli, &letters[i]);
    return st;
}

static enum status retry(struct cli *cli)
{
    int64_t id = 0;
    int64_t revived = 0;
    enum status st = cli_option_int(cli, "task", 1, INT64_MAX, &id);
    if (st == ST_OK)
        st = queue_revive(cli->db, cli->arena, cli->args.items[0], id, &revived);
    if (st == ST_OK && id && !revived)
        return status_fail(ST_NOT_FOUND, "%s has no failed task %" PRId64, cli->args.items[0], id);
    if (st != ST_OK)
        return st;
    if (!cli->json) {
        printf("Queued %" PRId64 " task%s again.\n", revived, plural((size_t)revived));
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_int(&doc, doc.root, "queued", revived);
    return cli_print_json(&doc);
}

const struct command command_queue_failed = {
    .name = "queue failed",
    .usage = "QUEUE",
    .summary = "List the latest tasks that a queue has given up on",
    .min_args = 1,
    .max_args = 1,
    .needs = NEEDS_DATABASE,
    .run = list_failed,
};

const struct command command_queue_retry = {
    .name = "queue retry",
    .usage = "QUEUE",
    .summary = "Try a queue's failed tasks again",
    .min_args = 1,
    .max_args = 1,
    .needs = NEEDS_DATABASE,
    .run = retry,
    .options = { { "task", "ID", "only this one" } },
};
