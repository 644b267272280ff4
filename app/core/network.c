#include "app/core/network.h"

#include <arpa/inet.h>
#include <netinet/in.h>

enum { IPV4_OFFSET = 12, IPV4_PREFIX_BITS = 8 * IPV4_OFFSET, ADDRESS_BITS = 128 };

#define IPV4(a, b, c, bits)                                              \
    {                                                                    \
        { { [10] = 0xFF, 0xFF, a, b, c }, 0 }, IPV4_PREFIX_BITS + (bits) \
    }
#define IPV6(bits, ...)              \
    {                                \
        { { __VA_ARGS__ }, 0 }, bits \
    }

static const struct network all_ipv4 = IPV4(0, 0, 0, 0);
static const struct network global_ipv6 = IPV6(3, 0x20);
static const struct network nat64 = IPV6(96, 0x00, 0x64, 0xFF, 0x9B);

/* From IANA's registries of special-purpose addresses. */
static const struct network special[] = {
    IPV4(0, 0, 0, 8),                 /* this network */
    IPV4(10, 0, 0, 8),                /* private */
    IPV4(100, 64, 0, 10),             /* carrier-grade NAT */
    IPV4(127, 0, 0, 8),               /* loopback */
    IPV4(169, 254, 0, 16),            /* link-local, where clouds keep their metadata */
    IPV4(172, 16, 0, 12),             /* private */
    IPV4(192, 0, 0, 24),              /* protocol assignments */
    IPV4(192, 0, 2, 24),              /* documentation */
    IPV4(192, 88, 99, 24),            /* 6to4 relays */
    IPV4(192, 168, 0, 16),            /* private */
    IPV4(198, 18, 0, 15),             /* benchmarking */
    IPV4(198, 51, 100, 24),           /* documentation */
    IPV4(203, 0, 113, 24),            /* documentation */
    IPV4(224, 0, 0, 3),               /* multicast, reserved, broadcast */
    IPV6(23, 0x20, 0x01),             /* protocol assignments, Teredo among them */
    IPV6(32, 0x20, 0x01, 0x0D, 0xB8), /* documentation */
    IPV6(16, 0x20, 0x02),             /* 6to4, which can wrap any IPv4 address */
    IPV6(20, 0x3F, 0xFF),             /* documentation */
};

static struct address from_ipv4(const void *four_bytes)
{
    struct address address = all_ipv4.base;
    memcpy(address.bytes + IPV4_OFFSET, four_bytes, 4);
    return address;
}

static bool contains(const struct network *network, const struct address *address)
{
    const size_t whole = (size_t)network->prefix_bits / 8;
    const int spare = network->prefix_bits % 8;
    return (!network->base.port || network->base.port == address->port) &&
           memcmp(network->base.bytes, address->bytes, whole) == 0 &&
           (!spare || (network->base.bytes[whole] ^ address->bytes[whole]) >> (8 - spare) == 0);
}

bool address_parse(struct span text, struct address *out)
{
    if (span_starts(text, "[") && span_ends_fold(text, "]"))
        text = (struct span){ text.data + 1, text.len - 2 };
    char copy[INET6_ADDRSTRLEN] = "";
    if (!text.len || text.len >= sizeof copy)
        return false;
    memcpy(copy, text.data, text.len);

    struct in_addr ipv4;
    if (inet_pton(AF_INET, copy, &ipv4) == 1) {
        *out = from_ipv4(&ipv4);
        return true;
    }
    out->port = 0;
    return inet_pton(AF_INET6, copy, out->bytes) == 1;
}

bool address_from_socket(const struct sockaddr *socket_address, size_t len, struct address *out)
{
    struct sockaddr_in ipv4;
    struct sockaddr_in6 ipv6;
    if (socket_address->sa_family == AF_INET && len >= sizeof ipv4) {
        memcpy(&ipv4, socket_address, sizeof ipv4);
        *out = from_ipv4(&ipv4.sin_addr);
        out->port = ntohs(ipv4.sin_port);
        return true;
    }
    if (socket_address->sa_family == AF_INET6 && len >= sizeof ipv6) {
        memcpy(&ipv6, socket_address, sizeof ipv6);
        memcpy(out->bytes, &ipv6.sin6_addr, sizeof out->bytes);
        out->port = ntohs(ipv6.sin6_port);
        return true;
    }
    return false;
}

bool address_is_ipv4(const struct address *address)
{
    return contains(&all_ipv4, address);
}

bool address_is_public(const struct address *address)
{
    const struct address real = contains(&nat64, address) ? from_ipv4(address->bytes + IPV4_OFFSET) : *address;
    return (address_is_ipv4(&real) || contains(&global_ipv6, &real)) &&
           !network_list_contains((struct network_list){ special, COUNT_OF(special) }, &real);
}

bool network_parse(struct span text, struct network *out)
{
    struct span bits = text;
    const struct span host = span_cut(&bits, "/");
    int64_t number = 0;
    out->prefix_bits = ADDRESS_BITS;

    if (address_parse(host, &out->base)) {
        const int skipped = span_find(host, ":") ? 0 : IPV4_PREFIX_BITS;
        if (host.len == text.len)
            return true;
        if (!span_to_int(bits, 0, ADDRESS_BITS - skipped, &number))
            return false;
        out->prefix_bits = skipped + (int)number;
        return true;
    }

    const char *colon = text.len ? memrchr(text.data, ':', text.len) : NULL;
    const struct span before_port = { text.data, colon ? (size_t)(colon - text.data) : 0 };
    if (!address_parse(before_port, &out->base) ||
        !span_to_int(span_skip(text, before_port.len + 1), 1, UINT16_MAX, &number))
        return false;
    out->base.port = (uint16_t)number;
    return true;
}

bool network_list_contains(struct network_list list, const struct address *address)
{
    for (size_t i = 0; i < list.count; i++)
        if (contains(&list.items[i], address))
            return true;
    return false;
}
