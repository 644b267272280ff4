/* The commands that take a draft. */
#include <inttypes.h>
#include <stdio.h>

#include "app/core/file.h"
#include "app/store/campaign_json.h"
#include "jobs/cli/notify_commands.h"
#include "jobs/notify/google_account.h"

/* clang-format off */
#define NOTICE_OPTIONS \
    { "title", "TEXT", "the subject; here and below {{name}} is a subscriber's field, {{name|reader}} with a default" }, \
    { "body", "TEXT", "plain text" }, \
    { "body-file", "FILE", "the body, from a file" }, \
    { "url", "URL", "where it leads" }, \
    { "channel", "NAME", "email, webpush, fcm or gateway" }, \
    { "delivery", "RULE", "at-most-once (the default for email) or at-least-once" }
#define DRAFT_OPTIONS NOTICE_OPTIONS, \
    { "region", "CODES", "only those who chose one of these, separated by commas" }, \
    { "topic", "NAMES", "only those who chose one of these" }, \
    { "field", "NAME=VALUE", "only those with this field; separate several by semicolons" }, \
    { "to", "ADDRESS", "only this subscriber, ahead of any campaign" }, \
    { "at", "TIME", "not before then, such as 2026-12-25T09:30:00Z" }, \
    { "lifetime", "SECONDS", "drop what is still unsent this long after that" }, \
    { "idempotency-key", "KEY", "repeating the command with this key creates nothing more" }
/* clang-format on */

static enum status read_words(struct cli *cli, struct campaign_draft *draft)
{
    const char *path = cli_option(cli, "body-file");
    const char *rule = cli_option(cli, "delivery");
    *draft = (struct campaign_draft){
        .notice = { cli_option(cli, "title"), cli_option(cli, "body"), cli_option(cli, "url") },
    };
    const char *missing = !cli_option(cli, "channel")    ? "--channel"
                          : !draft->notice.title         ? "--title"
                          : !path == !draft->notice.body ? "either --body or --body-file"
                                                         : NULL;
    if (missing)
        return cli_blame_call(cli, status_fail(ST_INVALID, "it needs %s", missing));
    enum status st = channel_parse(span_of(cli_option(cli, "channel")), &draft->channel);
    if (st == ST_OK && rule)
        st = delivery_rule_parse(span_of(rule), &draft->delivery);
    if (st == ST_OK && !path)
        st = notice_tidy(cli->arena, &draft->notice, &(struct notice){ 0 });
    if (st != ST_OK || !path)
        return cli_blame_call(cli, st);
    struct span text = span_of(NULL);
    st = file_read(cli->arena, path, 4 * (size_t)NOTICE_BODY_MAX, &text); /* room for UTF-16 and CRLF */
    if (st == ST_TOO_LARGE)
        return status_fail(st, "%s is too long: a body may have %d bytes", path, NOTICE_BODY_MAX);
    if (st == ST_OK)
        st = file_decode_text(cli->arena, text, &text);
    if (st == ST_OK && !span_trim(text).len) /* more likely an export that failed than what was meant */
        return status_fail(ST_INVALID, "%s is empty; for a message with no body, give --body ''", path);
    draft->notice.body = text.data;
    return st;
}

static enum status read_fields(struct arena *arena, struct span written, struct text_list *out)
{
    const char **fields = arena_alloc_array(arena, FIELDS_MAX, sizeof *fields);
    *out = (struct text_list){ fields, 0 };
    enum status st = arena_status(arena);
    while (st == ST_OK && written.len)
        st = out->count < FIELDS_MAX ? field_parse(arena, span_cut(&written, ";"), &fields[out->count++])
                                     : status_fail(ST_INVALID, "more than %d fields", FIELDS_MAX);
    return st;
}

static enum status read_audience_and_time(struct cli *cli, struct campaign_draft *draft)
{
    struct audience *audience = &draft->audience;
    const char *at = cli_option(cli, "at");
    draft->idempotency_key = cli_option(cli, "idempotency-key");
    if (at && !clock_read_iso(span_of(at), &draft->send_at))
        return status_fail(ST_INVALID, "--at must be like 2026-12-25T09:30:00Z, not \"%s\"", at);
    enum status st = subscriber_read_regions(cli->arena, span_of(cli_option(cli, "region")), &audience->regions);
    if (st == ST_OK)
        st = subscriber_read_topics(cli->arena, &cli->settings, span_of(cli_option(cli, "topic")), &audience->topics);
    if (st == ST_OK)
        st = read_fields(cli->arena, span_of(cli_option(cli, "field")), &audience->fields);
    if (st == ST_OK && cli_option(cli, "to") &&
        audience->regions.count + audience->topics.count + audience->fields.count)
        return status_fail(ST_INVALID, "--to names the whole audience, so leave out --region, --topic and --field");
    return st == ST_OK ? cli_option_int(cli, "lifetime", 1, 366 * DAY, &draft->lifetime) : st;
}

/* The web program need not be able to read the key file, so the store does not check it. */
static enum status check_key_file(const struct cli *cli, const struct campaign_draft *draft)
{
    struct google_account *account = NULL;
    if (draft->channel != CHANNEL_FCM || !cli->settings.fcm.key_file)
        return ST_OK;
    const enum status st = google_account_open(&cli->settings, &account);
    google_account_free(account);
    return st == ST_OK ? ST_OK : status_wrap(st, "the channel fcm is not set up");
}

static enum status read_draft(struct cli *cli, struct campaign_draft *draft)
{
    const char *to = cli_option(cli, "to");
    enum status st = read_words(cli, draft);
    if (st == ST_OK)
        st = cli_blame_call(cli, read_audience_and_time(cli, draft));
    if (st == ST_OK && to) {
        struct subscriber subscriber = { 0 };
        st = subscriber_find(cli->db, cli->arena, 0, subscriber_key(cli->arena, span_of(to)), &subscriber);
        draft->kind = CAMPAIGN_SINGLE;
        draft->subscriber_id = subscriber.id;
    }
    return st == ST_OK ? check_key_file(cli, draft) : st;
}

static enum status print_queued(const struct cli *cli, int64_t id, bool repeated)
{
    if (!cli->json) {
        printf("%s campaign %" PRId64 ". To follow it: tidings campaign show %" PRId64 " --watch\n",
               repeated ? "That key has already created" : "Queued", id, id);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_id(&doc, doc.root, "id", id);
    json_put_bool(&doc, doc.root, "repeated", repeated);
    return cli_print_json(&doc);
}

static enum status create(struct cli *cli)
{
    struct campaign_draft draft;
    int64_t id = 0;
    bool repeated = false;
    enum status st = read_draft(cli, &draft);
    if (st == ST_OK)
        st = campaign_create(cli->db, cli->arena, &cli->settings, &draft, &id, &repeated);
    return st == ST_OK ? print_queued(cli, id, repeated) : st;
}

static enum status send_test(struct cli *cli)
{
    struct campaign_draft draft;
    int64_t id = 0;
    enum status st = read_words(cli, &draft);
    if (st == ST_OK)
        st = check_key_file(cli, &draft);
    if (st == ST_OK)
        st = campaign_send_test(cli->db, cli->arena, &cli->settings, &draft, span_of(cli->args.items[0]), &id);
    return st == ST_OK ? print_queued(cli, id, false) : st;
}

static enum status preview(struct cli *cli)
{
    struct campaign_draft draft;
    struct campaign_preview seen;
    enum status st = read_draft(cli, &draft);
    if (st == ST_OK)
        st = campaign_preview(cli->db, cli->arena, &cli->settings, &draft, &seen);
    if (st != ST_OK)
        return st;
    if (cli->json) {
        struct json_doc doc = json_start();
        campaign_put_preview_json(&doc, doc.root, &seen);
        return cli_print_json(&doc);
    }
    printf("Audience: %s%" PRId64 "\nTo: %s\nTitle: %s\n\n%s\n\n%s\n", seen.estimated ? "about " : "", seen.audience,
           seen.address ? seen.address : "nobody", seen.notice.title, seen.notice.body, span_of(seen.notice.url).data);
    for (size_t i = 0; i < seen.blank.count; i++)
        printf("{{%s}} is empty here. Check its spelling, or give it a default: {{%s|...}}\n", seen.blank.items[i],
               seen.blank.items[i]);
    return ST_OK;
}

const struct command command_campaign_create = {
    .name = "campaign create",
    .usage = "",
    .summary = "Queue a message for many subscribers, or for one",
    .needs = NEEDS_DATABASE,
    .run = create,
    .options = { DRAFT_OPTIONS },
};

const struct command command_campaign_preview = {
    .name = "campaign preview",
    .usage = "",
    .summary = "Show how many would get a campaign, and what the first would read",
    .needs = NEEDS_DATABASE,
    .run = preview,
    .options = { DRAFT_OPTIONS },
};

const struct command command_campaign_test = {
    .name = "campaign test",
    .usage = "ADDRESS",
    .summary = "Queue a campaign's words for one address of your own",
    .min_args = 1,
    .max_args = 1,
    .needs = NEEDS_DATABASE,
    .run = send_test,
    .options = { NOTICE_OPTIONS },
};
