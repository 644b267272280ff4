#include "app/core/clock.h"

#include <time.h>

#define LAST_TIME INT64_C(253402300799) /* the end of the year 9999 */

static int64_t read_ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

unix_time clock_now(void)
{
    return clock_now_ms() / 1000;
}

int64_t clock_now_ms(void)
{
    return read_ms(CLOCK_REALTIME);
}

int64_t clock_ms(void)
{
    return read_ms(CLOCK_MONOTONIC);
}

void clock_sleep_ms(int64_t ms)
{
    if (ms > 0)
        nanosleep(&(struct timespec){ .tv_sec = ms / 1000, .tv_nsec = ms % 1000 * 1000000 }, NULL);
}

static struct tm broken_down(unix_time time)
{
    const time_t seconds = time < 0 ? 0 : time > LAST_TIME ? LAST_TIME : time;
    struct tm parts = { 0 };
    gmtime_r(&seconds, &parts);
    return parts;
}

static void put_two_digits(char *at, int value)
{
    at[0] = (char)('0' + value / 10);
    at[1] = (char)('0' + value % 10);
}

/* By hand, since a page of articles writes twenty of these and printf would show in its profile. */
void clock_add_iso(struct buf *out, unix_time time)
{
    const struct tm parts = broken_down(time);
    char text[] = "YYYY-MM-DDThh:mm:ssZ";
    put_two_digits(text, (parts.tm_year + 1900) / 100);
    put_two_digits(text + 2, (parts.tm_year + 1900) % 100);
    put_two_digits(text + 5, parts.tm_mon + 1);
    put_two_digits(text + 8, parts.tm_mday);
    put_two_digits(text + 11, parts.tm_hour);
    put_two_digits(text + 14, parts.tm_min);
    put_two_digits(text + 17, parts.tm_sec);
    buf_add(out, text, sizeof text - 1);
}

/* Takes one of `marks`, unless that is empty, and then `digits` digits that are at most `max`; or else nothing. */
static bool take_field(struct span *rest, const char *marks, size_t digits, int max, int *out)
{
    const size_t skipped = *marks != '\0';
    int64_t value = 0;
    if (rest->len < skipped + digits || (skipped && (!rest->data[0] || !strchr(marks, rest->data[0]))) ||
        !ascii_is_digit(rest->data[skipped]) ||
        !span_to_int((struct span){ rest->data + skipped, digits }, 0, max, &value))
        return false;
    *rest = span_skip(*rest, skipped + digits);
    *out = (int)value;
    return true;
}

static bool read_offset(struct span rest, int64_t *seconds)
{
    int hours = 0;
    int minutes = 0;
    const bool is_behind = span_starts(rest, "-");
    if (take_field(&rest, "+-", 2, 23, &hours) && !take_field(&rest, ":", 2, 59, &minutes))
        take_field(&rest, "", 2, 59, &minutes);
    *seconds = (is_behind ? -1 : 1) * (hours * HOUR + minutes * MINUTE);
    return !rest.len || (!*seconds && (span_is_fold(rest, "Z") || span_is_fold(rest, "UTC")));
}

bool clock_read_iso(struct span text, unix_time *out)
{
    struct tm given = { 0 };
    if (!take_field(&text, "", 4, 9999, &given.tm_year) || !take_field(&text, "-", 2, 12, &given.tm_mon) ||
        !take_field(&text, "-", 2, 31, &given.tm_mday))
        return false;
    if (take_field(&text, "Tt ", 2, 23, &given.tm_hour) && !take_field(&text, ":", 2, 59, &given.tm_min))
        return false;
    if (take_field(&text, ":", 2, 60, &given.tm_sec) && (span_starts(text, ".") || span_starts(text, ",")))
        do
            text = span_skip(text, 1);
        while (text.len && ascii_is_digit(text.data[0]));

    struct tm day = { .tm_year = given.tm_year - 1900, .tm_mon = given.tm_mon - 1, .tm_mday = given.tm_mday };
    const unix_time midnight = timegm(&day);
    int64_t offset = 0;
    if (day.tm_mon != given.tm_mon - 1 || !read_offset(span_trim(text), &offset)) /* 30 February became March */
        return false;
    *out = midnight + given.tm_hour * HOUR + given.tm_min * MINUTE + given.tm_sec - offset;
    return true;
}

const char *clock_iso(struct arena *arena, unix_time time)
{
    if (time == TIME_NONE)
        return NULL;
    struct buf text = buf_in(arena);
    clock_add_iso(&text, time);
    return buf_text(&text);
}

void clock_add_http(struct buf *out, unix_time time)
{
    static const char days[][4] = { "Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat" };
    static const char months[][4] = {
        "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"
    };
    const struct tm parts = broken_down(time);
    buf_printf(out, "%s, %02d %s %04d %02d:%02d:%02d GMT", days[parts.tm_wday], parts.tm_mday, months[parts.tm_mon],
               parts.tm_year + 1900, parts.tm_hour, parts.tm_min, parts.tm_sec);
}
