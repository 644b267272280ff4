/* Looking at votes, taking them away, and counting them again. */
#include <inttypes.h>
#include <stdio.h>

#include "app/core/encoding.h"
#include "app/store/like.h"
#include "app/store/like_partner.h"
#include "app/store/like_upkeep.h"
#include "jobs/cli/likes.h"

/* clang-format off */
#define OPTION_LIMIT { "limit", "N", "how many to show (20)" }
#define OPTION_SINCE { "since", "TIME", "only likes from this time on, or of this age: 2026-12-25T09:30Z, 36h" }
/* clang-format on */

enum { USUAL_LIMIT = 20, LARGEST_LIMIT = 100000 };

/* A Viewer's id, or PARTNER:SUBJECT. */
static enum status read_voter(struct cli *cli, const char *text, struct fingerprint *out)
{
    struct span subject = span_of(text);
    const struct span partner = span_cut(&subject, ":");
    if (partner.len && subject.len) {
        *out = like_voter_of(partner, subject);
        return ST_OK;
    }
    const size_t digits = 2 * sizeof out->bytes;
    if (strlen(text) == digits && strspn(text, "0123456789abcdefABCDEF") == digits) {
        for (size_t i = 0; i < sizeof out->bytes; i++)
            out->bytes[i] = (uint8_t)(ascii_hex_value(text[2 * i]) * 16 + ascii_hex_value(text[2 * i + 1]));
        if (fingerprint_is_set(*out)) /* or it would stand for everyone */
            return ST_OK;
    }
    return cli_blame_call(
        cli,
        status_fail(ST_INVALID, "\"%s\" is neither a voter's id, of 32 hexadecimal digits, nor PARTNER:USER", text));
}

static enum status print_count(const struct cli *cli, const char *key, const char *words, int64_t count)
{
    if (!cli->json) {
        printf("%s: %" PRId64 "\n", words, count);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_int(&doc, doc.root, key, count);
    return cli_print_json(&doc);
}

static enum status read_void(struct cli *cli, struct like_order *order)
{
    enum status st = likes_option_time(cli, "since", &order->since);
    if (st == ST_OK)
        st = likes_option_time(cli, "until", &order->until);
    if (st == ST_OK && cli_option(cli, "voter"))
        st = read_voter(cli, cli_option(cli, "voter"), &order->voter);
    if (st != ST_OK)
        return st;
    if (!cli_option(cli, "voter") && order->since == TIME_NONE)
        return cli_blame_call(cli, status_fail(ST_INVALID, "say whose likes with --voter, or from when with --since"));
    /* Or a site that hears of it late would void all that it has taken since. */
    if (!cli_option(cli, "voter") && (order->until == TIME_NONE || order->until > clock_now()))
        order->until = clock_now() + 1;
    if (order->since != TIME_NONE && order->until != TIME_NONE && order->since >= order->until)
        return cli_blame_call(cli, status_fail(ST_INVALID, "--since must be before --until, and in the past"));
    return ST_OK;
}

static enum status void_likes(struct cli *cli)
{
    struct like_order order = { 0 };
    int64_t count = 0;
    enum status st = read_void(cli, &order);
    if (st == ST_OK)
        st = likes_open(cli);
    if (st == ST_OK && cli_option(cli, "dry-run")) {
        st = like_order_preview(cli->db, cli->arena, &order, &count);
        return st == ST_OK ? print_count(cli, "would_void", "Likes that this would void", count) : st;
    }
    if (st == ST_OK)
        st = like_order_give(cli->db, cli->arena, cli->settings.likes.site, &order, &count);
    return st == ST_OK ? print_count(cli, "voided", "Likes voided, of those given at this site", count) : st;
}

static enum status erase(struct cli *cli)
{
    struct like_order order = { .erases = true, .since = TIME_NONE, .until = TIME_NONE };
    int64_t count = 0;
    enum status st = read_voter(cli, cli->args.items[0], &order.voter);
    if (st == ST_OK)
        st = likes_open(cli);
    if (st == ST_OK)
        st = like_order_give(cli->db, cli->arena, cli->settings.likes.site, &order, &count);
    return st == ST_OK ? print_count(cli, "erased", "Votes erased, of those given at this site", count) : st;
}

static enum status print_ranked(const struct cli *cli, const char *key, const char *what, int64_t likes)
{
    if (!cli->json) {
        printf("%9" PRId64 "  %s\n", likes, what ? what : "");
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_text(&doc, doc.root, key, what);
    json_put_int(&doc, doc.root, "likes", likes);
    return cli_print_json(&doc);
}

static enum status open_for_ranking(struct cli *cli, struct like_top_query *out)
{
    *out = (struct like_top_query){ .limit = USUAL_LIMIT };
    enum status st = cli_option_int(cli, "limit", 1, LARGEST_LIMIT, &out->limit);
    if (st == ST_OK)
        st = likes_option_time(cli, "since", &out->since);
    return st == ST_OK ? likes_open(cli) : st;
}

static enum status find_origins(struct cli *cli, const char *name, const struct text_list **out)
{
    struct like_partners partners;
    const enum status st = like_partners_load(cli->db, cli->arena, &partners);
    if (st != ST_OK)
        return st;
    const struct like_partner *partner = like_partner_named(partners, span_of(name));
    if (!partner)
        return status_fail(ST_NOT_FOUND, "there is no partner \"%s\"; see: tidings likes partner list", name);
    *out = &partner->origins;
    return ST_OK;
}

static enum status top(struct cli *cli)
{
    struct like_top_query query;
    struct like_ranking ranking = { 0 };
    enum status st = open_for_ranking(cli, &query);
    if (st == ST_OK && cli_option(cli, "partner"))
        st = find_origins(cli, cli_option(cli, "partner"), &query.origins);
    if (st == ST_OK)
        st = like_top(cli->db, cli->arena, &query, &ranking);
    for (size_t i = 0; st == ST_OK && i < ranking.count; i++)
        st = print_ranked(cli, "url", ranking.items[i].url, ranking.items[i].likes);
    return st;
}

static enum status voters(struct cli *cli)
{
    struct like_top_query query;
    const struct like_voter *found = NULL;
    size_t count = 0;
    enum status st = open_for_ranking(cli, &query);
    if (st == ST_OK)
        st = like_busiest_voters(cli->db, cli->arena, query.since, query.limit, &found, &count);
    for (size_t i = 0; st == ST_OK && i < count; i++) {
        struct buf id = buf_in(cli->arena);
        hex_add(&id, (struct span){ (const char *)found[i].id.bytes, sizeof found[i].id.bytes });
        st = print_ranked(cli, "id", buf_text(&id), found[i].likes);
    }
    return st;
}

static enum status rebuild(struct cli *cli)
{
    int64_t mended = 0;
    enum status st = likes_open(cli);
    if (st == ST_OK) {
        fputs("Finding each voter's latest votes (step 1 of 2)\n", stderr);
        st = like_rebuild_standings(cli->db);
    }
    if (st == ST_OK) {
        fputs("Counting them (step 2 of 2)\n", stderr);
        st = like_rebuild_counts(cli->db, cli->arena, &mended);
    }
    return st == ST_OK ? print_count(cli, "corrected", "Counts corrected", mended) : st;
}

const struct command command_likes_void = {
    .name = "likes void",
    .usage = "",
    .summary = "Take away a voter's likes, or a period's, at every site",
    .needs = NEEDS_SETTINGS,
    .run = void_likes,
    .options = { { "voter", "VOTER", "only this voter's: an id, or PARTNER:USER" },
                 OPTION_SINCE,
                 { "until", "TIME", "only likes before this time" },
                 { "dry-run", NULL, "only say how many" } },
};

const struct command command_likes_erase = {
    .name = "likes erase",
    .usage = "ID|PARTNER:USER",
    .summary = "Delete all of a voter's votes, at every site",
    .min_args = 1,
    .max_args = 1,
    .needs = NEEDS_SETTINGS,
    .run = erase,
};

const struct command command_likes_top = {
    .name = "likes top",
    .usage = "",
    .summary = "List the most liked addresses",
    .needs = NEEDS_SETTINGS,
    .run = top,
    .options = { { "partner", "NAME", "only those on this partner's hosts" }, OPTION_SINCE, OPTION_LIMIT },
};

const struct command command_likes_voters = {
    .name = "likes voters",
    .usage = "",
    .summary = "List the voters who have liked most",
    .needs = NEEDS_SETTINGS,
    .run = voters,
    .options = { OPTION_SINCE, OPTION_LIMIT },
};

const struct command command_likes_rebuild = {
    .name = "likes rebuild",
    .usage = "",
    .summary = "Derive every count from the votes again, while the service runs",
    .needs = NEEDS_SETTINGS,
    .run = rebuild,
};
