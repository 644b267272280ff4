#include "jobs/rank/gathering.h"

struct batch {
    struct gathering *gathering;
    struct db *db;
    struct arena *arena;
    const struct story_text *texts;
    size_t count;
    struct merge_list *merges;
    struct id_map newcomers; /* the articles that have no stored profile */
};

void gathering_forget(struct gathering *gathering)
{
    clusterer_free(gathering->clusterer);
    *gathering = (struct gathering){ .window = gathering->window };
}

/* A profile that cannot be read only closes its story. */
static enum status restore(struct clusterer *clusterer, const struct stored_profile *stored)
{
    struct profile_term terms[PROFILE_TERMS_MAX];
    struct story_profile profile = { .id = stored->id, .terms = terms };
    if (!profile_unpack(stored->bytes, &profile))
        profile.articles = 0;
    return clusterer_restore(clusterer, &profile);
}

/* If more has changed than is read at once, a merge may be among what is missed, so all that was known is dropped. */
static enum status catch_up(struct gathering *gathering, struct db *db, struct arena *arena)
{
    const struct stored_profile *stored = NULL;
    size_t count = 0;
    enum status st =
        story_profiles(db, arena, gathering->window, OPEN_STORIES_MAX, &gathering->revision, &stored, &count);
    if (st != ST_OK)
        return st;
    if (!gathering->clusterer || count >= OPEN_STORIES_MAX) {
        clusterer_free(gathering->clusterer);
        gathering->clusterer = clusterer_create(gathering->window);
    }
    st = gathering->clusterer ? ST_OK : ST_NO_MEMORY;
    for (size_t i = 0; st == ST_OK && i < count; i++)
        st = restore(gathering->clusterer, &stored[i]);
    return st;
}

static enum status cluster_texts(struct batch *batch)
{
    struct clusterer *clusterer = batch->gathering->clusterer;
    /* By the oldest, so that a backlog does not lose the stories of its own days. */
    enum status st = clusterer_advance(clusterer, batch->texts[0].published_at);
    for (const struct story_text *text = batch->texts; st == ST_OK && text < batch->texts + batch->count; text++) {
        const struct article_text article = { text->id,
                                              text->publisher,
                                              text->published_at,
                                              text->language,
                                              span_of(text->title),
                                              span_of(text->summary),
                                              span_of(text->content) };
        if (text->is_new)
            id_map_put(&batch->newcomers, text->id, 0);
        st = clusterer_add(clusterer, &article, batch->merges);
    }
    merge_list_settle(batch->merges);
    return st;
}

static struct stored_profile stored_form(const struct batch *batch, int64_t id)
{
    struct profile_term terms[PROFILE_TERMS_MAX];
    struct story_profile profile = { .terms = terms };
    if (!clusterer_profile(batch->gathering->clusterer, id, &profile))
        return (struct stored_profile){ .id = id };
    struct buf bytes = buf_in(batch->arena);
    profile_pack(&profile, &bytes);
    return (struct stored_profile){ id, profile.articles > 1, buf_span(&bytes) };
}

static enum status save(const struct batch *batch)
{
    const struct merge_list *merges = batch->merges;
    struct story_move *moves = arena_alloc_array(batch->arena, merges->count, sizeof *moves);
    struct stored_profile *profiles = arena_alloc_array(batch->arena, batch->count + merges->count, sizeof *profiles);
    if (!moves || !profiles)
        return arena_status(batch->arena);
    size_t count = 0;
    for (size_t i = 0; i < merges->count; i++) {
        const struct story_merge *merge = &merges->items[i];
        moves[i] = (struct story_move){ merge->from, merge->into, !id_map_get(&batch->newcomers, merge->from, NULL) };
        if (moves[i].was_ranked)
            profiles[count++] = stored_form(batch, merge->from);
    }
    struct id_map saved = { .arena = batch->arena };
    for (size_t i = 0; i < batch->count; i++) {
        const int64_t id = merge_list_outcome(merges, batch->texts[i].id);
        if (!id_map_get(&saved, id, NULL) && id_map_put(&saved, id, 0))
            profiles[count++] = stored_form(batch, id);
    }
    const enum status st = story_profiles_save(batch->db, batch->arena, profiles, count, &batch->gathering->revision);
    return st == ST_OK ? story_merge(batch->db, batch->arena, moves, merges->count) : st;
}

enum status gathering_add(struct gathering *gathering, struct db *db, struct arena *arena, struct int_list articles,
                          struct merge_list *merges, size_t *clustered)
{
    struct batch batch = { gathering, db, arena, .merges = merges, .newcomers.arena = arena };
    enum status st = articles.count ? story_texts(db, arena, articles, &batch.texts, &batch.count) : ST_OK;
    if (st != ST_OK || !batch.count)
        return st;
    st = catch_up(gathering, db, arena);
    if (st == ST_OK)
        st = cluster_texts(&batch);
    if (st == ST_OK)
        st = save(&batch);
    *clustered += batch.count;
    return st;
}
