#include "app/core/json.h"

#include "app/core/utf8.h"

static enum status refuse_at(struct span text, size_t offset, const char *why)
{
    size_t line = 1;
    size_t column = 1;
    for (size_t i = 0; i < offset && i < text.len; i++) {
        line += text.data[i] == '\n';
        column = text.data[i] == '\n' ? 1 : column + !utf8_is_continuation(text.data[i]);
    }
    return status_fail(ST_INVALID, "not JSON: %s at line %zu, column %zu", why, line, column);
}

enum status json_read(struct span text, struct json_object **out)
{
    *out = NULL;
    text = span_starts(text, "\xEF\xBB\xBF") ? span_skip(text, 3) : text;
    if (!span_trim(text).len || text.len >= INT32_MAX)
        return status_fail(ST_INVALID, "not JSON: it is %s", text.len < INT32_MAX ? "empty" : "too large");
    if (!utf8_is_valid(text))
        return refuse_at(text, utf8_valid_prefix(text), "a byte that is not UTF-8");
    struct json_tokener *tokener = json_tokener_new_ex(JSON_DEPTH_MAX);
    if (!tokener)
        return status_fail(ST_NO_MEMORY, "out of memory");
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    *out = json_tokener_parse_ex(tokener, text.data, (int)text.len);
    const size_t end = json_tokener_get_parse_end(tokener);
    if (json_tokener_get_error(tokener) == json_tokener_continue) /* a number may go on, until it is told not to */
        *out = json_tokener_parse_ex(tokener, "", 1);
    const enum json_tokener_error error = json_tokener_get_error(tokener);
    json_tokener_free(tokener);
    if (error == json_tokener_success && !span_trim(span_skip(text, end)).len)
        return ST_OK;
    json_object_put(*out);
    *out = NULL;
    if (error == json_tokener_error_depth)
        return status_fail(ST_INVALID, "its JSON is nested more than %d deep", JSON_DEPTH_MAX);
    return refuse_at(text, end, error == json_tokener_success ? "more after its end" : json_tokener_error_desc(error));
}

struct span json_span(struct json_object *value)
{
    if (!json_object_is_type(value, json_type_string))
        return (struct span){ NULL, 0 };
    return (struct span){ json_object_get_string(value), (size_t)json_object_get_string_len(value) };
}

/* True if none of eight bytes is a control character, a quote, a backslash or outside ASCII. */
static bool eight_are_plain(const char *at)
{
    const uint64_t ones = 0x0101010101010101U;
    uint64_t bytes = 0;
    memcpy(&bytes, at, sizeof bytes);
    const uint64_t borrows = (bytes - ones * 0x20) | ((bytes ^ ones * '"') - ones) | ((bytes ^ ones * '\\') - ones);
    return !((borrows | bytes) & ones * 0x80);
}

static size_t plain_prefix(struct span text)
{
    size_t len = 0;
    while (len < text.len) {
        int32_t rune = 0;
        if (text.len - len >= 8 && eight_are_plain(text.data + len)) {
            len += 8;
            continue;
        }
        const size_t size = utf8_decode(span_skip(text, len), &rune);
        if (!size || rune < 0x20 || rune == '"' || rune == '\\')
            break;
        len += size;
    }
    return len;
}

void json_add_span(struct buf *out, struct span text)
{
    buf_add_char(out, '"');
    while (text.len) {
        const size_t plain = plain_prefix(text);
        buf_add(out, text.data, plain);
        if (plain == text.len)
            break;
        const char c = text.data[plain];
        if (c == '"' || c == '\\')
            buf_add(out, (const char[]){ '\\', c }, 2);
        else if ((unsigned char)c < 0x20)
            buf_printf(out, "\\u%04x", (unsigned)c);
        else
            utf8_add(out, UTF8_REPLACEMENT);
        text = span_skip(text, plain + 1);
    }
    buf_add_char(out, '"');
}

void json_add_string(struct buf *out, const char *text)
{
    if (text)
        json_add_span(out, span_of(text));
    else
        buf_add_text(out, "null");
}

struct json_doc json_start(void)
{
    struct json_object *root = json_object_new_object();
    return (struct json_doc){ .root = root, .failed = !root };
}

/* A NULL `value` is JSON's null. */
static struct json_object *attach(struct json_doc *doc, struct json_object *parent, const char *key,
                                  struct json_object *value, unsigned key_options)
{
    if (doc->failed || (key ? json_object_object_add_ex(parent, key, value, key_options)
                            : json_object_array_add(parent, value)) != 0) {
        doc->failed = true;
        json_object_put(value);
        return NULL;
    }
    return value;
}

static struct json_object *attach_new(struct json_doc *doc, struct json_object *parent, const char *key,
                                      struct json_object *value)
{
    doc->failed = doc->failed || !value;
    return attach(doc, parent, key, value, JSON_C_OBJECT_KEY_IS_CONSTANT);
}

void json_put_text(struct json_doc *doc, struct json_object *parent, const char *key, const char *text)
{
    if (!text) {
        attach(doc, parent, key, NULL, JSON_C_OBJECT_KEY_IS_CONSTANT);
    } else if (utf8_is_valid(span_of(text))) {
        attach_new(doc, parent, key, json_object_new_string(text));
    } else { /* json-c would copy the bad bytes as they are */
        struct buf mended = buf_on_heap(SIZE_MAX);
        utf8_add_mended(&mended, span_of(text));
        attach_new(doc, parent, key, buf_text(&mended) ? json_object_new_string(mended.data) : NULL);
        buf_free(&mended);
    }
}

void json_put_int(struct json_doc *doc, struct json_object *parent, const char *key, int64_t value)
{
    attach_new(doc, parent, key, json_object_new_int64(value));
}

void json_put_bool(struct json_doc *doc, struct json_object *parent, const char *key, bool value)
{
    attach_new(doc, parent, key, json_object_new_boolean(value));
}

void json_put_time(struct json_doc *doc, struct json_object *parent, const char *key, unix_time time)
{
    char storage[32];
    struct buf text = buf_over(storage, sizeof storage);
    clock_add_iso(&text, time);
    json_put_text(doc, parent, key, time == TIME_NONE ? NULL : buf_text(&text));
}

void json_put_id(struct json_doc *doc, struct json_object *parent, const char *key, int64_t id)
{
    char storage[24];
    struct buf text = buf_over(storage, sizeof storage);
    buf_add_int(&text, id);
    json_put_text(doc, parent, key, id ? buf_text(&text) : NULL);
}

struct json_object *json_put_object(struct json_doc *doc, struct json_object *parent, const char *key)
{
    return attach_new(doc, parent, key, json_object_new_object());
}

struct json_object *json_put_array(struct json_doc *doc, struct json_object *parent, const char *key)
{
    return attach_new(doc, parent, key, json_object_new_array());
}

void json_put_texts(struct json_doc *doc, struct json_object *parent, const char *key, struct text_list texts)
{
    struct json_object *array = json_put_array(doc, parent, key);
    for (size_t i = 0; i < texts.count; i++)
        json_put_text(doc, array, NULL, texts.items[i]);
}

enum status json_finish(struct json_doc *doc, struct buf *out)
{
    const int flags = JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE;
    const char *text = doc->failed ? NULL : json_object_to_json_string_ext(doc->root, flags);
    const bool written = text != NULL;
    buf_add_text(out, text);
    json_object_put(doc->root);
    doc->root = NULL;
    return written ? buf_status(out) : status_fail(ST_NO_MEMORY, "out of memory");
}

void json_put_value(struct json_doc *doc, struct json_object *parent, const char *key, struct json_object *value)
{
    attach(doc, parent, key, value, 0); /* which copies the key */
}

void json_put_members(struct json_doc *doc, struct json_object *parent, struct json_object *other)
{
    for (const struct lh_entry *entry = lh_table_head(json_object_get_object(other)); entry;
         entry = lh_entry_next(entry))
        json_put_value(doc, parent, lh_entry_k(entry), json_object_get(lh_entry_v(entry)));
}

const char *json_text_at(struct json_object *object, const char *key)
{
    return json_object_get_string(json_object_object_get(object, key));
}

int64_t json_int_at(struct json_object *object, const char *key)
{
    return json_object_get_int64(json_object_object_get(object, key));
}

struct text_list json_texts_at(struct json_object *object, const char *key, struct arena *arena)
{
    struct json_object *array = json_object_object_get(object, key);
    const size_t count = json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
    const char **items = arena_alloc_array(arena, count, sizeof *items);
    for (size_t i = 0; items && i < count; i++)
        items[i] = arena_strdup(arena, json_object_get_string(json_object_array_get_idx(array, i)));
    return (struct text_list){ items, items ? count : 0 };
}

const char *json_words(struct arena *arena, struct json_object *value)
{
    if (!json_object_is_type(value, json_type_array))
        return json_object_get_string(value);
    struct buf joined = buf_in(arena);
    for (size_t i = 0; i < json_object_array_length(value); i++) {
        buf_add_text(&joined, i ? ", " : "");
        buf_add_text(&joined, json_object_get_string(json_object_array_get_idx(value, i)));
    }
    return buf_text(&joined);
}

struct span json_span_at(struct json_object *object, const char *key)
{
    const struct span text = json_span(json_object_object_get(object, key));
    return text.data ? text : span_of(NULL);
}
