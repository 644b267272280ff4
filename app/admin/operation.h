/* operation.h - one thing that an operator can ask or do, declared once.
 *
 * The declaration gives the API's route, the console's form and its route, the checks on the input, the entry in the
 * record of changes, and the part of /openapi.json. Whatever is not a GET runs in one transaction with that entry. */
#ifndef TIDINGS_ADMIN_OPERATION_H
#define TIDINGS_ADMIN_OPERATION_H

#include "app/http/route.h"
#include "app/store/db_json.h"

enum field_type {
    FIELD_LINE,     /* one line of plain text, of at most `max` characters (300 if that is 0) */
    FIELD_TEXT,     /* many lines, of at most `max` bytes (20,000) */
    FIELD_PASSWORD, /* taken as typed; never shown again or recorded */
    FIELD_URL,      /* http or https; one typed without either gets https */
    FIELD_INT,      /* from `min` to `max` */
    FIELD_ID,
    FIELD_TIME, /* ISO 8601; UTC if it has no offset */
    FIELD_FLAG,
    FIELD_CHOICE,  /* one of `choices` */
    FIELD_CHOICES, /* any of them */
    FIELD_REGION,
    FIELD_CATEGORY,
    FIELD_COLOUR, /* a line, with a colour picker */
    FIELD_FILE,   /* an upload; in JSON, its text */
};

struct field {
    const char *name;
    enum field_type type;
    const char *label; /* NULL keeps it out of forms */
    const char *help;
    bool required;
    bool advanced;              /* folded away in a form */
    int64_t min, max;           /* see the types */
    const char *const *choices; /* ended by NULL */
    const char *blank;          /* what a form calls no choice, or shows in an empty box */
    bool personal;              /* kept out of the record of changes, which erasing a person does not reach */
};

/* Lists that end as they must. */
#define FIELDS(...) ((const struct field[]){ __VA_ARGS__, { 0 } })
#define CHOICES(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* clang-format off */
#define PAGING_FIELDS \
    { "limit", FIELD_INT, .help = "50 by default.", .min = 1, .max = 200 }, \
    { "cursor", FIELD_LINE, .help = "The next_cursor of the page before." }
/* clang-format on */

struct call {
    struct request *req;
    struct db *db;
    struct arena *arena;
    const struct operation *operation;
    int64_t id;                /* the path's {id} */
    const char *name;          /* the path's {name}, decoded */
    struct json_object *input; /* checked; read it through the functions below */
    struct span file;          /* the one FIELD_FILE; `data` is NULL if none came */

    struct json_doc *doc; /* the reply, whose object is `out` */
    struct json_object *out;
    const char *subject; /* what was changed, in words, for the record; the id or name by default */
    const char *next;    /* where a form leads, such as "/admin/sources/7"; its own page by default */
};

struct operation {
    const char *name; /* noun_verb */
    enum http_method method;
    const char *path; /* "/api/sources/{id}"; NULL for one that only the console offers */
    enum route_access access;
    const char *summary;
    const struct field *fields; /* from the query for a GET, and otherwise from the body; may be NULL */
    const char *reply;          /* a shape (shape.h); NULL for an empty object */
    enum http_status status;    /* of success; 200 by default */

    /* Fills call->out. A failure's cause is shown to the operator; start it with the field's name, if it has one. */
    enum status (*run)(struct call *call);
    bool errand;          /* `run`, if any, only checks: `tidings errands` does it, and the reply is a 202 */
    bool own_transaction; /* `run` calls something that starts one; the record is written afterwards */

    const char *button;  /* its form's; the summary by default */
    const char *warning; /* makes its button ask first */
    const char *done;    /* the notice after its form */
    const char *reveals; /* a member of the reply that the page shows, once, below that notice */
    const char *key;     /* the member of a page's data that holds its {id} or {name}; "id" or "name" by default */
};

/* NULL if the field was left out or empty. A number, id or time comes as text too. */
const char *call_text(const struct call *call, const char *field);

/* NULL if it was left out, and "" if it was sent empty or null, to clear a setting. */
const char *call_change(const struct call *call, const char *field);

/* For a number, an id or a time. */
int64_t call_int(const struct call *call, const char *field, int64_t fallback);
bool call_flag(const struct call *call, const char *field);
struct text_list call_list(const struct call *call, const char *field);

/* PAGING_FIELDS, for a table in descending order of id. Ask for call_rows_wanted() rows below the cursor. */
int64_t call_rows_wanted(const struct call *call);
enum status call_cursor(const struct call *call, int64_t *before_id);

/* Puts the page of `rows` as `key`, and next_cursor from the last one's `column`. */
void call_put_page(struct call *call, const char *key, struct db_rows rows, const char *column);

/* Puts the first row's columns, or fails with "there is no such `noun`". */
enum status call_put_row(struct call *call, const struct db_rows *rows, const char *noun);

/* For the console's own machinery. */

struct call call_make(struct request *req, const struct operation *operation, int64_t id, const char *name);

/* Checks the input, which is `json` or else `form`, and runs the operation. Its reply becomes doc->root. */
enum status call_perform(struct call *call, struct form form, struct json_object *json, struct json_doc *doc);

/* The handler of an operation's route in the API. */
enum status operation_serve(struct request *req, const struct operation *operation);

#endif
