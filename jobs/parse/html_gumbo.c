/* The allocator is the only code of ours that gumbo calls while it works, so the limits are checked there. All that
 * gumbo holds is in the arena, so a longjmp() out of it loses nothing. */
#include "jobs/parse/html_gumbo.h"

#undef NDEBUG /* for the declaration of __assert_fail() */
#include <assert.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    PLACED_AFTER = 4, /* a node has its place in the tree by the time that this many more are made */
    SPARE_NODES = 2000,
    ALLOCATIONS_PER_CHECK = 4096,
    LEAST_CPU_MS = 1000,
    BYTES_PER_CPU_MS = 4096, /* an ordinary page is read several times as fast */
};

struct guard {
    struct arena *arena;
    GumboNode *nodes; /* every block of a node's size comes from here, though a few of them hold strings */
    size_t node_count, node_limit;
    size_t allocations;
    int64_t deadline;
    enum status status;
    jmp_buf escape;
};

static _Thread_local struct guard *active_guard;

static _Noreturn void give_up(struct guard *guard, enum status st)
{
    guard->status = st;
    longjmp(guard->escape, 1);
}

/* Takes the place of the C library's, which the distributions' gumbo calls. Anyone else's assertion still aborts. */
void __assert_fail(const char *assertion, const char *file, unsigned line, const char *function)
{
    if (active_guard)
        give_up(active_guard, status_fail(ST_INVALID, "markup so broken that the HTML parser gave up"));
    fprintf(stderr, "%s:%u: %s: assertion failed: %s\n", file, line, function, assertion);
    abort();
}

/* Unlike the wall clock, it does not run while a busy machine does other work. */
static int64_t cpu_ms(void)
{
    struct timespec now = { 0 };
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* What a string has in the place of a parent is no address in the pool, so it is never followed. */
static bool is_in_pool(const struct guard *guard, const GumboNode *node)
{
    const uintptr_t offset = (uintptr_t)node - (uintptr_t)guard->nodes;
    return offset < guard->node_count * sizeof *node && offset % sizeof *node == 0;
}

static bool is_too_deep(const struct guard *guard, const GumboNode *node)
{
    size_t depth = 0;
    for (; depth <= HTML_DEPTH_MAX && is_in_pool(guard, node->parent); node = node->parent)
        depth++;
    return depth > HTML_DEPTH_MAX;
}

static void *allocate_node(struct guard *guard)
{
    if (guard->node_count == guard->node_limit)
        give_up(guard, status_fail(ST_TOO_LARGE, "a page of more than %zu elements and texts", guard->node_limit));
    if (guard->node_count >= PLACED_AFTER && is_too_deep(guard, &guard->nodes[guard->node_count - PLACED_AFTER]))
        give_up(guard, status_fail(ST_TOO_LARGE, "a page with elements nested more than %d deep", HTML_DEPTH_MAX));
    return memset(&guard->nodes[guard->node_count++], 0, sizeof *guard->nodes);
}

static void *allocate(void *context, size_t size)
{
    struct guard *guard = context;
    if (++guard->allocations % ALLOCATIONS_PER_CHECK == 0 && cpu_ms() > guard->deadline)
        give_up(guard, status_fail(ST_TOO_LARGE, "a page that takes too long to parse"));
    void *block = size == sizeof(GumboNode) ? allocate_node(guard) : arena_alloc(guard->arena, size);
    if (!block)
        give_up(guard,
                status_fail(ST_TOO_LARGE, "a page that takes more than %zu MiB to parse", guard->arena->limit / MIB));
    return block;
}

static void keep(void *context, void *block)
{
    (void)context;
    (void)block;
}

static const GumboOutput *parse(struct guard *guard, struct span text)
{
    GumboOptions options = kGumboDefaultOptions;
    options.allocator = allocate;
    options.deallocator = keep;
    options.userdata = guard;
    options.max_errors = 0; /* each would copy the stack of open elements */
    if (setjmp(guard->escape))
        return NULL;
    return gumbo_parse_with_options(&options, text.data, text.len);
}

enum status html_gumbo_parse(struct arena *arena, struct span text, struct html_gumbo *out)
{
    /* Only copies of unclosed elements could make more nodes than there are bytes. */
    const size_t node_limit = text.len + SPARE_NODES < HTML_NODES_MAX ? text.len + SPARE_NODES : HTML_NODES_MAX;
    struct guard guard = {
        .arena = arena,
        /* Not zeroed, so only the part that is used takes up memory. A block this large is its own, and aligned. */
        .nodes = (GumboNode *)(void *)arena_bytes(arena, node_limit * sizeof(GumboNode)),
        .node_limit = node_limit,
        .deadline = cpu_ms() + LEAST_CPU_MS + (int64_t)(text.len / BYTES_PER_CPU_MS),
    };
    if (!guard.nodes)
        return arena_status(arena);
    active_guard = &guard;
    const GumboOutput *output = parse(&guard, text);
    active_guard = NULL;
    *out = (struct html_gumbo){ output ? output->document : NULL, guard.node_count };
    return guard.status;
}
