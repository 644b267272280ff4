/* The errands that add a whole list of sources. */
#include "feed_lists.h"
#include "jobs/errands/errands.h"
#include "jobs/ingest/enrol_list.h"

enum { PROBLEMS_SHOWN = 100 };

static enum status count_added(void *context, const struct feed_list_entry *entry, struct source_ref ref, bool added)
{
    (void)entry;
    (void)ref;
    *(int64_t *)context += added;
    return ST_OK;
}

static enum status import(struct errand *errand, struct span bytes)
{
    struct feed_list list;
    int64_t added = 0;
    enum status st = feed_list_parse(errand->arena, bytes, errand->settings->site.extra_categories, &list);
    if (st != ST_OK)
        return st;
    enrol_list_fill_in(&list, &(struct source_change){ .region = errand_text(errand, "region"),
                                                       .category = errand_text(errand, "category") });
    st = enrol_list(errand->db, &list, count_added, &added);
    struct text_list problems = list.problems;
    problems.count = problems.count < PROBLEMS_SHOWN ? problems.count : PROBLEMS_SHOWN;
    json_put_int(errand->doc, errand->out, "added_count", added);
    json_put_int(errand->doc, errand->out, "known_count", (int64_t)list.count - added);
    json_put_int(errand->doc, errand->out, "left_out_count", (int64_t)list.problems.count);
    json_put_texts(errand->doc, errand->out, "problems", problems);
    return st;
}

enum status errand_import(struct errand *errand)
{
    return import(errand, errand->file);
}

enum status errand_load_starter(struct errand *errand)
{
    return import(errand, (struct span){ FEED_LIST_STARTER_OPML->text, FEED_LIST_STARTER_OPML->size });
}
