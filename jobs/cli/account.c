/* `tidings account ...` and `tidings key ...`: the way in for whoever has the shell. */
#include "app/store/account.h"

#include <inttypes.h>
#include <stdio.h>

#include "app/core/file.h"
#include "app/core/password.h"
#include "app/store/api_key.h"
#include "app/store/change.h"
#include "app/store/db_json.h"
#include "jobs/cli/commands.h"

/* A change, made in one transaction with its record. */
struct deed {
    struct cli *cli;
    enum status (*work)(struct deed *deed);
    struct change change;
    const char *password;
    struct account account;
    struct api_key_order order;
    struct issued_key key;
};

static enum status do_and_record(void *context)
{
    struct deed *deed = context;
    const enum status st = deed->work(deed);
    deed->change.actor = ACTOR_SHELL;
    deed->change.subject = deed->cli->args.items[0];
    return st == ST_OK ? change_add(deed->cli->db, deed->cli->arena, deed->change) : st;
}

/* Never an argument, which `ps` and the shell's history would show. */
static enum status choose_password(struct cli *cli, const char **out)
{
    if (!cli_option(cli, "stdin")) {
        *out = password_invent(cli->arena);
        return arena_status(cli->arena);
    }
    struct span text = { 0 };
    enum status st = file_read(cli->arena, "-", 4 * KIB, &text);
    if (st == ST_OK)
        st = file_decode_text(cli->arena, text, &text);
    *out = st == ST_OK ? span_dup(cli->arena, span_cut(&text, "\n")) : NULL;
    return st;
}

/* A secret goes to standard output alone, for $(...). */
static enum status report(const struct cli *cli, int64_t id, const char *kind, const char *secret, const char *words)
{
    if (!cli->json) {
        fprintf(secret ? stderr : stdout, "%s\n", words);
        if (secret)
            puts(secret);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_id(&doc, doc.root, "id", id);
    if (kind)
        json_put_text(&doc, doc.root, kind, secret);
    return cli_print_json(&doc);
}

static enum status with_password(struct deed deed, const char *words)
{
    struct cli *cli = deed.cli;
    enum status st = choose_password(cli, &deed.password);
    if (st == ST_OK)
        st = db_transaction(cli->db, do_and_record, &deed);
    if (st != ST_OK)
        return st;
    return report(cli, deed.account.id, "password", cli_option(cli, "stdin") ? NULL : deed.password, words);
}

static enum status find(struct deed *deed)
{
    const struct cli *cli = deed->cli;
    const enum status st = account_find(cli->db, cli->arena, 0, cli->args.items[0], &deed->account);
    return st == ST_NOT_FOUND ? status_fail(st, "there is no account %s; see: tidings account list", cli->args.items[0])
                              : st;
}

static enum status store_account(struct deed *deed)
{
    const struct cli *cli = deed->cli;
    const char *role = cli_option(cli, "role") ? cli_option(cli, "role") : "admin";
    deed->change.detail = arena_printf(cli->arena, "role: %s", role);
    return account_add(cli->db, cli->arena, cli->args.items[0], role, deed->password, &deed->account.id);
}

static enum status add_account(struct cli *cli)
{
    const char *words = arena_printf(cli->arena, "Added. Sign in at %s/admin", cli->settings.site.url);
    return with_password((struct deed){ cli, store_account, .change.action = "account_add" }, span_of(words).data);
}

static enum status store_password(struct deed *deed)
{
    const enum status st = find(deed);
    return st == ST_OK ? account_set_password(deed->cli->db, deed->cli->arena, &deed->account, deed->password) : st;
}

static enum status reset_password(struct cli *cli)
{
    return with_password((struct deed){ cli, store_password, .change.action = "account_reset_password" },
                         "It has a new password, and is signed out everywhere.");
}

static enum status store_role(struct deed *deed)
{
    const struct cli *cli = deed->cli;
    const enum status st = find(deed);
    deed->change.detail = arena_printf(cli->arena, "role: %s", cli->args.items[1]);
    return st == ST_OK ? account_set_role(cli->db, cli->arena, &deed->account, cli->args.items[1]) : st;
}

static enum status set_role(struct cli *cli)
{
    struct deed deed = { cli, store_role, .change.action = "account_set_role" };
    const enum status st = db_transaction(cli->db, do_and_record, &deed);
    return st == ST_OK ? report(cli, deed.account.id, NULL, NULL, "Its role is changed.") : st;
}

static enum status store_removal(struct deed *deed)
{
    const enum status st = find(deed);
    return st == ST_OK ? account_remove(deed->cli->db, deed->cli->arena, &deed->account) : st;
}

static enum status remove_account(struct cli *cli)
{
    struct deed deed = { cli, store_removal, .change.action = "account_remove" };
    const enum status st = db_transaction(cli->db, do_and_record, &deed);
    return st == ST_OK ? report(cli, deed.account.id, NULL, NULL, "Removed.") : st;
}

static enum status store_key(struct deed *deed)
{
    return api_key_add(deed->cli->db, deed->cli->arena, &deed->order, &deed->key);
}

static enum status add_key(struct cli *cli)
{
    const char *given = cli_option(cli, "scopes") ? cli_option(cli, "scopes") : "read";
    const char **scopes = arena_alloc_array(cli->arena, strlen(given) + 1, sizeof *scopes);
    struct deed deed = { cli, store_key,
                         .change = { .action = "key_add", .detail = arena_printf(cli->arena, "scopes: %s", given) },
                         .order = { cli->args.items[0], { scopes, 0 }, 0, ACTOR_SHELL } };
    for (struct span rest = span_of(given); scopes && rest.len;)
        scopes[deed.order.scopes.count++] = span_dup_lower(cli->arena, span_trim(span_cut(&rest, ",")));
    enum status st = cli_option_int(cli, "days", 1, API_KEY_DAYS_MAX, &deed.order.days);
    if (st == ST_OK)
        st = db_transaction(cli->db, do_and_record, &deed);
    if (st != ST_OK)
        return st == ST_INVALID ? cli_blame_call(cli, st) : st;
    return report(cli, deed.key.id, "key", deed.key.token, "Keep this key: it is not shown again.");
}

static enum status store_revocation(struct deed *deed)
{
    return api_key_revoke(deed->cli->db, deed->cli->arena, deed->key.id, &deed->change.detail);
}

static enum status revoke_key(struct cli *cli)
{
    struct deed deed = { cli, store_revocation, .change.action = "key_revoke" };
    if (!span_to_int(span_of(cli->args.items[0]), 1, INT64_MAX, &deed.key.id))
        return cli_blame_call(cli, status_fail(ST_INVALID, "a key's id is a number; see: tidings key list"));
    const enum status st = db_transaction(cli->db, do_and_record, &deed);
    return st == ST_OK ? report(cli, deed.key.id, NULL, NULL, "Revoked.") : st;
}

static enum status list(struct cli *cli, enum status (*load)(struct db *, struct arena *, int64_t, struct db_rows *),
                        void (*print)(struct db_row row, struct arena *arena), const char *if_none)
{
    struct db_rows rows;
    enum status st = load(cli->db, cli->arena, 0, &rows);
    if (st == ST_OK && !rows.count && !cli->json)
        puts(if_none);
    for (size_t i = 0; st == ST_OK && i < rows.count; i++) {
        if (!cli->json) {
            print(db_row_at(&rows, i), cli->arena);
            continue;
        }
        struct json_doc doc = json_start();
        json_put_row(&doc, doc.root, db_row_at(&rows, i), cli->arena);
        st = cli_print_json(&doc);
    }
    return st;
}

static void print_account(struct db_row row, struct arena *arena)
{
    const char *last = clock_iso(arena, row_time(&row, "signed_in_at"));
    printf("%-24s %-7s last signed in: %s\n", row_text(&row, "name"), row_text(&row, "role"), last ? last : "never");
}

static void print_key(struct db_row row, struct arena *arena)
{
    printf("%4" PRId64 "  %s...  %-7s  %s (", row_int(&row, "id"), row_text(&row, "hint"), row_text(&row, "state"),
           row_text(&row, "name"));
    const struct text_list scopes = row_texts(&row, "scopes", arena);
    for (size_t i = 0; i < scopes.count; i++)
        printf("%s%s", i ? ", " : "", scopes.items[i]);
    puts(")");
}

static enum status list_accounts(struct cli *cli)
{
    return list(cli, account_list, print_account, "There is no account. Make one with: tidings account add NAME");
}

static enum status list_keys(struct cli *cli)
{
    return list(cli, api_key_list, print_key, "There is no key. Make one with: tidings key add NAME");
}

/* clang-format off */
#define OPTION_STDIN { "stdin", NULL, "read the password from standard input (default: invent one, and print it)" }

static const struct command commands[] = {
    { "account add", "NAME", "Add an account for the console", 1, 1, NEEDS_DATABASE, add_account,
      { { "role", "ROLE", "admin (the default), editor or sender" }, OPTION_STDIN } },
    { "account list", "", "List the accounts", 0, 0, NEEDS_DATABASE, .run = list_accounts },
    { "account password", "NAME", "Give an account a new password", 1, 1, NEEDS_DATABASE, reset_password,
      { OPTION_STDIN } },
    { "account role", "NAME admin|editor|sender", "Change an account's role", 2, 2, NEEDS_DATABASE, .run = set_role },
    { "account remove", "NAME", "Remove an account", 1, 1, NEEDS_DATABASE, .run = remove_account },
    { "key add", "NAME", "Issue a key for the operator's API", 1, 1, NEEDS_DATABASE, add_key,
      { { "scopes", "LIST", "any of read (the default), edit, campaigns and admin, with commas between" },
        { "days", "N", "until it expires (default: never)" } } },
    { "key list", "", "List the API keys", 0, 0, NEEDS_DATABASE, .run = list_keys },
    { "key revoke", "ID", "Make an API key stop working", 1, 1, NEEDS_DATABASE, .run = revoke_key },
};

const struct command *const account_commands[] = {
    &commands[0], &commands[1], &commands[2], &commands[3], &commands[4], &commands[5], &commands[6], &commands[7],
    NULL,
};
/* clang-format on */
