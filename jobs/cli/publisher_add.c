#include <inttypes.h>
#include <stdio.h>

#include "app/core/url.h"
#include "app/store/publisher.h"
#include "jobs/cli/publisher_commands.h"
#include "jobs/cli/source_options.h"

static void print_added(const struct source_order *order, const struct added_source *added, const struct source *source,
                        const char *url, const char *name)
{
    const struct probed *found = &added->found;
    const struct source_change *given = &order->settings;
    printf("%s %s\n  id %" PRId64 " (%s), source_id %" PRId64 "\n", added->is_new ? "Added" : "Already had", url,
           source->publisher_id, name, source->id);
    if (added->is_new && found->way && (found->is_fallback || !text_equal(found->way, "a feed")))
        printf("  %s as %s.\n", found->is_fallback ? "No feed was found, so it is read" : "It is read", found->way);
    if (found->harvest.feed.warning)
        printf("  Note: %s.\n", found->harvest.feed.warning);
    if (!added->is_new &&
        (given->region || given->category || given->tier || given->timezone || source_wish_is_set(&order->wish)))
        puts("  Its settings are now those given.");
    if (source->recipe.kind == SOURCE_WEBHOOK)
        printf("  It is never fetched. For the secret that it posts with: tidings publisher secret %" PRId64 "\n",
               source->publisher_id);
    else if (added->is_new && source->recipe.kind != SOURCE_FEED)
        printf("  To see what it yields: tidings publisher preview %" PRId64 "\n", source->id);
}

static enum status report(struct cli *cli, const struct source_order *order, const struct added_source *added)
{
    const struct source_ref ref = added->ref;
    struct publisher_list publishers;
    struct source source;
    enum status st = publisher_list(cli->db, cli->arena, ref.publisher_id, ref.publisher_id, &publishers);
    if (st == ST_OK)
        st = source_get(cli->db, cli->arena, ref.source_id, &source);
    if (st != ST_OK)
        return st;
    const char *url = url_redact(cli->arena, source.url);
    const char *name = publishers.count ? publishers.items[0].name : "";
    if (!cli->json) {
        print_added(order, added, &source, url, name);
        if (!source.region && !region_is_all(cli->settings.site.region))
            printf("  It has no region, so the pages for %s leave it out. To give it one, repeat this with --region.\n",
                   cli->settings.site.region.code);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_id(&doc, doc.root, "id", ref.publisher_id);
    json_put_id(&doc, doc.root, "source_id", ref.source_id);
    json_put_text(&doc, doc.root, "name", name);
    json_put_text(&doc, doc.root, "feed_url", url);
    json_put_text(&doc, doc.root, "kind", source_kind_name(source.recipe.kind));
    json_put_text(&doc, doc.root, "read_as", added->found.way);
    json_put_text(&doc, doc.root, "warning", added->found.harvest.feed.warning);
    json_put_bool(&doc, doc.root, "added", added->is_new);
    return cli_print_json(&doc);
}

static enum status add(struct cli *cli)
{
    struct source_order order = { .publisher_name = cli_option(cli, "name"),
                                  .unchecked = cli_option(cli, "no-check") != NULL };
    enum status st = cli_read_source_change(cli, &order.settings);
    if (st == ST_OK)
        st = cli_read_source_wish(cli, cli->args.items[0], &order.wish);
    if (st == ST_OK && cli_option(cli, "publisher")) {
        struct source_ref ref;
        st = cli_find_sources(cli, cli_option(cli, "publisher"), NULL, &ref);
        order.publisher_id = ref.publisher_id;
    }
    if (st != ST_OK)
        return st;

    struct added_source added;
    st = add_source(cli->db, cli->arena, &cli->settings, &order, &added);
    if (st == ST_UNAVAILABLE && !order.unchecked)
        return status_fail(st, "%s; to add it all the same, use --no-check",
                           arena_strdup(cli->arena, status_cause(st)));
    if (st != ST_OK)
        return added.found.blames_recipe ? cli_blame_call(cli, st) : st;
    return report(cli, &order, &added);
}

const struct command command_publisher_add = {
    .name = "publisher add",
    .usage = "URL",
    .summary = "Add a feed, sitemap, API or page, or find the best way to read a site",
    .min_args = 1,
    .max_args = 1,
    .needs = NEEDS_DATABASE,
    .run = add,
    .options = {
        SOURCE_OPTIONS,
        OWNER_OPTIONS,
        { "no-check", NULL, "add URL as it is, without fetching it" },
        RECIPE_OPTIONS,
    },
};
