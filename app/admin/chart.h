/* chart.h - a bar chart, with its figures in a table too: {{#KEY}}{{part__admin_chart}}{{/KEY}} */
#ifndef TIDINGS_ADMIN_CHART_H
#define TIDINGS_ADMIN_CHART_H

#include "app/admin/screen.h"

struct chart {
    const char *title;
    const char *note;           /* below the title; may be NULL */
    struct json_object *points; /* an array of objects, oldest first */
    const char *time;           /* the member that holds each one's time */
    const char *value;          /* and its whole number, or null */
    bool daily;                 /* the times are days */
    bool seconds;               /* the values are durations, so the headline is the latest and not their sum */
};

void chart_put(struct screen *screen, const char *key, const struct chart *chart);

#endif
