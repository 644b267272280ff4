#include "jobs/upkeep/archive.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/core/encoding.h"
#include "app/core/file.h"
#include "app/core/gzip.h"
#include "app/core/job.h"

#define TOP "tidings-backup/"
#define LAST_MEMBER "CHECKSUM"
#define SCRATCH_MEMORY (3 * ARCHIVE_MEMBER_MAX)

enum { BLOCK = 512, CLOSING_SIZE = 2 * BLOCK };

/* POSIX's ustar. Numbers are octal text. */
struct header {
    char name[100], mode[8], owner[8], group[8], size[12], time[12], sum[8], type, link[100], magic[6], version[2];
    char unused[247];
};
static_assert(sizeof(struct header) == BLOCK, "a header is one block");

static const char zeros[CLOSING_SIZE];

static struct span span_of_header(const struct header *header)
{
    return (struct span){ (const char *)header, sizeof *header };
}

static size_t padding_for(size_t size)
{
    return (BLOCK - size % BLOCK) % BLOCK;
}

static unsigned sum_of(struct header header)
{
    memset(header.sum, ' ', sizeof header.sum);
    unsigned sum = 0;
    for (size_t i = 0; i < sizeof header; i++)
        sum += ((const unsigned char *)&header)[i];
    return sum;
}

static void fold_in(struct fingerprint *checksum, const struct header *header, struct span bytes)
{
    *checksum = FINGERPRINT(DIGEST_SPAN(*checksum), span_of_header(header), bytes);
}

static enum status put(struct archive_writer *writer, struct span bytes)
{
    const enum status st = file_write_all(writer->fd, bytes);
    writer->size += (int64_t)bytes.len;
    return st == ST_OK ? ST_OK : status_wrap(st, "cannot write %s", writer->path);
}

enum status archive_add(struct archive_writer *writer, const char *name, struct span bytes)
{
    if (job_was_signalled())
        return status_fail(ST_FAILED, "interrupted");
    if (!name)
        return ST_NO_MEMORY;
    struct header header = { .mode = "0000600",
                             .owner = "0000000",
                             .group = "0000000",
                             .type = '0',
                             .magic = "ustar",
                             .version = { '0', '0' } };
    if ((size_t)snprintf(header.name, sizeof header.name, TOP "%s", name) >= sizeof header.name ||
        bytes.len > ARCHIVE_MEMBER_MAX)
        return status_fail(ST_TOO_LARGE, "%s is too large for a backup, or its name too long", name);
    snprintf(header.size, sizeof header.size, "%011o", (unsigned)bytes.len);
    snprintf(header.time, sizeof header.time, "%011o", (unsigned)writer->made_at);
    snprintf(header.sum, sizeof header.sum, "%07o", sum_of(header) & 0777777);
    fold_in(&writer->checksum, &header, bytes);

    enum status st = put(writer, span_of_header(&header));
    if (st == ST_OK)
        st = put(writer, bytes);
    return st == ST_OK ? put(writer, (struct span){ zeros, padding_for(bytes.len) }) : st;
}

struct checksum_text {
    char text[2 * sizeof(struct fingerprint) + 2];
};

static struct checksum_text spell(struct fingerprint checksum)
{
    struct checksum_text spelt;
    struct buf out = buf_over(spelt.text, sizeof spelt.text);
    hex_add(&out, DIGEST_SPAN(checksum));
    buf_add_char(&out, '\n');
    buf_text(&out);
    return spelt;
}

enum status archive_finish(struct archive_writer *writer)
{
    const struct checksum_text checksum = spell(writer->checksum);
    const enum status st = archive_add(writer, LAST_MEMBER, span_of(checksum.text));
    return st == ST_OK ? put(writer, (struct span){ zeros, CLOSING_SIZE }) : st;
}

struct reading {
    const struct archive *archive;
    struct arena scratch;
    off_t next;
    struct header header;
    const char *name; /* in the header */
    off_t start;
    size_t size;
};

static enum status read_at(const struct archive *archive, off_t at, void *into, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t got = pread(archive->fd, (char *)into + done, size - done, at + (off_t)done);
        if (got < 0 && errno != EINTR)
            return status_fail(ST_FAILED, "cannot read %s: %s", archive->path, strerror(errno));
        if (got == 0)
            return status_fail(ST_INVALID, "%s is cut short: its end is missing", archive->path);
        done += got > 0 ? (size_t)got : 0;
    }
    return ST_OK;
}

static enum status damaged(const struct reading *reading)
{
    return status_fail(ST_INVALID, "%s is damaged near byte %" PRId64, reading->archive->path, (int64_t)reading->start);
}

static enum status read_header(struct reading *reading)
{
    struct header *header = &reading->header;
    arena_reset(&reading->scratch);
    const enum status st = read_at(reading->archive, reading->next, header, sizeof *header);
    if (st != ST_OK)
        return st;
    reading->start = reading->next + BLOCK;
    if (header->name[sizeof header->name - 1] || header->size[sizeof header->size - 1] ||
        header->sum[sizeof header->sum - 1] || strtoul(header->sum, NULL, 8) != sum_of(*header))
        return damaged(reading);
    reading->size = strtoul(header->size, NULL, 8);
    if (!span_starts(span_of(header->name), TOP) || reading->size > ARCHIVE_MEMBER_MAX)
        return damaged(reading);
    reading->name = header->name + strlen(TOP);
    reading->next = reading->start + (off_t)(reading->size + padding_for(reading->size));
    return ST_OK;
}

static enum status read_body(struct reading *reading, struct span *out)
{
    char *bytes = arena_bytes(&reading->scratch, reading->size + 1);
    if (!bytes)
        return arena_status(&reading->scratch);
    bytes[reading->size] = '\0';
    *out = (struct span){ bytes, reading->size };
    return read_at(reading->archive, reading->start, bytes, reading->size);
}

static enum status verify(struct reading *reading)
{
    struct fingerprint checksum = { { 0 } };
    struct span bytes = { 0 };
    for (;;) {
        enum status st = read_header(reading);
        if (st == ST_OK)
            st = read_body(reading, &bytes);
        if (st != ST_OK)
            return st;
        if (text_equal(reading->name, LAST_MEMBER))
            break;
        fold_in(&checksum, &reading->header, bytes);
    }
    const struct checksum_text found = spell(checksum);
    if (!span_is(bytes, found.text))
        return status_fail(ST_INVALID, "%s is damaged: it does not match its checksum", reading->archive->path);
    char closing[CLOSING_SIZE];
    return read_at(reading->archive, reading->next, closing, sizeof closing);
}

static enum status recognise(const struct archive *archive)
{
    struct stat file;
    if (archive->fd < 0 || fstat(archive->fd, &file) != 0)
        return status_fail(ST_FAILED, "cannot read %s: %s", archive->path, strerror(errno));
    if (!S_ISREG(file.st_mode))
        return status_fail(ST_INVALID, "%s is not a file; a backup is read twice, so it must be one", archive->path);
    char start[sizeof TOP] = "";
    if (pread(archive->fd, start, strlen(TOP), 0) < 0 || text_equal(start, TOP))
        return ST_OK; /* reading it will tell */
    if (gzip_is_compressed(span_of(start)))
        return status_fail(ST_INVALID, "%s is compressed; run gunzip on it first", archive->path);
    return status_fail(ST_INVALID, "%s is %s", archive->path, file.st_size ? "not a backup of Tidings" : "empty");
}

enum status archive_open(const char *path, struct archive *out)
{
    const bool is_input = text_equal(path, "-");
    *out = (struct archive){ is_input ? "standard input" : path,
                             is_input ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC) };
    struct reading reading = { .archive = out, .scratch = arena_make(SCRATCH_MEMORY) };
    enum status st = recognise(out);
    if (st == ST_OK)
        st = verify(&reading);
    arena_free(&reading.scratch);
    return st;
}

void archive_close(struct archive *archive)
{
    if (archive->fd >= 0)
        close(archive->fd);
    archive->fd = -1;
}

enum status archive_each(const struct archive *archive, const char *prefix, archive_visitor *visit, void *context)
{
    struct reading reading = { .archive = archive, .scratch = arena_make(SCRATCH_MEMORY) };
    enum status st = ST_OK;
    while (st == ST_OK && (st = read_header(&reading)) == ST_OK && !text_equal(reading.name, LAST_MEMBER)) {
        struct span bytes = { 0 };
        if (span_starts(span_of(reading.name), prefix) && (st = read_body(&reading, &bytes)) == ST_OK)
            st = visit(context, &reading.scratch, reading.name + strlen(prefix), bytes);
    }
    arena_free(&reading.scratch);
    return st;
}

enum status archive_get(const struct archive *archive, struct arena *arena, const char *name, struct span *out)
{
    struct reading reading = { .archive = archive, .scratch = arena_make(SCRATCH_MEMORY) };
    enum status st = ST_OK;
    do
        st = read_header(&reading);
    while (st == ST_OK && !text_equal(reading.name, name) && !text_equal(reading.name, LAST_MEMBER));
    *out = (struct span){ NULL, 0 };
    if (st == ST_OK && text_equal(reading.name, name) && (st = read_body(&reading, out)) == ST_OK)
        out->data = span_dup(arena, *out);
    arena_free(&reading.scratch);
    return st == ST_OK ? arena_status(arena) : st;
}
