#include "jobs/thumbs/legwork.h"

#include "jobs/fetch/crawl.h"
#include "jobs/thumbs/custody.h"
#include "jobs/thumbs/verdict.h"

enum {
    FETCHES_PER_SITE = 4,
    USUAL_ANSWER_MS = 1000,
    COURTESY_MS = 25, /* we come this late for a turn, so that a poller that also waits for it goes first */
    LONGEST_LINE_MS =
        5000, /* beyond one delay. A longer wait is spent in the queue, which leaves room for other sites */
    LONGEST_WAIT_MS = 30000,
    CLAIM_POLL_MS = 100,
    CLAIM_PATIENCE_MS = 2000,
    CLAIM_SLACK_MS = 300000, /* for the wait for a turn, and for the replies ahead to be decoded */
};

static void send_back(struct hunt *hunt, int64_t seconds, bool is_awaited)
{
    hunt->is_awaited = is_awaited;
    hunt_end(hunt, TASK_POSTPONE, seconds);
}

static void end_with_picture(struct legwork *legwork, struct hunt *hunt, enum picture_fit fit)
{
    if (fit == PICTURE_MISSING) { /* deleted just now, so the next look will find the address unknown */
        hunt->state = HUNT_WAITING;
        return;
    }
    legwork->pictured += fit == PICTURE_ATTACHED;
    hunt->shows_old_picture = false;
    hunt_end(hunt, TASK_FORGET, 0);
}

static enum status end_claim(struct legwork *legwork, struct hunt *hunt, struct picture_finding finding)
{
    hunt->has_claim = false;
    return finding_record(legwork->db, &legwork->arena, hunt->key, finding);
}

static enum status record_and_follow(struct legwork *legwork, struct hunt *hunt, struct picture_finding finding)
{
    const enum status st = end_claim(legwork, hunt, finding);
    if (st == ST_OK)
        hunt_follow(hunt, finding);
    return st;
}

static enum status use_finding(struct legwork *legwork, struct hunt *hunt, struct picture_finding finding)
{
    enum status st = ST_OK;
    if (finding.kind == FINDING_PICTURE) {
        enum picture_fit fit = PICTURE_MISSING;
        st = picture_attach(legwork->db, &legwork->arena, &hunt->want, finding.detail, false, &fit);
        if (st == ST_OK)
            end_with_picture(legwork, hunt, fit);
    } else if (finding.kind != FINDING_CLAIMED) {
        hunt_follow(hunt, finding);
    } else if (clock_ms() - hunt->waiting_since_ms < CLAIM_PATIENCE_MS) {
        hunt->due_ms = clock_ms() + CLAIM_POLL_MS;
    } else {
        send_back(hunt, CLAIM_PATIENCE_MS / 1000, true);
    }
    return st;
}

static void wait_in_line(struct legwork *legwork, struct hunt *hunt, struct line *line)
{
    const int64_t now_ms = clock_ms();
    const int64_t delay_ms = legwork->settings->fetch.host_delay_ms;
    const int64_t turn_in_ms = line->turn_at_ms > now_ms ? line->turn_at_ms - now_ms : 0;
    const int64_t bearable_ms = delay_ms + LONGEST_LINE_MS;
    if (turn_in_ms + line->now.waiting * delay_ms > bearable_ms || now_ms - hunt->waiting_since_ms > LONGEST_WAIT_MS)
        send_back(hunt, line_book(line, now_ms, delay_ms), turn_in_ms <= bearable_ms);
    else
        line->now.waiting++;
}

void legwork_count(struct legwork *legwork, const struct hunt *hunt)
{
    if (hunt->state != HUNT_FETCHING && hunt->state != HUNT_FETCHING_ROBOTS)
        return;
    struct line_count *count = &lines_find(&legwork->lines, hunt->site)->now;
    count->fetching++;
    count->answer_due = count->answer_due || clock_ms() < hunt->due_ms;
    count->reading_robots = count->reading_robots || hunt->state == HUNT_FETCHING_ROBOTS;
}

static enum status ask_leave(struct legwork *legwork, const struct hunt *hunt, struct crawl_leave *out)
{
    const struct fetch_settings *fetch = &legwork->settings->fetch;
    if (hunt->stage == STAGE_PAGE)
        return crawl_ask(legwork->db, &legwork->arena, fetch, hunt->url, out);
    /* No publisher is asked for a picture that we could not keep. */
    enum status st = legwork->shelf_probed ? ST_OK : shelf_probe(&legwork->shelf, &legwork->arena);
    legwork->shelf_probed = st == ST_OK;
    *out = (struct crawl_leave){ .request = { .url = hunt->url, .accept = ACCEPT_PICTURE } };
    if (st == ST_OK)
        st = site_take_turn(legwork->db, &legwork->arena, hunt->site, fetch->host_delay_ms, &out->wait_ms);
    out->verdict = out->wait_ms ? CRAWL_WAIT : CRAWL_GO;
    return st;
}

static enum status take_turn(struct legwork *legwork, struct hunt *hunt, struct line *line)
{
    struct crawl_leave leave;
    const enum status st = ask_leave(legwork, hunt, &leave);
    if (st != ST_OK)
        return st;
    if (leave.verdict == CRAWL_WAIT) {
        line->turn_at_ms = clock_ms() + leave.wait_ms + COURTESY_MS;
        wait_in_line(legwork, hunt, line);
        return ST_OK;
    }
    if (leave.verdict == CRAWL_FORBIDDEN)
        return record_and_follow(legwork, hunt, verdict_of(&legwork->arena, FINDING_REFUSAL, leave.why));
    if (leave.verdict == CRAWL_UNREADABLE)
        return record_and_follow(legwork, hunt,
                                 (struct picture_finding){ FINDING_FAILURE, leave.why, leave.wait_ms / 1000 });
    hunt->state = leave.verdict == CRAWL_GO ? HUNT_FETCHING : HUNT_FETCHING_ROBOTS;
    hunt->due_ms = clock_ms() + USUAL_ANSWER_MS;
    legwork_count(legwork, hunt);
    return fetcher_start(legwork->fetcher, &leave.request, hunt);
}

static bool may_ask(const struct legwork *legwork, const struct hunt *hunt, const struct line *line)
{
    /* The delay is counted from the answer, so we wait for that, unless it is slow. */
    if (line->now.answer_due && legwork->settings->fetch.host_delay_ms)
        return false;
    if (line->now.reading_robots && hunt->stage == STAGE_PAGE)
        return false;
    return !line->now.waiting && line->now.fetching < FETCHES_PER_SITE && clock_ms() >= line->turn_at_ms &&
           fetcher_room(legwork->fetcher);
}

enum status legwork_advance(struct legwork *legwork, struct hunt *hunt)
{
    if (!hunt->has_claim) {
        struct picture_finding finding;
        const int64_t lease_ms = 2 * legwork->settings->fetch.timeout_ms + CLAIM_SLACK_MS;
        const enum status st = finding_claim(legwork->db, &legwork->arena, hunt->key, lease_ms, &finding);
        if (st != ST_NOT_FOUND)
            return st == ST_OK ? use_finding(legwork, hunt, finding) : st;
        hunt->has_claim = true;
    }
    struct line *line = lines_find(&legwork->lines, hunt->site);
    if (may_ask(legwork, hunt, line))
        return take_turn(legwork, hunt, line);
    wait_in_line(legwork, hunt, line);
    return ST_OK;
}

static void keep_fetching(void *fetcher)
{
    fetcher_drive(fetcher, 0); /* a failure will come again when the worker drives it */
}

static enum status receive_picture(struct legwork *legwork, struct hunt *hunt, const struct fetch_reply *reply)
{
    struct arena *arena = &legwork->arena;
    struct picture_finding error;
    if (verdict_on_error(arena, reply, &error))
        return record_and_follow(legwork, hunt, error);

    const int64_t max_pixels = legwork->settings->pictures.max_pixels;
    struct sandbox sandbox = render_sandbox(max_pixels);
    sandbox.meanwhile = keep_fetching;
    sandbox.context = legwork->fetcher;
    struct rendering picture;
    enum status st = render_picture(arena, &sandbox, max_pixels, reply->body, &picture);
    if (st != ST_OK)
        return record_and_follow(legwork, hunt, verdict_on_status(arena, st));

    enum picture_fit fit = PICTURE_MISSING;
    st = custody_keep(legwork->db, arena, &legwork->shelf, &hunt->want, &picture, &fit);
    if (st != ST_OK)
        return st;
    end_with_picture(legwork, hunt, fit);
    return end_claim(legwork, hunt, verdict_of(arena, FINDING_PICTURE, picture.name));
}

enum status legwork_receive(struct legwork *legwork, struct hunt *hunt, const struct fetch_reply *reply)
{
    const struct fetch_settings *fetch = &legwork->settings->fetch;
    if (reply->st == ST_FAILED) { /* no room to spool the body, which is not the picture's fault */
        log_warning("a download could not be kept", log_text("cause", reply->cause));
        send_back(hunt, MINUTE, false);
        return ST_OK;
    }
    if (reply->st == ST_DENIED) /* by the guard, which robots.txt has no say in */
        return record_and_follow(legwork, hunt, verdict_of(&legwork->arena, FINDING_REFUSAL, reply->cause));
    if (hunt->state == HUNT_FETCHING_ROBOTS) {
        hunt->state = HUNT_WAITING;
        hunt->waiting_since_ms = hunt->due_ms = clock_ms();
        return crawl_learn(legwork->db, &legwork->arena, fetch, hunt->url, reply);
    }
    const enum status st = crawl_rest(legwork->db, &legwork->arena, fetch, reply);
    if (st != ST_OK)
        return st;
    if (hunt->stage == STAGE_PAGE)
        return record_and_follow(legwork, hunt, verdict_on_page(&legwork->arena, reply, hunt->redirects > 0));
    return receive_picture(legwork, hunt, reply);
}

enum status legwork_wind_up(struct legwork *legwork, struct hunt *hunt)
{
    enum status st = hunt->has_claim ? end_claim(legwork, hunt, (struct picture_finding){ 0 }) : ST_OK;
    if (st == ST_OK && hunt->shows_old_picture && hunt->outcome.fate != TASK_POSTPONE)
        st = picture_attach(legwork->db, &legwork->arena, &hunt->want, NULL, false, &(enum picture_fit){ 0 });
    return st;
}
