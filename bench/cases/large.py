"""StrokeNet's large setting: twenty million pairs through dedup, shuffle and 50,000 merges. Needs about 65 GB of free disk."""

import re
import shutil

from grown import grown
from harness import SHARED, Bench

COPIES = 101
MERGE = re.compile(r"^(?:fit|partition|finish)\b.*done in (?:(\d+)m)?([\d.]+) ?s$", re.MULTILINE)


def run(bench: Bench) -> None:
    if shutil.disk_usage(bench.scratch).free < 65e9:
        raise RuntimeError("this case needs 65 GB of free disk")
    text = (SHARED / "pipelines/strokenet.yaml").read_text(encoding="utf-8").replace("../data", str(SHARED / "data"))
    text = text.replace("\nstages:\n", "\nstages:\n  - dedup:\n  - shuffle:\n").partition("\nwrite:\n")[0]
    pipeline = bench.write("large.yaml", text + "\nwrite: [parquet: {dir: $out/parquet}]\n")
    zh, en = grown(bench, 1)
    (small,) = bench.compare(bench.pipeline("200,000 pairs", pipeline, train_zh=zh, train_en=en, merges=50000))
    zh, en = grown(bench, COPIES)
    (large,) = bench.compare(bench.pipeline("20 million pairs", pipeline, train_zh=zh, train_en=en, merges=50000), repeats=1)

    log = (bench.scratch / "stderr").read_text(encoding="utf-8")
    serial = sum(60 * int(minutes or 0) + float(seconds) for minutes, seconds in MERGE.findall(log))
    print(*(f"  {line}" for line in log.splitlines() if "done in" in line or "distinct words" in line), sep="\n")
    print(f"  merges: {serial:.1f} s, {100 * serial / large.seconds:.1f}% of the run; input: {(zh.stat().st_size + en.stat().st_size) / 1e9:.1f} GB")
    for folder in ("work", "parquet"):
        print(f"  {folder}: {sum(file.stat().st_size for file in (bench.scratch / 'out' / folder).rglob('*')) / 1e9:.1f} GB")
    bench.at_most("20 million pairs", "peak MiB", large.peak_mib, 2048)
    bench.at_least("20 million pairs", "per cent of the rate at 200,000", 100 * COPIES * small.seconds / large.seconds, 80)
