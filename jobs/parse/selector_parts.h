/* selector_parts.h - a parsed selector: what selector_parse.c makes and selector_match.c reads. */
#ifndef TIDINGS_PARSE_SELECTOR_PARTS_H
#define TIDINGS_PARSE_SELECTOR_PARTS_H

#include "jobs/parse/selector.h"

enum test_kind {
    TEST_NAME,
    TEST_ID,
    TEST_CLASS,
    TEST_ATTRIBUTE,
    TEST_POSITION,
    TEST_ONLY,
    TEST_ROOT,
    TEST_SCOPE,
    TEST_EMPTY,
    TEST_LINK,
    TEST_IS,
    TEST_NOT,
    TEST_HAS,
};

/* What freeing its step does to a test. */
enum test_slack { SLACK_NONE, SLACK_NUMBERS, SLACK_DROP };

/* One simple selector. */
struct selector_test {
    enum test_kind kind;
    enum test_slack slack;
    const char *name; /* of the element or the attribute */
    struct span value;
    char comparison; /* the character before "=", or "=" itself; 0 if any value will do */
    bool ignores_case;
    int64_t stride, offset; /* An+B */
    bool from_end, of_type;
    const struct selector *inner; /* of :is(), :not(), :has() and ":nth-child(2 of ...)" */
    struct selector_test *next;
};

/* A compound selector, with the combinator before it: " ", ">", "+" or "~", or 0 for a first step that has none. */
struct selector_step {
    char combinator;
    uint32_t pin; /* its bit in selector_options.freed, or 0 */
    struct selector_test *tests;
    struct selector_step *previous, *next;
};

/* One of a list with commas. */
struct selector {
    struct selector_step *first, *last;
    struct selector *next;
    size_t pins; /* in the whole list */
};

#endif
