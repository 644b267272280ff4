/* The checks of the web server, made from outside: by what site.url answers. */
#include <stdlib.h>
#include <unistd.h>

#include "app/core/crypto.h"
#include "app/core/encoding.h"
#include "app/core/file.h"
#include "app/core/url.h"
#include "jobs/thumbs/shelf.h"
#include "jobs/upkeep/caller.h"
#include "jobs/upkeep/exam.h"

#define FALSE_KEY "Authorization: Bearer doctor"
#define MEND_AUTHORIZATION "with Apache, set CGIPassAuth On, as the shipped configurations do; a proxy must pass it too"

enum { TOLERATED_SKEW = 5, DEEPEST_GUESS = 3 };

struct page {
    const char *url;
    enum status st;
    struct caller_answer answer;
    const char *outcome; /* "answers 404", or why it does not */
};

static struct page ask(const struct exam *exam, const char *base, const char *path, const char *header)
{
    struct page page = { .url = arena_printf(exam->arena, "%s%s", base, path) };
    page.st = caller_get(exam->arena, exam->settings, page.url, header, &page.answer);
    if (page.st != ST_OK)
        page.outcome = arena_printf(exam->arena, "gives no answer: %s", status_cause(page.st));
    else if (page.answer.location)
        page.outcome = arena_printf(exam->arena, "redirects to %s", page.answer.location);
    else
        page.outcome = arena_printf(exam->arena, "answers %ld", page.answer.code);
    return page;
}

static bool has(const struct page *page, long code, const char *words)
{
    return page->answer.code == code && words && span_find(page->answer.body, words);
}

static bool is_our_problem(const struct page *page, long code)
{
    return span_starts(page->answer.type, "application/problem+json") && page->answer.code == code;
}

static const char *mend_for(const struct page *page)
{
    const long code = page->answer.code;
    if (page->st == ST_INVALID)
        return "renew the certificate, or get one for this name";
    if (page->st != ST_OK)
        return "start the web server, and see that the address leads to it";
    if (page->answer.location)
        return "put the address that readers end up at in the settings";
    if (is_our_problem(page, 404))
        return "the program that answers has another sub-path: give it these settings and reload it, and let no proxy "
               "take the sub-path off";
    if (is_our_problem(page, 503) || has(page, 200, "degraded"))
        return "the program runs but cannot use its database or its settings; its log says why";
    if (code >= 500)
        return "start the program, and see that the web server may open its socket or run it; the server's log says "
               "why";
    return "have the web server pass this address to the program, with one of the shipped configurations";
}

static bool check_program(const struct exam *exam, const char *check, const struct page *ready)
{
    if (has(ready, 200, "\"status\":\"ok\""))
        return true;
    if (ready->st == ST_DENIED)
        exam_skip(exam, check, "%s was not asked, as fetch.public is off", ready->url);
    else
        exam_fail(exam, check, mend_for(ready), "%s %s%s", ready->url, ready->outcome,
                  ready->answer.code == 200 ? ", but not that it is ready" : "");
    return false;
}

static bool is_local(struct span host)
{
    return span_is(host, "localhost") || span_ends_fold(host, ".localhost") || span_starts(host, "127.") ||
           span_is(host, "[::1]");
}

static void check_address(const struct exam *exam, const struct page *ready)
{
    const char *site = exam->settings->site.url;
    const struct url url = url_split(span_of(site));
    const struct page robots = ask(exam, site, "/robots.txt", NULL);
    const int64_t skew = ready->answer.clock_ahead;
    /* An operator may serve a robots.txt of their own, but then it does not hide /for-you. */
    if (has(&robots, 200, "/for-you") && !has(&robots, 200, arena_printf(exam->arena, " %s/sitemap.xml", site)))
        exam_fail(exam, "web.site", "give the web program these settings, and reload it",
                  "%s answers, but its links are made from another site.url", site);
    else if (llabs(skew) > TOLERATED_SKEW)
        exam_fail(exam, "web.site", "keep every machine's clock right with NTP",
                  "the web server's clock is %lld s %s this machine's", llabs(skew), skew > 0 ? "ahead of" : "behind");
    else if (span_is(url.scheme, "http") && !is_local(url.host))
        exam_warn(exam, "web.site", "set up TLS, and start site.url with https://",
                  "%s is ready, but passwords travel in the clear and browsers refuse it Web Push", site);
    else
        exam_pass(exam, "web.site", "%s is ready", site);
}

static void check_assets(const struct exam *exam)
{
    static const struct {
        const char *path, *type;
    } assets[] = { { "/assets/site.css", "text/css" }, { "/assets/site.js", "javascript" } };
    for (size_t i = 0; i < COUNT_OF(assets); i++) {
        const struct page page = ask(exam, exam->settings->site.url, assets[i].path, NULL);
        if (page.answer.code != 200) {
            exam_fail(exam, "web.assets", "have the web server serve www/assets at assets/ below site.url", "%s %s",
                      page.url, page.outcome);
            return;
        }
        if (!span_find_fold(page.answer.type, assets[i].type)) {
            exam_fail(exam, "web.assets", "have the web server serve that file, as text/css or text/javascript",
                      "%s comes as \"%.*s\", which browsers refuse", page.url, SPAN_ARG(page.answer.type));
            return;
        }
    }
    exam_pass(exam, "web.assets", "styles and scripts are served");
}

/* With a picture made for the purpose, so that a new site can be checked and no cache can answer. */
static void check_pictures(const struct exam *exam)
{
    struct fingerprint chance;
    random_fill(chance.bytes, sizeof chance.bytes);
    chance.bytes[0] = 0; /* which leaves only one subfolder behind */
    struct buf name = buf_in(exam->arena);
    hex_add(&name, DIGEST_SPAN(chance));
    const struct span content = buf_span(&name);
    const struct rendering trial = { buf_text(&name), { content, content, content } };
    struct shelf shelf = { .settings = exam->settings };
    const bool has_place = exam->settings->s3.url || access(exam->settings->pictures.folder, F_OK) == 0;
    if (!trial.name || !has_place || shelf_put(&shelf, exam->arena, &trial) != ST_OK) {
        exam_skip(exam, "web.pictures", "no picture can be stored to try them with");
    } else {
        const char *url = thumbnail_url(exam->arena, exam->settings, trial.name, THUMBNAIL_SMALL);
        const struct page page = ask(exam, span_of(url).data, "", NULL);
        if (has(&page, 200, trial.name))
            exam_pass(exam, "web.pictures", "a new picture is served");
        else if (page.st == ST_DENIED)
            exam_skip(exam, "web.pictures", "pictures.url was not asked, as fetch.public is off");
        else
            exam_fail(exam, "web.pictures",
                      exam->settings->s3.url
                          ? "let anyone read the bucket, and put its public address in pictures.url"
                          : "have the web server serve pictures.folder there, and let it enter the folders above",
                      "a picture was stored, but %s %s%s", page.url, page.outcome,
                      page.answer.code == 200 ? " with something else" : "");
    }
    if (trial.name && has_place)
        shelf_delete(&shelf, exam->arena, trial.name);
    shelf_close(&shelf);
}

static void check_authorization(const struct exam *exam)
{
    const struct page page = ask(exam, exam->settings->site.url, "/api/sources", FALSE_KEY);
    if (has(&page, 401, "that API key"))
        exam_pass(exam, "web.authorization", "the Authorization header reaches the program");
    else if (is_our_problem(&page, 401))
        exam_fail(exam, "web.authorization", MEND_AUTHORIZATION,
                  "the Authorization header is dropped, so API keys and webhooks' secrets do not work");
    else
        exam_warn(exam, "web.authorization", "if the operator's API should be public, pass api/ to the program",
                  "it cannot be tried: %s %s", page.url, page.outcome);
}

/* Asks for it where it would be if any of the nearest folders above it were served, at site.url or at the root. */
static void check_settings_hidden(const struct exam *exam)
{
    const char *path = exam->settings->path;
    const char *site = exam->settings->site.url;
    struct span secret = { 0 };
    if (!path || file_read(exam->arena, path, MIB, &secret) != ST_OK || !secret.len) {
        exam_skip(exam, "web.settings", "there is no settings file to look for");
        return;
    }
    const char *bases[] = { site, arena_copy(exam->arena, site, strlen(site) - url_split(span_of(site)).path.len) };
    const char *tail = "";
    struct span above = span_of(path);
    for (int depth = 0; depth < DEEPEST_GUESS && above.len && tail; depth++) {
        const char *slash = memrchr(above.data, '/', above.len);
        struct buf longer = buf_in(exam->arena);
        buf_add_char(&longer, '/');
        url_add_encoded(&longer, span_skip(above, slash ? (size_t)(slash + 1 - above.data) : 0));
        buf_add_text(&longer, tail);
        tail = buf_text(&longer);
        above.len = slash ? (size_t)(slash - above.data) : 0;
        for (size_t i = 0; tail && bases[1] && i < (text_equal(bases[0], bases[1]) ? 1U : 2U); i++) {
            const struct page page = ask(exam, bases[i], tail, NULL);
            if (span_equal(page.answer.body, secret)) {
                exam_fail(exam, "web.settings",
                          "move it out of the web server's folders, then change every password and secret in it",
                          "anyone can read the settings at %s", page.url);
                return;
            }
        }
    }
    exam_pass(exam, "web.settings", "the settings file is not served");
}

static void check_likes(const struct exam *exam)
{
    const char *service = exam->settings->likes.url;
    if (!service) {
        exam_skip(exam, "web.likes", "likes.url is not set, so pages have no Like button");
        return;
    }
    const struct page ready = ask(exam, service, "/readyz", NULL);
    if (is_our_problem(&ready, 404)) {
        exam_fail(exam, "web.likes", "have the web server pass likes.url to tidings-likes.fcgi, and reload that",
                  "%s is answered by the news site, or by a Like service with another likes.url", ready.url);
        return;
    }
    if (!check_program(exam, "web.likes", &ready))
        return;
    const struct page page = ask(exam, service, "/graphql?query=%7Bviewer%7Bid%7D%7D", FALSE_KEY);
    if (page.answer.code == 401)
        exam_pass(exam, "web.likes", "%s is ready", service);
    else if (has(&page, 200, "viewer"))
        exam_fail(exam, "web.likes", MEND_AUTHORIZATION, "the Authorization header is dropped, so nobody can vote");
    else
        exam_fail(exam, "web.likes", mend_for(&page), "%s %s", page.url, page.outcome);
}

void exam_web(const struct exam *exam)
{
    const struct page ready = ask(exam, exam->settings->site.url, "/readyz", NULL);
    const bool is_ready = check_program(exam, "web.site", &ready);
    if (is_ready) {
        check_address(exam, &ready);
        check_authorization(exam);
    }
    if (ready.st != ST_OK || ready.answer.location)
        return; /* all else would fail for the same reason */
    check_assets(exam);
    check_pictures(exam);
    check_settings_hidden(exam);
    check_likes(exam);
}
