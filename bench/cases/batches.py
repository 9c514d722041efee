"""What ids and padded batches add to the StrokeNet pipeline."""

from harness import SHARED, Bench

VOCAB = "  - vocab: {columns: [zh, en], joint: true, save: $out/vocab.json}\n"
BATCHES = "  - batches: {dir: $out/batches, tokens: 4096}\n"


def run(bench: Bench) -> None:
    plain = (SHARED / "pipelines/strokenet.yaml").read_text(encoding="utf-8").replace("../data", str(SHARED / "data"))
    # The text and Parquet writers would otherwise write the ids twice more.
    columns = "columns: [zh, zh1, zh2, en]"
    plain = plain.replace("$out/text}", f"$out/text, {columns}}}").replace("$out/parquet}", f"$out/parquet, {columns}}}")
    without, numbered, added = bench.compare(
        bench.pipeline("strokenet.yaml", bench.write("plain.yaml", plain)),
        bench.pipeline("with vocab", bench.write("vocab.yaml", plain.replace("\nwrite:\n", f"\n{VOCAB}write:\n"))),
        bench.pipeline("with vocab and batches", bench.write("batches.yaml", plain.replace("\nwrite:\n", f"\n{VOCAB}write:\n{BATCHES}"))),
    )
    bench.at_most("ids and batches", "share that writing them adds to the run's time", added.seconds / numbered.seconds - 1, 0.25)
    bench.at_most("ids and batches", "share added with the vocab stage's own pass", added.seconds / without.seconds - 1, 0.25)
    bench.at_most("ids and batches", "peak MiB", added.peak_mib, 400)
