"""The jieba stage against jieba-rs, on one core."""

from harness import Bench, Command

# The peer is spared joining and writing its tokens, and can be spared cutting them, to show what Python itself costs.
RJIEBA = """
import sys
import rjieba
cut = rjieba.cut if sys.argv[1] == "cut" else len
for line in sys.stdin:
    cut(line)
"""


def run(bench: Bench) -> None:
    python = bench.peer("rjieba", "rjieba==0.2.2") / "python"
    chinese = bench.unzipped("data/zh/corpus/train.zh.gz")
    ours, peer, idle = bench.compare(
        Command("corpus apply jieba", [bench.corpus, "apply", "jieba"], stdin=chinese, stdout=bench.scratch / "jieba.zh"),
        Command("rjieba", [python, "-c", RJIEBA, "cut"], stdin=chinese),
        Command("rjieba, loading and reading only", [python, "-c", RJIEBA, "idle"], stdin=chinese),
        cores=1,
    )
    bench.faster("`jieba`", ours, peer, 2)
    bench.at_least("`jieba`", "times as fast as rjieba's cutting alone", (peer.seconds - idle.seconds) / ours.seconds, 2)
