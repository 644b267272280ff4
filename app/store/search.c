#include "app/store/search.h"

#include <stdlib.h>

static bool ranks_below(const struct search_match *a, const struct search_match *b)
{
    return a->score != b->score ? a->score < b->score : position_is_older(a->position, b->position);
}

static int best_first(const void *a, const void *b)
{
    return ranks_below(a, b) ? 1 : -1;
}

static bool is_set(struct position position)
{
    return position.published_at || position.id;
}

/* Leaves in the walk only the block's matches that have not been shown, best first. */
static void rank_block(struct search_walk *walk, const struct search_place *place)
{
    size_t kept = 0;
    for (size_t i = 0; i < walk->count; i++)
        if (!is_set(place->floor) || (!position_is_older(walk->matches[i].position, place->floor) &&
                                      ranks_below(&walk->matches[i], &place->last)))
            walk->matches[kept++] = walk->matches[i];
    walk->count = kept;
    qsort(walk->matches, kept, sizeof *walk->matches, best_first);
}

static struct search_walk plan_walk(const struct search_request *request, const struct search_query *query, bool ranked)
{
    const struct search_place *place = &request->place;
    struct search_walk walk = {
        .query = query,
        .earliest = request->from == TIME_NONE ? 0 : request->from,
        .wanted = (size_t)(ranked ? SEARCH_BLOCK / request->limit * request->limit : request->limit + 1),
        .reached = request->before == TIME_NONE ? POSITION_START : (struct position){ request->before, 0 },
    };
    if (is_set(place->after))
        walk.reached = place->after;
    if (ranked && is_set(place->floor)) { /* with room for what has arrived since */
        walk.wanted *= 2;
        walk.earliest = place->floor.published_at > walk.earliest ? place->floor.published_at : walk.earliest;
    }
    return walk;
}

/* Cuts the walk's matches to the page, and says where the next begins. False if there is none. */
static bool cut_page(struct search_walk *walk, const struct search_request *request, bool ranked,
                     struct search_place *next)
{
    const struct search_place *place = &request->place;
    const bool is_in_block = ranked && is_set(place->floor);
    const struct position bottom = walk->ended ? (struct position){ walk->earliest, -1 } : walk->reached;
    const struct position floor = is_in_block ? place->floor : bottom;
    if (ranked)
        rank_block(walk, place);
    if (walk->count <= (size_t)request->limit) {
        *next = (struct search_place){ .after = floor };
        return floor.id >= 0;
    }
    walk->count = (size_t)request->limit;
    const struct search_match last = walk->matches[walk->count - 1];
    *next =
        ranked ? (struct search_place){ place->after, floor, last } : (struct search_place){ .after = last.position };
    return true;
}

struct finding {
    struct arena *arena;
    const struct search_request *request;
    struct search_query query;
    struct search_page *out;
};

static enum status find_page(struct db *db, void *context)
{
    const struct finding *finding = context;
    struct arena *arena = finding->arena;
    const struct search_request *request = finding->request;
    struct search_query query = finding->query;
    struct search_page *out = finding->out;
    const bool ranked = request->by_relevance && query.scoring;
    if (!ranked)
        query.scoring = query.nearness = NULL;
    struct search_walk walk = plan_walk(request, &query, ranked);
    enum status st = search_walk(db, arena, &walk);
    if (st != ST_OK)
        return st;
    const bool more = cut_page(&walk, request, ranked, &out->next);
    int64_t *ids = arena_alloc_array(arena, walk.count, sizeof *ids);
    for (size_t i = 0; ids && i < walk.count; i++)
        ids[i] = walk.matches[i].position.id;
    st = ids ? article_list(db, arena, (struct int_list){ ids, walk.count }, &out->articles) : arena_status(arena);
    out->articles.more = more;
    return st;
}

enum status search_page(struct stores *stores, struct arena *arena, const struct search_request *request,
                        struct search_page *out)
{
    const struct search_terms *terms = &request->terms;
    struct search_query query;
    const enum status st = search_query_make(arena, terms, &query);
    *out = (struct search_page){ 0 };
    const bool has_any = terms->any_phrases.count || terms->any_categories.count || terms->any_publishers.count;
    if (st != ST_OK || !(query.has_words || terms->publisher || (has_any && query.matches)))
        return st;
    return stores_read(stores, find_page, &(struct finding){ arena, request, query, out });
}
