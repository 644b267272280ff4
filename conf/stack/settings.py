"""STATE/tidings.conf, which the stack and the operator share.

The stack changes a value only while it is still the one that the stack wrote."""
import re
from collections.abc import Mapping

from conf.stack.state import State, write_atomically

HEADER = """\
# The settings of this private stack; docs/settings.md lists them all.
# Edit freely, then run `make start` with the same STATE and PORT.
# A value that you change stays as you set it. Remove its line to have the stack choose it again.
"""
HEADING = re.compile(r"\s*\[\s*(?P<section>[^\]]*?)\s*\]")
ENTRY = re.compile(r"\s*(?P<key>[\w.-]+)\s*[=:][^\S\r\n]*(?P<value>.*?)(\s+[;#].*|\s*)$", re.DOTALL)


def _spelling(name: str) -> str:
    """As the programs compare names: "Fetch.Host-Delay" is "fetch.host_delay"."""
    return re.sub(r"[^a-z0-9]", "_", name.lower())


def _update(lines: list[str], name: str, value: str, written: str | None) -> None:
    wanted_section, _, key = name.partition(".")
    section, heading_at = "", None
    for at, line in enumerate(lines):
        if heading := HEADING.match(line.lstrip("\ufeff")):
            section = heading["section"].lower()
            heading_at = at if section == wanted_section else heading_at
        elif entry := ENTRY.match(line):
            if _spelling(name) in (_spelling(f"{section}.{entry['key']}"), _spelling(entry["key"])):
                if entry["value"] == written != value:
                    lines[at] = f"{line[:entry.start('value')].rstrip()} {value}{line[entry.end('value'):]}"
                return
    if heading_at is None:
        lines += ["", f"[{wanted_section}]"]
        heading_at = len(lines) - 1
    lines.insert(heading_at + 1, f"{key} = {value}".rstrip())


def write(state: State, values: Mapping[str, str]) -> None:
    before = state.conf.read_bytes().decode(errors="surrogateescape") if state.conf.exists() else HEADER
    written = state.recall("settings", {})
    lines = before.removesuffix("\n").split("\n")
    for name, value in values.items():
        _update(lines, name, value, written.get(name))
    after = "\n".join(lines) + "\n"
    if after != before:
        write_atomically(state.conf, after)
    state.remember("settings", dict(values))
