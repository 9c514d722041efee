"""Makes a large corpus of the real one."""

import re
from pathlib import Path

from harness import Bench


def grown(bench: Bench, copies: int) -> tuple[Path, Path]:
    """Returns the Chinese and English files. In each copy after the first, every line ends in a word of that copy's own,
    and a different few English words get it as a suffix, so that the rows differ and the vocabulary grows."""
    paths = bench.scratch / f"grown-{copies}.zh", bench.scratch / f"grown-{copies}.en"
    for path in paths:
        real = bench.unzipped(f"data/zh/corpus/train{path.suffix}.gz")
        with path.open("wb") as target:
            for copy in range(copies):
                mark = bytes([ord("a") + copy // 26 % 26, ord("a") + copy % 26])
                ending = re.compile(bytes([b"esdntrly"[copy % 8]]) + b"\\. ")
                with real.open("rb") as source:
                    while text := b"".join(source.readlines(1 << 20)):
                        if copy > 0:
                            text = ending.sub(rb"q" + mark + b". ", text).replace(b"\n", b" x" + mark + b"\n")
                        target.write(text)
    return paths
