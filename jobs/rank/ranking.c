#include "jobs/rank/ranking.h"

#include "jobs/rank/board.h"
#include "jobs/rank/score.h"

struct standings {
    struct standing *items;
    size_t count, capacity;
};

/* The changed stories of one view. */
struct view_news {
    struct view_name view;
    struct standings top, trending;
};

struct ranking {
    struct db *db;
    struct arena *arena;
    unix_time now;
    struct id_map changed;
    struct id_map view_places; /* by a hash of the name */
    struct view_news *views;
    size_t view_count, view_capacity;
};

static void add_standing(struct arena *arena, struct standings *list, struct standing standing)
{
    struct standing *items = arena_grow_array(arena, list->items, list->count, &list->capacity, sizeof *items);
    if (items) {
        list->items = items;
        items[list->count++] = standing;
    }
}

static struct view_news *news_of(struct ranking *ranking, struct view view)
{
    const struct view_name name = view_name(view);
    const int64_t key = (int64_t)(hash_quick(span_of(name.text), 0) | 1);
    size_t place = ranking->view_count;
    if (id_map_get(&ranking->view_places, key, &place))
        return &ranking->views[place];
    struct view_news *views =
        arena_grow_array(ranking->arena, ranking->views, place, &ranking->view_capacity, sizeof *views);
    if (!views || !id_map_put(&ranking->view_places, key, place))
        return NULL;
    ranking->views = views;
    views[ranking->view_count++] = (struct view_news){ .view = name };
    return &views[place];
}

static void enter_view(struct ranking *ranking, const struct story_facts *story, struct view view)
{
    struct view_news *news = news_of(ranking, view);
    if (!news || (news->top.count && news->top.items[news->top.count - 1].story == story->id))
        return;
    const struct score score = score_in_view(story, view, ranking->now);
    add_standing(ranking->arena, &news->top, (struct standing){ story->id, score.top, score.owner });
    if (score.trending_until != TIME_NONE)
        add_standing(ranking->arena, &news->trending,
                     (struct standing){ story->id, score.trending_until, score.owner });
}

static void enter_region(struct ranking *ranking, const struct story_facts *story, struct span code,
                         struct text_list categories)
{
    struct view view = { 0 };
    if (code.len >= sizeof view.region.code)
        return;
    memcpy(view.region.code, code.data, code.len);
    enter_view(ranking, story, view);
    for (size_t i = 0; i < categories.count; i++) {
        view.category = categories.items[i];
        enter_view(ranking, story, view);
    }
}

/* The views are those of article_views() in SQL. A story that has left one stays on its board, unseen, as it sinks. */
static void enter_story(struct ranking *ranking, const struct story_facts *story)
{
    id_map_put(&ranking->changed, story->id, 0);
    for (const struct story_member *member = story->members; member < story->members + story->count; member++) {
        enter_region(ranking, story, span_of("all"), member->categories);
        for (size_t i = 0; i < member->regions.count; i++) {
            struct span subdivision = span_of(member->regions.items[i]);
            enter_region(ranking, story, span_cut(&subdivision, "-"), member->categories);
            if (subdivision.len)
                enter_region(ranking, story, span_of(member->regions.items[i]), member->categories);
        }
    }
}

static enum status update_board(const struct ranking *ranking, const struct view_news *news, bool trending)
{
    const struct standings *fresh = trending ? &news->trending : &news->top;
    struct arena arena = arena_make(ranking->arena->limit);
    struct board board = { .view = news->view, .trending = trending };
    bool moved = false;
    enum status st = story_board(ranking->db, &arena, &board);
    if (st == ST_OK)
        st = board_update(&arena, &board, &ranking->changed, fresh->items, fresh->count, ranking->now, &moved);
    if (st == ST_OK && moved)
        st = story_board_save(ranking->db, &arena, &board);
    arena_free(&arena);
    return st;
}

static enum status mark_breaking(const struct ranking *ranking, const struct story_facts *stories, size_t count)
{
    int64_t publishers = 0;
    enum status st = story_publisher_count(ranking->db, ranking->arena, &publishers);
    for (size_t i = 0; st == ST_OK && i < count; i++) {
        const unix_time until = score_breaking_until(&stories[i], publishers, ranking->now);
        if (until != TIME_NONE)
            st = story_break(ranking->db, ranking->arena, stories[i].id, until);
    }
    return st;
}

enum status ranking_update(struct db *db, struct arena *arena, struct int_list ids, const struct merge_list *merges,
                           size_t *ranked)
{
    const struct story_facts *stories = NULL;
    size_t count = 0;
    enum status st = story_facts(db, arena, ids, TRENDING_HALF_LIFE, &stories, &count);
    if (st != ST_OK)
        return st;
    struct ranking ranking = { db, arena, clock_now(), .changed.arena = arena, .view_places.arena = arena };
    for (size_t i = 0; i < merges->count; i++)
        id_map_put(&ranking.changed, merges->items[i].from, 0);
    for (size_t i = 0; i < count; i++)
        enter_story(&ranking, &stories[i]);
    st = mark_breaking(&ranking, stories, count);
    for (size_t i = 0; st == ST_OK && i < ranking.view_count; i++) {
        st = update_board(&ranking, &ranking.views[i], false);
        if (st == ST_OK)
            st = update_board(&ranking, &ranking.views[i], true);
    }
    *ranked += count;
    return st;
}
