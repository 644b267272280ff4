/* bulletin.h - troubles put into words for the operator. No I/O. */
#ifndef TIDINGS_WATCH_BULLETIN_H
#define TIDINGS_WATCH_BULLETIN_H

#include "app/core/notice.h"
#include "app/store/trouble.h"

/* Of those that are due, of which there must be one. Check the arena afterwards. */
struct notice bulletin_write(struct arena *arena, const struct settings *settings, const char *machine,
                             struct trouble_list troubles);

#endif
