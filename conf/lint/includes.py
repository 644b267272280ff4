"""Checks that the C files given include only what their folder may. Run from the top of the tree."""
import pathlib
import re
import sys
from collections.abc import Iterator

BASE = ["app/core", "app/store"]
WEB = [*BASE, "app/http"]
SITES = ["app/site", "app/admin", "app/likes"]

# The stages that each calls. Each comes after those, so none can come round to itself.
STAGES: dict[str, list[str]] = {
    "topics": [],
    "index": [],
    "rank": ["topics"],
    "ingest": ["parse", "topics"],
    "fetch": ["parse", "ingest"],
    "thumbs": ["parse", "fetch"],
    "notify": ["parse", "fetch"],
    "prune": ["thumbs"],
    "errands": ["parse", "ingest", "fetch", "prune"],
    "watch": ["notify"],
    "upkeep": ["index", "fetch", "thumbs", "notify"],
}

# What a folder may include besides itself. The first match holds.
ALLOWED: dict[str, list[str]] = {
    "app/core": [],
    "app/store": ["app/core"],
    "app/http": BASE,
    **{site: WEB for site in SITES},
    "app/main.c": [*WEB, *SITES],
    "jobs/parse": ["app/core"],
    "jobs/cli": [*BASE, "jobs"],
    **{f"jobs/{stage}": [*BASE, *(f"jobs/{other}" for other in called)] for stage, called in STAGES.items()},
    "tests": ["app", "jobs"],
}

# Libraries that only these folders may use. The web programs make no request, parse no XML and decode no image.
CONFINED = {
    "curl/": ["jobs"], "libxml/": ["jobs"], "gumbo.h": ["jobs"], "gd.h": ["jobs"],
    "libpq-fe.h": ["app/store"], "hiredis/": ["app/store"], "libmemcached": ["app/store"],
    "fcgiapp.h": ["app/http"],
}

INCLUDE = re.compile(r'\s*#\s*include\s*(?:"(?P<ours>[^"]+)"|<(?P<library>[^>]+)>)')


def is_under(path: str, folders: list[str]) -> bool:
    return any(pathlib.PurePath(path).is_relative_to(folder) for folder in folders)


def problem(path: str, ours: str | None, library: str | None) -> str | None:
    if library:
        for prefix, folders in CONFINED.items():
            if library.startswith(prefix) and not is_under(path, [*folders, "tests"]):
                return f"<{library}> is only for {', '.join(folders)}"
        if not is_under(library, ["app", "jobs"]):
            return None
    header = ours or library or ""
    if ".." in header or (pathlib.Path(path).parent / header).exists():
        return f"name {header} from the top of the tree"
    if "/" not in header:  # made by the build
        return None
    folder = next((folder for folder in ALLOWED if is_under(path, [folder])), None)
    if folder is None:
        return f"its folder has no rule in {__file__}"
    if not is_under(header, [folder, *ALLOWED[folder]]):
        return f"{folder} may not include {header}"
    return None


def problems(path: str) -> Iterator[str]:
    for number, line in enumerate(pathlib.Path(path).read_text("utf-8").split("\n"), 1):
        if (include := INCLUDE.match(line)) and (cause := problem(path, include["ours"], include["library"])):
            yield f"{path}:{number}: {cause}"


if __name__ == "__main__":
    sys.exit("\n".join(found for path in sys.argv[1:] for found in problems(path)) or None)
