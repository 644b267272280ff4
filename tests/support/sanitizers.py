"""Gathers ASan's and UBSan's reports from every process that the tests start, wherever its output goes."""
import pathlib


def options(folder):
    """The environment that sends reports to files in the folder.

    GCC's UBSan writes only to stderr, so it is made to abort, which ASan then reports with the stack."""
    shared = f"log_path={folder}/report"
    return {"ASAN_OPTIONS": f"{shared}:handle_abort=1:exitcode=99",
            "UBSAN_OPTIONS": f"{shared}:abort_on_error=1:print_stacktrace=1"}


def take_reports(folder):
    """The reports made since the last call, as one text."""
    reports = []
    for path in sorted(pathlib.Path(folder).iterdir()):
        reports.append(path.read_text(errors="replace"))
        path.unlink()
    return "\n".join(reports)
