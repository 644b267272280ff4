/* exam.h - what the checks of `tidings doctor` share. A check never stops the others: it reports, and returns. */
#ifndef TIDINGS_UPKEEP_EXAM_H
#define TIDINGS_UPKEEP_EXAM_H

#include "app/core/settings.h"

enum finding_state {
    FINDING_OK,
    FINDING_SKIPPED, /* not set up, or hidden by another failure */
    FINDING_WARNING, /* the site works */
    FINDING_FAILED,
    FINDING_STATES,
};

struct finding {
    const char *check; /* "web", or a part of it: "web.assets" */
    enum finding_state state;
    const char *message; /* may quote another server */
    const char *mend;    /* NULL unless something is wrong */
};

struct exam {
    struct arena *arena;
    const struct settings *settings;
    void (*report)(void *context, const struct finding *finding);
    void *context;
};

void exam_report(const struct exam *exam, const char *check, enum finding_state state, const char *mend,
                 const char *format, ...) PRINTF_LIKE(5, 6);

#define exam_pass(exam, check, ...) exam_report(exam, check, FINDING_OK, NULL, __VA_ARGS__)
#define exam_skip(exam, check, ...) exam_report(exam, check, FINDING_SKIPPED, NULL, __VA_ARGS__)
#define exam_warn(exam, check, mend, ...) exam_report(exam, check, FINDING_WARNING, mend, __VA_ARGS__)
#define exam_fail(exam, check, mend, ...) exam_report(exam, check, FINDING_FAILED, mend, __VA_ARGS__)

/* exam_machine.c */
void exam_settings(const struct exam *exam);
void exam_folders(const struct exam *exam);
void exam_disks(const struct exam *exam);

/* exam_database.c */
void exam_databases(const struct exam *exam);
void exam_clock(const struct exam *exam);
void exam_jobs(const struct exam *exam);
void exam_sources(const struct exam *exam);

/* exam_services.c */
void exam_caches(const struct exam *exam);
void exam_mail(const struct exam *exam);

/* exam_web.c */
void exam_web(const struct exam *exam);

#endif
