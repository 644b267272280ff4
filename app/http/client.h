/* client.h - who sent a request. */
#ifndef TIDINGS_HTTP_CLIENT_H
#define TIDINGS_HTTP_CLIENT_H

#include "app/core/network.h"
#include "app/http/gateway.h"

/* The peer's address or, if the peer is one of `proxies`, the last address in X-Forwarded-For that is not. Whatever
 * comes before that is only the client's own word. All zero if the web server gives none. */
struct address client_address(const struct gateway *gateway, struct network_list proxies);

/* The same for every address of one client: an IPv6 customer has a whole /64 to choose from. */
uint64_t client_hash(struct address address, uint64_t seed);

/* Whether it says that it is a robot, or that the browser is fetching ahead and nobody has clicked. */
bool client_is_automatic(const struct gateway *gateway);

#endif
