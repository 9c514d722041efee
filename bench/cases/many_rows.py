"""Each stage's and writer's cost on ten times as many rows."""

from harness import Bench

from cases import long_lines

ROWS = 199_000


def run(bench: Bench) -> None:
    zh, en = (bench.unzipped(f"data/zh/corpus/train.{side}.gz").read_text(encoding="utf-8").split("\n") for side in ("zh", "en"))
    pairs: list[tuple[str, ...]] = list(zip(zh, en, strict=True))
    many = [pairs[n * len(pairs) // ROWS] for n in range(ROWS)]
    inputs = {size: long_lines.write_pairs(bench, size, rows) for size, rows in (("few", many[::10]), ("many", many))}
    for name, pipeline in long_lines.pipelines(bench):
        small, large = bench.compare(*(bench.pipeline(f"{name}, {size}", pipeline, input=path) for size, path in inputs.items()), repeats=1)
        bench.at_most(f"`{name}` on ten times the rows", "times the CPU", large.cpu_seconds / small.cpu_seconds, 15)
