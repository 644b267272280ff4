"""The examples of the docs, so that it is the pages themselves that are tested."""
import dataclasses
import re
import subprocess
import textwrap

from conf.stack import CHECKOUT

PAGES = {path.name: path for path in [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]}


@dataclasses.dataclass
class Block:
    heading: str
    language: str
    code: str


def blocks(page):
    found, heading = [], None
    for title, language, code in re.findall(r"^#+ ([^\n]+)|^ *```(\w*)\n(.*?)^ *```", PAGES[page].read_text(),
                                            re.MULTILINE | re.DOTALL):
        heading = title or heading
        found += [Block(heading, language, textwrap.dedent(code))] if code else []
    return found


def examples(page, heading):
    return [block.code for block in blocks(page) if block.heading == heading]


def adapted(code, swaps):
    """With a reader's own names in place of the page's. None of the page's hosts may stay, or it would be looked up."""
    code = re.sub("|".join(map(re.escape, sorted(swaps, key=len, reverse=True))) or "(?!)",
                  lambda found: str(swaps[found[0]]), code)
    assert not re.search(r"\bexample\.org\b|\.example\b", code), code
    return code


def shell(code, **options):
    """What it printed. Every command must succeed."""
    done = subprocess.run(["sh", "-ec", code], stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8",
                          timeout=120, **options)
    assert done.returncode == 0, f"{code}\n{done.stdout}{done.stderr}"
    return done.stdout
