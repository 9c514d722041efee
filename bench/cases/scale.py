"""The StrokeNet pipeline on ten times the rows, with a vocabulary that grows and with one that does not."""

import shutil
from pathlib import Path

from grown import grown
from harness import SHARED, Bench

PIPELINE = SHARED / "pipelines/strokenet.yaml"


def repeated(path: Path, copies: int) -> Path:
    longer = path.with_stem("repeated")
    with longer.open("wb") as target:
        for _ in range(copies):
            with path.open("rb") as source:
                shutil.copyfileobj(source, target)
    return longer


def run(bench: Bench) -> None:
    zh, en = grown(bench, 1)
    more_zh, more_en = grown(bench, 10)
    small, large = bench.compare(
        bench.pipeline("200,000 pairs", PIPELINE, train_zh=zh, train_en=en),
        bench.pipeline("two million, with new words", PIPELINE, train_zh=more_zh, train_en=more_en),
    )
    (same,) = bench.compare(bench.pipeline("two million, the same words", PIPELINE, train_zh=repeated(zh, 10), train_en=repeated(en, 10)), repeats=1)
    bench.at_most("strokenet.yaml, ten times the rows", "times the time", large.seconds / small.seconds, 11)
    bench.at_most("strokenet.yaml, ten times the rows and no new words", "times the memory", same.peak_mib / small.peak_mib, 1.25)
