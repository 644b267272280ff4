#include <inttypes.h>
#include <stdio.h>

#include "app/core/encoding.h"
#include "app/core/push_key.h"
#include "app/store/campaign_json.h"
#include "app/store/subscriber_bulk.h"
#include "jobs/cli/notify_commands.h"
#include "jobs/notify/roster.h"

#define PAGE_MEMORY (512 * MIB)

enum { ROWS_AT_ONCE = 1000, NAMES_FROM_ROWS = 50000, MOST_NAMES = 10000 };

struct export
{
    struct cli *cli;
    enum channel kind;
    struct arena page;
    struct text_list names; /* of the fields */
};

static enum status collect_names(struct export *export)
{
    struct cli *cli = export->cli;
    const char **names = arena_alloc_array(cli->arena, MOST_NAMES, sizeof *names);
    export->names.items = names;
    enum status st = arena_status(cli->arena);
    int64_t after_id = 0;
    do {
        struct text_list found = { 0 };
        arena_reset(&export->page);
        if (st == ST_OK)
            st = subscriber_field_names(cli->db, &export->page, export->kind, &after_id, NAMES_FROM_ROWS, &found);
        for (size_t i = 0; st == ST_OK && i < found.count; i++) {
            if (export->names.count == MOST_NAMES)
                st = status_fail(ST_TOO_LARGE, "there are more than %d fields; use --json", MOST_NAMES);
            else if (!text_list_has(export->names, found.items[i]))
                names[export->names.count++] = arena_strdup(cli->arena, found.items[i]);
        }
    } while (st == ST_OK && after_id);
    return st == ST_OK ? arena_status(cli->arena) : st;
}

static void add_cell(struct buf *out, const char *text)
{
    buf_add_char(out, ',');
    csv_add_cell(out, text);
}

static void add_headings(struct buf *out, const struct export *export)
{
    buf_add_text(out, "\xEF\xBB\xBF"); /* without which Excel does not read UTF-8 */
    if (export->kind == CHANNEL_WEBPUSH)
        buf_printf(out, "%s,%s,%s", role_name(ROLE_ENDPOINT), role_name(ROLE_P256DH), role_name(ROLE_AUTH));
    else
        buf_add_text(out, role_name(export->kind == CHANNEL_FCM ? ROLE_TOKEN : ROLE_EMAIL));
    for (size_t i = 0; i < export->names.count; i++) {
        bool is_taken = false;
        for (enum column_role role = ROLE_EMAIL; role < ROLE_FIELD; role++)
            is_taken = is_taken || text_equal(export->names.items[i], role_name(role));
        buf_printf(out, ",%s%s", is_taken ? "field_" : "", export->names.items[i]);
    }
    for (enum column_role role = ROLE_SUBSCRIPTION; role < ROLE_FIELD; role++)
        add_cell(out, role_name(role));
    buf_add_text(out, "\r\n");
}

static void add_list(struct buf *out, struct text_list list)
{
    buf_add_text(out, list.count > 1 ? ",\"" : ",");
    buf_add_list(out, list, ",");
    buf_add_text(out, list.count > 1 ? "\"" : NULL);
}

static void add_number(struct buf *out, int64_t number, int64_t none)
{
    buf_add_char(out, ',');
    if (number != none)
        buf_add_int(out, number);
}

static void add_key(struct buf *out, struct span bytes)
{
    struct buf text = buf_in(out->arena);
    base64_add(&text, bytes, BASE64_URL);
    add_cell(out, buf_text(&text));
}

static void add_row(struct buf *out, const struct export *export, const struct subscriber *it)
{
    const struct preferences *chosen = &it->preferences;
    csv_add_cell(out, it->address.text);
    if (export->kind == CHANNEL_WEBPUSH) {
        const struct span auth = span_skip(it->address.push_keys, PUSH_PUBLIC_SIZE);
        add_key(out, (struct span){ it->address.push_keys.data, it->address.push_keys.len - auth.len });
        add_key(out, auth);
    }
    for (size_t i = 0; i < export->names.count; i++)
        add_cell(out, field_find(it->fields, span_of(export->names.items[i])));
    add_cell(out, it->state);
    buf_add_char(out, ',');
    if (it->agreed_at != TIME_NONE)
        clock_add_iso(out, it->agreed_at);
    add_cell(out, it->agreed_via);
    add_list(out, chosen->regions);
    add_list(out, chosen->topics);
    add_cell(out, chosen->timezone);
    add_cell(out, chosen->alerts ? "yes" : "no");
    add_cell(out, chosen->tracked ? "yes" : "no");
    add_number(out, chosen->quiet_from, HOUR_NONE);
    add_number(out, chosen->quiet_to, HOUR_NONE);
    add_number(out, chosen->daily_cap, 0);
    add_number(out, chosen->digest_hour, HOUR_NONE);
    buf_add_text(out, "\r\n");
}

static enum status add_subscriber(struct buf *out, struct export *export, const struct subscriber *it)
{
    const bool has_ended = !text_equal(it->state, "active");
    if (text_equal(it->state, "pending") || (has_ended && !cli_option(export->cli, "all")))
        return ST_OK;
    if (!export->cli->json) {
        add_row(out, export, it);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    subscriber_put_row_json(&export->page, &doc, doc.root, it);
    const enum status st = json_finish(&doc, out);
    buf_add_char(out, '\n');
    return st;
}

/* Moves *after_id on; to 0 past the last. */
static enum status print_page(struct export *export, int64_t *after_id)
{
    arena_reset(&export->page);
    struct buf out = buf_in(&export->page);
    if (!*after_id && !export->cli->json)
        add_headings(&out, export);
    const struct subscriber *people = NULL;
    size_t count = 0;
    enum status st =
        subscriber_page(export->cli->db, &export->page, export->kind, *after_id, ROWS_AT_ONCE, &people, &count);
    for (size_t i = 0; st == ST_OK && i < count; i++)
        st = add_subscriber(&out, export, &people[i]);
    if (st == ST_OK)
        st = arena_status(&export->page);
    if (st != ST_OK)
        return st;
    *after_id = count ? people[count - 1].id : 0;
    return fwrite(buf_span(&out).data, 1, out.len, stdout) == out.len
               ? ST_OK
               : status_fail(ST_FAILED, "cannot write the output");
}

static enum status run_export(struct cli *cli)
{
    struct export export = { cli, CHANNEL_EMAIL, .page = arena_make(PAGE_MEMORY) };
    const char *channel = cli_option(cli, "channel");
    enum status st = channel ? cli_blame_call(cli, channel_parse(span_of(channel), &export.kind)) : ST_OK;
    if (export.kind == CHANNEL_GATEWAY)
        export.kind = CHANNEL_EMAIL;
    if (st == ST_OK && !cli->json)
        st = collect_names(&export);
    int64_t after_id = 0;
    while (st == ST_OK && (st = print_page(&export, &after_id)) == ST_OK && after_id)
        continue;
    arena_free(&export.page);
    return st;
}

const struct command command_subscriber_export = {
    .name = "subscriber export",
    .usage = "",
    .summary = "Print the subscribers as CSV that `subscriber import` reads",
    .needs = NEEDS_DATABASE,
    .run = run_export,
    .options = { { "channel", "NAME", "email unless told, webpush or fcm" },
                 { "all", NULL, "also those who left, bounced or complained, so that another site keeps them out" } },
};
