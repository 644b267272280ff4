#include "jobs/upkeep/pictures.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "app/core/file.h"
#include "app/store/dump.h"
#include "jobs/thumbs/bucket.h"
#include "jobs/thumbs/folder.h"

#define PREFIX "pictures/"
#define LISTING_MEMORY (256 * MIB)
#define LARGEST_FILE (16 * MIB)

enum { SUBFOLDERS = 256 };

struct subfolder {
    const char *folder;
    char name[3];
    struct text_list files;
};

static bool is_picture_file(struct span subfolder, const char *name)
{
    const struct span ending = span_skip(span_of(name), strspn(name, "0123456789abcdefx-"));
    return subfolder.len == 2 && ascii_hex_value(subfolder.data[0]) >= 0 && ascii_hex_value(subfolder.data[1]) >= 0 &&
           strncmp(name, subfolder.data, 2) == 0 && span_is(ending, ".jpg");
}

static enum status list_files(struct arena *arena, struct subfolder *subfolder)
{
    const char *path = arena_printf(arena, "%s/%s", subfolder->folder, subfolder->name);
    if (!path)
        return arena_status(arena);
    DIR *listing = opendir(path);
    const char **names = NULL;
    size_t count = 0;
    size_t capacity = 0;
    for (const struct dirent *entry = NULL; listing && (errno = 0, entry = readdir(listing));) {
        if (!is_picture_file(span_of(subfolder->name), entry->d_name))
            continue;
        names = arena_grow_array(arena, names, count, &capacity, sizeof *names);
        if (!names)
            break;
        names[count++] = arena_strdup(arena, entry->d_name);
    }
    const int error = errno;
    if (listing)
        closedir(listing);
    subfolder->files = (struct text_list){ names, count };
    if (error && error != ENOENT)
        return status_fail(ST_FAILED, "cannot read %s: %s", path, strerror(error));
    return arena_status(arena);
}

typedef enum status subfolder_visitor(void *context, struct arena *arena, const struct subfolder *subfolder);

static enum status each_subfolder(const char *folder, subfolder_visitor *visit, void *context)
{
    /* Without this, a folder that is not mounted would pass for an empty one. */
    if (access(folder, F_OK) != 0)
        return status_fail(ST_FAILED, "cannot read %s (pictures.folder): %s", folder, strerror(errno));
    struct arena arena = arena_make(LISTING_MEMORY);
    enum status st = ST_OK;
    for (unsigned number = 0; st == ST_OK && number < SUBFOLDERS; number++) {
        struct subfolder subfolder = { .folder = folder };
        snprintf(subfolder.name, sizeof subfolder.name, "%02x", number);
        arena_reset(&arena);
        st = list_files(&arena, &subfolder);
        if (st == ST_OK)
            st = visit(context, &arena, &subfolder);
    }
    arena_free(&arena);
    return st;
}

struct saving {
    struct archive_writer *writer;
    struct arena scratch;
    int64_t files;
};

static enum status add_file(struct saving *saving, const char *folder, const char *path)
{
    struct arena *scratch = &saving->scratch;
    arena_reset(scratch);
    const char *whole_path = arena_printf(scratch, "%s/%s", folder, path);
    struct span bytes;
    const enum status st = whole_path ? file_read(scratch, whole_path, LARGEST_FILE, &bytes) : ST_NO_MEMORY;
    if (st != ST_OK)
        return st == ST_NOT_FOUND ? ST_OK : st;
    saving->files++;
    return archive_add(saving->writer, arena_printf(scratch, PREFIX "%s", path), bytes);
}

static enum status add_subfolder(void *saving, struct arena *arena, const struct subfolder *subfolder)
{
    enum status st = ST_OK;
    for (size_t i = 0; st == ST_OK && i < subfolder->files.count; i++) {
        const char *path = arena_printf(arena, "%s/%s", subfolder->name, subfolder->files.items[i]);
        st = path ? add_file(saving, subfolder->folder, path) : ST_NO_MEMORY;
    }
    return st;
}

enum status pictures_add(struct archive_writer *writer, const char *folder, int64_t *files)
{
    struct saving saving = { writer, arena_make(2 * LARGEST_FILE), 0 };
    const enum status st = each_subfolder(folder, add_subfolder, &saving);
    arena_free(&saving.scratch);
    *files = saving.files;
    return st;
}

struct unpacking {
    const char *folder;
    struct bucket *bucket;
    int64_t files;
};

static enum status unpack_file(void *context, struct arena *scratch, const char *path, struct span bytes)
{
    struct unpacking *unpacking = context;
    struct span name = span_of(path);
    const struct span subfolder = span_cut(&name, "/");
    if (!is_picture_file(subfolder, name.data))
        return status_fail(ST_INVALID, "the backup has " PREFIX "%s, which is no picture's name", path);
    unpacking->files++;
    if (unpacking->bucket)
        return bucket_put(unpacking->bucket, scratch, path, bytes);
    const char *whole_path = arena_printf(scratch, "%s/%s", unpacking->folder, path);
    struct span present;
    if (whole_path && file_read(scratch, whole_path, LARGEST_FILE, &present) == ST_OK && span_equal(present, bytes))
        return ST_OK;
    return folder_put_unsynced(scratch, unpacking->folder, path, bytes);
}

enum status pictures_unpack(const struct archive *archive, const struct settings *settings, int64_t *files)
{
    struct unpacking unpacking = { settings->pictures.folder, NULL, 0 };
    struct arena arena = arena_make(MIB);
    enum status st =
        settings->s3.url ? bucket_open(settings, &unpacking.bucket) : folder_probe(&arena, unpacking.folder);
    if (st == ST_OK)
        st = archive_each(archive, PREFIX, unpack_file, &unpacking);
    if (st == ST_OK && !unpacking.bucket)
        st = folder_sync(unpacking.folder);
    bucket_close(unpacking.bucket);
    arena_free(&arena);
    *files = unpacking.files;
    return st;
}

struct squaring {
    struct db *db;
    int64_t lost;
};

static enum status square_subfolder(void *context, struct arena *arena, const struct subfolder *subfolder)
{
    struct squaring *squaring = context;
    struct text_list strays = { 0 };
    enum status st =
        dump_square_pictures(squaring->db, arena, subfolder->name, subfolder->files, &squaring->lost, &strays);
    for (size_t i = 0; st == ST_OK && i < strays.count; i++) {
        const char *path = arena_printf(arena, "%s/%s", subfolder->name, strays.items[i]);
        st = path ? folder_delete(arena, subfolder->folder, path) : ST_NO_MEMORY;
    }
    return st;
}

enum status pictures_square(struct db *db, const char *folder, int64_t *lost)
{
    struct squaring squaring = { db, 0 };
    const enum status st = each_subfolder(folder, square_subfolder, &squaring);
    *lost = squaring.lost;
    return st;
}
