#include "app/admin/shape.h"
#include "app/http/form.h"
#include "tests/unit/check.h"

#define MULTIPART "multipart/form-data; charset=utf-8; boundary=\"cut\""

static const char upload[] = "--cut\r\nContent-Disposition: form-data; name=\"note\"\r\n\r\na\r\n--cu\r\n"
                             "--cut\r\ncontent-disposition: form-data; name=file; filename=\"x; name=y\"\r\n"
                             "Content-Type: image/png\r\n\r\n\0\1\r\n--cut--\r\n";

static void an_encoded_form_gives_the_last_of_a_name(void **state)
{
    struct arena *arena = *state;
    struct form form;
    assert_ok(form_read(arena, NULL, span_of("a=1&b&%61=x+%26"), &form));
    assert_true(span_is(form_get(form, "a"), "x &"));
    assert_non_null(form_get(form, "b").data);
    assert_null(form_get(form, "c").data);

    struct buf many = buf_in(arena);
    for (int i = 0; i <= FORM_ENTRIES_MAX; i++)
        buf_add_text(&many, "a=1&");
    assert_int_equal(form_read(arena, NULL, buf_span(&many), &form), ST_TOO_LARGE);
}

static void an_upload_keeps_its_bytes_and_is_refused_if_cut_short(void **state)
{
    struct arena *arena = *state;
    struct form form;
    assert_ok(form_read(arena, MULTIPART, (struct span){ upload, sizeof upload - 1 }, &form));
    assert_true(span_is(form_get(form, "note"), "a\r\n--cu"));
    assert_true(span_equal(form_get(form, "file"), (struct span){ "\0\1", 2 }));
    for (size_t len = 0; len < sizeof upload - 1 - strlen("\r\n"); len++) {
        const struct span part = { arena_copy(arena, upload, len), len };
        assert_int_equal(form_read(arena, MULTIPART, part, &form), ST_INVALID);
    }
    assert_int_equal(form_read(arena, "multipart/form-data", span_of(upload), &form), ST_INVALID);
}

static void a_shape_becomes_its_schema(void **state)
{
    struct arena *arena = *state;
    struct json_doc doc = json_start();
    struct buf out = buf_in(arena);
    assert_ok(shape_describe(&doc, arena, doc.root, "{a:[x|y]? b?:Key}"));
    assert_ok(json_finish(&doc, &out));
    assert_string_equal(buf_text(&out),
                        "{\"type\":\"object\",\"properties\":{\"a\":{\"anyOf\":[{\"type\":\"array\",\"items\":"
                        "{\"type\":\"string\",\"enum\":[\"x\",\"y\"]}},{\"type\":\"null\"}]},"
                        "\"b\":{\"$ref\":\"#/components/schemas/Key\"}},\"required\":[\"a\"]}");
    static const char *const malformed[] = { "", "{a:int", "{a int}", "[int", "integer", "int int", "(int" };
    for (size_t i = 0; i < COUNT_OF(malformed); i++) {
        doc = json_start();
        assert_int_equal(shape_describe(&doc, arena, doc.root, malformed[i]), ST_FAILED);
        json_object_put(doc.root);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_encoded_form_gives_the_last_of_a_name),
        TEST(an_upload_keeps_its_bytes_and_is_refused_if_cut_short),
        TEST(a_shape_becomes_its_schema),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
