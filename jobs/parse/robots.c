/* The rules are kept as lines of ASCII: "+" to allow or "-" to disallow, then the pattern in one spelling. Packed, a
 * line with the delay comes first. */
#include "jobs/parse/robots.h"

#include "app/core/scan.h"
#include "app/core/url.h"
#include "jobs/parse/charset.h"

enum { ESCAPE_LEN = 3 };

/* What the groups for one agent ask, merged. */
struct wishes {
    struct buf rules;
    int delay;
    bool is_named;   /* by any group */
    bool is_current; /* by the group being read */
    bool disallows;
};

struct reading {
    struct span agent;
    struct wishes ours, anyones;
    bool in_agents; /* the group has had no rule yet, so a further User-agent joins it */
};

/* Gives patterns and paths one spelling. A "*" or "$" that stands for itself is escaped, as in RFC 9309, 2.2.3. */
static void add_canonical(struct buf *out, struct span text, bool is_pattern)
{
    static const char digits[] = "0123456789ABCDEF";
    for (size_t i = 0; i < text.len; i++) {
        char c = text.data[i];
        const int high = c == '%' ? ascii_hex_value(scan_at(text, i + 1)) : -1;
        const int low = high >= 0 ? ascii_hex_value(scan_at(text, i + 2)) : -1;
        bool is_plain = c > ' ' && c < '\x7F' && !strchr("*$%\"<>\\^`{|}", c);
        if (low >= 0) {
            c = (char)(16 * high + low);
            is_plain = url_is_unreserved(c);
            i += 2;
        } else if (is_pattern && (c == '*' || (c == '$' && i + 1 == text.len))) {
            is_plain = true;
        }
        const char escape[ESCAPE_LEN] = { '%', digits[(unsigned char)c >> 4], digits[c & 15] };
        buf_add(out, is_plain ? &c : escape, is_plain ? 1 : ESCAPE_LEN);
    }
}

static bool is_in_token(char c)
{
    return ascii_is_alnum(c) || c == '-' || c == '_';
}

static void read_agent(struct reading *reading, struct span value)
{
    if (!reading->in_agents)
        reading->ours.is_current = reading->anyones.is_current = false;
    reading->in_agents = true;
    if (span_is(span_cut(&(struct span){ value.data, value.len }, " \t"), "*"))
        reading->anyones.is_current = reading->anyones.is_named = true;
    else if (scan_same_fold(scan_while(&value, is_in_token), reading->agent))
        reading->ours.is_current = reading->ours.is_named = true;
}

static void add_rule(struct wishes *wishes, bool allows, struct span pattern)
{
    if (!wishes->is_current || (scan_at(pattern, 0) != '/' && scan_at(pattern, 0) != '*'))
        return;
    wishes->disallows = wishes->disallows || !allows;
    buf_add_char(&wishes->rules, allows ? '+' : '-');
    add_canonical(&wishes->rules, pattern, true);
    buf_add_char(&wishes->rules, '\n');
}

/* "10", "0.5" or "10 seconds", rounded up. */
static int seconds_of(struct span text)
{
    const struct span whole = scan_while(&text, ascii_is_digit);
    int64_t seconds = 0;
    if (whole.len && !span_to_int(whole, 0, ROBOTS_DELAY_MAX - 1, &seconds))
        return ROBOTS_DELAY_MAX;
    if (!scan_char(&text, '.'))
        return (int)seconds;
    while (scan_char(&text, '0'))
        continue;
    return (int)seconds + ascii_is_digit(scan_at(text, 0));
}

static void add_delay(struct wishes *wishes, int seconds)
{
    if (wishes->is_current && seconds > wishes->delay)
        wishes->delay = seconds;
}

static void read_line(struct reading *reading, struct span line)
{
    static const char *const agent_names[] = { "user-agent", "useragent", "user agent" };
    static const char *const disallow_names[] = { "disallow", "dissallow", "disalow", "dissalow" };
    struct span value = span_trim(span_cut(&line, "#"));
    const struct span name = span_trim(span_cut(&value, span_find(value, ":") ? ":" : " \t"));
    value = span_trim(value);

    const bool allows = span_is_fold(name, "allow");
    if (SPAN_IN(name, agent_names)) {
        read_agent(reading, value);
    } else if (allows || SPAN_IN(name, disallow_names)) {
        reading->in_agents = false;
        add_rule(&reading->ours, allows, value);
        add_rule(&reading->anyones, allows, value);
    } else if (span_is_fold(name, "crawl-delay")) {
        reading->in_agents = false;
        add_delay(&reading->ours, seconds_of(value));
        add_delay(&reading->anyones, seconds_of(value));
    }
}

static bool is_in_line(char c)
{
    return c != '\n' && c != '\r';
}

enum status robots_parse(struct arena *arena, struct span body, const char *agent, struct robots *out)
{
    *out = (struct robots){ 0 };
    const bool is_cut = body.len > ROBOTS_MAX_BYTES;
    body = scan_head(body, ROBOTS_MAX_BYTES);
    /* Any other file is left as bytes, since that is how paths are compared. */
    const bool is_utf16 = span_starts(body, "\xFF\xFE") || span_starts(body, "\xFE\xFF");
    enum status st = is_utf16 ? charset_decode(arena, body, NULL, &body) : ST_OK;
    if (st != ST_OK)
        return st;
    if (span_starts(body, "\xEF\xBB\xBF"))
        scan_take(&body, 3);
    /* Half a rule would match more than its writer meant. */
    while (is_cut && body.len && is_in_line(body.data[body.len - 1]))
        body.len--;

    struct reading reading = {
        .agent = span_of(agent),
        .ours.rules = buf_on_heap(SIZE_MAX),
        .anyones.rules = buf_on_heap(SIZE_MAX),
    };
    for (; body.len; scan_take(&body, 1))
        read_line(&reading, scan_while(&body, is_in_line));
    const struct wishes *wishes = reading.ours.is_named ? &reading.ours : &reading.anyones;
    *out = (struct robots){ wishes->disallows ? span_dup(arena, buf_span(&wishes->rules)) : NULL, wishes->delay };
    st = buf_status(&wishes->rules);
    buf_free(&reading.ours.rules);
    buf_free(&reading.anyones.rules);
    return st == ST_OK ? arena_status(arena) : st;
}

/* Each piece between wildcards takes its first occurrence, which leaves the most for the others: nothing is retried. */
static bool matches(struct span pattern, struct span path)
{
    const bool is_anchored = pattern.len && pattern.data[pattern.len - 1] == '$';
    pattern.len -= is_anchored;
    struct span piece = scan_take(&pattern, scan_offset_of_char(pattern, '*'));
    if (!span_equal(scan_take(&path, piece.len), piece))
        return false;
    while (scan_char(&pattern, '*')) {
        piece = scan_take(&pattern, scan_offset_of_char(pattern, '*'));
        if (is_anchored && !pattern.len)
            return piece.len <= path.len && span_equal(span_skip(path, path.len - piece.len), piece);
        const char *found = memmem(path.data, path.len, piece.data, piece.len);
        if (!found)
            return false;
        scan_take(&path, (size_t)(found - path.data) + piece.len);
    }
    return !is_anchored || !path.len;
}

bool robots_allows(const struct robots *robots, struct span target)
{
    target = span_cut(&target, "#");
    if (scan_at(target, 0) != '/') {
        const struct span authority = url_split(target).authority;
        scan_take(&target, authority.data ? (size_t)(authority.data - target.data) + authority.len : 0);
    }
    if (!robots->rules || span_is(target, "/robots.txt"))
        return true;
    char storage[ESCAPE_LEN * URL_MAX + 2];
    struct buf path = buf_over(storage, sizeof storage);
    buf_add_text(&path, scan_at(target, 0) == '/' ? "" : "/");
    add_canonical(&path, scan_head(target, URL_MAX), false);

    size_t longest = 0;
    bool allowed = true;
    for (struct span rest = span_of(robots->rules); rest.len; scan_take(&rest, 1)) {
        struct span pattern = scan_take(&rest, scan_offset_of_char(rest, '\n'));
        const bool allows = span_is(scan_take(&pattern, 1), "+");
        const bool would_win = pattern.len > longest || (pattern.len == longest && allows);
        if (would_win && matches(pattern, buf_span(&path))) {
            longest = pattern.len;
            allowed = allows;
        }
    }
    return allowed;
}

const char *robots_pack(struct arena *arena, const struct robots *robots)
{
    const char *rules = robots->rules ? robots->rules : "";
    return robots->crawl_delay ? arena_printf(arena, "%d\n%s", robots->crawl_delay, rules) : rules;
}

struct robots robots_unpack(const char *packed)
{
    struct span rest = span_of(packed);
    const int delay = ascii_is_digit(scan_at(rest, 0)) ? seconds_of(scan_past(&rest, "\n")) : 0;
    return (struct robots){ rest.len ? rest.data : NULL, delay };
}
