/* widget.h - the parts of a page that follow from an operation's declaration. Whoever may not run it sees none.
 *
 *     {{form__key_add}}         its form, filled from members of the same names, or as typed if it was just refused
 *     {{button__key_revoke}}    its button alone
 *     {{filters__key_list}}     a GET operation's labelled fields, as a search form
 *     {{guard__fields}}         the hidden fields that a form written by hand needs; it posts to {{admin}}do/NAME
 *     {{pager__next_cursor}}    links to the first and the next page */
#ifndef TIDINGS_ADMIN_WIDGET_H
#define TIDINGS_ADMIN_WIDGET_H

#include "app/admin/render.h"

#define FORM_PATH "/admin/do/"

typedef enum status widget(struct screen *screen, struct buf *out, const char *argument, const struct context *context);

/* NULL if there is none of that kind. */
widget *widget_named(const char *kind);

#endif
