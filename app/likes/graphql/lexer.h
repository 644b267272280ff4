/* lexer.h - GraphQL's tokens (section 2.1 of the specification), read one ahead.
 *
 * The first error is reported, and after it every token is TOKEN_END. So a parser reads on without checking, and asks
 * `failed` once. */
#ifndef TIDINGS_GRAPHQL_LEXER_H
#define TIDINGS_GRAPHQL_LEXER_H

#include "app/likes/graphql/errors.h"

enum { GQL_TOKENS_MAX = 15000 };

/* A mark of one character is its own kind: '{'. */
enum { TOKEN_END = 0, TOKEN_NAME = 256, TOKEN_INT, TOKEN_FLOAT, TOKEN_STRING, TOKEN_SPREAD };

struct gql_token {
    int kind;
    struct span source;
    struct span text; /* a string's value, which may hold a NUL */
};

struct gql_lexer {
    struct arena *arena;
    struct gql_errors *errors;
    struct span rest;
    struct gql_token token; /* the next to be taken */
    const char *taken_end;  /* where the last one taken ends */
    size_t token_count;
    int nesting; /* kept by the parser */
    bool failed;
};

/* Reads errors->source. */
struct gql_lexer lexer_start(struct arena *arena, struct gql_errors *errors);

struct gql_token lexer_take(struct gql_lexer *lexer);

/* Takes the next token if it is of that kind, or is that name. */
bool lexer_accept(struct gql_lexer *lexer, int kind);
bool lexer_accept_word(struct gql_lexer *lexer, const char *word);

/* Takes a name or a mark, or fails. */
struct gql_token lexer_expect(struct gql_lexer *lexer, int kind);

/* Fails at the next token: `expected` is what should have been there, such as "a value". */
void lexer_unexpected(struct gql_lexer *lexer, const char *expected);

/* Ends the reading, for a reason that has been reported or that the arena remembers. */
void lexer_stop(struct gql_lexer *lexer);

#endif
