"""Converting TSV and JSONL to Parquet, against pyarrow's streaming readers and writer."""

from harness import Bench, Command

COPIES = 5

PIPELINE = """
vars: {{out: }}
workdir: $out/work
read: [{reader}: {{file: "{file}", columns: [bo, en]}}]
write: [{writer}: {{dir: $out/{writer}}}]
"""

PYARROW = """
import sys
from pyarrow import csv, json, parquet
source, target = sys.argv[1:]
if source.endswith(".tsv"):
    batches = csv.open_csv(source, csv.ReadOptions(column_names=["bo", "en"]), csv.ParseOptions(delimiter="\\t", quote_char=False))
else:
    batches = json.open_json(source)
with parquet.ParquetWriter(target, batches.schema, compression="zstd", use_dictionary=False) as writer:
    for batch in batches:
        writer.write_batch(batch)
"""


def run(bench: Bench) -> None:
    python = bench.peer("pyarrow", "pyarrow==27.0.0") / "python"
    tsv, jsonl = bench.scratch / "pairs.tsv", bench.scratch / "pairs.jsonl"
    once = bench.unzipped("data/bo/parallel.tsv.gz").read_bytes()
    with tsv.open("wb") as file:
        for _ in range(COPIES):
            file.write(once)

    def convert(reader: str, writer: str) -> Command:
        file = bench.write(f"{reader}-{writer}.yaml", PIPELINE.format(reader=reader, writer=writer, file=tsv.with_suffix(f".{reader}")))
        return bench.pipeline(f"corpus, {reader} to {writer}", file)

    bench.once(convert("tsv", "jsonl"))
    (bench.scratch / "out/jsonl/train.jsonl").rename(jsonl)
    for reader, source in [("tsv", tsv), ("jsonl", jsonl)]:
        ours, uncompressed, peer = bench.compare(
            convert(reader, "parquet"),
            convert(reader, "arrow"),
            Command(f"pyarrow, {reader} to parquet", [python, "-c", PYARROW, source, bench.scratch / "peer.parquet"]),
        )
        megabytes = source.stat().st_size / 1e6
        bench.at_least(f"{reader.upper()} to Arrow, whole run", "MB for each CPU second", megabytes / uncompressed.cpu_seconds, 200)
        bench.at_most(f"{reader.upper()} to Parquet, whole run", "times pyarrow's wall time", ours.seconds / peer.seconds, 2)
