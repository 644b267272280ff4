#include "jobs/notify/letter.h"

#include <stdarg.h>
#include <stdio.h>

#include "app/core/utf8.h"

#define USUAL_TIME_TO_LIVE DAY
#define LONGEST_TIME_TO_LIVE (28 * DAY)

/* A provider's words are stored and shown, and must not keep an address alive after its owner is erased. */
static void add_without_addresses(struct buf *out, struct span words)
{
    while (words.len) {
        const struct span word = span_cut(&words, " ");
        const struct span kept = memchr(word.data, '@', word.len) ? span_of("(address)") : word;
        if (out->len + 1 + kept.len > out->limit)
            return;
        if (out->len)
            buf_add_char(out, ' ');
        buf_add_span(out, kept);
    }
}

struct outcome outcome_of(enum verdict verdict, const char *format, ...)
{
    char words[512];
    va_list args;
    va_start(args, format);
    vsnprintf(words, sizeof words, format, args);
    va_end(args);

    struct outcome outcome = { .verdict = verdict };
    struct arena arena = arena_make(64 * KIB);
    struct buf cause = buf_over(outcome.cause, sizeof outcome.cause);
    add_without_addresses(&cause, span_of(utf8_line(&arena, span_of(words), sizeof words)));
    arena_free(&arena);
    return outcome;
}

int64_t batch_time_to_live(const struct batch *batch)
{
    const int64_t left = batch->expires_at == TIME_NONE ? USUAL_TIME_TO_LIVE : batch->expires_at - clock_now();
    return left < 0 ? 0 : left > LONGEST_TIME_TO_LIVE ? LONGEST_TIME_TO_LIVE : left;
}

static size_t json_size(const char *text)
{
    size_t size = strlen("null");
    for (; text && *text; text++)
        size += (unsigned char)*text < ' ' ? strlen("\\u0000") : *text == '"' || *text == '\\' ? 2 : 1;
    return size;
}

static const char *shorten(struct arena *arena, const char *text, size_t room)
{
    for (size_t chars = room; text && json_size(text) > room; chars = chars * 3 / 4)
        text = chars > 1 ? utf8_line(arena, span_of(text), chars) : NULL;
    return text ? text : "";
}

struct notice notice_within(struct arena *arena, struct notice notice, size_t room)
{
    if (json_size(notice.title) + json_size(notice.body) + json_size(notice.url) <= room)
        return notice;
    notice.title = shorten(arena, notice.title, room / 4);
    room -= json_size(notice.title);
    if (json_size(notice.url) + json_size(NULL) > room)
        notice.url = NULL;
    notice.body = shorten(arena, notice.body, room - json_size(notice.url));
    return notice;
}
