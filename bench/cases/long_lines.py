"""Each stage's, writer's and metric's cost for a byte of very long lines, against ordinary lines. Also `replace` with a long list of words."""

import itertools
import random
import re
import string
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from harness import ROOT, Bench, Command

# At a quarter of the limit on a line, a cost that grows with the square of the length already takes seconds.
LINE_BYTES = 1 << 18

# Each is repeated to fill a line. Most open something that never closes, or give a rule many places to begin.
RUNS = ["a", "的", "一", "ア", "ཀ", "ཀ་", "\u0f72", "\u0301", "Ã©", ".", "!?", '"', "' ", "(", "-", " ", "\u3000", "。", "1", "1,", "1 "]
RUNS += ["a ", "a.", "A. ", "one ", "fever ", "<a ", "<a>", "&a", "&amp;", "amp;", "a@", "a@@ ", "{", "ཚད་པ་", "发烧", "Fieber Rechnungen "]

BOTH = "columns: [zh, en]"
TERMS = f"terms: {ROOT / 'examples/tm-te/terms.csv'}"
WITH_DEFAULTS = """
    entities mojibake controls normalize fullwidth whitespace normalize_tibetan length ratio long_word script language identify
    identical garbled markup boilerplate numbers repetition dedup punctuation tokenize truecase lowercase detruecase detokenize
    jieba mecab chars tibetan simplify strokes wylie unbpe vocab align
    empty sort classifier concatenate align_sentences
"""
STAGES = [
    *(f"{name}: {{{BOTH}}}" for name in WITH_DEFAULTS.split()),
    "gse: {columns: zh}",
    "unstrokes: {columns: en}",
    "keep: {columns: en}, sentences: {columns: en}",
    "referee: {columns: zh}",
    "discard: {columns: en}",
    "cipher: {columns: en, keys: [1]}",
    f"markup: {{{BOTH}, matched: true}}",
    f"dedup: {{{BOTH}, normalize: true}}",
    f"dedup: {{{BOTH}, similarity: 0.8}}",
    f"wylie: {{{BOTH}, to: wylie}}",
    f"chrf: {{{BOTH}}}",
    f"bpe: {{{BOTH}, merges: 2000}}",
    f"replace: {{{BOTH}, pattern: '(\\d+) km', with: '${{1}}km'}}",
    f"check_terms: {{columns: [en, zh], languages: [en, bo], {TERMS}}}",
    f"terms: {{columns: en, {TERMS}}}",
    "shuffle: {}",
    "split: {valid: 0.1, test: 0.1}",
    "directions: {pairs: zh-en, both: true}",
    "dual: {source: zh, target: en}",
    f"glossary: {{{BOTH}, save: $out/glossary.csv}}",
    "graft: {source: zh, target: en, terms: terms.csv}",
    *(f"hint: {{source: zh, target: en, source_lang: {code}, terms: terms.csv, share: 1}}" for code in ("zh", "bo", "de")),
    "prompt: {source: zh, target: en, terms: terms.csv}",
]
GLOSSARY = "zh,bo,de,en\n发烧,ཚད་པ,Fieber,fever\n的,ཀ,Rechnung,invoice\n"
WRITERS = [
    *(f"{name}: {{dir: $out/rows}}" for name in ("text", "tsv", "csv", "tmx", "parquet", "arrow")),
    *(f"{name}: {{dir: $out/rows, source: zh, target: en, keep_tokens: true}}" for name in ("marian", "eole", "opennmt")),
    "fairseq: {dir: $out/rows, pairs: zh-en, keep_tokens: true}",
    f"huggingface: {{dir: $out/rows, {BOTH}}}",
    "nllb: {dir: $out/rows, source: zh, target: en}",
    "chat: {dir: $out/rows, source: en, target: zh, terms: terms.csv}",
]
METRICS = ["bleu", "chrf++", "ter", "meteor"]


def filled(text: str, size: int) -> str:
    """Repeats a text up to so many bytes."""
    return (text * (size // len(text.encode()) + 1)).encode()[:size].decode(errors="ignore")


def long_pairs(zh: list[str], en: list[str], size: int) -> Iterator[tuple[str, ...]]:
    yield filled("".join(zh), size), filled(" ".join(en), size)
    word = "".join(random.Random(1).choices(string.ascii_lowercase, k=size))
    yield filled("".join(c for line in zh for c in line if "一" <= c <= "鿿"), size), word
    for form in ("{} ", "<t{}> "):  # Nothing repeats, and the sides share nothing.
        yield tuple(filled("".join(form.format(2 * n + side) for n in range(size // 4)), size) for side in (0, 1))
    for run in RUNS:
        yield "b" + filled(run, size - 2) + "c", filled(run, size - 1) + "d"


def write_pairs(bench: Bench, name: str, pairs: list[tuple[str, ...]]) -> Path:
    for side, language in enumerate(("zh", "en")):
        bench.write(f"{name}.{language}", "".join(pair[side] + "\n" for pair in pairs))
    return bench.scratch / name


def flow(stage: str, writer: str = "jsonl: {dir: $out/rows}") -> str:
    return f"""
vars: {{out: , input: }}
workdir: $out/work
read: [text: {{files: {{zh: "${{input}}.zh", en: "${{input}}.en"}}}}]
stages: [{stage}]
write: [{writer}]
"""


def pipelines(bench: Bench) -> Iterator[tuple[str, Path]]:
    """Yields a short name and a pipeline file for each stage and writer. Each file lasts until the next."""
    bench.write("terms.csv", GLOSSARY)
    for component, text in [*((stage, flow(stage)) for stage in STAGES), *((writer, flow("", writer)) for writer in WRITERS)]:
        name = re.sub(r"columns: (\[.*?]|\w+)|\b(terms|dir|save|source|target): [^,{}]+|[{}:,]", "", component)
        yield " ".join(name.split())[:30].strip(), bench.write("stage.yaml", text)


def run(bench: Bench) -> None:
    zh, en = (bench.unzipped(f"data/zh/corpus/train.{side}.gz").read_text(encoding="utf-8").split("\n") for side in ("zh", "en"))
    long = list(long_pairs(zh[:20_000], en[:20_000], LINE_BYTES))
    sizes = itertools.accumulate(len((a + b).encode()) for a, b in itertools.cycle(zip(zh, en, strict=True)))
    rows = next(n for n, size in enumerate(sizes) if size >= 2 * LINE_BYTES * len(long))
    ordinary: list[tuple[str, ...]] = list(itertools.islice(itertools.cycle(zip(zh, en, strict=True)), rows))
    long += zip(zh[5000:6000], en[5000:6000], strict=True)  # Some stages refuse a corpus with nothing to learn from.
    inputs = {"ordinary": write_pairs(bench, "ordinary", ordinary), "long": write_pairs(bench, "long", long)}

    def compare(name: str, commands: list[Command]) -> None:
        usual, longest = bench.compare(*commands, repeats=1)
        bench.at_most(f"`{name}` on long lines", "times the CPU for a byte", longest.cpu_seconds / usual.cpu_seconds, 10)

    for name, pipeline in pipelines(bench):
        compare(name, [bench.pipeline(f"{name}, {kind}", pipeline, input=path) for kind, path in inputs.items()])
    for metric in METRICS:
        score = [str(bench.corpus), "score", f"--metric={metric}"]
        compare(metric, [Command(f"{metric}, {kind}", [*score, f"--ref={path}.en", f"--hyp={path}.zh"]) for kind, path in inputs.items()])

    words = [word for word, _ in Counter(word for line in en for word in line.split() if word.isalpha()).most_common(5100)][100:]
    commands = []
    for count in (5, 5000):
        stage = f"replace: {{columns: en, pattern: '(?i)\\b({'|'.join(words[:count])})\\b', with: '<$1>'}}"
        commands.append(bench.pipeline(f"replace, {count:,} words", bench.write(f"{count}.yaml", flow(stage)), input=inputs["ordinary"]))
    few, many = bench.compare(*commands)
    bench.at_most("`replace` with 5,000 words", "times the CPU of 5 words", many.cpu_seconds / few.cpu_seconds, 4)
