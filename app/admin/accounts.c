/* Accounts, one's own password, and the record of changes. */
#include "app/admin/console.h"
#include "app/admin/sign_in.h"
#include "app/core/password.h"
#include "app/store/change.h"

static enum status put_account(struct call *call, int64_t id)
{
    struct db_rows rows;
    const enum status st = account_list(call->db, call->arena, id, &rows);
    return st == ST_OK ? call_put_row(call, &rows, "account") : st;
}

static enum status list_accounts(struct call *call)
{
    struct db_rows rows;
    const enum status st = account_list(call->db, call->arena, 0, &rows);
    if (st == ST_OK)
        json_put_rows(call->doc, call->out, "accounts", &rows, call->arena);
    return st;
}

static const char *invent_password(struct call *call)
{
    const char *password = password_invent(call->arena);
    json_put_text(call->doc, call->out, "password", password);
    return password;
}

static enum status add_account(struct call *call)
{
    int64_t id = 0;
    call->subject = call_text(call, "name");
    const enum status st =
        account_add(call->db, call->arena, call->subject, call_text(call, "role"), invent_password(call), &id);
    return st == ST_OK ? put_account(call, id) : st;
}

static enum status find_account(struct call *call, int64_t id, struct account *out)
{
    const enum status st = account_find(call->db, call->arena, id, NULL, out);
    call->subject = st == ST_OK ? out->name : NULL;
    return st;
}

static enum status set_role(struct call *call)
{
    struct account account;
    enum status st = find_account(call, call->id, &account);
    if (st == ST_OK)
        st = account_set_role(call->db, call->arena, &account, call_text(call, "role"));
    call->next = call->id == call->req->member.account_id ? "/admin/account" : NULL;
    return st == ST_OK ? put_account(call, call->id) : st;
}

static enum status reset_password(struct call *call)
{
    /* It would end the very session that is to show it. */
    if (call->id == call->req->member.account_id)
        return status_fail(ST_INVALID, "change your own password on your account's page");
    struct account account;
    const enum status st = find_account(call, call->id, &account);
    return st == ST_OK ? account_set_password(call->db, call->arena, &account, invent_password(call)) : st;
}

static enum status remove_account(struct call *call)
{
    struct account account;
    const enum status st = find_account(call, call->id, &account);
    return st == ST_OK ? account_remove(call->db, call->arena, &account) : st;
}

static enum status store_own_password(void *context)
{
    struct call *call = context;
    struct account account;
    enum status st = find_account(call, call->req->member.account_id, &account);
    if (st == ST_OK)
        st = account_set_password(call->db, call->arena, &account, call_text(call, "password"));
    return st == ST_OK ? sign_in_as(call->req, &account) : st;
}

/* The wrong guess must stay counted, so it is judged outside the transaction. */
static enum status change_own_password(struct call *call)
{
    if (!text_equal(call_text(call, "password"), call_text(call, "repeat")))
        return status_fail(ST_INVALID, "repeat the new password exactly");
    struct account account;
    enum status st = find_account(call, call->req->member.account_id, &account);
    if (st == ST_OK)
        st = sign_in_confirm(call->req, &account, call_text(call, "current"));
    if (st == ST_DENIED && !call->req->retry_after)
        return status_fail(st, "current password is wrong");
    return st == ST_OK ? db_transaction(call->db, store_own_password, call) : st;
}

static enum status list_changes(struct call *call)
{
    int64_t before = 0;
    struct db_rows rows;
    enum status st = call_cursor(call, &before);
    if (st == ST_OK)
        st = change_list(call->db, call->arena, call_text(call, "q"), before, call_rows_wanted(call), &rows);
    if (st == ST_OK)
        call_put_page(call, "changes", rows, "id");
    return st;
}

/* clang-format off */
#define ROLE_FIELD { "role", FIELD_CHOICE, "Role", .required = true, .choices = role_names }

static const struct operation operations[] = {
    { "account_list", HTTP_GET, "/api/accounts", ACCESS_ADMIN, "List the accounts",
      .reply = "{accounts:[Account]}", .run = list_accounts },
    { "account_add", HTTP_POST, "/api/accounts", ACCESS_ADMIN, "Add an account, with a new password",
      FIELDS({ "name", FIELD_LINE, "Name", "What they sign in with.", .required = true, .max = MEMBER_NAME_MAX },
             ROLE_FIELD),
      "{id:id name:text role:admin|editor|sender created_at:time signed_in_at:time? password:text}", HTTP_CREATED,
      add_account, .button = "Add account", .reveals = "password",
      .done = "Account added. Pass its password on now: it is not shown again." },
    { "account_set_role", HTTP_PATCH, "/api/accounts/{id}", ACCESS_ADMIN, "Change an account's role",
      FIELDS(ROLE_FIELD), "Account", .run = set_role, .button = "Save", .done = "Role changed." },
    { "account_reset_password", HTTP_POST, "/api/accounts/{id}/password", ACCESS_ADMIN,
      "Give an account a new password", .reply = "{password:text}", .run = reset_password, .button = "Reset password",
      .warning = "Its password stops working, and it is signed out everywhere.", .reveals = "password",
      .done = "Password reset. Pass it on now: it is not shown again." },
    { "account_remove", HTTP_DELETE, "/api/accounts/{id}", ACCESS_ADMIN, "Remove an account", .run = remove_account,
      .button = "Remove", .warning = "It is signed out at once. The API keys that it made go on working.",
      .done = "Account removed." },
    { "password_change", HTTP_POST, NULL, ACCESS_MEMBER, "Change password",
      FIELDS({ "current", FIELD_PASSWORD, "Current password", .required = true },
             { "password", FIELD_PASSWORD, "New password", "At least 12 characters.", .required = true },
             { "repeat", FIELD_PASSWORD, "New password, again", .required = true }),
      .run = change_own_password, .own_transaction = true,
      .done = "Password changed. You are signed out everywhere else." },
    { "change_list", HTTP_GET, "/api/changes", ACCESS_ADMIN, "List who changed what, newest first",
      FIELDS({ "q", FIELD_LINE, "Search", .blank = "Who, what or to which" }, PAGING_FIELDS),
      "{changes:[{id:id made_at:time actor:text action:text subject:text? detail:text?}] next_cursor:text?}",
      .run = list_changes },
    { 0 },
};

static const struct console_page pages[] = {
    { "/admin/accounts", ACCESS_ADMIN, "Accounts", TEMPLATE_ADMIN_ACCOUNTS_HTML, CHOICES("account_list"),
      .group = MENU_SITE, .icon = "M16 8a4 4 0 1 1-8 0 4 4 0 0 1 8 0M4 21c0-4 4-6 8-6s8 2 8 6" },
    { "/admin/changes", ACCESS_ADMIN, "Changes", TEMPLATE_ADMIN_CHANGES_HTML, CHOICES("change_list"),
      .group = MENU_SITE, .icon = "M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0M12 7v5l3 2" },
    { "/admin/account", ACCESS_MEMBER, "Your account", .template = TEMPLATE_ADMIN_ACCOUNT_HTML },
    { 0 },
};

static const struct shape shapes[] = {
    { "Account", "{id:id name:text role:admin|editor|sender created_at:time signed_in_at:time?}" },
    { 0 },
};
/* clang-format on */

const struct console_part account_part = { "Accounts", operations, pages, .shapes = shapes };
