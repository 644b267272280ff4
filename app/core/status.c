#include "app/core/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local struct {
    enum status st;
    char text[STATUS_CAUSE_SIZE];
} last;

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

/* Formats aside, because the arguments may point into the cause being replaced. */
static PRINTF_LIKE(3, 0) void record(enum status st, const char *earlier, const char *format, va_list args)
{
    char text[STATUS_CAUSE_SIZE] = "";
    vsnprintf(text, sizeof text, format, args);
    const size_t used = strlen(text);
    if (earlier)
        snprintf(text + used, sizeof text - used, ": %s", earlier);
    memcpy(last.text, text, sizeof text);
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
    return st != ST_OK && last.st == st ? last.text : general_cause(st);
}

void status_forget(void)
{
    last.st = ST_OK;
}
