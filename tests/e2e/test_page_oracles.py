"""Our readers of web pages beside other people's: robots.txt beside robots-parser, and selectors beside Chromium."""
import itertools
import json
import random
import subprocess

from tests.support import node
from tests.support.browser import chromium
from tests.support.stack import BUILD, environment

EVERYONE = "User-agent: *\n"

# Why we differ from robots-parser, then a file, a path and our answer.
DIFFERENCES = [
    ("RFC 9309 always allows the file itself", EVERYONE + "Disallow: /", "/robots.txt", "allow 0"),
    ("it compares a letter and its escape as equal", EVERYONE + "Disallow: /%62", "/b", "deny 0"),
    ("it has %2A stand for a plain star", EVERYONE + "Disallow: /a%2A", "/a*", "deny 0"),
    ("it lets no other record end a group's agents", EVERYONE + "Sitemap: /s\nUser-agent: b\nDisallow: /", "/a",
     "deny 0"),
    ("it lets a group with no rules allow all", EVERYONE + "Disallow: /\nUser-agent: tidings", "/a", "allow 0"),
    ("a space in a pattern is %20 in an address; a name may be followed by words",
     "User-agent: Tidings bot\nDisallow: /a b", "/a%20b", "deny 0"),
    ("a slip of the pen still keeps us out", EVERYONE + "Dissallow /a", "/a", "deny 0"),
    ("of two delays we keep the longer", EVERYONE + "Crawl-delay: 9\nCrawl-delay: 2", "/a", "allow 9"),
    ("delays are whole seconds", EVERYONE + "Crawl-delay: 1.5", "/a", "allow 2"),
]


def ours(subject, cases, folder):
    """See tests/unit/answer.h."""
    (folder / "cases.json").write_text(json.dumps(cases))
    done = subprocess.run([BUILD / f"unit/test_jobs_{subject}", folder / "cases.json"], env=environment(), text=True,
                          capture_output=True, timeout=60)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def disagreements(cases, mine, theirs):
    asked = [(document, question) for document, questions in cases for question in questions]
    assert len(asked) == len(mine) == len(theirs)
    return [row for row in zip(asked, mine, theirs) if row[1] != row[2]]


def some(rng, pieces, most):
    return "".join(rng.choices(pieces, k=rng.randint(0, most)))


def robots_file(rng):
    lines = []
    delayed = rng.randrange(6)
    for group in range(rng.randint(1, 4)):
        for agent in rng.sample(["*", "Tidings", "tidings/2", "TidingsBot", "Other"], rng.randint(1, 2)):
            lines.append(rng.choice(["User-agent: ", "user-agent:", " USER-AGENT : "]) + agent)
        for _ in range(rng.randint(1, 5)):
            pattern = rng.choice("///*") + some(rng, ["a", "b", "A", "/", "*", "?", ".", "é", "%2f"], 3)
            pattern = rng.choice([pattern, pattern, pattern, pattern + "$", ""])
            lines.append(rng.choice(["Allow: ", "Disallow: ", "disallow:"]) + pattern + rng.choice(["", " ", " # /b"]))
            lines += rng.choice([[], [], [""], ["# Disallow: /"], ["Sitemap: https://example.org/s.xml"]])
        if group == delayed:
            lines.append(f"Crawl-delay: {rng.randint(1, 30)}")
    return rng.choice(["", "\ufeff"]) + rng.choice(["\n", "\r\n", "\r"]).join(lines)


def test_robots_rules_agree_with_robots_parser(tmp_path):
    rng = random.Random(9309)
    pieces = ["a", "b", "A", "/a", "b/", "?a", "a.b", "%C3%A9", "%2F"]
    cases = [(robots_file(rng), ["/" + some(rng, pieces, 3) for _ in range(20)]) for _ in range(500)]
    mine = ours("robots", cases, tmp_path)
    assert disagreements(cases, mine, node.ask("robots.js", cases))[:3] == []
    assert 0.1 < sum(answer.startswith("deny") for answer in mine) / len(mine) < 0.9


def test_robots_rules_differ_from_robots_parser_where_we_mean_them_to(tmp_path):
    cases = [(text, [path]) for _, text, path, _ in DIFFERENCES]
    answers = zip(ours("robots", cases, tmp_path), node.ask("robots.js", cases))
    for (why, _, _, expected), (mine, theirs) in zip(DIFFERENCES, answers):
        assert mine == expected != theirs, why


# One name that gumbo 0.10 does not know: it lets the end tag of any such element close any other.
NAMES = ["div", "p", "a", "li", "section", "span", "x-card", "table", "td"]


def markup(rng, numbers, depth=0):
    """With elements where they may not be, and some left open, so that the parsers must mend it alike."""
    parts = []
    for _ in range(rng.randint(0 if depth else 3, 4 if depth < 3 else 0)):
        name = rng.choice(NAMES)
        classes = " ".join(rng.sample(["a", "b", "md:flex", "2x"], rng.randint(0, 2)))
        value = rng.choice(["", ' data-v=""', ' data-v="en"', ' data-v="en-GB"', ' data-v="x EN"'])
        end = "" if name in ("p", "li", "td") and rng.random() < 0.5 else f"</{name}>"
        parts.append(f'<{name} n="{next(numbers)}" class="{classes}"{value}>{markup(rng, numbers, depth + 1)}{end}')
        parts.append(rng.choice(["", "", "text", "<!-- note -->"]))
    return "".join(parts)


def simple_selector(rng, depth):
    formula = rng.choice(["1", "2", "odd", "even", "2n+1", "-n + 2", "n+2", "3n-1"])
    choices = [".a", ".b", r".md\:flex", r".\32 x", "[data-v]", ":empty",
               f"[data-v{rng.choice(['', *'~|^$*'])}={rng.choice(['en', 'EN i', repr(''), repr('GB')])}]",
               f":{rng.choice(['first', 'last', 'only'])}-{rng.choice(['child', 'of-type'])}",
               f":nth-{rng.choice(['', 'last-'])}{rng.choice(['child', 'of-type'])}({formula})"]
    if depth == 0:
        inner = selector(rng, 1)
        choices += [f":not({inner})", f":is({inner}, p)", f":has({rng.choice(['', '> ', '+ ', '~ '])}{inner})",
                    f":nth-child({formula} of {inner})"]
    return rng.choice(choices)


def selector(rng, depth=0):
    steps = [rng.choice(["", "", "", rng.choice(NAMES)]) + simple_selector(rng, depth) if rng.random() < 0.7
             else rng.choice(NAMES + ["*", "tbody"]) for _ in range(rng.choice([1, 1, 2, 2, 3]))]
    return steps[0] + "".join(rng.choice([" ", " ", " > ", ">", " + ", " ~ "]) + step for step in steps[1:])


def test_selectors_agree_with_chromium(tmp_path):
    rng = random.Random(4)
    cases = [("<!doctype html>" + markup(rng, itertools.count(1)), [selector(rng) for _ in range(25)])
             for _ in range(40)]
    with chromium() as browser:
        browser.get("about:blank")
        theirs = browser.execute_script("""
            return arguments[0].flatMap(([html, selectors]) => {
                const page = new DOMParser().parseFromString(html, "text/html");
                return selectors.map((text) => [...page.querySelectorAll(text)].map((e) => e.getAttribute("n"))
                    .filter(Boolean).join(" "));
            });""", cases)
    mine = ours("selector", cases, tmp_path)
    assert disagreements(cases, mine, theirs)[:1] == []
    assert sum(map(bool, mine)) > len(mine) / 4
