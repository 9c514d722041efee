"""Benchmarks corpus beside its peers, which it installs from the package registries. Needs Linux, Go and ../shared."""

import argparse
import importlib
import shutil
import subprocess
import sys
import traceback
from pathlib import Path

from harness import ROOT, SHARED, Bench


def main() -> int:
    names = sorted(path.stem for path in (ROOT / "bench/cases").glob("[a-z]*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of {', '.join(names)}; by default all")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each command, of which the median counts")
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument("--cache", type=Path, default=ROOT / ".cache/bench", help="the folder for peers and scratch files")
    options = parser.parse_args()
    if unknown := set(options.cases) - set(names):
        parser.error(f"there is no case {', '.join(sorted(unknown))}")
    if not SHARED.is_dir():
        parser.error(f"the real data in {SHARED} is absent")

    bench = Bench(options.cache.resolve(), options.repeats, options.cores)
    subprocess.run(["go", "build", "-o", bench.corpus, "./cmd/corpus"], cwd=ROOT, check=True)
    failed = []
    for name in options.cases or names:
        print(name, flush=True)
        shutil.rmtree(bench.scratch, ignore_errors=True)
        bench.scratch.mkdir(parents=True)
        try:
            importlib.import_module(f"cases.{name}").run(bench)
        except (RuntimeError, OSError, subprocess.CalledProcessError):
            traceback.print_exc()
            failed.append(name)
    shutil.rmtree(bench.scratch, ignore_errors=True)

    print("\n| work | measure | result | goal | |\n|---|---|---|---|---|")
    for goal in bench.goals:
        value = f"{goal.value:,.0f}" if goal.value >= 100 else f"{goal.value:.3g}"
        print(f"| {goal.work} | {goal.measure} | {value} | {goal.goal} | {'met' if goal.met else '**short**'} |")
    if failed:
        print(f"\nThese cases could not run: {', '.join(failed)}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
