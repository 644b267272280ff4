#include "app/core/gzip.h"

#include <endian.h>
#include <libdeflate.h>

enum {
    LEVEL = 1, /* on a page of news, higher levels take half as long again or more, and save under 3% */
    SMALLEST_FILE = 18,
};

bool gzip_is_compressed(struct span bytes)
{
    return span_starts(bytes, "\x1F\x8B");
}

enum status gzip_compress(struct arena *arena, struct span plain, struct span *out)
{
    /* Kept for the life of the process: its tables take longer to allocate than a page takes to compress. */
    static _Thread_local struct libdeflate_compressor *compressor;
    if (!compressor)
        compressor = libdeflate_alloc_compressor(LEVEL);
    const size_t room = compressor ? libdeflate_gzip_compress_bound(compressor, plain.len) : 0;
    char *bytes = compressor ? arena_bytes(arena, room) : NULL;
    if (!bytes)
        return status_fail(ST_NO_MEMORY, "out of memory");
    *out = (struct span){ bytes, libdeflate_gzip_compress(compressor, plain.data, plain.len, bytes, room) };
    return ST_OK;
}

enum status gzip_expand(struct arena *arena, struct span compressed, size_t limit, struct span *out)
{
    if (compressed.len < SMALLEST_FILE)
        return status_fail(ST_INVALID, "damaged gzip data");
    /* A gzip file ends with its expanded size, and the decompressor holds it to that. */
    uint32_t trailer = 0;
    memcpy(&trailer, compressed.data + compressed.len - sizeof trailer, sizeof trailer);
    const size_t size = le32toh(trailer);
    if (size > limit)
        return status_fail(ST_TOO_LARGE, "gzip data that is damaged or expands past %zu bytes", limit);

    char *bytes = arena_bytes(arena, size + 1);
    struct libdeflate_decompressor *decompressor = bytes ? libdeflate_alloc_decompressor() : NULL;
    if (!decompressor)
        return status_fail(ST_NO_MEMORY, "out of memory");
    const enum libdeflate_result result =
        libdeflate_gzip_decompress(decompressor, compressed.data, compressed.len, bytes, size, NULL);
    libdeflate_free_decompressor(decompressor);
    if (result != LIBDEFLATE_SUCCESS)
        return status_fail(ST_INVALID, "damaged gzip data");
    bytes[size] = '\0';
    *out = (struct span){ bytes, size };
    return ST_OK;
}
