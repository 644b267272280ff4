/* outlet.h - a publisher's name and a source's address, from what a feed gives. */
#ifndef TIDINGS_INGEST_OUTLET_H
#define TIDINGS_INGEST_OUTLET_H

#include "app/core/domain.h"
#include "app/store/source.h"

/* The outlet's name in a feed's title: "The Courier" from "World news | The Courier" at thecourier.example. */
const char *outlet_name(struct arena *arena, const char *title, const char *domain);

struct source_address outlet_address(struct arena *arena, const char *url);

#endif
