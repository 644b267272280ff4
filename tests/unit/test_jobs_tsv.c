#include "app/core/buf.h"
#include "jobs/parse/tsv.h"
#include "tests/unit/check.h"

/* "line:title|summary;" for each row, or the cause. */
static void check_table(const char *text, const char *expected)
{
    static const struct tsv_column columns[] = { { "title", true }, { "summary", false } };
    struct arena own = arena_make(MIB);
    struct buf seen = buf_in(&own);
    struct tsv_table table;
    const enum status st = tsv_read(&own, span_of(text), columns, COUNT_OF(columns), &table);
    buf_add_text(&seen, st == ST_OK ? "" : status_cause(st));
    for (size_t i = 0; st == ST_OK && i < table.count; i++) {
        const struct tsv_row *row = &table.rows[i];
        buf_printf(&seen, "%d:%.*s|%.*s;", row->line, SPAN_ARG(row->cells[0]), SPAN_ARG(row->cells[1]));
    }
    assert_string_equal(buf_text(&seen), expected);
    arena_free(&own);
}

static void columns_are_found_by_name(void **state)
{
    (void)state;
    check_table("\xEF\xBB\xBFMy table\r\n\r\nSummary\tid\t TITLE \r\ns\t1\tt\r\n\t\t\r\n\t2\tu", "4:t|s;6:u|;");
    check_table("title\none, two\n", "2:one, two|;");
    check_table("title;summary\n\"a;b\";c\n", "2:a;b|c;");
    check_table("title\tsummary\nshort\nlong\trow\t\t\n", "2:short|;3:long|row;");
}

static void a_quote_mark_joins_only_what_the_table_needs_joined(void **state)
{
    (void)state;
    check_table("title\tsummary\n\"a\tb\"\n", "2:\"a|b\";");
    check_table("title\tsummary\n\"a\tb\nc\"\td\n", "2:\"a|b;3:c\"|d;");
    check_table("title\tsummary\na\t\"b\nc\td\"\n", "2:a|\"b;3:c|d\";");
    check_table("title\tsummary\n\"a \"\"x\"\"\"\t\"b\nc\"\n\"d\te\"\tf\n", "2:a \"x\"|b\nc;4:d\te|f;");
}

static void a_fault_is_named(void **state)
{
    (void)state;
    check_table("", "there is no column \"title\": the first row must name the columns");
    check_table("name\tsummary\na\tb\n", "there is no column \"title\": the first row must name the columns");
    check_table("title\tsummary\na\tb\n\nc\td\te\n", "line 4 has more cells than the header's 2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_are_found_by_name),
        cmocka_unit_test(a_quote_mark_joins_only_what_the_table_needs_joined),
        cmocka_unit_test(a_fault_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
