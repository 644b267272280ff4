#include "jobs/topics/lexicon.h"

#include <assert.h>

void lexicon_load(struct lexicon *lexicon, const struct embedded *file, lexicon_reader *read)
{
    if (lexicon->heading_count)
        return;
    for (struct span rest = { file->text, file->size }; rest.len;) {
        struct span line = span_trim(span_cut(&rest, "\n"));
        if (!line.len || span_starts(line, "#"))
            continue;
        if (span_starts(line, "[")) {
            assert(lexicon->heading_count < LEXICON_HEADINGS_MAX);
            line = span_skip(line, 1);
            lexicon->headings[lexicon->heading_count++] = span_cut(&line, "]");
            continue;
        }
        const struct span kind = span_cut(&line, ":");
        assert(lexicon->heading_count && line.len);
        while (line.len) {
            const struct span entry = span_cut(&line, " ");
            if (entry.len)
                read(lexicon, file, kind, entry);
        }
    }
}

void lexicon_add(struct lexicon *lexicon, struct lexicon_entry entry)
{
    entry.heading = (uint8_t)(lexicon->heading_count - 1);
    size_t at = entry.key % LEXICON_SLOTS;
    for (; lexicon->slots[at].key; at = (at + 1) % LEXICON_SLOTS) {
        struct lexicon_entry *other = &lexicon->slots[at];
        if (other->key == entry.key && other->heading == entry.heading && other->detail == entry.detail &&
            other->flags == entry.flags) {
            other->weight = entry.weight > other->weight ? entry.weight : other->weight;
            return;
        }
    }
    assert(lexicon->count < LEXICON_SLOTS * 3 / 4);
    lexicon->count++;
    lexicon->slots[at] = entry;
}
