"""Frame filling with 10,000 terms: its speed, and its memory at ten million rows."""

from harness import SHARED, Bench

SYLLABLES = ["ཀ", "ཁག", "གང", "ཅད", "ཆན", "ཇབ", "ཏམ", "ཐར", "པལ", "ཕས", "ཙི", "ཚུ", "ཛེ", "ཞོ", "ཟུག", "ཧིང", "ཤོད", "ཉུན", "ཝེ", "ཨོལ", "ནད", "སྨན"]
CATEGORIES = ["medicinal", "medicinal", "disease", "symptom", "body"]
TERMS = 10_000
ROWS = 10_000_000


def term(number: int) -> str:
    """Terms of one to three syllables, so that some end in others, as real ones do."""
    syllables = []
    rest = number + 1
    while rest:
        rest, digit = divmod(rest - 1, len(SYLLABLES))
        syllables.append(SYLLABLES[digit])
    return f"{'་'.join(syllables)},term{number}{'s' if number % 7 == 0 else ''},{CATEGORIES[number % len(CATEGORIES)]}\n"


def run(bench: Bench) -> None:
    terms = bench.write("terms.csv", "bo,en,category\n" + "".join(map(term, range(TERMS))))
    for name, eot in (("filling", "[]"), ("filling with all transformations", "[particles, modifiers, order]")):
        file = bench.write(
            "fill.yaml",
            f"""
vars: {{out: , rows: }}
workdir: $out/work
read: [sspa: {{frames: {SHARED}/pipelines/frames.yaml, terms: {terms}, rows: $rows, eot: {eot}}}]
write: [parquet: {{dir: $out/parquet}}]
""",
        )
        _, full = bench.compare(
            bench.pipeline("a million rows", file, rows=ROWS // 10),
            bench.pipeline("ten million rows", file, rows=ROWS),
        )
        bench.at_least(name, "pairs a second", ROWS / full.seconds, 200_000)
        bench.at_most(name, "peak MiB for ten million rows", full.peak_mib, 300)
