#include "app/admin/chart.h"

#include <time.h>

#include "app/admin/wording.h"

enum { HEIGHT = 1000, STEP = 10, THINNEST = 12 }; /* in the units of admin_chart.html */

static const char *amount(struct arena *arena, const struct chart *chart, int64_t value)
{
    return chart->seconds ? wording_duration(arena, value) : wording_number(arena, value);
}

static const char *label_of(struct arena *arena, const struct chart *chart, struct json_object *point)
{
    unix_time at = 0;
    clock_read_iso(span_of(json_text_at(point, chart->time)), &at);
    struct tm parts;
    char label[32] = "";
    if (gmtime_r(&(time_t){ at }, &parts))
        strftime(label, sizeof label, chart->daily ? "%e %b" : "%e %b %H:%M", &parts);
    return span_dup(arena, span_trim(span_of(label)));
}

/* `most`, rounded up to one significant digit: of minutes or hours, for a long duration. */
static int64_t round_top(const struct chart *chart, int64_t most)
{
    int64_t unit = !chart->seconds || most <= 50 ? 1 : most <= 50 * MINUTE ? MINUTE : HOUR;
    while (most > 10 * unit)
        unit *= 10;
    return most > unit ? (most + unit - 1) / unit * unit : unit;
}

void chart_put(struct screen *screen, const char *key, const struct chart *chart)
{
    struct arena *arena = screen->req->arena;
    struct json_doc *doc = &screen->doc;
    const size_t count = chart->points ? json_object_array_length(chart->points) : 0;
    int64_t most = 0;
    int64_t headline = 0;
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        struct json_object *point = json_object_array_get_idx(chart->points, i);
        const int64_t value = json_int_at(point, chart->value);
        const bool known = json_text_at(point, chart->value) != NULL;
        most = value > most ? value : most;
        headline = !chart->seconds ? headline + value : known ? value : headline;
        any |= known;
    }
    const int64_t top = round_top(chart, most);
    struct json_object *object = json_put_object(doc, doc->root, key);
    json_put_text(doc, object, "title", chart->title);
    json_put_text(doc, object, "note", chart->note);
    json_put_text(doc, object, "headline", any ? amount(arena, chart, headline) : "–");
    json_put_text(doc, object, "top", most ? amount(arena, chart, top) : NULL);
    json_put_int(doc, object, "width", (int64_t)(count ? count : 1) * STEP);
    json_put_text(doc, object, "first", NULL);
    json_put_text(doc, object, "last", NULL);
    struct json_object *bars = json_put_array(doc, object, "bars");
    for (size_t i = 0; i < count; i++) {
        struct json_object *point = json_object_array_get_idx(chart->points, i);
        const int64_t value = json_int_at(point, chart->value);
        const int64_t exact = value * HEIGHT / top;
        const int64_t height = value > 0 && exact < THINNEST ? THINNEST : exact;
        const char *label = label_of(arena, chart, point);
        struct json_object *bar = json_put_object(doc, bars, NULL);
        json_put_int(doc, bar, "x", (int64_t)i * STEP + 1);
        json_put_int(doc, bar, "y", HEIGHT - height);
        json_put_int(doc, bar, "height", height);
        json_put_text(doc, bar, "label", label);
        json_put_text(doc, bar, "amount", json_text_at(point, chart->value) ? amount(arena, chart, value) : "–");
        json_put_text(doc, object, i ? "last" : "first", label);
    }
}
