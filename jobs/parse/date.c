/* There are too many layouts to list, so a date is read as a bag of parts: a time of day, a zone, a month's name and
 * some numbers. Other words, such as weekdays, are passed over. */
#include "jobs/parse/date.h"

#include "app/core/scan.h"
#include "jobs/parse/calendar.h"
#include "jobs/parse/date_words.h"
#include "jobs/parse/language.h"

enum {
    FIRST_YEAR = 1970,
    LAST_YEAR = 2200,
    BUDDHIST_ERA = 543, /* years ahead, in Thailand */
    LONGEST_WORD = 64,
};

struct number {
    int value;
    size_t digits;
};

struct reading {
    struct span rest;
    const char *language;
    bool failed;

    struct number numbers[3]; /* the parts of the date, in the order written */
    size_t count;
    bool dotted;      /* 3.4.2026 */
    int month;        /* if it was named or marked; -1 if its name is ambiguous */
    bool month_leads; /* named before any number, where it may be a weekday: "mar., 15/12/2026" */

    bool has_time;
    int hour, minute, second;
    enum date_half half;
    enum { ZONE_NONE, ZONE_NAMED, ZONE_AMERICAN, ZONE_NUMERIC } zone;
    int64_t offset;
};

static bool is_in_word(char c)
{
    return ascii_is_letter(c) || (unsigned char)c >= 0x80;
}

static int value_of(struct span digits)
{
    int64_t value = 0;
    return span_to_int(digits, 0, 99999999, &value) ? (int)value : -1;
}

static bool has_date(const struct reading *r)
{
    return r->count == 3 || (r->count == 2 && r->month);
}

/* Steps over the first of `marks` that comes next, after any spaces. */
static bool take_mark(struct span *rest, const char *marks)
{
    struct span after = *rest;
    scan_while(&after, ascii_is_space);
    for (struct span list = span_of(marks); list.len && is_in_word(scan_at(after, 0));) {
        const struct span mark = span_cut(&list, " ");
        if (span_equal(scan_head(after, mark.len), mark)) {
            *rest = span_skip(after, mark.len);
            return true;
        }
    }
    return false;
}

static bool take_before_digit(struct span *rest, char separator)
{
    return ascii_is_digit(scan_at(*rest, 1)) && scan_char(rest, separator);
}

static int take_value(struct span *rest)
{
    return value_of(scan_while(rest, ascii_is_digit));
}

static void skip_fraction(struct span *rest)
{
    if (take_before_digit(rest, '.') || take_before_digit(rest, ':'))
        scan_while(rest, ascii_is_digit);
    else if (scan_at(*rest, 0) == ',') {
        struct span after = span_skip(*rest, 1);
        if (scan_while(&after, ascii_is_digit).len && !strchr("/.", scan_at(after, 0) ? after.data[0] : ' '))
            *rest = after;
    }
}

/* "hhmm" or "hhmmss". */
static void read_packed_time(struct reading *r, struct span digits)
{
    r->has_time = true;
    r->hour = value_of(scan_take(&digits, 2));
    r->minute = value_of(scan_take(&digits, 2));
    r->second = digits.len ? value_of(digits) : 0;
    skip_fraction(&r->rest);
}

static int take_marked_value(struct span *rest, const char *marks)
{
    struct span after = *rest;
    scan_while(&after, ascii_is_space);
    const int value = take_value(&after);
    if (value < 0 || !take_mark(&after, marks))
        return 0;
    *rest = after;
    return value;
}

/* Whether the number just read is an hour: "9:05", "9h05", "9時5分" or, after the date, "9.05" and "9 pm". */
static bool take_time(struct reading *r, int hour)
{
    const char separator = scan_at(r->rest, 0);
    const bool separates = separator == ':' || separator == 'h' || (has_date(r) && strchr(".-", separator));
    struct span ahead = r->rest;
    if (separates && take_before_digit(&r->rest, separator)) {
        r->minute = take_value(&r->rest);
        if (take_before_digit(&r->rest, separator)) {
            r->second = take_value(&r->rest);
            skip_fraction(&r->rest);
        }
    } else if (take_mark(&r->rest, "時 时 시 点 點")) {
        r->minute = take_marked_value(&r->rest, "分 분");
        r->second = take_marked_value(&r->rest, "秒 초");
    } else if (has_date(r) && take_mark(&r->rest, "h")) {
        scan_while(&r->rest, ascii_is_space);
        r->minute = ascii_is_digit(scan_at(r->rest, 0)) ? take_value(&r->rest) : 0;
    } else if (!has_date(r) || !take_mark(&ahead, "am pm a.m p.m uhr")) {
        return false;
    }
    r->has_time = true;
    r->hour = hour;
    return true;
}

/* "7", "07", "530", "0530" or "05:30", after its sign. False, with nothing taken, if it is the start of a date. */
static bool take_offset(struct reading *r, struct span after, int sign)
{
    const struct span digits = scan_while(&after, ascii_is_digit);
    int hours = value_of(digits);
    int minutes = 0;
    if (digits.len > 2) {
        minutes = hours % 100;
        hours /= 100;
    } else if (take_before_digit(&after, ':')) {
        minutes = take_value(&after);
    }
    if (!digits.len || (!has_date(r) && after.len && strchr("/.-", after.data[0])))
        return false;
    r->failed = r->failed || digits.len > 4 || hours > 14 || minutes < 0 || minutes > 59;
    r->offset = sign * (hours * HOUR + minutes * MINUTE);
    r->zone = ZONE_NUMERIC;
    r->rest = after;
    return true;
}

static void add_number(struct reading *r, struct span digits)
{
    r->failed = r->failed || r->count == COUNT_OF(r->numbers) || digits.len > 4;
    if (!r->failed)
        r->numbers[r->count++] = (struct number){ value_of(digits), digits.len };
}

static void read_number(struct reading *r)
{
    const struct span start = r->rest;
    struct span digits = scan_while(&r->rest, ascii_is_digit);
    if (!r->count && (digits.len == 8 || digits.len == 12 || digits.len == 14)) { /* 20261225, 20261225093000 */
        add_number(r, scan_take(&digits, 4));
        add_number(r, scan_take(&digits, 2));
        add_number(r, scan_take(&digits, 2));
        if (digits.len)
            read_packed_time(r, digits);
    } else if (!r->has_time && r->count == 3 && (digits.len == 4 || digits.len == 6)) {
        read_packed_time(r, digits);
    } else if (!r->has_time && digits.len <= 2 && take_time(r, value_of(digits))) {
        return;
    } else if (take_mark(&r->rest, "月 월")) {
        r->month = value_of(digits);
    } else if (r->has_time && r->zone != ZONE_NUMERIC && has_date(r) && digits.data[0] == '0' && digits.len != 1 &&
               (digits.len == 4 || scan_at(r->rest, 0) == ':')) {
        take_offset(r, start, 1); /* its "+" was decoded to a space */
    } else {
        r->dotted = r->dotted || (!r->count && scan_at(r->rest, 0) == '.');
        add_number(r, digits);
    }
}

static void read_sign(struct reading *r)
{
    const int sign = scan_take(&r->rest, 1).data[0] == '-' ? -1 : 1;
    struct span after = r->rest;
    if (sign > 0 || r->zone == ZONE_NAMED)
        scan_while(&after, ascii_is_space);
    if (r->zone != ZONE_NUMERIC && (r->has_time || r->zone == ZONE_NAMED || (sign > 0 && has_date(r))))
        take_offset(r, after, sign);
}

/* Joins what is one word in all but spelling: "p.m.", "ธ.ค.", "تشرين الأول". */
static void take_word(struct span *rest, struct buf *word)
{
    for (bool more = true; more;) {
        const struct span piece = scan_while(rest, is_in_word);
        buf_add_span(word, piece);
        const bool initial = span_is(piece, "a") || span_is(piece, "p") || span_is(piece, "π") || span_is(piece, "μ");
        const bool thai = span_starts(piece, "\xE0\xB8") || span_starts(piece, "\xE0\xB9");
        more = ((initial || thai) && scan_char(rest, '.')) ||
               ((span_is(piece, "تشرين") || span_is(piece, "كانون")) && scan_char(rest, ' '));
        if (more && initial)
            scan_char(rest, ' ');
    }
}

/* Vietnamese numbers its months ("tháng 12") and its weekdays ("thứ 6,"). */
static bool read_vietnamese(struct reading *r, struct span word)
{
    const bool is_month = span_is(word, "thang") || span_is(word, "thg");
    if (!is_month && !span_is(word, "thu"))
        return false;
    struct span after = r->rest;
    scan_while(&after, ascii_is_space);
    const int value = take_value(&after);
    if (value < 0 || (!is_month && scan_at(after, 0) != ','))
        return false;
    r->month = is_month ? value : r->month;
    r->rest = after;
    return true;
}

static void read_word(struct reading *r)
{
    char storage[LONGEST_WORD];
    struct buf letters = buf_over(storage, sizeof storage);
    take_word(&r->rest, &letters);
    const struct span word = buf_span(&letters);
    if (span_is(word, "t") || read_vietnamese(r, word))
        return;

    int64_t offset = 0;
    if ((r->has_time || has_date(r)) && date_words_zone(word, r->language, &offset)) {
        if (r->zone == ZONE_NONE) {
            r->zone = scan_has_word(span_of("et ct mt pt"), word) ? ZONE_AMERICAN : ZONE_NAMED;
            r->offset = offset;
        }
        return;
    }
    /* Before the time, only East Asian words count: German has "am 25. Dezember", and "Sa" for Saturday. */
    const enum date_half half = r->has_time || !ascii_is_letter(word.data[0]) ? date_words_half(word) : HALF_UNSAID;
    if (half != HALF_UNSAID) {
        const bool german = span_is(word, "am") && !has_date(r) && language_is_among(r->language, "de");
        r->half = german ? r->half : half;
    } else if (!r->month || (r->month_leads && r->count < 2)) {
        const int month = r->count == 3 ? 0 : date_words_month(word, r->language);
        r->month_leads = month ? !r->count : r->month_leads;
        r->month = month ? month : r->month;
    }
}

struct civil_date {
    struct number year;
    int month;
    int day;
};

/* 3/4/2026 is ambiguous only in English of no stated country, and where both orders are in use. */
static struct civil_date order_numbers(const struct reading *r)
{
    const struct number *n = r->numbers;
    if (n[0].digits > 2 || (n[2].digits <= 2 && language_is_among(r->language, "zh ja ko hu")))
        return (struct civil_date){ n[0], n[1].value, n[2].value };
    const struct civil_date day_first = { n[2], n[1].value, n[0].value };
    const struct civil_date month_first = { n[2], n[0].value, n[1].value };
    if (n[1].value > 12)
        return month_first;
    if (n[0].value > 12 || n[0].value == n[1].value || r->dotted)
        return day_first;
    if (language_is_among(r->language, "en-US"))
        return month_first;
    const bool unsure = !r->language || text_equal(r->language, "en") ||
                        language_is_among(r->language, "en-CA en-PH es-US fil tl zh ja ko");
    return unsure ? (struct civil_date){ 0 } : day_first;
}

static struct civil_date civil_date_of(const struct reading *r)
{
    const struct number *n = r->numbers;
    if (r->count == 3)
        return !r->month || r->month_leads ? order_numbers(r) : (struct civil_date){ 0 };
    if (r->count < 2)
        return (struct civil_date){ 0 };
    return n[0].digits > 2 ? (struct civil_date){ n[0], r->month, n[1].value }
                           : (struct civil_date){ n[1], r->month, n[0].value };
}

static int full_year(struct number year, const char *language)
{
    if (year.digits == 2 && language_is_among(language, "th") && year.value >= 50)
        return 2500 + year.value - BUDDHIST_ERA;
    if (year.digits == 2)
        return year.value + (year.value < 70 ? 2000 : 1900);
    return year.value >= 2500 ? year.value - BUDDHIST_ERA : year.value;
}

static unix_time time_of(const struct reading *r, const struct timezone_rules *zone)
{
    const struct civil_date date = civil_date_of(r);
    const int year = full_year(date.year, r->language);
    if (r->failed || year < FIRST_YEAR || year > LAST_YEAR || date.month < 1 || date.month > 12 || date.day < 1 ||
        date.day > calendar_month_length(year, date.month))
        return TIME_NONE;
    const int hour = r->half != HALF_UNSAID && r->hour <= 12 ? r->hour % 12 + (r->half == HALF_PM ? 12 : 0) : r->hour;
    if (hour > 24 || r->minute < 0 || r->minute > 59 || r->second < 0 || r->second > 60)
        return TIME_NONE;
    const unix_time wall =
        calendar_day(year, date.month, date.day) * DAY + hour * HOUR + r->minute * MINUTE + r->second;
    if (r->zone == ZONE_AMERICAN)
        return timezone_american_to_utc(r->offset, wall);
    return r->zone == ZONE_NONE ? timezone_to_utc(zone, wall) : wall - r->offset;
}

/* Seconds or milliseconds since 1970, bare or as "/Date(1798191000000)/". */
static bool read_unix_time(struct span text, unix_time *out)
{
    const bool wrapped = span_starts(text, "/date(");
    text = span_skip(text, wrapped ? strlen("/date(") : 0);
    const struct span digits = scan_while(&text, ascii_is_digit);
    if (take_before_digit(&text, '.'))
        scan_while(&text, ascii_is_digit);
    /* Ten digits that begin with 20 are more likely to be a date and an hour. */
    return (wrapped || !text.len) && (digits.len == 10 || digits.len == 13) && digits.data[0] == '1' &&
           span_to_int(scan_head(digits, 10), 0, INT64_MAX, out);
}

unix_time date_parse(struct span text, struct date_hints hints)
{
    text = span_trim(text);
    if (text.len > DATE_MAX_BYTES)
        return TIME_NONE;
    char storage[2 * DATE_MAX_BYTES];
    struct buf folded = buf_over(storage, sizeof storage);
    date_words_fold(&folded, text);

    struct reading r = { .rest = buf_span(&folded), .language = hints.language };
    unix_time time = TIME_NONE;
    if (read_unix_time(r.rest, &time))
        return time;
    while (r.rest.len && !r.failed) {
        const char c = r.rest.data[0];
        if (ascii_is_digit(c))
            read_number(&r);
        else if (is_in_word(c))
            read_word(&r);
        else if (c == '+' || c == '-')
            read_sign(&r);
        else
            scan_take(&r.rest, 1);
    }
    time = time_of(&r, hints.zone);
    return time < DAY ? TIME_NONE : time;
}
