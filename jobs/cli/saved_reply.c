#include "jobs/cli/saved_reply.h"

#include "app/core/file.h"
#include "app/core/gzip.h"
#include "app/core/url.h"
#include "jobs/parse/timezone.h"

enum status saved_reply_read(struct cli *cli, const char *noun, size_t max_bytes, struct page_input *out)
{
    const char *path = cli->args.items[0];
    *out = (struct page_input){
        .url = cli_option(cli, "url"),
        .content_type = cli_option(cli, "content-type"),
        .timezone = cli_option(cli, "timezone"),
    };
    if (!url_is_web(out->url))
        return cli_blame_call(cli, status_fail(ST_INVALID, "--url must give the http(s) address of the %s", noun));
    enum status st = out->timezone ? cli_blame_call(cli, timezone_check(out->timezone)) : ST_OK;
    if (st == ST_OK)
        st = file_read(cli->arena, path, max_bytes, &out->body);
    if (st != ST_OK || !gzip_is_compressed(out->body))
        return st;
    st = gzip_expand(cli->arena, out->body, max_bytes, &out->body);
    return st == ST_OK ? st : status_wrap(st, "%s", path);
}
