"""The filters against OpusFilter's of the same kinds, on the real Chinese corpus."""

from harness import Bench, Command

RULES = {
    "length: {columns: [zh, en], unit: [chars, words], max: 200}": "LengthFilter: {unit: [char, word], max_length: 200}",
    "ratio: {columns: [zh, en], unit: [chars, words], max: 6}": "LengthRatioFilter: {unit: [char, word], threshold: 6}",
    "long_word: {columns: en, max: 40}": "LongWordFilter: {threshold: [100000, 41]}",
    "markup: {columns: [zh, en]}": "HtmlTagFilter: {}",
    "script: {columns: [zh, en], min: 0.3}": "CharacterScoreFilter: {scripts: [Han, Latin], thresholds: [0.3, 0.3]}",
    "numbers: {columns: [zh, en], min: 0.5, strict: true}": "NonZeroNumeralsFilter: {threshold: 0.5}",
    "repetition: {columns: [zh, en], max: 3}": "RepetitionFilter: {threshold: 3}",
    "pattern: {columns: [zh, en], reject: 'https?://'}": "RegExpFilter: {regexps: 'https?://'}",
}
LANGUAGE = {"language: {columns: [zh, en]}": "LangidFilter: {languages: [zh, en]}"}


def run(bench: Bench) -> None:
    # Later releases of py3langid lack a method that OpusFilter calls.
    opusfilter = bench.peer("opusfilter", "opusfilter==3.3.1", "py3langid==0.3.0") / "opusfilter"
    zh, en = (bench.unzipped(f"data/zh/corpus/train.{lang}.gz") for lang in ("zh", "en"))
    for work, filters, repeats in (("eight filters", RULES, None), ("`language`", LANGUAGE, 1)):
        pipeline = bench.write(
            "filters.yaml",
            f"vars: {{out: }}\nworkdir: $out/work\nread: [text: {{files: {{zh: {zh}, en: {en}}}}}]\n"
            f"stages: [{', '.join(filters)}]\nwrite: [text: {{dir: $out/text}}]\n",
        )
        out = bench.scratch / "opus"
        steps = bench.write(
            "opus.yaml",
            f"common: {{output_directory: {out}}}\nsteps:\n- type: filter\n  parameters:\n    inputs: [{zh}, {en}]\n"
            f"    outputs: [train.zh, train.en]\n    n_jobs: {bench.cores}\n    filters: [{', '.join(filters.values())}]\n",
        )
        ours, peer = bench.compare(bench.pipeline(work, pipeline), Command("OpusFilter", [opusfilter, steps], fresh=[out]), repeats=repeats)
        bench.faster(work, ours, peer, 20)
