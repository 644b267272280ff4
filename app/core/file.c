#include "app/core/file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "app/core/utf8.h"

static enum status from_errno(void)
{
    const int error = errno;
    const enum status st = error == ENOENT ? ST_NOT_FOUND : error == EACCES ? ST_DENIED : ST_FAILED;
    return status_fail(st, "%s", strerror(error));
}

enum status file_read_rest(int fd, struct buf *out)
{
    char chunk[32 * KIB];
    while (out->status == ST_OK) {
        const ssize_t got = read(fd, chunk, sizeof chunk);
        if (got == 0)
            break;
        if (got > 0)
            buf_add(out, chunk, (size_t)got);
        else if (errno != EINTR)
            return from_errno();
    }
    return buf_status(out);
}

enum status file_write_all(int fd, struct span bytes)
{
    while (bytes.len) {
        const ssize_t put = write(fd, bytes.data, bytes.len);
        if (put >= 0)
            bytes = span_skip(bytes, (size_t)put);
        else if (errno != EINTR)
            return from_errno();
    }
    return ST_OK;
}

enum status file_read(struct arena *arena, const char *path, size_t limit, struct span *out)
{
    const bool from_stdin = text_equal(path, "-");
    const int fd = from_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    struct buf bytes = buf_on_heap(limit);
    enum status st = fd < 0 ? from_errno() : file_read_rest(fd, &bytes);
    if (st == ST_OK) {
        *out = (struct span){ span_dup(arena, buf_span(&bytes)), bytes.len };
        st = arena_status(arena);
    }
    buf_free(&bytes);
    if (fd >= 0 && !from_stdin)
        close(fd);
    return st == ST_OK ? ST_OK : status_wrap(st, "cannot read %s", path);
}

static int32_t utf16_unit(struct span bytes, bool big_endian)
{
    return (unsigned char)bytes.data[!big_endian] << 8 | (unsigned char)bytes.data[big_endian];
}

static void add_utf16(struct buf *out, struct span bytes, bool big_endian)
{
    while (bytes.len >= 2) {
        int32_t rune = utf16_unit(bytes, big_endian);
        bytes = span_skip(bytes, 2);
        if ((rune & 0xFC00) == 0xD800 && bytes.len >= 2 && (utf16_unit(bytes, big_endian) & 0xFC00) == 0xDC00) {
            rune = 0x10000 + ((rune & 0x3FF) << 10) + (utf16_unit(bytes, big_endian) & 0x3FF);
            bytes = span_skip(bytes, 2);
        }
        utf8_add(out, rune);
    }
}

/* With no mark, UTF-16 shows in the zero half of its first two ASCII characters. */
static bool is_utf16(struct span bytes, bool big_endian)
{
    if (span_starts(bytes, big_endian ? "\xFE\xFF" : "\xFF\xFE"))
        return true;
    return bytes.len >= 4 && bytes.data[big_endian] && !bytes.data[!big_endian] && !bytes.data[2 + !big_endian];
}

enum status file_decode_text(struct arena *arena, struct span bytes, struct span *out)
{
    struct buf text = buf_in(arena);
    buf_reserve(&text, bytes.len);
    if (is_utf16(bytes, false) || is_utf16(bytes, true))
        add_utf16(&text, bytes, is_utf16(bytes, true));
    else
        utf8_add_mended(&text, bytes);
    if (!buf_text(&text))
        return ST_NO_MEMORY;

    size_t kept = 0;
    for (size_t i = 0; i < text.len; i++) {
        const char *at = text.data + i;
        if (*at == '\0')
            return status_fail(ST_INVALID, "not a text file");
        /* Joining files leaves marks in the middle too; DOS ends a file with Ctrl-Z. */
        if (strncmp(at, "\xEF\xBB\xBF", 3) == 0)
            i += 2;
        else if (*at == '\r' && at[1] != '\n')
            text.data[kept++] = '\n';
        else if (*at != '\r' && *at != '\x1A')
            text.data[kept++] = *at;
    }
    text.data[kept] = '\0';
    *out = (struct span){ text.data, kept };
    return ST_OK;
}
