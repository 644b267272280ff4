#include "app/core/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/core/text.h"

#define GAP " ... "

enum { KEPT_END = 300 };

static _Thread_local struct status_kept last;

static const char *general_cause(enum status st)
{
    switch (st) {
    case ST_OK:
        return "no error";
    case ST_NOT_FOUND:
        return "not found";
    case ST_INVALID:
        return "invalid input";
    case ST_TOO_LARGE:
        return "too large";
    case ST_DENIED:
        return "not allowed";
    case ST_CONFLICT:
        return "changed by someone else at the same time";
    case ST_UNAVAILABLE:
        return "a service does not answer";
    case ST_NO_MEMORY:
        return "out of memory";
    case ST_FAILED:
        break;
    }
    return "internal error";
}

/* `text` is full. A cause that quotes a long input gives its reason last, so it is the middle that is left out. */
static void keep_end(char text[static STATUS_CAUSE_SIZE], const char *rest)
{
    const size_t len = strlen(rest);
    const char *end = rest + (len > KEPT_END ? len - KEPT_END : 0);
    while (utf8_is_continuation(*end))
        end++;
    size_t cut = STATUS_CAUSE_SIZE - sizeof GAP - KEPT_END;
    while (cut && utf8_is_continuation(text[cut]))
        cut--;
    snprintf(text + cut, STATUS_CAUSE_SIZE - cut, GAP "%.*s", KEPT_END, end);
}

/* Formats aside, because the arguments may point into the cause being replaced. */
static PRINTF_LIKE(3, 0) void record(enum status st, const char *earlier, const char *format, va_list args)
{
    char text[STATUS_CAUSE_SIZE] = "";
    char *whole = NULL;
    va_list again;
    va_copy(again, args);
    if (vsnprintf(text, sizeof text, format, args) >= (int)sizeof text && vasprintf(&whole, format, again) >= 0) {
        keep_end(text, whole);
        free(whole);
    }
    va_end(again);
    const size_t used = strlen(text);
    if (earlier && snprintf(text + used, sizeof text - used, ": %s", earlier) >= (int)(sizeof text - used))
        keep_end(text, earlier);
    memcpy(last.cause, text, sizeof text);
    last.full_disk = earlier && status_is_full_disk(st);
    last.st = st;
}

void status_record(enum status st, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    record(st, NULL, format, args);
    va_end(args);
}

void status_prefix(enum status st, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    record(st, status_cause(st), format, args);
    va_end(args);
}

const char *status_cause(enum status st)
{
    return st != ST_OK && last.st == st ? last.cause : general_cause(st);
}

enum status status_blame_full_disk(enum status st)
{
    last.full_disk = true;
    return st;
}

bool status_is_full_disk(enum status st)
{
    return st != ST_OK && last.st == st && last.full_disk;
}

struct status_kept status_keep(enum status st)
{
    struct status_kept kept = { .st = st, .full_disk = status_is_full_disk(st) };
    snprintf(kept.cause, sizeof kept.cause, "%s", status_cause(st));
    return kept;
}

enum status status_restore(const struct status_kept *kept)
{
    last = *kept;
    return kept->st;
}

void status_forget(void)
{
    last.st = ST_OK;
}
