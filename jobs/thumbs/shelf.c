#include "jobs/thumbs/shelf.h"

#include "jobs/thumbs/folder.h"

static const char *path_of(struct arena *arena, const char *name, enum thumbnail_size size)
{
    struct buf path = buf_in(arena);
    thumbnail_add_path(&path, name, size);
    return buf_text(&path);
}

static enum status make_ready(struct shelf *shelf)
{
    if (shelf->settings->s3.url)
        return shelf->bucket ? ST_OK : bucket_open(shelf->settings, &shelf->bucket);
    return shelf->settings->pictures.folder ? ST_OK
                                            : status_fail(ST_UNAVAILABLE, "neither pictures.folder nor s3.url is set");
}

static enum status note(struct shelf *shelf, enum status st)
{
    shelf->failed = st != ST_OK;
    return st;
}

enum status shelf_probe(struct shelf *shelf, struct arena *arena)
{
    enum status st = make_ready(shelf);
    if (st == ST_OK)
        st = shelf->bucket ? bucket_delete(shelf->bucket, arena, "00/absent")
                           : folder_probe(arena, shelf->settings->pictures.folder);
    return note(shelf, st);
}

enum status shelf_put(struct shelf *shelf, struct arena *arena, const struct rendering *picture)
{
    enum status st = make_ready(shelf);
    for (enum thumbnail_size size = 0; st == ST_OK && size < THUMBNAIL_SIZES; size++) {
        const char *path = path_of(arena, picture->name, size);
        if (!path)
            return arena_status(arena);
        st = shelf->bucket ? bucket_put(shelf->bucket, arena, path, picture->files[size])
                           : folder_put(arena, shelf->settings->pictures.folder, path, picture->files[size]);
    }
    return note(shelf, st);
}

enum status shelf_delete(struct shelf *shelf, struct arena *arena, const char *name)
{
    enum status st = make_ready(shelf);
    for (enum thumbnail_size size = 0; st == ST_OK && size < THUMBNAIL_SIZES; size++) {
        const char *path = path_of(arena, name, size);
        if (!path)
            return arena_status(arena);
        st = shelf->bucket ? bucket_delete(shelf->bucket, arena, path)
                           : folder_delete(arena, shelf->settings->pictures.folder, path);
    }
    return note(shelf, st);
}

void shelf_close(struct shelf *shelf)
{
    bucket_close(shelf->bucket);
    shelf->bucket = NULL;
}
