#include <inttypes.h>
#include <stdio.h>

#include "app/core/url.h"
#include "jobs/cli/catalog.h"
#include "jobs/cli/publisher_commands.h"
#include "jobs/cli/source_options.h"

static const char *or_else(const char *text, const char *fallback)
{
    return text ? text : fallback;
}

static const char *trouble_of(const struct source *source)
{
    return source->failures ? source->result : source->links.problem;
}

static void put_details(struct arena *arena, struct json_doc *doc, struct json_object *object,
                        const struct source *source)
{
    json_put_text(doc, object, "kind", source_kind_name(source->recipe.kind));
    struct json_object *options = json_put_object(doc, object, "options");
    for (size_t i = 0; i < RECIPE_FIELDS; i++)
        if (source->recipe.fields[i])
            json_put_text(doc, options, recipe_field_names[i], source->recipe.fields[i]);
    json_put_bool(doc, object, "has_header", source->secret_header != NULL);

    struct json_object *links = json_put_object(doc, object, "links");
    json_put_int(doc, links, "waiting", source->links.waiting);
    json_put_int(doc, links, "read", source->links.read);
    json_put_int(doc, links, "skipped", source->links.skipped);
    json_put_int(doc, links, "failed", source->links.failed);
    json_put_text(doc, links, "problem", source->links.problem);

    if (!source->push.hub) {
        json_put_text(doc, object, "websub", NULL);
        return;
    }
    struct json_object *push = json_put_object(doc, object, "websub");
    json_put_text(doc, push, "hub", url_redact(arena, source->push.hub));
    json_put_bool(doc, push, "live", source->push.live_until > clock_now());
    json_put_text(doc, push, "result", source->push.result);
    json_put_time(doc, push, "lease_ends_at", source->push.live_until);
    json_put_time(doc, push, "pushed_at", source->push.pushed_at);
}

static void put_source(struct arena *arena, struct json_doc *doc, struct json_object *list, const struct source *source)
{
    struct json_object *object = json_put_object(doc, list, NULL);
    json_put_id(doc, object, "id", source->id);
    json_put_text(doc, object, "feed_url", url_redact(arena, source->url));
    json_put_text(doc, object, "title", source->title);
    json_put_text(doc, object, "region", source->region);
    json_put_text(doc, object, "category", source->category);
    json_put_text(doc, object, "timezone", source->timezone);
    json_put_text(doc, object, "tier", source->recipe.kind == SOURCE_WEBHOOK ? NULL : tier_name(source->tier));
    json_put_bool(doc, object, "tier_pinned", source->tier_pinned);
    json_put_text(doc, object, "state", source->state);
    json_put_text(doc, object, "result", source->result);
    json_put_int(doc, object, "failures", source->failures);
    json_put_time(doc, object, "polled_at", source->polled_at);
    json_put_time(doc, object, "succeeded_at", source->succeeded_at);
    json_put_time(doc, object, "next_poll_at", source->next_poll_at);
    put_details(arena, doc, object, source);
}

static struct json_doc publisher_json(struct arena *arena, const struct catalog_entry *entry)
{
    struct json_doc doc = json_start();
    json_put_id(&doc, doc.root, "id", entry->publisher->id);
    json_put_text(&doc, doc.root, "name", entry->publisher->name);
    json_put_text(&doc, doc.root, "url", entry->publisher->url);
    struct json_object *domains = json_put_array(&doc, doc.root, "domains");
    for (size_t i = 0; i < entry->publisher->domains.count; i++)
        json_put_text(&doc, domains, NULL, entry->publisher->domains.items[i]);
    struct json_object *sources = json_put_array(&doc, doc.root, "sources");
    for (size_t i = 0; i < entry->sources.count; i++)
        put_source(arena, &doc, sources, &entry->sources.items[i]);
    return doc;
}

static void print_briefly(struct arena *arena, const struct catalog_entry *entry)
{
    printf("%-5" PRId64 " %s\n", entry->publisher->id, entry->publisher->name);
    for (size_t i = 0; i < entry->sources.count; i++) {
        const struct source *source = &entry->sources.items[i];
        const bool active = text_equal(source->state, "active");
        const enum source_kind kind = source->recipe.kind;
        printf("      %-6s %-13s %-7s %s", or_else(source->region, "-"), or_else(source->category, "-"),
               !active                  ? source->state
               : kind == SOURCE_WEBHOOK ? "-"
                                        : tier_name(source->tier),
               url_redact(arena, source->url));
        if (kind != SOURCE_FEED || source->push.live_until > clock_now())
            printf(" (%s)", kind == SOURCE_FEED ? "pushed" : source_kind_name(kind));
        putchar('\n');
        if (trouble_of(source))
            printf("%35s%s\n", "! ", trouble_of(source));
    }
}

static bool has_failing_source(const struct catalog_entry *entry)
{
    for (size_t i = 0; i < entry->sources.count; i++)
        if (trouble_of(&entry->sources.items[i]))
            return true;
    return false;
}

static enum status list(struct cli *cli)
{
    struct catalog catalog = { 0 };
    enum status st = catalog_load(cli->db, cli->arena, 0, &catalog);
    for (size_t i = 0; st == ST_OK && i < catalog.count; i++) {
        if (cli_option(cli, "failing") && !has_failing_source(&catalog.items[i]))
            continue;
        if (cli->json) {
            struct json_doc doc = publisher_json(cli->arena, &catalog.items[i]);
            st = cli_print_json(&doc);
        } else {
            print_briefly(cli->arena, &catalog.items[i]);
        }
    }
    if (st == ST_OK && !catalog.count && !cli->json)
        puts("No publishers yet. Add one with: tidings publisher add URL");
    return st;
}

static void print_recipe(const struct source *source)
{
    printf("  kind       %s\n", source_kind_name(source->recipe.kind));
    for (size_t i = 0; i < RECIPE_FIELDS; i++)
        if (source->recipe.fields[i])
            printf("             --%s %s\n", recipe_field_names[i], source->recipe.fields[i]);
    if (source->secret_header)
        puts("  header     set, and never shown");
}

static void print_links_and_hub(struct arena *arena, const struct source *source)
{
    const struct link_counts *links = &source->links;
    const struct push_status *push = &source->push;
    if (links->waiting || links->read || links->skipped || links->failed)
        printf("  links      %" PRId64 " read, %" PRId64 " waiting, %" PRId64 " left out, %" PRId64 " given up on\n",
               links->read, links->waiting, links->skipped, links->failed);
    if (links->problem)
        printf("  problem    %s\n", links->problem);
    if (!push->hub)
        return;
    printf("  hub        %s: %s\n", url_redact(arena, push->hub), push->result);
    if (push->live_until > clock_now())
        printf("  lease ends %s; last push: %s\n", clock_iso(arena, push->live_until),
               or_else(clock_iso(arena, push->pushed_at), "never"));
}

static void print_source(struct arena *arena, const struct source *source)
{
    printf("\nSource %" PRId64 ": %s\n", source->id, url_redact(arena, source->url));
    print_recipe(source);
    if (source->title)
        printf("  title      %s\n", source->title);
    printf("  region     %s\n", or_else(source->region, "none"));
    printf("  category   %s\n", or_else(source->category, "none"));
    if (source->timezone)
        printf("  time zone  %s\n", source->timezone);
    if (source->recipe.kind == SOURCE_WEBHOOK) {
        printf("  state      %s\n", source->state);
        return;
    }
    printf("  tier       %s%s\n", tier_name(source->tier), source->tier_pinned ? " (pinned)" : "");
    printf("  last poll  %s\n", or_else(clock_iso(arena, source->polled_at), "never"));
    if (source->result)
        printf("  result     %s\n", source->result);
    if (source->failures)
        printf("  failures   %" PRId64 " in a row; last success: %s\n", source->failures,
               or_else(clock_iso(arena, source->succeeded_at), "never"));
    printf("  next poll  %s\n", or_else(clock_iso(arena, source->next_poll_at), source->state));
    print_links_and_hub(arena, source);
}

enum status cli_show_publisher(struct cli *cli, int64_t id)
{
    struct catalog catalog;
    int64_t articles = 0;
    enum status st = catalog_load(cli->db, cli->arena, id, &catalog);
    if (st == ST_OK)
        st = catalog.count ? publisher_count_articles(cli->db, cli->arena, id, &articles) : ST_NOT_FOUND;
    if (st != ST_OK)
        return st;
    const struct catalog_entry *entry = &catalog.items[0];
    if (cli->json) {
        struct json_doc doc = publisher_json(cli->arena, entry);
        json_put_int(&doc, doc.root, "articles", articles);
        return cli_print_json(&doc);
    }
    printf("Publisher %" PRId64 ": %s\n  address    %s\n  owns      ", id, entry->publisher->name,
           entry->publisher->url);
    for (size_t i = 0; i < entry->publisher->domains.count; i++)
        printf(" %s", entry->publisher->domains.items[i]);
    printf("%s\n  articles   %" PRId64 "\n", entry->publisher->domains.count ? "" : " no domain", articles);
    for (size_t i = 0; i < entry->sources.count; i++)
        print_source(cli->arena, &entry->sources.items[i]);
    return ST_OK;
}

static enum status show(struct cli *cli)
{
    struct source_ref ref;
    const enum status st = cli_find_sources(cli, cli->args.items[0], NULL, &ref);
    return st == ST_OK ? cli_show_publisher(cli, ref.publisher_id) : st;
}

const struct command command_publisher_list = {
    .name = "publisher list",
    .usage = "",
    .summary = "List the publishers and their sources",
    .needs = NEEDS_DATABASE,
    .run = list,
    .options = { { "failing", NULL, "only those with a source whose last poll or link failed" } },
};

const struct command command_publisher_show = {
    .name = "publisher show",
    .usage = "ID|DOMAIN|FEED",
    .summary = "Show a publisher, and how each of its sources is doing",
    .min_args = 1,
    .max_args = 1,
    .needs = NEEDS_DATABASE,
    .run = show,
};
