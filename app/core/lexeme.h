/* lexeme.h - what the search index and its queries must agree on. No I/O.
 *
 * We write PostgreSQL's tsvector and tsquery ourselves, since its own parser depends on the database's locale, and
 * neither breaks Chinese nor stems Czech. An article has a lexeme for each stem, and *marks* for what it is filtered
 * by, so that one index answers the whole question. */
#ifndef TIDINGS_CORE_LEXEME_H
#define TIDINGS_CORE_LEXEME_H

#include "app/core/clock.h"
#include "app/core/stem.h"

enum lexeme_mark {
    MARK_PUBLISHER = 'p',
    MARK_REGION = 'r',
    MARK_CATEGORY = 'c',
    MARK_LANGUAGE = 'l', /* whose stemmer its words in Latin letters went through */
    MARK_DAY = 'd',      /* its time, shifted by the bits below: about 18 hours, and about 24 days */
    MARK_MONTH = 'm',
};

enum { DAY_BITS = 16, MONTH_BITS = 21, SCRIPT_STEMMERS_MAX = 2 };

/* Each appends one, quoted. */
void lexeme_add(struct buf *out, struct span text);
void lexeme_add_mark(struct buf *out, enum lexeme_mark mark, struct span value);
void lexeme_add_number_mark(struct buf *out, enum lexeme_mark mark, int64_t value);

/* As words_next(), less the endings that Persian writes apart or joined, as the writer likes. */
bool lexeme_next_word(struct word_reader *reader, struct word *out);

/* Outside the Latin script, the letters tell the stemmers better than a feed's word does. Returns how many. */
size_t lexeme_script_stemmers(struct span folded, struct stemmer *out[SCRIPT_STEMMERS_MAX]);

/* The first `count` characters. Text without spaces is indexed by each character and each pair. */
struct span lexeme_characters(struct span text, size_t count);

struct search_document {
    const char *title;
    const char *summary;
    const char *author;
    const char *language;
    unix_time published_at;
    int64_t publisher_id;
    struct text_list regions;
    struct text_list categories;
};

/* Appends its tsvector. */
void lexeme_add_document(struct buf *out, const struct search_document *document);

#endif
