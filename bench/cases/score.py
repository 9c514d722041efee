"""`corpus score` against sacreBLEU, on one core, since sacreBLEU uses no more."""

from harness import SHARED, Argument, Bench, Command

TED = SHARED / "data/zh/scoring"
NTREX = SHARED / "data/zh/ntrex"
REFERENCES = [TED / "ted.refA.en", TED / "ted.refB.en"]
SYSTEMS = [TED / f"ted.hyp.{name}.en" for name in ("SMU", "NiuTrans", "Online-W", "Facebook-AI")]


def run(bench: Bench) -> None:
    sacrebleu = bench.peer("sacrebleu", "sacrebleu==2.6.0") / "sacrebleu"

    def compare(work: str, ours: list[Argument], theirs: list[Argument]) -> None:
        timings = bench.compare(
            Command(f"corpus score: {work}", [bench.corpus, "score", *ours]),
            Command("sacreBLEU", [sacrebleu, *theirs, "--chrf-word-order=2", "--format=text"]),
            cores=1,
        )
        bench.faster(f"`corpus score`: {work}", timings[0], timings[1], 20)

    references = [f"--ref={path}" for path in REFERENCES]
    compare(
        "BLEU, chrF++ and TER",
        [*references, "--hyp", SYSTEMS[0], "--metric=bleu,chrf++,ter"],
        [*REFERENCES, "-i", SYSTEMS[0], "-m", "bleu", "chrf", "ter"],
    )
    compare(
        "four systems, paired bootstrap",
        [*references, *(f"--hyp={path}" for path in SYSTEMS), "--metric=bleu,chrf++,ter", "--paired=bootstrap"],
        [*REFERENCES, "-i", *SYSTEMS, "-m", "bleu", "chrf", "ter", "--paired-bs"],
    )
    simplified, traditional = NTREX / "newstest2019-ref.zho-CN.txt", NTREX / "newstest2019-ref.zho-TW.txt"
    compare(
        "Chinese BLEU and chrF++",
        ["--ref", simplified, "--hyp", traditional, "--metric=bleu,chrf++", "--tokenize=zh"],
        [simplified, "-i", traditional, "-m", "bleu", "chrf", "-tok", "zh"],
    )
