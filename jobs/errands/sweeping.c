/* The errands that fetch nothing, but may touch more articles than a web request has time for. */
#include "app/core/typed.h"
#include "app/core/url.h"
#include "app/store/picture.h"
#include "app/store/publisher.h"
#include "app/store/rule_json.h"
#include "app/store/rules.h"
#include "app/store/takedown.h"
#include "jobs/errands/errands.h"
#include "jobs/prune/pruner.h"

/* A form sends them back untouched, which should not make a feed's word for a domain the operator's. */
static enum status change_domains(const struct errand *errand, const char *typed)
{
    struct text_list domains;
    struct publisher_list found;
    enum status st = typed_domains(errand->arena, typed, &domains);
    if (st == ST_OK)
        st = publisher_list(errand->db, errand->arena, errand->subject, errand->subject, &found);
    if (st != ST_OK || !found.count)
        return st;
    bool same = domains.count == found.items[0].domains.count;
    for (size_t i = 0; same && i < domains.count; i++)
        same = text_list_has(domains, found.items[0].domains.items[i]);
    return same ? ST_OK : publisher_set_domains(errand->db, errand->arena, errand->subject, domains);
}

static enum status store_publisher(void *context)
{
    const struct errand *errand = context;
    const char *url = url_clean(errand->arena, errand_text(errand, "url"));
    const char *domains = json_text_at(errand->input, "domains");
    enum status st = publisher_change(errand->db, errand->arena, errand->subject, errand_text(errand, "name"), url);
    if (st == ST_OK && domains)
        st = change_domains(errand, domains);
    if (st != ST_OK)
        return st;
    return takedown_limit(errand->db, errand->arena, errand->subject, errand_text(errand, "shows"),
                          &(struct text_limit){ 0 });
}

enum status errand_change_publisher(struct errand *errand)
{
    errand_lead_to(errand, "/admin/publishers", errand->subject);
    return db_transaction(errand->db, store_publisher, errand);
}

static enum status store_removal(void *context)
{
    const struct errand *errand = context;
    return publisher_remove(errand->db, errand->arena, errand->subject);
}

enum status errand_remove_publisher(struct errand *errand)
{
    errand_lead_to(errand, "/admin/publishers", 0);
    return db_transaction(errand->db, store_removal, errand);
}

enum status errand_block_domain(struct errand *errand)
{
    const char *domain = NULL;
    int64_t paused = 0;
    struct prune_round round = { errand->db, errand->settings, errand->job, { 0 } };
    enum status st = takedown_read_domain(errand->arena, errand_text(errand, "domain"), &domain);
    if (st == ST_OK)
        st = takedown_block(errand->db, errand->arena, domain, errand_text(errand, "reason"), &paused);
    errand_lead_to(errand, "/admin/takedowns", 0);
    return st == ST_OK ? pruner_finish_takedowns(&round) : st;
}

enum status errand_set_limit(struct errand *errand)
{
    errand_lead_to(errand, "/admin/takedowns", 0);
    return takedown_limit(errand->db, errand->arena, 0, errand_text(errand, "shows"), &(struct text_limit){ 0 });
}

enum status errand_try_rule(struct errand *errand)
{
    struct rule rule;
    struct rule_trial trial;
    enum status st = rule_from_json(errand->arena, errand->settings->site.extra_categories, errand->input, &rule);
    if (st == ST_OK)
        st = rules_try(errand->db, errand->arena, &rule, &trial);
    if (st != ST_OK)
        return st;
    const size_t shown = trial.matched < RULE_TRIAL_SHOWN ? trial.matched : RULE_TRIAL_SHOWN;
    json_put_int(errand->doc, errand->out, "tried_count", (int64_t)trial.seen);
    json_put_int(errand->doc, errand->out, "matched_count", (int64_t)trial.matched);
    json_put_texts(errand->doc, errand->out, "titles", (struct text_list){ trial.titles, shown });
    return ST_OK;
}

enum status errand_retry_pictures(struct errand *errand)
{
    errand_lead_to(errand, "/admin/queues", 0);
    return picture_retry(errand->db, errand->arena, &(int64_t){ 0 });
}
