/* network.h - IP addresses, lists of networks, and which addresses are public. No I/O. */
#ifndef TIDINGS_CORE_NETWORK_H
#define TIDINGS_CORE_NETWORK_H

#include <sys/socket.h>

#include "app/core/text.h"

/* IPv4 is held in its IPv6-mapped form, so that both spellings of an address are one. */
struct address {
    uint8_t bytes[16];
    uint16_t port; /* 0 if unknown */
};

struct network {
    struct address base; /* its port, unless 0, is the only one included */
    int prefix_bits;     /* of 128 */
};

struct network_list {
    const struct network *items;
    size_t count;
};

/* A plain IPv4 or IPv6 address; the latter may be in brackets. */
bool address_parse(struct span text, struct address *out);
bool address_from_socket(const struct sockaddr *socket_address, size_t len, struct address *out);
bool address_is_ipv4(const struct address *address);

/* False for loopback, private, link-local, multicast and reserved addresses, also inside an IPv6 translation. */
bool address_is_public(const struct address *address);

/* 10.0.0.0/8, 127.0.0.1, 127.0.0.1:8081, fd00::/8 or [::1]:8081. */
bool network_parse(struct span text, struct network *out);
bool network_list_contains(struct network_list list, const struct address *address);

#endif
