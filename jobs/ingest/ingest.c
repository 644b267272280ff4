#include "jobs/ingest/ingest.h"

#include "app/store/takedown.h"
#include "jobs/ingest/filing.h"
#include "jobs/ingest/merge.h"

static enum status refuse_blocked(struct db *db, struct arena *arena, struct identification *batch)
{
    const char **urls = arena_alloc_array(arena, batch->count, sizeof *urls);
    if (!urls)
        return arena_status(arena);
    for (size_t i = 0; i < batch->count; i++)
        urls[i] = batch->candidates[i].item->url;
    struct int_list blocked = { 0 };
    const enum status st = takedown_find_blocked(db, arena, (struct text_list){ urls, batch->count }, &blocked);
    for (size_t i = 0; i < blocked.count; i++)
        batch->candidates[blocked.items[i]].fate = FATE_REFUSED;
    return st;
}

static enum status identify(struct db *db, struct arena *arena, const struct intake_source *source,
                            const struct ingest_batch *batch, struct identification *out)
{
    struct intake_found found;
    enum status st = identity_prepare(arena, source, batch, clock_now(), out);
    if (st == ST_OK)
        st = intake_find(db, arena, source->id, out->keys, KEYS_PER_ITEM * out->count, &found);
    if (st == ST_OK)
        st = identity_decide(arena, out, &found);
    return st == ST_OK && source->some_domain_is_blocked ? refuse_blocked(db, arena, out) : st;
}

/* A rule may yet refuse the candidate. */
static enum status file_away(struct filer *filer, struct candidate *candidate, struct intake_write *write)
{
    if (candidate->known && !write->record_changed)
        return ST_OK;
    int64_t dropped_by = 0;
    const enum status st = filing_decide(filer, &write->record, &dropped_by);
    if (st != ST_OK || !dropped_by)
        return st;
    candidate->fate = FATE_REFUSED;
    return candidate->known ? intake_drop(filer->db, filer->arena, write->record.id, dropped_by) : ST_OK;
}

/* `write` is NULL if there was nothing to write. */
static struct ingest_verdict verdict_on(const struct candidate *candidate, const struct intake_write *write)
{
    if (candidate->fate == FATE_BURIED || candidate->fate == FATE_REFUSED)
        return (struct ingest_verdict){ candidate->fate == FATE_BURIED ? INGEST_BURIED : INGEST_REFUSED, 0 };
    if (!candidate->known)
        return (struct ingest_verdict){ write ? INGEST_ADDED : INGEST_UNCHANGED, write ? write->record.id : 0 };
    return (struct ingest_verdict){ write && write->record_changed ? INGEST_EDITED : INGEST_UNCHANGED,
                                    candidate->known->record.id };
}

/* `written` has each candidate's write, or NULL. */
static enum status sum_up(struct arena *arena, const struct ingest_batch *batch,
                          const struct identification *identified, const struct intake_write *const *written,
                          struct ingest_result *out)
{
    struct ingest_verdict *verdicts = arena_alloc_array(arena, batch->count, sizeof *verdicts);
    int64_t *arrivals = arena_alloc_array(arena, identified->count, sizeof *arrivals);
    *out = (struct ingest_result){
        .without_link = batch->count - identified->count,
        .guids_suspect = identified->guids_suspect,
        .verdicts = verdicts,
        .arrivals = { arrivals, 0 },
    };
    for (size_t i = 0; verdicts && arrivals && i < identified->count; i++) {
        const struct candidate *candidate = &identified->candidates[i];
        const struct ingest_verdict verdict = verdict_on(candidate, written[i]);
        verdicts[candidate->item - batch->items] = verdict;
        out->added += verdict.fate == INGEST_ADDED;
        out->edited += verdict.fate == INGEST_EDITED;
        if (written[i] && (!candidate->known || !fingerprint_is_set(candidate->known->listing.item_key)))
            arrivals[out->arrivals.count++] = written[i]->record.published_at;
    }
    return arena_status(arena);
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
    const struct intake_write **written = arena_alloc_array(arena, identified.count, sizeof(struct intake_write *));
    if (!writes || !written)
        return status_fail(ST_NO_MEMORY, "out of memory");
    struct filer filer = { .db = db, .arena = arena, .batch = batch, .edition = source.topic_edition };
    size_t write_count = 0;
    for (size_t i = 0; st == ST_OK && i < identified.count; i++) {
        struct candidate *candidate = &identified.candidates[i];
        if ((candidate->fate != FATE_NEW && candidate->fate != FATE_KNOWN) ||
            !merge_candidate(arena, &source, batch->rank, candidate, &writes[write_count]))
            continue;
        st = file_away(&filer, candidate, &writes[write_count]);
        if (candidate->fate != FATE_REFUSED)
            written[i] = &writes[write_count++];
    }
    if (st == ST_OK)
        st = intake_store(db, arena, source.id, writes, write_count);
    return st == ST_OK ? sum_up(arena, batch, &identified, written, out) : st;
}
