#include <stdio.h>

#include "app/core/encoding.h"
#include "app/core/url.h"
#include "app/store/like_partner.h"
#include "jobs/cli/likes.h"

enum { LONGEST_NAME = 64, ORIGINS_MAX = 200, SECRET_BYTES = 32 };

static enum status refuse_so_many_origins(void)
{
    return status_fail(ST_INVALID, "a partner has at most %d origins", ORIGINS_MAX);
}

static enum status print_partner(const struct cli *cli, const struct like_partner *partner, bool with_secret)
{
    if (!cli->json) {
        fputs(partner->name, stdout);
        for (size_t i = 0; i < partner->origins.count; i++)
            printf(" %s", partner->origins.items[i]);
        printf("%s%s\n", with_secret ? "\nIts secret, for signing JWTs: " : "", with_secret ? partner->secret : "");
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_text(&doc, doc.root, "name", partner->name);
    struct json_object *origins = json_put_array(&doc, doc.root, "origins");
    for (size_t i = 0; i < partner->origins.count; i++)
        json_put_text(&doc, origins, NULL, partner->origins.items[i]);
    if (with_secret)
        json_put_text(&doc, doc.root, "secret", partner->secret);
    return cli_print_json(&doc);
}

/* The arguments after the name. */
static enum status read_origins(struct cli *cli, struct text_list *out)
{
    const char **origins = arena_alloc_array(cli->arena, cli->args.count, sizeof *origins);
    *out = (struct text_list){ origins, 0 };
    for (size_t i = 2; origins && i < cli->args.count; i++) {
        const char *typed = cli->args.items[i];
        const char *url = strstr(typed, "://") ? typed : arena_printf(cli->arena, "https://%s", typed);
        const char *origin = like_origin_of(cli->arena, url);
        if (!origin || url_split(span_of(url)).path.len > 1)
            return status_fail(ST_INVALID,
                               "\"%s\" is not an origin, such as https://example.org or https://*.example.org", typed);
        if (!text_list_has(*out, origin))
            origins[out->count++] = origin;
    }
    return arena_status(cli->arena);
}

static enum status add_origins(struct arena *arena, struct text_list *list, struct text_list more)
{
    const char **items = arena_alloc_array(arena, list->count + more.count + 1, sizeof *items);
    if (!items)
        return arena_status(arena);
    struct text_list joined = { items, 0 };
    for (size_t i = 0; i < list->count + more.count; i++) {
        const char *origin = i < list->count ? list->items[i] : more.items[i - list->count];
        if (!text_list_has(joined, origin))
            items[joined.count++] = origin;
    }
    *list = joined;
    return joined.count <= ORIGINS_MAX ? ST_OK : refuse_so_many_origins();
}

static enum status remove_origins(struct arena *arena, struct like_partner *partner, struct text_list gone)
{
    for (size_t i = 0; i < gone.count; i++)
        if (!text_list_has(partner->origins, gone.items[i]))
            return status_fail(ST_NOT_FOUND, "%s is not one of the origins of %s", gone.items[i], partner->name);
    const char **items = arena_alloc_array(arena, partner->origins.count + 1, sizeof *items);
    size_t count = 0;
    for (size_t i = 0; items && gone.count && i < partner->origins.count; i++)
        if (!text_list_has(gone, partner->origins.items[i]))
            items[count++] = partner->origins.items[i];
    partner->origins = (struct text_list){ items, count };
    partner->secret = gone.count ? partner->secret : NULL;
    return arena_status(arena);
}

static enum status print_removal(const struct cli *cli, const char *name)
{
    if (!cli->json) {
        printf("Removed the partner %s. Its users' votes still count.\n", name);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_text(&doc, doc.root, "name", name);
    json_put_bool(&doc, doc.root, "removed", true);
    return cli_print_json(&doc);
}

static enum status change(struct cli *cli, struct like_partners partners, struct text_list origins)
{
    const bool adds = text_equal(cli->args.items[0], "add");
    const char *name = cli->args.items[1];
    const struct like_partner *known = like_partner_named(partners, span_of(name));
    if (!known && !adds)
        return status_fail(ST_NOT_FOUND, "there is no partner \"%s\"; see: tidings likes partner list", name);
    struct like_partner partner = known ? *known : (struct like_partner){ .name = name };
    if (!known || cli_option(cli, "new-secret"))
        partner.secret = random_token(cli->arena, SECRET_BYTES);
    enum status st =
        adds ? add_origins(cli->arena, &partner.origins, origins) : remove_origins(cli->arena, &partner, origins);
    if (st == ST_OK)
        st = like_partner_save(cli->db, cli->arena, cli->settings.likes.site, &partner);
    if (st != ST_OK)
        return st;
    return partner.secret ? print_partner(cli, &partner, adds || cli_option(cli, "new-secret"))
                          : print_removal(cli, name);
}

static enum status check_call(const struct cli *cli)
{
    const char *action = cli->args.items[0];
    if (cli->args.count > 2 + ORIGINS_MAX)
        return refuse_so_many_origins();
    if (text_equal(action, "list"))
        return cli->args.count == 1 ? ST_OK : status_fail(ST_INVALID, "unexpected \"%s\"", cli->args.items[1]);
    if (!text_equal(action, "add") && !text_equal(action, "remove"))
        return status_fail(ST_INVALID, "\"%s\" is not add, list or remove", action);
    const struct span name = span_of(cli->args.count > 1 ? cli->args.items[1] : NULL);
    if (!name.len || name.len > LONGEST_NAME || strspn(name.data, "abcdefghijklmnopqrstuvwxyz0123456789.-_") < name.len)
        return status_fail(ST_INVALID, "a partner's NAME is 1 to %d small letters, digits, dots and dashes",
                           LONGEST_NAME);
    return ST_OK;
}

static enum status partner(struct cli *cli)
{
    struct text_list origins = { 0 };
    struct like_partners partners = { 0 };
    enum status st = cli_blame_call(cli, check_call(cli));
    if (st == ST_OK)
        st = cli_blame_call(cli, read_origins(cli, &origins));
    if (st == ST_OK)
        st = likes_open(cli);
    if (st == ST_OK)
        st = like_partners_load(cli->db, cli->arena, &partners);
    if (st == ST_OK && cli->args.count > 1)
        return change(cli, partners, origins);
    for (size_t i = 0; st == ST_OK && i < partners.count; i++)
        st = print_partner(cli, &partners.items[i], false);
    return st;
}

const struct command command_likes_partner = {
    .name = "likes partner",
    .usage = "add NAME [ORIGIN...] | remove NAME [ORIGIN...] | list",
    .summary = "Add, remove or list the sites that may show the button",
    .min_args = 1,
    .max_args = SIZE_MAX,
    .needs = NEEDS_SETTINGS,
    .run = partner,
    .options = { { "new-secret", NULL, "replace the partner's secret" } },
};
