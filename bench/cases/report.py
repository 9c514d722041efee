"""What sampling rows and writing report.html add to a cold run."""

from dataclasses import replace

from harness import SHARED, Bench


def run(bench: Bench) -> None:
    full = bench.pipeline("strokenet.yaml", SHARED / "pipelines/strokenet.yaml")
    bare = replace(full, name="strokenet.yaml, --no-report", arguments=[*full.arguments, "--no-report"])
    without, with_report = bench.compare(bare, full)
    bench.at_most("the report", "per cent added to the wall time", 100 * (with_report.seconds / without.seconds - 1), 10)
    bench.at_most("the report", "per cent added to the CPU time", 100 * (with_report.cpu_seconds / without.cpu_seconds - 1), 10)
    bench.at_most("the report", "kilobytes", (bench.scratch / "out/work/report.html").stat().st_size / 1000, 2000)
