"""What `tidings --help` and `tidings COMMAND --help` list."""
import re


def commands(text):
    return re.findall(r"^  (\S+(?: \S+)?)  ", text, re.MULTILINE)


def options(text):
    return set(re.findall(r"^  (--[\w-]+)", text, re.MULTILINE))
