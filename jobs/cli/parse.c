#include "jobs/cli/commands.h"
#include "jobs/cli/item_json.h"
#include "jobs/cli/saved_reply.h"
#include "jobs/parse/feed.h"

#define LARGEST_FILE (64 * MIB)

enum { MOST_ITEMS = 50000 };

static enum status parse(struct cli *cli)
{
    const char *path = cli->args.items[0];
    struct page_input reply;
    enum status st = saved_reply_read(cli, "feed", LARGEST_FILE, &reply);
    if (st != ST_OK)
        return st;

    const struct feed_input input = {
        .body = reply.body,
        .url = reply.url,
        .content_type = reply.content_type,
        .timezone = reply.timezone,
        .max_items = MOST_ITEMS,
    };
    struct feed feed;
    st = feed_parse(cli->arena, &input, &feed);
    if (st != ST_OK)
        return status_wrap(st, "%s", path);
    for (size_t i = 0; i < feed.count && st == ST_OK; i++) {
        struct json_doc doc = item_json(&feed.items[i]);
        st = cli_print_json(&doc);
    }
    if (st == ST_OK && feed.truncated)
        return status_fail(ST_TOO_LARGE, "%s: only the first %d items were read", path, MOST_ITEMS);
    return st;
}

const struct command command_parse = {
    .name = "parse",
    .usage = "FILE --url URL",
    .summary = "Print a feed file's items as JSON lines",
    .min_args = 1,
    .max_args = 1,
    .needs = NEEDS_NOTHING,
    .run = parse,
    .options = { SAVED_REPLY_OPTIONS },
};
