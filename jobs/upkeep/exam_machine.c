/* The checks of this machine's files and disks. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/core/disk.h"
#include "app/store/dump.h"
#include "jobs/thumbs/libgd.h"
#include "jobs/thumbs/shelf.h"
#include "jobs/upkeep/databases.h"
#include "jobs/upkeep/draft.h"
#include "jobs/upkeep/exam.h"

enum { FULL_PERCENT = 99 };

/* By the effective user, who is the site's. 0 or an errno. */
static int hindrance(const char *path, int wanted)
{
    return faccessat(AT_FDCWD, path, wanted, AT_EACCESS) == 0 ? 0 : errno;
}

void exam_settings(const struct exam *exam)
{
    const char *path = exam->settings->path;
    struct stat file;
    const int error = path ? hindrance(path, R_OK) : 0;
    if (!path && !exam->settings->database.url)
        exam_fail(exam, "settings", "run `tidings init`, or name the file with --config or TIDINGS_CONF",
                  "there is no settings file");
    else if (!path)
        exam_pass(exam, "settings", "from variables alone");
    else if (error)
        exam_fail(exam, "settings", "let the site's user read the file, and enter the folders above it",
                  "the site cannot read %s: %s", path, strerror(error));
    else if (stat(path, &file) == 0 && S_ISREG(file.st_mode) && (file.st_mode & (S_IROTH | S_IWOTH)))
        exam_fail(exam, "settings", arena_printf(exam->arena, "chmod o-rw %s", path),
                  "%s holds secrets, and is open to every user", path);
    else
        exam_pass(exam, "settings", "%s", path);
}

static bool expects_pictures(const struct exam *exam)
{
    struct database database;
    const bool expects = database_open(exam->settings, &schema_news, &database) != ST_OK ||
                         dump_expects_pictures(database.db, exam->arena);
    db_close(database.db);
    return expects;
}

static void check_pictures(const struct exam *exam)
{
    const struct settings *settings = exam->settings;
    const char *place = settings->s3.url ? settings->s3.url : settings->pictures.folder;
    const int error = settings->s3.url ? 0 : hindrance(place, F_OK);
    if (error && expects_pictures(exam)) { /* or else the probe makes it, as the first picture would */
        exam_fail(exam, "folders.pictures", "mount it, or make it with `tidings init`, or correct pictures.folder",
                  "%s: %s", place, strerror(error));
        return;
    }
    struct shelf shelf = { .settings = settings };
    const enum status st = shelf_probe(&shelf, exam->arena);
    if (st == ST_OK)
        exam_pass(exam, "folders.pictures", "%s can be written", place);
    else
        exam_fail(exam, "folders.pictures",
                  settings->s3.url ? "correct s3.url, s3.region and the keys, which must allow putting and deleting"
                                   : "give the folder to the user that the jobs run as, and see that its disk has room",
                  "%s", status_cause(st));
    shelf_close(&shelf);
}

/* One that is not there yet will be made. */
static int hindrance_to_writing(struct arena *arena, const char *path)
{
    const int error = hindrance(path, W_OK);
    return error == ENOENT ? hindrance(folder_of(arena, path), W_OK | X_OK) : error;
}

void exam_folders(const struct exam *exam)
{
    const struct settings *settings = exam->settings;
    const struct {
        const char *setting, *path;
        bool written;
    } files[] = {
        { "log.file", settings->log.file, true },
        { "likes.log_file", settings->likes.log_file, true },
        { "web.shared_file", settings->web.shared_file, true },
        { "web.country_database", settings->web.country_database, false },
        { "fetch.ca_file", settings->fetch.ca_file, false },
        { "fcm.key_file", settings->fcm.key_file, false },
    };
    check_pictures(exam);
    const enum status st = libgd_load();
    if (st != ST_OK)
        exam_fail(exam, "pictures", "install libgd, which on Debian is libgd3", "%s", status_cause(st));
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *path = files[i].path;
        if (!path)
            continue;
        const int error = files[i].written ? hindrance_to_writing(exam->arena, path) : hindrance(path, R_OK);
        const char *verb = files[i].written ? "write" : "read";
        if (error)
            exam_fail(exam, "folders.files",
                      arena_printf(exam->arena, "let the site's user %s it, or correct %s", verb, files[i].setting),
                      "cannot %s %s: %s", verb, path, strerror(error));
    }
}

void exam_disks(const struct exam *exam)
{
    static const char mend[] = "free some room, or lower pictures.budget or retention.articles and run `tidings prune`";
    const struct disk_list disks = disk_survey(exam->arena, exam->settings);
    if (!disks.count)
        exam_skip(exam, "disks", "none of the site's folders is on this machine");
    for (const struct disk *disk = disks.items; disk < disks.items + disks.count; disk++) {
        if (disk->error) {
            exam_fail(exam, "disks", "mount it, or correct watch.disks", "%s: %s", disk->path, strerror(disk->error));
            continue;
        }
        const int64_t used = disk_percent_used(disk);
        const int64_t too_much = exam->settings->watch.disk_percent;
        const enum finding_state state = too_much && used >= too_much ? FINDING_WARNING : FINDING_OK;
        const bool is_full = used >= FULL_PERCENT && disk->free < 1024 * MIB;
        exam_report(exam, "disks", is_full ? FINDING_FAILED : state, is_full || state != FINDING_OK ? mend : NULL,
                    "the disk of %s is %" PRId64 "%% full, with %.1f GB free", disk->path, used,
                    (double)disk->free / (1024.0 * (double)MIB));
    }
}
