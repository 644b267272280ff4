#include "jobs/parse/json_path.h"

#include "app/core/scan.h"

enum { LONGEST_KEY = 200 };

struct step {
    struct span key;
    bool is_every;
};

struct walk {
    json_path_visitor *visit;
    void *context;
    bool found;
};

static bool is_in_key(char c)
{
    return !strchr(".[]|", c);
}

static bool at_end(struct span path)
{
    return !path.len || path.data[0] == '|';
}

static bool take_step(struct span *path, struct step *out)
{
    const bool bracketed = scan_char(path, '[');
    const char quote = scan_at(*path, 0);
    const bool quoted = bracketed && (quote == '"' || quote == '\'');
    if (quoted) {
        scan_take(path, 1);
        out->key = scan_past(path, quote == '"' ? "\"" : "'");
    } else {
        out->key = span_trim(scan_while(path, is_in_key));
    }
    out->is_every = !quoted && (span_is(out->key, "*") || (bracketed && !out->key.len));
    if ((bracketed && !scan_char(path, ']')) || (!out->key.len && !out->is_every) || out->key.len > LONGEST_KEY)
        return false;
    scan_while(path, ascii_is_space);
    return scan_char(path, '.') ? !at_end(*path) : at_end(*path) || path->data[0] == '[';
}

/* Takes one of the paths between bars, without the "$." or "." that may start it. */
static bool take_choice(struct span *rest, struct span *choice)
{
    scan_while(rest, ascii_is_space);
    if (at_end(*rest))
        return false;
    if (rest->data[0] == '$' && !is_in_key(scan_at(*rest, 1)))
        scan_take(rest, 1);
    scan_char(rest, '.');
    *choice = *rest;
    for (struct step step; !at_end(*rest);)
        if (!take_step(rest, &step))
            return false;
    choice->len -= rest->len;
    return !scan_char(rest, '|') || rest->len;
}

enum status json_path_check(struct span path)
{
    struct span rest = path;
    struct span choice;
    do {
        if (!take_choice(&rest, &choice))
            return status_fail(ST_INVALID, "\"%.*s\" is not a path such as data.items[0].title: see character %zu",
                               SPAN_ARG(path), path.len - rest.len + (rest.len > 0));
    } while (rest.len);
    return ST_OK;
}

static struct json_object *child_of(struct json_object *value, struct span key)
{
    if (json_object_is_type(value, json_type_array)) {
        const int64_t length = (int64_t)json_object_array_length(value);
        int64_t index = 0;
        if (!span_to_int(key, -length, length - 1, &index))
            return NULL;
        return json_object_array_get_idx(value, (size_t)(index < 0 ? index + length : index));
    }
    char storage[LONGEST_KEY + 1];
    struct buf name = buf_over(storage, sizeof storage);
    buf_add_span(&name, key);
    return buf_text(&name) ? json_object_object_get(value, buf_text(&name)) : NULL;
}

static bool is_blank(struct json_object *value)
{
    if (json_object_is_type(value, json_type_boolean) || json_object_is_type(value, json_type_string))
        return !json_object_get_boolean(value);
    return !value;
}

/* It goes no deeper than the document, which its reader has limited. */
static bool follow(struct walk *walk, struct json_object *value, struct span path) /* NOLINT(misc-no-recursion) */
{
    struct step step;
    if (is_blank(value))
        return true;
    if (!path.len || !take_step(&path, &step)) {
        walk->found = true;
        return walk->visit(walk->context, value);
    }
    if (!step.is_every)
        return follow(walk, child_of(value, step.key), path);
    bool more = true;
    if (json_object_is_type(value, json_type_array)) {
        for (size_t i = 0; more && i < json_object_array_length(value); i++)
            more = follow(walk, json_object_array_get_idx(value, i), path);
    } else if (json_object_is_type(value, json_type_object)) {
        const struct json_object_iterator end = json_object_iter_end(value);
        for (struct json_object_iterator at = json_object_iter_begin(value); more && !json_object_iter_equal(&at, &end);
             json_object_iter_next(&at))
            more = follow(walk, json_object_iter_peek_value(&at), path);
    }
    return more;
}

bool json_path_each(struct json_object *root, struct span path, json_path_visitor *visit, void *context)
{
    struct walk walk = { visit, context, false };
    for (struct span choice; !walk.found && take_choice(&path, &choice);)
        follow(&walk, root, choice);
    return walk.found;
}

static bool keep_first(void *context, struct json_object *value)
{
    *(struct json_object **)context = value;
    return false;
}

struct json_object *json_path_first(struct json_object *root, struct span path)
{
    struct json_object *first = NULL;
    json_path_each(root, path, keep_first, (void *)&first);
    return first;
}
