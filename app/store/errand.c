#include "app/store/errand.h"

#include <inttypes.h>

/* In order, so that two changes to one thing apply as they were made. */
const struct queue errand_queue = {
    .name = "errands",
    .lease_ms = 15 * MINUTE * 1000,
    .most_attempts = 3,
    .first_backoff = 2,
    .longest_backoff = 30,
    .in_order = true,
};

enum status errand_add(struct db *db, struct arena *arena, const struct errand_order *order, int64_t *id)
{
    struct buf payload = buf_on_heap(order->input.len + order->file.len + KIB);
    buf_add_span(&payload, order->input);
    buf_add_char(&payload, '\n');
    buf_add_span(&payload, order->file);
    const struct task task = { .subject = order->subject, .label = order->kind, .payload = buf_span(&payload) };
    enum status st = buf_status(&payload);
    if (st == ST_OK)
        st = queue_add(db, arena, &errand_queue, &task, (struct fingerprint){ { 0 } }, id);
    buf_free(&payload);
    return st;
}

struct errand_order errand_of(const struct task *task)
{
    struct span rest = task->payload;
    const struct span input = span_cut(&rest, "\n");
    return (struct errand_order){ task->label, task->subject, input, rest };
}

enum status errand_find(struct db *db, struct arena *arena, int64_t id, struct task_record *out)
{
    const enum status st = queue_find(db, arena, id, (struct fingerprint){ { 0 } }, out);
    if (st == ST_NOT_FOUND || (st == ST_OK && !text_equal(out->queue, errand_queue.name)))
        return status_fail(ST_NOT_FOUND, "there is no errand %" PRId64 "; finished ones are kept for some days", id);
    return st;
}

const char *errand_rule_name(enum recipe_field field)
{
    static const char *const names[RECIPE_FIELDS] = {
        [RECIPE_ITEM] = "rule_item",     [RECIPE_LINK] = "rule_link",        [RECIPE_TITLE] = "rule_title",
        [RECIPE_DATE] = "rule_date",     [RECIPE_PICTURE] = "rule_picture",  [RECIPE_SUMMARY] = "rule_summary",
        [RECIPE_AUTHOR] = "rule_author", [RECIPE_GUID] = "rule_guid",        [RECIPE_TAGS] = "rule_tags",
        [RECIPE_NEXT] = "rule_next",     [RECIPE_PAGE_PARAM] = "page_param", [RECIPE_PRESET] = "preset",
    };
    return names[field];
}
