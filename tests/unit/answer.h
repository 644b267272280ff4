/* answer.h - lets tests/e2e/test_page_oracles.py put a unit program's subject beside another implementation.
 *
 * Given a file's path, the program runs no tests. It reads [[document, [question, ...]], ...] and prints a line for
 * each question. */
#ifndef TIDINGS_TESTS_ANSWER_H
#define TIDINGS_TESTS_ANSWER_H

#include <stdio.h>

#include "app/core/file.h"
#include "app/core/json.h"

static inline int answer_file(const char *path, const char *(*answer)(struct arena *, struct span, const char *))
{
    struct arena arena = arena_make(256 * MIB);
    struct span text;
    struct json_object *cases = NULL;
    const bool is_read = file_read(&arena, path, 16 * MIB, &text) == ST_OK && json_read(text, &cases) == ST_OK;
    for (size_t i = 0; is_read && i < json_object_array_length(cases); i++) {
        struct json_object *pair = json_object_array_get_idx(cases, i);
        struct json_object *questions = json_object_array_get_idx(pair, 1);
        for (size_t j = 0; j < json_object_array_length(questions); j++) {
            arena_reset(&arena);
            puts(answer(&arena, json_span(json_object_array_get_idx(pair, 0)),
                        json_object_get_string(json_object_array_get_idx(questions, j))));
        }
    }
    json_object_put(cases);
    arena_free(&arena);
    return !is_read;
}

#endif
