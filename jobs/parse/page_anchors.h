/* page_anchors.h - the links of a page: where they lead, and the card of text and picture that each belongs to. */
#ifndef TIDINGS_PARSE_PAGE_ANCHORS_H
#define TIDINGS_PARSE_PAGE_ANCHORS_H

#include "jobs/parse/article_url.h"
#include "jobs/parse/web_page.h"

enum { PAGE_ANCHORS_MAX = 5000 }; /* later links are not seen */

/* Another page, which any number of links lead to. */
struct link_target {
    size_t number;    /* from 0, below PAGE_ANCHORS_MAX */
    const char *link; /* as first written, made absolute */
    const char *url;  /* cleaned */
    enum article_odds odds;
    bool is_same_site, is_same_host;
};

struct page_anchors {
    const struct web_page *page;
    const struct link_target **targets; /* for each node: where it leads, if it is a link to another page */
    node_id *around;                    /* for each node: the link that it is or is inside, or 0 */
    /* For each node, a hash of the names and first classes of it and of all around it, without their numbers. Nodes
     * that one loop of a template made have the same. */
    uint32_t *shapes;
};

/* Everything lives in the page's arena. */
enum status page_anchors_find(const struct web_page *page, struct page_anchors *out);

/* For each link that `chosen` marks, the largest element around it that has no chosen link to another page and stays
 * within its <article>, <li> or <tr>. NULL only for memory. */
const node_id *page_anchors_cards(const struct page_anchors *anchors, const bool *chosen);

enum title_grade { TITLE_NONE, TITLE_LABEL, TITLE_NEARBY, TITLE_SENTENCE, TITLE_HEADING };

struct link_title {
    const char *text;
    enum title_grade grade; /* TITLE_LABEL is too short to be sure of: "World", "Read more" */
};

struct link_title page_anchors_title(const struct page_anchors *anchors, node_id link, node_id card);

/* Whether a text is long enough to be taken for a headline. */
bool page_anchors_is_headline(const char *text);

#endif
