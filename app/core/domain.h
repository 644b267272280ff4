/* domain.h - what an address says about who is behind it. Addresses must be normalized (url_normalize). */
#ifndef TIDINGS_CORE_DOMAIN_H
#define TIDINGS_CORE_DOMAIN_H

#include "app/core/text.h"

/* The registrable domain, by the Public Suffix List, or the IP address: who bears the load of our requests. */
const char *domain_registrable(struct arena *arena, const char *url);

/* Whose words are there. Usually the site, but where many people share one it is narrower: "name.substack.com",
 * "medium.com/@name", "example.edu/~name", "127.0.0.1:8081". */
const char *domain_of_outlet(struct arena *arena, const char *url);

/* Whether an outlet is one of `domains`, or a writer's part of one. */
bool domain_is_within(struct arena *arena, const char *outlet, struct text_list domains);

/* Whether strangers register names under it: "com", "co.uk", "github.io". */
bool domain_is_public_suffix(const char *name);

#endif
