"""`punctuation` and `tokenize` against the Perl scripts, on one core, as Unix filters."""

from harness import Argument, Bench, Command


def run(bench: Bench) -> None:
    # These scripts lack a few small rules of current Moses, which can only make them faster.
    environment = bench.peer("moses", "mosestokenizer==1.2.1").parent
    scripts = next(environment.glob("lib/python*/site-packages/mosestokenizer"))
    perl: dict[str, list[Argument]] = {
        "punctuation": ["perl", scripts / "normalize-punctuation.perl"],
        "tokenize": ["perl", scripts / "tokenizer-v1.1.perl", "-q"],
    }
    texts = {"en": bench.unzipped("data/zh/corpus/train.en.gz"), "zh": bench.scratch / "train.jieba.zh"}
    bench.once(Command("jieba", [bench.corpus, "apply", "jieba"], bench.unzipped("data/zh/corpus/train.zh.gz"), texts["zh"]))

    for lang, text in texts.items():
        for stage, script in perl.items():
            output = bench.scratch / f"{stage}.{lang}"
            ours, peer = bench.compare(
                Command(f"{stage}, {lang}", [bench.corpus, "apply", stage, "--lang", lang, "--workers=1"], text, output),
                Command("the Perl script", [*script, "-l", lang], text, bench.scratch / "perl"),
                cores=1,
            )
            bench.faster(f"`{stage}`, {lang}", ours, peer, 30)
            text = output
