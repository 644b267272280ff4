#include <inttypes.h>
#include <stdio.h>

#include "app/store/story.h"
#include "jobs/cli/commands.h"
#include "jobs/cli/job_run.h"

static enum status mark(struct cli *cli, enum story_mark what, const char *done)
{
    int64_t id = 0;
    if (!span_to_int(span_of(cli->args.items[0]), 1, INT64_MAX, &id))
        return cli_blame_call(cli, status_fail(ST_INVALID, "a story's id is a number, as /stories gives it"));
    const enum status st = story_mark(cli->db, cli->arena, id, what, &id);
    if (st != ST_OK)
        return st;
    cli_expire_pages(cli);
    if (!cli->json) {
        printf("Story %" PRId64 " is %s.\n", id, done);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_id(&doc, doc.root, "id", id);
    return cli_print_json(&doc);
}

static enum status pin(struct cli *cli)
{
    return mark(cli, STORY_PIN, "pinned");
}

static enum status unpin(struct cli *cli)
{
    return mark(cli, STORY_UNPIN, "not pinned");
}

static enum status hide(struct cli *cli)
{
    return mark(cli, STORY_HIDE, "hidden");
}

static enum status show(struct cli *cli)
{
    return mark(cli, STORY_SHOW, "not hidden");
}

static enum status print_marked(const struct cli *cli, const struct marked_story *story)
{
    if (!cli->json) {
        printf("%10" PRId64 "  %-6s  %s\n", story->id, story->hidden ? "hidden" : "pinned", story->title);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_id(&doc, doc.root, "id", story->id);
    json_put_text(&doc, doc.root, "title", story->title);
    json_put_bool(&doc, doc.root, "pinned", story->pinned);
    json_put_bool(&doc, doc.root, "hidden", story->hidden);
    return cli_print_json(&doc);
}

static enum status list(struct cli *cli)
{
    const struct marked_story *stories = NULL;
    size_t count = 0;
    enum status st = story_marked(cli->db, cli->arena, &stories, &count);
    if (st == ST_OK && !count && !cli->json)
        puts("No story is pinned or hidden.");
    for (size_t i = 0; st == ST_OK && i < count; i++)
        st = print_marked(cli, &stories[i]);
    return st;
}

#define MARKING(word, what)                                                      \
    &(const struct command)                                                      \
    {                                                                            \
        "story " #word, "ID", what, 1, 1, .needs = NEEDS_DATABASE, .run = (word) \
    }

const struct command *const story_commands[] = {
    MARKING(pin, "Keep a story at the top of the views that it is in"),
    MARKING(unpin, "Let a pinned story take its own rank again"),
    MARKING(hide, "Keep a story out of the rankings, and close its page"),
    MARKING(show, "Bring a hidden story back"),
    &(const struct command){ "story list", "", "List the stories that are pinned or hidden", .needs = NEEDS_DATABASE,
                             .run = list },
    NULL,
};
