#include "jobs/upkeep/exam.h"

#include <stdarg.h>
#include <stdio.h>

void exam_report(const struct exam *exam, const char *check, enum finding_state state, const char *mend,
                 const char *format, ...)
{
    char message[2 * STATUS_CAUSE_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    exam->report(exam->context, &(struct finding){ check, state, message, mend });
    status_forget();
}
