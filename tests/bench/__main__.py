"""Runs the benchmarks: the NAMEs given, or every bench_NAME.py here. Exits 1 if a target is missed."""
import importlib
import pathlib
import sys

from tests.bench import measure

known = sorted(path.stem.removeprefix("bench_") for path in pathlib.Path(__file__).parent.glob("bench_*.py"))
chosen = sys.argv[1:] or [name for name in known if name != "growth"]  # which takes an hour and 35 GB
if set(chosen) - set(known):
    sys.exit("the benchmarks are: " + ", ".join(known))
for name in chosen:
    print(f"== {name}", flush=True)
    importlib.import_module(f"tests.bench.bench_{name}").run()
sys.exit(bool(measure.missed))
