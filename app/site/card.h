/* card.h - one article in a list. */
#ifndef TIDINGS_SITE_CARD_H
#define TIDINGS_SITE_CARD_H

#include "app/http/request.h"
#include "app/http/template.h"
#include "app/store/article.h"

/* `view` is the list's: the card's category link stays in its region. */
void card_add(struct safe_html *cards, const struct request *req, struct view view, const struct article *article);

#endif
