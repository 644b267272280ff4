#include "jobs/ingest/ingest.h"

#include "jobs/ingest/merge.h"

static enum status identify(struct db *db, struct arena *arena, const struct intake_source *source,
                            const struct ingest_batch *batch, struct identification *out)
{
    struct intake_found found;
    enum status st = identity_prepare(arena, source, batch, clock_now(), out);
    if (st == ST_OK)
        st = intake_find(db, arena, source->id, out->keys, KEYS_PER_ITEM * out->count, &found);
    return st == ST_OK ? identity_decide(arena, out, &found) : st;
}

enum status ingest_items(struct db *db, struct arena *arena, const struct ingest_batch *batch,
                         struct ingest_result *out)
{
    struct intake_source source;
    struct identification identified;
    enum status st = intake_begin(db, arena, batch->source_id, &source);
    if (st == ST_OK)
        st = identify(db, arena, &source, batch, &identified);
    if (st != ST_OK)
        return st;

    struct intake_write *writes = arena_alloc_array(arena, identified.count, sizeof *writes);
    int64_t *arrivals = arena_alloc_array(arena, identified.count, sizeof *arrivals);
    if (!writes || !arrivals)
        return arena_status(arena);
    *out = (struct ingest_result){
        .without_link = batch->count - identified.count,
        .guids_suspect = identified.guids_suspect,
        .arrivals = { arrivals, 0 },
    };

    size_t write_count = 0;
    for (size_t i = 0; i < identified.count; i++) {
        const struct candidate *candidate = &identified.candidates[i];
        struct intake_write *write = &writes[write_count];
        if (candidate->fate == FATE_REPEAT || candidate->fate == FATE_BURIED ||
            !merge_candidate(arena, &source, batch->rank, candidate, write))
            continue;
        write_count++;
        out->added += !candidate->known;
        out->edited += write->record_changed;
        if (!candidate->known || !fingerprint_is_set(candidate->known->listing.item_key))
            arrivals[out->arrivals.count++] = write->record.published_at;
    }
    return intake_store(db, arena, source.id, writes, write_count);
}
