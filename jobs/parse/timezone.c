/* The C library converts only for the zone in TZ, and changing that is unsafe beside libcurl's resolver threads. So
 * the zone's file (RFC 8536) is read here. */
#include "jobs/parse/timezone.h"

#include <stdlib.h>

#include "app/core/file.h"
#include "app/core/scan.h"
#include "jobs/parse/calendar.h"

#define ZONE_FOLDER "/usr/share/zoneinfo"
#define LARGEST_FILE (256 * KIB)
#define AVERAGE_YEAR INT64_C(31556952)

enum { LONGEST_NAME = 64, HEADER_SIZE = 44, TYPE_SIZE = 6, TIME_SIZE = 8 };

/* "M3.5.0/2": month 3, week 5 (the last), weekday 0 (Sunday), at 2 o'clock. */
struct yearly_change {
    int month, week, weekday;
    int64_t time;
};

struct timezone_rules {
    struct span times, type_indexes, types; /* the changes of the past, as the file has them */
    int64_t standard, summer;               /* offsets east of UTC after the last of those */
    struct yearly_change start, end;        /* of summer time; month 0 if there is none */
};

static int take_number(struct span *rest)
{
    int64_t value = 0;
    return span_to_int(scan_while(rest, ascii_is_digit), 0, 9999, &value) ? (int)value : 0;
}

/* [+-]h[:m[:s]] */
static int64_t take_duration(struct span *rest)
{
    const bool negative = !scan_char(rest, '+') && scan_char(rest, '-');
    int64_t seconds = take_number(rest) * HOUR;
    for (int64_t unit = MINUTE; unit && scan_char(rest, ':'); unit /= MINUTE)
        seconds += take_number(rest) * unit;
    return negative ? -seconds : seconds;
}

static bool take_abbreviation(struct span *rest)
{
    return (scan_char(rest, '<') ? scan_past(rest, ">") : scan_while(rest, ascii_is_letter)).len > 0;
}

static struct yearly_change take_change(struct span *rest)
{
    struct yearly_change change = { 0 };
    if (scan_char(rest, ',') && scan_char(rest, 'M')) {
        change.month = take_number(rest);
        change.week = scan_char(rest, '.') ? take_number(rest) : 0;
        change.weekday = scan_char(rest, '.') ? take_number(rest) : 0;
        change.time = scan_char(rest, '/') ? take_duration(rest) : 2 * HOUR;
    }
    return change;
}

/* "CET-1CEST,M3.5.0,M10.5.0/3", whose offsets are west of UTC. */
static void read_footer(struct span footer, struct timezone_rules *zone)
{
    take_abbreviation(&footer);
    zone->standard = -take_duration(&footer);
    if (take_abbreviation(&footer)) {
        zone->summer = scan_at(footer, 0) == ',' ? zone->standard + HOUR : -take_duration(&footer);
        zone->start = take_change(&footer);
        zone->end = take_change(&footer);
    }
}

static bool take_block(struct span *file, size_t time_size, struct timezone_rules *zone)
{
    enum { UTC_FLAGS, STANDARD_FLAGS, LEAPS, TIMES, TYPES, LETTERS, COUNTS };
    if (file->len < HEADER_SIZE || !span_starts(*file, "TZif"))
        return false;
    size_t count[COUNTS];
    const struct span header = scan_take(file, HEADER_SIZE);
    for (size_t i = 0; i < COUNTS; i++)
        count[i] = (uint32_t)scan_big_endian(header.data + HEADER_SIZE - 4 * (COUNTS - i), 4);
    zone->times = scan_take(file, count[TIMES] * time_size);
    zone->type_indexes = scan_take(file, count[TIMES]);
    zone->types = scan_take(file, count[TYPES] * TYPE_SIZE);
    scan_take(file, count[LETTERS] + count[LEAPS] * (time_size + 4) + count[STANDARD_FLAGS] + count[UTC_FLAGS]);
    for (size_t i = 0; i < zone->type_indexes.len; i++)
        if ((unsigned char)zone->type_indexes.data[i] >= count[TYPES])
            return false;
    return count[TYPES] > 0 && file->len > 0;
}

static bool is_in_zone_name(char c)
{
    return ascii_is_alnum(c) || c == '/' || c == '_' || c == '-' || c == '+';
}

static bool read_named(struct arena *arena, const char *name, struct timezone_rules *zone)
{
    struct span file = span_of(name);
    if (!ascii_is_letter(name[0]) || scan_while(&file, is_in_zone_name).len > LONGEST_NAME || file.len)
        return false;
    const char *folder = getenv("TZDIR");
    const char *path = arena_printf(arena, "%s/%s", text_is_empty(folder) ? ZONE_FOLDER : folder, name);
    /* The first block has 32-bit times, for old programs. */
    if (!path || file_read(arena, path, LARGEST_FILE, &file) != ST_OK || !take_block(&file, 4, zone) ||
        !take_block(&file, TIME_SIZE, zone) || !scan_char(&file, '\n'))
        return false;
    read_footer(file, zone);
    return true;
}

/* "+09:00", "-0330", "+9", also after "UTC" or "GMT". */
static bool read_offset(struct span text, struct timezone_rules *zone)
{
    const bool named = span_starts_fold(text, "UTC") || span_starts_fold(text, "GMT");
    text = span_skip(text, named ? 3 : 0);
    if (!text.len)
        return named;
    const bool west = scan_char(&text, '-');
    if (!west && !scan_char(&text, '+'))
        return false;
    struct span hour = span_cut(&text, ":");
    if (hour.len == 4 && !text.len) {
        text = span_skip(hour, 2);
        hour.len = 2;
    }
    int64_t hours = 0;
    int64_t minutes = 0;
    if (!ascii_is_digit(scan_at(hour, 0)) || !span_to_int(hour, 0, 14, &hours) ||
        (text.len && (text.len != 2 || !span_to_int(text, 0, 59, &minutes))))
        return false;
    zone->standard = (west ? -1 : 1) * (hours * HOUR + minutes * MINUTE);
    return true;
}

enum status timezone_load(struct arena *arena, const char *name, const struct timezone_rules **out)
{
    *out = NULL;
    if (!name)
        return ST_OK;
    struct timezone_rules *zone = arena_alloc(arena, sizeof *zone);
    if (zone && (read_offset(span_of(name), zone) || read_named(arena, name, zone))) {
        *out = zone;
        return ST_OK;
    }
    if (arena->failed)
        return arena_status(arena);
    return status_fail(ST_INVALID, "time zone \"%.*s\" is not a name such as Europe/Prague or an offset such as +09:00",
                       LONGEST_NAME, name);
}

enum status timezone_check(const char *name)
{
    struct arena arena = arena_make(2 * LARGEST_FILE);
    const struct timezone_rules *zone = NULL;
    const enum status st = timezone_load(&arena, name, &zone);
    arena_free(&arena);
    return st;
}

static unix_time change_in_year(struct yearly_change change, int64_t year)
{
    enum { WEEK = 7, THURSDAY = 4 }; /* the weekday of day 0 */
    const int64_t first = calendar_day(year, change.month, 1);
    int64_t day = ((change.weekday - first - THURSDAY) % WEEK + WEEK) % WEEK + (int64_t)WEEK * (change.week - 1);
    if (day >= calendar_month_length(year, change.month))
        day -= WEEK;
    return (first + day) * DAY + change.time;
}

static int64_t offset_by_rule(const struct timezone_rules *zone, unix_time time)
{
    if (!zone->start.month || !zone->end.month)
        return zone->standard;
    const int64_t year = 1970 + time / AVERAGE_YEAR; /* a day out at New Year, when no clocks change */
    const unix_time start = change_in_year(zone->start, year) - zone->standard;
    const unix_time end = change_in_year(zone->end, year) - zone->summer;
    const bool summer = start < end ? time >= start && time < end : time >= start || time < end;
    return summer ? zone->summer : zone->standard;
}

static int64_t offset_at(const struct timezone_rules *zone, unix_time time)
{
    size_t passed = zone->type_indexes.len;
    while (passed && scan_big_endian(zone->times.data + (passed - 1) * TIME_SIZE, TIME_SIZE) > time)
        passed--;
    if (passed == zone->type_indexes.len)
        return offset_by_rule(zone, time);
    const size_t type = passed ? (unsigned char)zone->type_indexes.data[passed - 1] : 0;
    return scan_big_endian(zone->types.data + type * TYPE_SIZE, 4);
}

unix_time timezone_to_utc(const struct timezone_rules *zone, unix_time wall)
{
    if (!zone)
        return wall;
    const int64_t before = offset_at(zone, wall - DAY);
    const int64_t after = offset_at(zone, wall + DAY);
    const bool changed = offset_at(zone, wall - before) != before && offset_at(zone, wall - after) == after;
    return wall - (changed ? after : before);
}

unix_time timezone_american_to_utc(int64_t standard, unix_time wall)
{
    const struct timezone_rules zone = {
        .standard = standard,
        .summer = standard + HOUR,
        .start = { .month = 3, .week = 2, .time = 2 * HOUR },
        .end = { .month = 11, .week = 1, .time = 2 * HOUR },
    };
    return timezone_to_utc(&zone, wall);
}
