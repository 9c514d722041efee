"""Learning and applying 30,000 merges on StrokeNet's joint text, against YouTokenToMe and fastBPE."""

import shutil
import subprocess
import tarfile
from pathlib import Path

from harness import SHARED, Argument, Bench, Command

MERGES = 30000


def youtokentome(bench: Bench) -> Path:
    """Its source package needs Cython and does not say so."""
    folder = bench.peer("youtokentome", "Cython==3.1.4", "setuptools==80.9.0", "click==8.1.8")
    if not (folder / "yttm").exists():
        subprocess.run([folder / "pip", "install", "--quiet", "--no-build-isolation", "youtokentome==1.0.6"], check=True)
    return folder / "yttm"


def fastbpe(bench: Bench) -> Path:
    """Builds the command from PyPI's source package, as its README says to."""
    folder = bench.peer("fastbpe", "setuptools==80.9.0")
    if not (folder / "fast").exists():
        subprocess.run([folder / "pip", "download", "--quiet", "--no-deps", "--no-build-isolation", "--dest", folder, "fastBPE==0.1.0"], check=True)
        with tarfile.open(folder / "fastBPE-0.1.0.tar.gz") as archive:
            archive.extractall(folder, filter="data")
        subprocess.run(["g++", "-std=c++11", "-pthread", "-O3", folder / "fastBPE-0.1.0/fastBPE/main.cc", "-o", folder / "fast"], check=True)
    return folder / "fast"


def joint_text(bench: Bench) -> Path:
    """The four columns that reach bpe in strokenet.yaml, one after another."""
    bench.once(bench.pipeline("strokenet.yaml", SHARED / "pipelines/strokenet.yaml"))
    pieces, text = bench.scratch / "pieces", bench.scratch / "train.all"
    with pieces.open("wb") as target:
        for column in ("zh", "zh1", "zh2", "en"):
            with (bench.scratch / f"out/text/train.{column}").open("rb") as source:
                shutil.copyfileobj(source, target)
    bench.once(Command("unbpe", [bench.corpus, "apply", "unbpe"], stdin=pieces, stdout=text))
    return text


def run(bench: Bench) -> None:
    yttm, fast, text = youtokentome(bench), fastbpe(bench), joint_text(bench)
    codes, fast_codes = bench.scratch / "codes", bench.scratch / "fast.codes"
    workers: list[Argument] = ["--workers", bench.cores]
    ours, first, second = bench.compare(
        Command("corpus learn bpe", [bench.corpus, "learn", "bpe", "--merges", MERGES, *workers], stdin=text, stdout=codes),
        Command("YouTokenToMe", [yttm, "bpe", "--data", text, "--model", bench.scratch / "yttm", "--vocab_size", MERGES, "--n_threads", bench.cores]),
        Command("fastBPE", [fast, "learnbpe", MERGES, text], stdout=fast_codes),
    )
    bench.faster("learning BPE", ours, first, 2)
    bench.faster("learning BPE", ours, second, 3)

    split, fast_split = bench.scratch / "split", bench.scratch / "fast.split"
    ours, peer = bench.compare(
        Command("corpus apply bpe", [bench.corpus, "apply", "bpe", "--model", fast_codes, *workers], stdin=text, stdout=split),
        Command("fastBPE", [fast, "applybpe", fast_split, text, fast_codes]),
    )
    bench.faster("applying BPE", ours, peer, 5)
    with split.open("rb") as a, fast_split.open("rb") as b:
        bench.at_most("applying BPE", "lines that differ from fastBPE's", sum(x != y for x, y in zip(a, b, strict=True)), 0)
