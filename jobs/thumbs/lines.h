/* lines.h - the line of hunts at each site, as one worker sees it. It spares the database questions whose answer is
 * known; the turn itself is always taken there. Two sites may share a slot, and then each makes the other forgotten. */
#ifndef TIDINGS_THUMBS_LINES_H
#define TIDINGS_THUMBS_LINES_H

#include <stdbool.h>
#include <stdint.h>

enum { LINE_SLOTS = 4096 };

struct line {
    uint64_t site;
    int64_t pass;
    struct line_count {
        int64_t fetching, waiting;
        bool answer_due; /* a request has only just gone out */
        bool reading_robots;
    } now; /* counted anew at each pass over the hunts */
    int64_t turn_at_ms;
    int64_t booked_until_ms; /* when the last task that was sent back to the queue returns */
};

struct lines {
    int64_t pass;
    struct line slots[LINE_SLOTS];
};

struct line *lines_find(struct lines *lines, const char *site);

/* The seconds for which to send a task back: so that a site's backlog returns in order, a task at each turn. */
int64_t line_book(struct line *line, int64_t now_ms, int64_t host_delay_ms);

#endif
