/* errands.h - handing an operation to `tidings errands`. */
#ifndef TIDINGS_ADMIN_ERRANDS_H
#define TIDINGS_ADMIN_ERRANDS_H

#include "app/admin/operation.h"

/* Queues the call's input, and makes the waiting errand its reply. */
enum status errands_queue(struct call *call);

#endif
