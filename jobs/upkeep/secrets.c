#include "jobs/upkeep/secrets.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "app/core/file.h"
#include "app/core/ini.h"
#include "app/core/setting.h"
#include "jobs/upkeep/manifest.h"
#include "jobs/upkeep/settings_text.h"

#define MEMBER "secrets.conf"
#define LARGEST_FILE MIB
#define AT(field) offsetof(struct settings, field)

static const struct secret {
    const char *name;
    size_t offset;
    bool is_list;
} secrets[] = {
    { "likes.secret", AT(likes.secret), false },     { "likes.metrics_key", AT(likes.metrics_key), false },
    { "metrics.key", AT(metrics.key), false },       { "push.private_key", AT(push.private_key), false },
    { "gateway.secret", AT(gateway.secret), false }, { "mail.sendgrid_key", AT(mail.sendgrid_key), false },
    { "limits.keys", AT(limits.keys), true },
};

static const struct kept_file {
    const char *name;
    size_t offset; /* of its path */
} kept_files[] = { { "tidings.conf", AT(path) }, { "fcm-key.json", AT(fcm.key_file) } };

static const char *text_at(const struct settings *settings, size_t offset)
{
    return *(const char *const *)((const char *)settings + offset);
}

/* NULL if it is not set. */
static const char *value_of(struct arena *arena, const struct settings *settings, const struct secret *secret)
{
    if (!secret->is_list)
        return text_at(settings, secret->offset);
    struct buf words = buf_in(arena);
    setting_show(&(struct setting){ .type = SETTING_WORDS }, (const char *)settings + secret->offset, &words);
    return words.len ? buf_text(&words) : NULL;
}

enum status secrets_add(struct archive_writer *writer, struct arena *arena, const struct settings *settings)
{
    struct buf text = buf_in(arena);
    enum status st = ST_OK;
    for (size_t i = 0; st == ST_OK && i < COUNT_OF(secrets); i++) {
        const char *value = value_of(arena, settings, &secrets[i]);
        st = value ? settings_text_add(&text, secrets[i].name, value) : arena_status(arena);
    }
    if (st == ST_OK)
        st = archive_add(writer, MEMBER, buf_span(&text));
    for (size_t i = 0; st == ST_OK && i < COUNT_OF(kept_files); i++) {
        const char *path = text_at(settings, kept_files[i].offset);
        struct span bytes;
        if (path && (st = file_read(arena, path, LARGEST_FILE, &bytes)) == ST_OK)
            st = archive_add(writer, arena_printf(arena, MEMBER_SETTINGS "%s", kept_files[i].name), bytes);
    }
    return st;
}

struct exchange {
    struct arena *arena;
    const struct settings *settings;
    bool with_likes;
    const char *wanted[COUNT_OF(secrets)]; /* where the backup's differs from ours */
    size_t count;
    bool *retired; /* by the number of a line in our file */
};

/* As settings are matched: in any letter case, and with any mark between the words. */
static bool is_spelling_of(struct span written, const char *name)
{
    for (size_t i = 0; i < written.len && name[i]; i++)
        if (ascii_is_alnum(name[i]) ? ascii_lower(written.data[i]) != name[i] : ascii_is_alnum(written.data[i]))
            return false;
    return written.len == strlen(name);
}

/* COUNT_OF(secrets) if it is none. */
static size_t secret_in(struct arena *arena, const struct ini_entry *entry)
{
    const struct span full = span_of(arena_printf(arena, "%.*s.%.*s", SPAN_ARG(entry->section), SPAN_ARG(entry->key)));
    size_t at = 0;
    while (at < COUNT_OF(secrets) && !is_spelling_of(full, secrets[at].name) &&
           !is_spelling_of(entry->key, secrets[at].name))
        at++;
    return at;
}

static enum status note_wanted(void *context, const struct ini_entry *entry)
{
    struct exchange *exchange = context;
    const size_t at = secret_in(exchange->arena, entry);
    const char *value = span_dup(exchange->arena, entry->value);
    if (!exchange->with_likes && span_starts(entry->key, "likes."))
        return ST_OK;
    if (at < COUNT_OF(secrets) && !text_equal(value, value_of(exchange->arena, exchange->settings, &secrets[at]))) {
        exchange->wanted[at] = value;
        exchange->count++;
    }
    return arena_status(exchange->arena);
}

static enum status note_retired(void *context, const struct ini_entry *entry)
{
    const struct exchange *exchange = context;
    const size_t at = secret_in(exchange->arena, entry);
    if (at < COUNT_OF(secrets) && exchange->wanted[at]) {
        int line = entry->line;
        exchange->retired[line] = true;
        for (size_t i = 0; i < entry->value.len; i++) /* a list may go on */
            exchange->retired[line += entry->value.data[i] == '\n'] = true;
    }
    return arena_status(exchange->arena);
}

static enum status rewrite(struct exchange *exchange, const char *path, struct buf *out)
{
    struct span text;
    enum status st = file_read(exchange->arena, path, LARGEST_FILE, &text);
    if (st == ST_OK)
        st = file_decode_text(exchange->arena, text, &text);
    if (st != ST_OK)
        return st;
    exchange->retired = arena_alloc_array(exchange->arena, text.len + 2, sizeof *exchange->retired);
    st = exchange->retired ? ini_read(path, text, note_retired, exchange) : ST_NO_MEMORY;
    for (size_t number = 1; st == ST_OK && text.len; number++) {
        const struct span line = span_cut(&text, "\n");
        buf_printf(out, "%s%.*s\n", exchange->retired[number] ? "# before a restore: " : "", SPAN_ARG(line));
    }
    buf_add_text(out, "\n# Restored from a backup.\n");
    for (size_t i = 0; st == ST_OK && i < COUNT_OF(secrets); i++)
        if (exchange->wanted[i])
            st = settings_text_add(out, secrets[i].name, exchange->wanted[i]);
    return st;
}

static enum status confirm_in_force(const struct exchange *exchange, const char *path)
{
    struct settings after;
    const enum status st = settings_load(exchange->arena, path, &after);
    for (size_t i = 0; st == ST_OK && i < COUNT_OF(secrets); i++)
        if (exchange->wanted[i] && !text_equal(exchange->wanted[i], value_of(exchange->arena, &after, &secrets[i])))
            return status_fail(ST_FAILED, "a TIDINGS_ variable overrides %s; unset it", secrets[i].name);
    return st;
}

static enum status draft_settings(struct exchange *exchange, struct draft *out)
{
    char real[PATH_MAX];
    struct stat file;
    if (!exchange->settings->path || !realpath(exchange->settings->path, real) || stat(real, &file) != 0 ||
        !S_ISREG(file.st_mode))
        return status_fail(ST_FAILED, "there is no settings file to put them in; name one with --config");
    struct buf text = buf_in(exchange->arena);
    enum status st = rewrite(exchange, real, &text);
    if (st == ST_OK)
        st = draft_open(exchange->arena, arena_strdup(exchange->arena, real), out);
    if (st == ST_OK)
        st = draft_write(out, buf_span(&text));
    if (st == ST_OK)
        st = draft_set_access(out, file.st_uid, file.st_gid, file.st_mode & ACCESSPERMS);
    return st == ST_OK ? confirm_in_force(exchange, out->partial) : st;
}

enum status secrets_draft(const struct archive *archive, struct arena *arena, const struct settings *settings,
                          bool with_likes, struct draft *out)
{
    struct exchange exchange = { .arena = arena, .settings = settings, .with_likes = with_likes };
    struct span text;
    enum status st = archive_get(archive, arena, MEMBER, &text);
    if (st == ST_OK)
        st = ini_read(MEMBER, text, note_wanted, &exchange);
    if (st != ST_OK || !exchange.count)
        return st;
    st = draft_settings(&exchange, out);
    return st == ST_OK ? ST_OK : status_wrap(st, "the backup's secrets differ from this site's");
}

static enum status write_private(struct arena *arena, const char *path, struct span bytes)
{
    struct draft draft;
    enum status st = draft_open(arena, path, &draft);
    if (st == ST_OK)
        st = draft_write(&draft, bytes);
    if (st == ST_OK)
        st = draft_publish(&draft, true);
    draft_close(&draft);
    return st;
}

enum status secrets_unpack_files(const struct archive *archive, struct arena *arena, const struct settings *settings,
                                 struct buf *out)
{
    enum status st = ST_OK;
    for (size_t i = 0; st == ST_OK && settings->path && i < COUNT_OF(kept_files); i++) {
        const char *name = kept_files[i].name;
        const char *in_use = text_at(settings, kept_files[i].offset);
        struct span theirs;
        struct span ours;
        st = archive_get(archive, arena, arena_printf(arena, MEMBER_SETTINGS "%s", name), &theirs);
        if (st != ST_OK || !theirs.data ||
            (in_use && file_read(arena, in_use, LARGEST_FILE, &ours) == ST_OK && span_equal(ours, theirs)))
            continue;
        const char *path = arena_printf(arena, "%s/%s.from-backup", folder_of(arena, settings->path), name);
        st = path ? write_private(arena, path, theirs) : ST_NO_MEMORY;
        if (st == ST_OK)
            buf_printf(out, "%s%s", out->len ? ", " : "", path);
    }
    return st;
}
