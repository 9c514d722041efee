"""Tibetan word segmentation against botok. bench/tibetan measures its quality."""

import gzip
import re
from pathlib import Path

from harness import ROOT, SHARED, Bench, Command

SYLLABLE = re.compile("[\u0f40-\u0fbc]+")
SAMPLE_STEP = 20  # botok gets one line in so many


def run(bench: Bench) -> None:
    python = bench.peer("botok", "botok==1.1.7") / "python"
    with gzip.open(SHARED / "data/bo/parallel.tsv.gz", "rt", encoding="utf-8") as pairs:
        lines = [pair.split("\t")[0] + "\n" for pair in pairs]
    whole, sample = "".join(lines), "".join(lines[::SAMPLE_STEP])
    whole_file, sample_file, line_file = bench.write("whole", whole), bench.write("sample", sample), bench.write("line", lines[0])

    def ours(name: str, stage: str, text: Path) -> Command:
        return Command(name, [bench.corpus, "apply", stage, f"--workers={bench.cores}"], stdin=text)

    def botok(name: str, text: Path) -> Command:
        return Command(name, [python, ROOT / "bench/tibetan/botok_words.py", SHARED / "data/bo/wordlist.tsv.gz", bench.scratch], stdin=text)

    bench.once(botok("botok's dictionary cache", line_file))
    segmenting, _, peer, peer_start = bench.compare(
        ours("tibetan", "tibetan", whole_file),
        ours("referee", "referee", whole_file),
        botok(f"botok, one line in {SAMPLE_STEP}", sample_file),
        botok("botok, one line", line_file),
    )
    (start,) = bench.compare(ours("tibetan, one line", "tibetan", line_file), repeats=15)

    syllables = len(SYLLABLE.findall(whole))
    peer_rate = len(SYLLABLE.findall(sample)) / (peer.cpu_seconds - peer_start.cpu_seconds)
    bench.at_least("`tibetan`", "syllables a second", syllables / segmenting.seconds, 100_000)
    bench.at_least("`tibetan`", "times as fast as botok once loaded, core for core", syllables / segmenting.cpu_seconds / peer_rate, 1)
    bench.at_most("`tibetan`", "milliseconds to the first line", 1000 * start.seconds, 100)
