/* outlet.h - what an address says about who is behind it. Addresses must be normalized (url_normalize). */
#ifndef TIDINGS_INGEST_OUTLET_H
#define TIDINGS_INGEST_OUTLET_H

#include "app/store/source.h"

/* The registrable domain, by the Public Suffix List, or the IP address: who bears the load of our requests. */
const char *outlet_site(struct arena *arena, const char *url);

/* Whose words are there. Usually the site, but where many people share one it is narrower: "name.substack.com",
 * "medium.com/@name", "example.edu/~name", "127.0.0.1:8081". */
const char *outlet_domain(struct arena *arena, const char *url);

/* The outlet's name in a feed's title: "The Courier" from "World news | The Courier" at thecourier.example. */
const char *outlet_name(struct arena *arena, const char *title, const char *domain);

struct source_address outlet_address(struct arena *arena, const char *url);

#endif
