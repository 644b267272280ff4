#include <inttypes.h>
#include <stdio.h>

#include "app/core/url.h"
#include "app/store/publisher.h"
#include "jobs/cli/publisher_commands.h"
#include "jobs/cli/source_options.h"
#include "jobs/fetch/find_feed.h"
#include "jobs/ingest/enrol.h"
#include "jobs/ingest/outlet.h"

struct adding {
    struct cli *cli;
    struct enrolment enrolment;
    struct source_ref ref;
    bool added;
};

static enum status learn_from_feed(struct cli *cli, struct enrolment *enrolment)
{
    struct found_feed found;
    const enum status st = find_feed(cli->arena, &cli->settings, enrolment->feed_url, &found);
    if (st != ST_OK)
        return status_fail(st, "%s: %s%s", url_redact(cli->arena, enrolment->feed_url), status_cause(st),
                           st == ST_UNAVAILABLE ? "; to add it all the same, use --no-check" : "");
    enrolment->feed_url = found.url;
    enrolment->fetched = true;
    enrolment->title = found.feed.title ? found.feed.title : found.site_name;
    enrolment->home_url = found.feed.home_url ? found.feed.home_url : found.page_url;
    enrolment->home_is_proven =
        found.page_url && text_equal(domain_of_outlet(cli->arena, found.page_url),
                                     domain_of_outlet(cli->arena, url_normalize(cli->arena, enrolment->home_url)));
    return ST_OK;
}

static enum status enrol(void *context)
{
    struct adding *adding = context;
    struct cli *cli = adding->cli;
    const enum status st = enrol_source(cli->db, cli->arena, &adding->enrolment, &adding->ref, &adding->added);
    if (st != ST_OK || adding->added)
        return st;
    return source_change(cli->db, cli->arena, adding->ref, &adding->enrolment.settings);
}

static enum status report(const struct adding *adding)
{
    struct cli *cli = adding->cli;
    const struct source_ref ref = adding->ref;
    const char *url = url_redact(cli->arena, adding->enrolment.feed_url);
    struct publisher_list publishers;
    const enum status st = publisher_list(cli->db, cli->arena, ref.publisher_id, ref.publisher_id, &publishers);
    if (st != ST_OK)
        return st;
    const char *name = publishers.count ? publishers.items[0].name : "";
    if (!cli->json) {
        printf("%s %s\n  id %" PRId64 " (%s), source_id %" PRId64 "\n", adding->added ? "Added" : "Already had", url,
               ref.publisher_id, name, ref.source_id);
        const struct source_change *given = &adding->enrolment.settings;
        if (!adding->added && (given->region || given->category || given->tier || given->timezone))
            puts("  Its settings are now those given.");
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_id(&doc, doc.root, "id", ref.publisher_id);
    json_put_id(&doc, doc.root, "source_id", ref.source_id);
    json_put_text(&doc, doc.root, "name", name);
    json_put_text(&doc, doc.root, "feed_url", url);
    json_put_bool(&doc, doc.root, "added", adding->added);
    return cli_print_json(&doc);
}

static enum status add(struct cli *cli)
{
    struct adding adding = {
        .cli = cli,
        .enrolment = { .feed_url = cli_typed_url(cli->arena, cli->args.items[0]),
                       .publisher_name = cli_option(cli, "name") },
    };
    struct enrolment *enrolment = &adding.enrolment;
    if (!enrolment->feed_url)
        return cli_blame_call(cli,
                              status_fail(ST_INVALID, "\"%s\" is not an http or https address", cli->args.items[0]));
    enum status st = cli_read_source_change(cli, &enrolment->settings);
    if (st == ST_OK && cli_option(cli, "publisher")) {
        st = cli_find_sources(cli, cli_option(cli, "publisher"), NULL, &adding.ref);
        enrolment->publisher_id = adding.ref.publisher_id;
    }
    if (st != ST_OK)
        return st;

    st = source_find(cli->db, cli->arena, outlet_address(cli->arena, enrolment->feed_url).key, &adding.ref);
    if (st == ST_NOT_FOUND)
        st = cli_option(cli, "no-check") ? ST_OK : learn_from_feed(cli, enrolment);
    if (st == ST_OK)
        st = db_transaction(cli->db, enrol, &adding);
    return st == ST_OK ? report(&adding) : st;
}

const struct command command_publisher_add = {
    .name = "publisher add",
    .usage = "URL",
    .summary = "Add a feed, or find a site's feed and add that",
    .min_args = 1,
    .max_args = 1,
    .needs = NEEDS_DATABASE,
    .run = add,
    .options = {
        SOURCE_OPTIONS,
        { "name", "NAME", "the publisher's name (default: from the feed's title)" },
        { "publisher", "ID", "put it under this publisher (default: that of its site)" },
        { "no-check", NULL, "take URL for a feed without fetching it" },
    },
};
