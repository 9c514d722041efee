"""The memory and the disk of the whole clean recipe on twenty million pairs. Needs about 45 GB of free disk."""

import shutil

from grown import grown
from harness import Bench

from cases.cleaning import RECIPE

COPIES = 101


def run(bench: Bench) -> None:
    if shutil.disk_usage(bench.scratch).free < 45e9:
        raise RuntimeError("this case needs 45 GB of free disk")
    zh, en = grown(bench, COPIES)
    reader = "tsv: {file: $input, columns: [$source, $target], split: train}"
    text = RECIPE.read_text(encoding="utf-8").replace(reader, f"text: {{files: {{zh: {zh}, en: {en}}}}}")
    work = "`clean`, 20 million pairs"
    (timing,) = bench.compare(bench.pipeline(work, bench.write("large.yaml", text), source="zh", target="en"), repeats=1)
    print(*(f"  {line}" for line in (bench.scratch / "stderr").read_text(encoding="utf-8").splitlines() if " read = " in line))
    bench.at_most(work, "peak MiB", timing.peak_mib, 2048)
    bench.at_most(f"{work}: the work folder", "times the gzipped input", bench.work_to_input() / COPIES, 2)
