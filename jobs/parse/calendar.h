/* calendar.h - Gregorian dates as day numbers. */
#ifndef TIDINGS_PARSE_CALENDAR_H
#define TIDINGS_PARSE_CALENDAR_H

#include "app/core/clock.h"

/* Days since 1970, for a year from 1. Month 13 is the next January. Unlike timegm(), it never looks at a zone file. */
static inline int64_t calendar_day(int64_t year, int month, int day)
{
    /* Count from March, so that the leap day comes last. */
    const int64_t years = year - (month <= 2);
    const int months = month <= 2 ? month + 9 : month - 3;
    return 365 * years + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5 + day - 719469;
}

static inline int calendar_month_length(int64_t year, int month)
{
    return (int)(calendar_day(year, month + 1, 1) - calendar_day(year, month, 1));
}

#endif
