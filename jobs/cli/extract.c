#include "jobs/parse/extract.h"

#include "jobs/cli/commands.h"
#include "jobs/cli/item_json.h"
#include "jobs/cli/saved_reply.h"

static enum status extract(struct cli *cli)
{
    struct page_input input;
    enum status st = saved_reply_read(cli, "page", PAGE_MAX_BYTES, &input);
    if (st != ST_OK)
        return st;
    struct extracted page;
    st = extract_article(cli->arena, &input, &page);
    if (st != ST_OK)
        return status_wrap(st, "%s", cli->args.items[0]);

    struct json_doc doc = item_json(&page.item);
    json_put_text(&doc, doc.root, "site_name", page.site_name);
    json_put_bool(&doc, doc.root, "is_article", page.is_article);
    json_put_bool(&doc, doc.root, "noindex", page.noindex);
    json_put_bool(&doc, doc.root, "noimageindex", page.noimageindex);
    return cli_print_json(&doc);
}

const struct command command_extract = {
    .name = "extract",
    .usage = "FILE --url URL",
    .summary = "Print the article in an HTML file as a JSON line",
    .min_args = 1,
    .max_args = 1,
    .needs = NEEDS_NOTHING,
    .run = extract,
    .options = { SAVED_REPLY_OPTIONS },
};
