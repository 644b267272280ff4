#include "app/store/search_walk.h"

#include <stdlib.h>

#include "app/core/lexeme.h"

enum { FIRST_SCAN = 256, LATER_SCAN = 4096, MOST_PROBED = 2000, LONGEST_WALK_MS = 150 };

/* The stretches that the index is asked about, each about eight times the last. */
static const struct stretch {
    enum lexeme_mark mark;
    int bits;
    int64_t marks; /* 0 for all time */
} stretches[] = {
    { MARK_DAY, DAY_BITS, 1 },     { MARK_DAY, DAY_BITS, 4 },      { MARK_DAY, DAY_BITS, 24 },
    { MARK_MONTH, MONTH_BITS, 6 }, { MARK_MONTH, MONTH_BITS, 32 }, { MARK_MONTH, MONTH_BITS, 0 },
};

enum { BY_SCAN = -1, ALL_TIME = (int)COUNT_OF(stretches) - 1 };

struct walker {
    struct db *db;
    struct arena *arena;
    struct search_walk *walk;
    int way; /* of the next step: BY_SCAN, or an index of stretches */
};

static enum status ask(const struct walker *walker, const char *candidates, unix_time earliest, int64_t most,
                       int64_t scanned, struct db_rows *out)
{
    const struct search_walk *walk = walker->walk;
    const struct db_value values[] = {
        db_time(walk->reached.published_at),
        db_int(walk->reached.id),
        db_time(earliest),
        db_text(candidates),
        db_text(walk->query->matches),
        db_text(walk->query->scoring),
        db_text(walk->query->nearness),
        db_int(most),
        db_int(scanned),
    };
    return db_query(walker->db, walker->arena, scanned ? SQL_SEARCH_SCAN : SQL_SEARCH_PROBE,
                    (struct db_args){ values, COUNT_OF(values) - !scanned }, out);
}

static struct search_match read_match(struct db_row *row)
{
    const int64_t id = row_int(row, "article_id");
    const unix_time published_at = row_time(row, "published_at");
    return (struct search_match){ { published_at, id }, row_int(row, "score") };
}

/* Candidates come newest first. False once there are enough. */
static bool take(struct search_walk *walk, struct search_match candidate)
{
    walk->reached = candidate.position;
    if (candidate.score >= 0)
        walk->matches[walk->count++] = candidate;
    return walk->count < walk->wanted;
}

/* The longest stretch in which, going by the last scan, there should be a few times as many as we still want. */
static int way_after_scan(const struct search_walk *walk, int64_t candidates, int64_t scanned, int64_t seconds)
{
    if (!walk->query->candidates || candidates * 16 >= scanned)
        return BY_SCAN;
    int way = candidates ? BY_SCAN : ALL_TIME;
    const int64_t enough = 3 * (int64_t)(walk->wanted - walk->count) + 50;
    while (way < ALL_TIME - 1 && (stretches[way + 1].marks << stretches[way + 1].bits) * candidates <= enough * seconds)
        way++;
    return way;
}

static enum status scan(struct walker *walker, int64_t limit)
{
    struct search_walk *walk = walker->walk;
    const unix_time started_at = walk->reached.published_at < clock_now() ? walk->reached.published_at : clock_now();
    /* A scan that found only candidates that do not match must not creep on a few at a time. */
    const int64_t most =
        (int64_t)(walk->wanted - walk->count) * (limit == FIRST_SCAN || walk->count * 8 > walk->wanted ? 1 : 8);
    struct db_rows rows;
    const enum status st = ask(walker, walk->query->candidates, walk->earliest, most, limit, &rows);
    int64_t candidates = 0;
    int64_t scanned = 0;
    for (size_t i = 0; st == ST_OK && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        if (!take(walk, read_match(&row)))
            return ST_OK;
        candidates += row_bool(&row, "is_candidate");
        scanned = row_int(&row, "number");
    }
    walk->ended = st == ST_OK && scanned < limit && (int64_t)rows.count < most;
    walker->way = way_after_scan(walk, candidates, scanned, started_at - walk->reached.published_at);
    return st;
}

static int newest_first(const void *a, const void *b)
{
    return position_is_older(((const struct search_match *)a)->position, ((const struct search_match *)b)->position)
               ? 1
               : -1;
}

/* The query's candidates within the stretch, which begins at *earliest. */
static const char *narrowed(const struct walker *walker, const struct stretch *stretch, unix_time *earliest)
{
    const struct search_walk *walk = walker->walk;
    const int64_t last = (walk->reached.published_at - (walk->reached.id == 0)) >> stretch->bits;
    const int64_t first = last - stretch->marks + 1;
    const unix_time start = first * (INT64_C(1) << stretch->bits);
    *earliest = stretch->marks && start > walk->earliest ? start : walk->earliest;
    struct buf text = buf_in(walker->arena);
    buf_add_text(&text, walk->query->candidates);
    for (int64_t mark = first; mark <= last; mark++) {
        buf_add_text(&text, mark == first ? "&(" : "|");
        lexeme_add_number_mark(&text, stretch->mark, mark);
    }
    buf_add_text(&text, stretch->marks ? ")" : "");
    return buf_text(&text);
}

static enum status probe(struct walker *walker)
{
    struct search_walk *walk = walker->walk;
    unix_time earliest = 0;
    const char *candidates = narrowed(walker, &stretches[walker->way], &earliest);
    struct db_rows rows;
    const enum status st = ask(walker, candidates, earliest, MOST_PROBED, 0, &rows);
    if (st != ST_OK || rows.count == MOST_PROBED) { /* there may be newer ones among those left out */
        walker->way = walker->way > 2 ? 2 : walker->way - 1;
        return st;
    }
    struct search_match *found = arena_alloc_array(walker->arena, rows.count, sizeof *found);
    if (!found)
        return arena_status(walker->arena);
    for (size_t i = 0; i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        found[i] = read_match(&row);
    }
    qsort(found, rows.count, sizeof *found, newest_first);
    for (size_t i = 0; i < rows.count; i++)
        if (!take(walk, found[i]))
            return ST_OK;
    walk->reached = (struct position){ earliest, 0 };
    walk->ended = earliest == walk->earliest;
    walker->way += walker->way < ALL_TIME && rows.count < MOST_PROBED / 8;
    return ST_OK;
}

enum status search_walk(struct db *db, struct arena *arena, struct search_walk *walk)
{
    struct walker walker = { db, arena, walk, BY_SCAN };
    const int64_t deadline_ms = clock_ms() + LONGEST_WALK_MS;
    walk->count = 0;
    walk->ended = false;
    walk->matches = arena_alloc_array(arena, walk->wanted, sizeof *walk->matches);
    enum status st = walk->matches ? scan(&walker, FIRST_SCAN) : status_fail(ST_NO_MEMORY, "out of memory");
    /* A page should not come back empty only because the machine is busy, so a few steps are always taken. */
    for (int steps = 0; st == ST_OK && !walk->ended && walk->count < walk->wanted; steps++) {
        if (steps >= 3 && clock_ms() > deadline_ms)
            break;
        st = walker.way == BY_SCAN ? scan(&walker, LATER_SCAN) : probe(&walker);
    }
    return st;
}
