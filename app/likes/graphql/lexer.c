#include "app/likes/graphql/lexer.h"

#include "app/core/scan.h"
#include "app/core/utf8.h"
#include "app/likes/graphql/strings.h"

enum { LONGEST_QUOTED = 40 };

void lexer_stop(struct gql_lexer *lexer)
{
    lexer->failed = true;
    lexer->token.kind = TOKEN_END;
}

static void refuse(struct gql_lexer *lexer, const char *at, const char *why)
{
    gql_fail(lexer->errors, GQL_PARSE_FAILED, at, "syntax error: %s", why);
    lexer_stop(lexer);
}

/* Unlike span_skip(), it stays in the source at its end, since an error may be located there. */
static void advance(struct gql_lexer *lexer, size_t count)
{
    lexer->rest = (struct span){ lexer->rest.data + count, lexer->rest.len - count };
}

static size_t ignored_length(struct span text)
{
    size_t at = 0;
    for (bool in_comment = false; at < text.len; at++) {
        const char c = text.data[at];
        if (c == '\n' || c == '\r' || c == '#')
            in_comment = c == '#';
        else if (c == '\xEF' && span_starts(span_skip(text, at), "\xEF\xBB\xBF"))
            at += 2;
        else if (!in_comment && c != ' ' && c != '\t' && c != ',')
            break;
    }
    return at;
}

static bool is_in_name(char c)
{
    return ascii_is_alnum(c) || c == '_';
}

/* Moves *at past some digits; false if there are none. */
static bool pass_digits(struct span text, size_t *at)
{
    const size_t first = *at;
    while (ascii_is_digit(scan_at(text, *at)))
        ++*at;
    return *at > first;
}

static size_t read_number(struct gql_lexer *lexer)
{
    const struct span text = lexer->rest;
    size_t at = text.data[0] == '-';
    bool good = true;
    if (scan_at(text, at) == '0')
        at++;
    else
        good = pass_digits(text, &at);
    const size_t whole_end = at;
    if (good && scan_at(text, at) == '.') {
        at++;
        good = pass_digits(text, &at);
    }
    if (good && ascii_lower(scan_at(text, at)) == 'e') {
        at += scan_at(text, at + 1) == '+' || scan_at(text, at + 1) == '-' ? 2 : 1;
        good = pass_digits(text, &at);
    }
    lexer->token.kind = at == whole_end ? TOKEN_INT : TOKEN_FLOAT;
    if (!good || is_in_name(scan_at(text, at)) || scan_at(text, at) == '.')
        refuse(lexer, text.data + at, "this is not a number");
    return at;
}

static size_t read_string(struct gql_lexer *lexer)
{
    const struct string_reading string = strings_read(lexer->arena, lexer->rest);
    lexer->token.kind = TOKEN_STRING;
    lexer->token.text = string.value;
    if (string.fault)
        refuse(lexer, lexer->rest.data + string.length, string.fault);
    return string.length;
}

/* Sets the token's kind, and returns its length. */
static size_t read_token(struct gql_lexer *lexer)
{
    const char first = lexer->rest.data[0];
    if (first == '"')
        return read_string(lexer);
    if (first == '-' || ascii_is_digit(first))
        return read_number(lexer);
    size_t length = 0;
    while (is_in_name(scan_at(lexer->rest, length)))
        length++;
    if (length) {
        lexer->token.kind = TOKEN_NAME;
        return length;
    }
    if (first && strchr("!$&():=@[]{|}", first)) {
        lexer->token.kind = (unsigned char)first;
        return 1;
    }
    if (span_starts(lexer->rest, "...")) {
        lexer->token.kind = TOKEN_SPREAD;
        return strlen("...");
    }
    refuse(lexer, lexer->rest.data, first == '\'' ? "a string takes double quotes" : "this character has no meaning");
    return 0;
}

struct gql_token lexer_take(struct gql_lexer *lexer)
{
    const struct gql_token taken = lexer->token;
    if (lexer->failed)
        return taken;
    lexer->taken_end = lexer->rest.data;
    advance(lexer, ignored_length(lexer->rest));
    lexer->token = (struct gql_token){ .kind = TOKEN_END, .source = { lexer->rest.data, 0 } };
    if (!lexer->rest.len)
        return taken;
    if (++lexer->token_count > GQL_TOKENS_MAX) {
        gql_fail(lexer->errors, GQL_OVER_LIMIT, lexer->rest.data, "the query has more than %d tokens", GQL_TOKENS_MAX);
        lexer_stop(lexer);
        return taken;
    }
    lexer->token.source.len = read_token(lexer);
    advance(lexer, lexer->token.source.len);
    return taken;
}

struct gql_lexer lexer_start(struct arena *arena, struct gql_errors *errors)
{
    const struct span source = errors->source;
    struct gql_lexer lexer = { .arena = arena, .errors = errors, .rest = source, .token.source = { source.data, 0 } };
    if (!utf8_is_valid(source))
        refuse(&lexer, source.data + utf8_valid_prefix(source), "a byte that is not UTF-8");
    lexer_take(&lexer);
    return lexer;
}

bool lexer_accept(struct gql_lexer *lexer, int kind)
{
    if (lexer->token.kind != kind)
        return false;
    lexer_take(lexer);
    return true;
}

bool lexer_accept_word(struct gql_lexer *lexer, const char *word)
{
    return span_is(lexer->token.source, word) && lexer_accept(lexer, TOKEN_NAME);
}

void lexer_unexpected(struct gql_lexer *lexer, const char *expected)
{
    if (lexer->failed)
        return;
    const struct span found = lexer->token.source;
    if (lexer->token.kind == TOKEN_END || lexer->token.kind == TOKEN_STRING)
        gql_fail(lexer->errors, GQL_PARSE_FAILED, found.data, "syntax error: expected %s, found %s", expected,
                 found.len ? "a string" : "the end");
    else
        gql_fail(lexer->errors, GQL_PARSE_FAILED, found.data, "syntax error: expected %s, found \"%.*s\"", expected,
                 found.len < LONGEST_QUOTED ? (int)found.len : LONGEST_QUOTED, found.data);
    lexer_stop(lexer);
}

struct gql_token lexer_expect(struct gql_lexer *lexer, int kind)
{
    if (lexer->token.kind != kind)
        lexer_unexpected(lexer, kind == TOKEN_NAME ? "a name" : (const char[]){ '"', (char)kind, '"', '\0' });
    return lexer_take(lexer);
}
