/* card.h - articles and stories as a page shows them, and the buttons by which a reader chooses. */
#ifndef TIDINGS_SITE_CARD_H
#define TIDINGS_SITE_CARD_H

#include "app/site/page.h"
#include "app/store/story.h"

struct card {
    const struct article *article;
    const struct story *story;     /* that it leads, or NULL */
    const char *note;              /* why it is here, or NULL */
    const struct safe_html *below; /* or NULL */
    bool is_large;
    bool is_covered; /* by other articles too, though `story` is not at hand */
};

void card_add(struct safe_html *cards, const struct page *page, const struct card *card);

/* A headline and its publisher, as an item of a list. */
void card_add_brief(struct safe_html *items, const struct page *page, const struct article *article);

/* Follow and Mute for a topic, a publisher (by id) or words. A `name` is added to their labels. */
void card_add_choices(struct safe_html *buttons, const struct page *page, enum choice_kind kind, const char *value,
                      const char *name);

/* The address to which a form posts `action` for that choice. */
const char *card_choice_link(const struct page *page, const char *action, enum choice_kind kind, const char *value);

#endif
