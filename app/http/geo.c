#include "app/http/geo.h"

#include <errno.h>
#include <maxminddb.h>
#include <netinet/in.h>

struct geo {
    MMDB_s file;
};

enum status geo_open(struct arena *arena, const char *path, struct geo **out)
{
    struct geo *geo = path ? arena_alloc(arena, sizeof *geo) : NULL;
    if (!geo)
        return arena_status(arena);
    const int code = MMDB_open(path, MMDB_MODE_MMAP, &geo->file);
    if (code != MMDB_SUCCESS)
        return status_fail(ST_INVALID, "web.country_database: %s: %s", path,
                           code == MMDB_FILE_OPEN_ERROR ? strerror(errno) : "not a MaxMind DB (.mmdb) file");
    *out = geo;
    return ST_OK;
}

void geo_close(struct geo *geo)
{
    if (geo)
        MMDB_close(&geo->file);
}

static MMDB_lookup_result_s look_up(const struct geo *geo, struct address address)
{
    struct sockaddr_in ipv4 = { .sin_family = AF_INET };
    struct sockaddr_in6 ipv6 = { .sin6_family = AF_INET6 };
    memcpy(&ipv4.sin_addr, address.bytes + sizeof address.bytes - sizeof ipv4.sin_addr, sizeof ipv4.sin_addr);
    memcpy(&ipv6.sin6_addr, address.bytes, sizeof address.bytes);
    const void *socket_address = address_is_ipv4(&address) ? (const void *)&ipv4 : &ipv6;
    int error = MMDB_SUCCESS;
    const MMDB_lookup_result_s result = MMDB_lookup_sockaddr(&geo->file, socket_address, &error);
    return error == MMDB_SUCCESS ? result : (MMDB_lookup_result_s){ 0 };
}

bool geo_country(const struct geo *geo, struct address address, struct region *out)
{
    /* As MaxMind and DB-IP lay a record out, and then as the flat files of others do. */
    static const char *const paths[][3] = { { "country", "iso_code" }, { "country_code" }, { "country" } };
    MMDB_lookup_result_s result = geo ? look_up(geo, address) : (MMDB_lookup_result_s){ 0 };
    for (size_t i = 0; result.found_entry && i < COUNT_OF(paths); i++) {
        MMDB_entry_data_s value;
        if (MMDB_aget_value(&result.entry, &value, paths[i]) == MMDB_SUCCESS && value.has_data &&
            value.type == MMDB_DATA_TYPE_UTF8_STRING)
            return region_parse((struct span){ value.utf8_string, value.data_size }, out) == ST_OK;
    }
    return false;
}
