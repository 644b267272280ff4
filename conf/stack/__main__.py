"""`make run`, `make start` and `make stop`."""
import argparse
import contextlib
import os
import pathlib
import re
import shlex
import signal
import sys
import time
from types import FrameType

from conf.stack import StackError
from conf.stack.console import sign_in_words
from conf.stack.stack import Options, PrivateStack
from conf.stack.state import State

ENDING_SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP


def usual_feeds(state: State) -> str:
    """The samples, but a site that has only real news is not given invented ones unasked."""
    return "none" if state.recall("imported") and not state.recall("samples_port") else "samples"


def read_options(given: argparse.Namespace) -> Options:
    if not given.state:
        raise StackError("STATE is empty. It names the folder for the stack's data, such as var.")
    state = pathlib.Path(os.path.expanduser(given.state))
    if state.exists() and not state.is_dir():
        raise StackError(f"STATE={given.state} is not a folder.")
    if not re.fullmatch(r"[0-9]{1,5}", given.port) or not 1 <= int(given.port) <= 65535:
        raise StackError(f"PORT={given.port} is not a port. Use a number from 1 to 65535.")
    if given.schedule.lower() not in ("on", "off"):
        raise StackError(f"SCHEDULE={given.schedule} is neither on nor off.")
    feeds = given.feeds.lower() or usual_feeds(State(state))
    if feeds not in ("samples", "starter", "none"):
        feeds = os.path.expanduser(given.feeds)
        if not os.path.isfile(feeds):
            raise StackError(f"FEEDS={given.feeds} is not samples, starter, none or a file that exists.")
    return Options(state, pathlib.Path(given.build), int(given.port), given.schedule.lower() == "on", feeds)


def shown(path: pathlib.Path) -> str:
    """As it would be typed here."""
    return shlex.quote(str(path.relative_to(pathlib.Path.cwd()) if path.is_relative_to(pathlib.Path.cwd()) else path))


def how_to_start(stack: PrivateStack) -> str:
    schedule = "" if stack.options.schedule else " SCHEDULE=off"
    return f"make start STATE={shown(stack.state.root)} PORT={stack.options.port}{schedule} FEEDS=none"


def announce(stack: PrivateStack, how_to_stop: str) -> None:
    lines = [f"Tidings is at {stack.url}/", "", f"  Console   {stack.url}/admin: {sign_in_words(stack)}"]
    if stack.options.feeds == "samples":
        lines.append("  News      invented samples; for real news: make run FEEDS=starter STATE=var/real")
    elif stack.samples.port:
        lines.append("  News      includes this STATE's invented samples; a new STATE has none")
    if not stack.options.schedule:
        lines.append("  Jobs      none runs unless called: tidings poll, tidings drain")
    lines += [f"  Commands  TIDINGS_CONF={shown(stack.state.conf)} {shown(stack.build / 'tidings')} --help",
              f"  Settings  {shown(stack.state.conf)}; after a change: {how_to_start(stack)}",
              f"  Logs      {shown(stack.state.log)}",
              f"  To stop   {how_to_stop}"]
    print("", *lines, sep="\n", flush=True)


def ignore_signals() -> None:
    for number in ENDING_SIGNALS:
        signal.signal(number, lambda *_: None)


def interrupt(_number: int, _frame: FrameType | None) -> None:
    ignore_signals()  # a second Ctrl-C must not cut the stopping short
    raise KeyboardInterrupt


def watch(stack: PrivateStack) -> None:
    """Returns once `make stop` has ended every part."""
    before = stack.running()
    while before:
        time.sleep(0.5)
        with stack.state.locked():
            now = stack.running()
            for part in stack.parts:
                if part.name in before and part.name not in now and part.process.pid_file.exists():
                    print(f"{part.name} has died; see {shown(part.log)}. To restart it: {how_to_start(stack)}",
                          flush=True)
        before = now


def run(stack: PrivateStack) -> None:
    stack.start()
    try:
        with contextlib.suppress(KeyboardInterrupt):
            announce(stack, "Ctrl-C")
            watch(stack)
    finally:
        ignore_signals()
        stack.stop()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m conf.stack", description="Runs the private stack.")
    parser.add_argument("action", choices=["run", "start", "stop"])
    for name, default in dict(state="var", port="8080", schedule="on", feeds="", build="build").items():
        parser.add_argument(f"--{name}", default=default)
    given = parser.parse_args()
    for number in ENDING_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as nohup leaves it
            signal.signal(number, interrupt)

    stack = PrivateStack(read_options(given))
    if given.action == "run":
        run(stack)
    elif given.action == "start":
        stack.start()
        announce(stack, f"make stop STATE={shown(stack.state.root)}")
    elif given.action == "stop":
        was_running = stack.running()
        stack.stop()
        print(f"Stopped the stack in {shown(stack.state.root)}." if was_running else
              f"No stack was running in {shown(stack.state.root)}.")


try:
    main()
except StackError as error:
    sys.exit(str(error))
except OSError as error:
    sys.exit(f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.")
except KeyboardInterrupt:
    sys.exit("Interrupted.")
