/* page_facts.h - what a page says about its article, in each of the ways that it can say it. */
#ifndef TIDINGS_PARSE_PAGE_FACTS_H
#define TIDINGS_PARSE_PAGE_FACTS_H

#include "jobs/parse/item_draft.h"
#include "jobs/parse/web_page.h"

enum page_kind { PAGE_UNSAID, PAGE_ARTICLE, PAGE_LISTING };

/* Starts zeroed. Spans are as the page has them, and last as long as it does; empty means unsaid. */
struct page_facts {
    enum page_kind kind;
    struct span title;
    struct span summary;
    struct span published, modified;
    struct span url;
    struct span site_name;
    struct span language;
    struct picture picture;
    struct item_draft lists; /* only its authors, tags and media are used */
};

/* Each leaves a failure for memory in the page's arena. */
void page_facts_from_json_ld(const struct web_page *page, struct page_facts *out);
void page_facts_from_metas(const struct web_page *page, struct page_facts *out);
void page_facts_from_microdata(const struct web_page *page, struct page_facts *out);

/* For those: whether a schema.org type, by its name or address, is that of an article. */
bool page_facts_is_article_type(struct span type);

/* Adds a name, but not the address of a profile. */
void page_facts_add_author(struct page_facts *facts, struct span author);

/* Adds each of a list with commas. */
void page_facts_add_tags(struct page_facts *facts, struct span list);

#endif
