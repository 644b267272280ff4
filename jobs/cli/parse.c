#include "app/core/file.h"
#include "app/core/gzip.h"
#include "app/core/url.h"
#include "jobs/cli/commands.h"
#include "jobs/cli/item_json.h"
#include "jobs/parse/feed.h"
#include "jobs/parse/timezone.h"

#define LARGEST_FILE (64 * MIB)

enum { MOST_ITEMS = 50000 };

static enum status parse(struct cli *cli)
{
    const char *path = cli->args.items[0];
    struct feed_input input = {
        .url = cli_option(cli, "url"),
        .content_type = cli_option(cli, "content-type"),
        .timezone = cli_option(cli, "timezone"),
        .max_items = MOST_ITEMS,
    };
    if (!url_is_web(input.url))
        return cli_blame_call(cli, status_fail(ST_INVALID, "--url must give the http(s) address of the feed"));
    enum status st = input.timezone ? cli_blame_call(cli, timezone_check(input.timezone)) : ST_OK;
    if (st == ST_OK)
        st = file_read(cli->arena, path, LARGEST_FILE, &input.body);
    if (st != ST_OK)
        return st;

    struct feed feed;
    if (gzip_is_compressed(input.body))
        st = gzip_expand(cli->arena, input.body, LARGEST_FILE, &input.body);
    if (st == ST_OK)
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
    .options = {
        { "url", "URL", "where the file came from; relative links resolve against it" },
        { "content-type", "TYPE", "the Content-Type that it was served with" },
        { "timezone", "ZONE", "for dates that give none, such as Europe/Prague (default: UTC)" },
    },
};
