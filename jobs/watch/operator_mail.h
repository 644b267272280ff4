/* operator_mail.h - a mail to watch.to, sent now and by no queue, since the sender or the database may be what is
 * wrong.
 */
#ifndef TIDINGS_WATCH_OPERATOR_MAIL_H
#define TIDINGS_WATCH_OPERATOR_MAIL_H

#include "app/core/notice.h"
#include "app/core/settings.h"

/* ST_INVALID names the setting that is missing or wrong. */
enum status operator_mail_check(struct arena *arena, const struct settings *settings);

/* It has succeeded if the server took it for anyone; each other address is logged. */
enum status operator_mail_send(struct arena *arena, const struct settings *settings, struct notice notice);

#endif
