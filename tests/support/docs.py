"""The examples of the docs, so that it is the pages themselves that are tested."""
import re

from conf.stack import CHECKOUT


def examples(page, heading):
    section = re.split(r"\n##+ ", (CHECKOUT / "docs" / page).read_text().partition(f"# {heading}\n")[2])[0]
    return re.findall(r"^```\w+\n(.*?)^```", section, re.MULTILINE | re.DOTALL)
