"""Prints the types and columns that pyarrow sees in each shard, as a line of JSON."""

import json
import sys

import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.parquet as pq  # type: ignore[import-untyped]

READERS = {
    "parquet": lambda path: pq.read_table(path, page_checksum_verification=True),
    "arrow": lambda path: pa.ipc.open_file(path).read_all(),
    "stream": lambda path: pa.ipc.open_stream(path).read_all(),
}

for shard in sys.argv[1:]:
    table = READERS[shard.rsplit(".", 1)[1]](shard)
    table.validate(full=True)
    types = [str(kind).replace("element:", "item:") for kind in table.schema.types]
    print(json.dumps([types, table.to_pydict()]))
