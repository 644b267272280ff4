"""Interleaved measurement: on a shared machine only ratios within one run mean anything."""
import statistics
import time
from collections.abc import Callable

missed: list[str] = []


def interleave(contenders: dict[str, Callable[[], float]], rounds: int = 5) -> dict[str, float]:
    """Runs each contender once a round, in an order that turns, and gives the median of each one's figures."""
    names = list(contenders)
    figures: dict[str, list[float]] = {name: [] for name in names}
    for turn in range(rounds):
        for name in names[turn % len(names):] + names[:turn % len(names)]:
            figures[name].append(contenders[name]())
    return {name: statistics.median(values) for name, values in figures.items()}


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def megabytes(pid: int, field: str) -> float:
    """A process's VmRSS or VmHWM."""
    with open(f"/proc/{pid}/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith(f"{field}:")) / 1024


def report(what: str, value: float, detail: str = "", *, at_least: float | None = None,
           at_most: float | None = None) -> None:
    """Prints one figure beside its target, if it has one."""
    met = (at_least is None or value >= at_least) and (at_most is None or value <= at_most)
    target = f"at least {at_least:g}" if at_least is not None else f"at most {at_most:g}" if at_most is not None else ""
    verdict = "" if not target else "ok" if met else "SHORT"
    print(f"{verdict:5} {what}: {value:.2f}" + (f" ({target})" if target else "") + (f"; {detail}" if detail else ""),
          flush=True)
    if not met:
        missed.append(what)
