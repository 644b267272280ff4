/* thumbs_render FOLDER FILE... - makes each file's thumbnails as the job does, a child process for each, and writes
 * them to FOLDER as NAME-150x100.jpg and so on. Prints the reason for each file that gives none. */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "app/core/file.h"
#include "jobs/thumbs/render.h"

static enum status save(const char *path, struct span bytes)
{
    const int fd = path ? open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644) : -1;
    if (fd < 0)
        return status_fail(ST_FAILED, "cannot write to the folder");
    const enum status st = file_write_all(fd, bytes);
    close(fd);
    return st;
}

static enum status render_file(struct arena *arena, const char *folder, const char *path)
{
    struct settings settings;
    struct span file;
    struct rendering rendering;
    enum status st = settings_defaults(arena, &settings);
    if (st == ST_OK)
        st = file_read(arena, path, (size_t)settings.fetch.max_bytes, &file);
    if (st != ST_OK)
        return st;
    const struct sandbox sandbox = render_sandbox(settings.pictures.max_pixels);
    st = render_picture(arena, &sandbox, settings.pictures.max_pixels, file, &rendering);
    for (size_t size = 0; st == ST_OK && size < THUMBNAIL_SIZES; size++)
        st = save(arena_printf(arena, "%s/%s%s", folder, basename(path), thumbnail_shapes[size].ending),
                  rendering.files[size]);
    return st;
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: thumbs_render FOLDER FILE...\n", stderr);
        return 2;
    }
    struct arena arena = arena_make(256 * MIB);
    bool failed = false;
    for (int i = 2; i < argc; i++) {
        arena_reset(&arena);
        const enum status st = render_file(&arena, argv[1], argv[i]);
        if (st != ST_OK)
            printf("%s: %s\n", basename(argv[i]), status_cause(st));
        failed = failed || st != ST_OK;
    }
    arena_free(&arena);
    return failed;
}
