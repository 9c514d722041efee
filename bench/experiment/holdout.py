"""Chooses the terms that the general model must never see, and sets apart the real pairs that hold them."""

import csv
import gzip
import re
import subprocess
from collections import Counter
from pathlib import Path

CATEGORIES = ("medicinal", "disease", "symptom")
# A spelling or gloss in more pairs than this is an everyday word, which would hide the effect.
MOST_PAIRS = 100


def read_pairs(data: Path) -> list[list[str]]:
    """Return the Tibetan, the English and the document of each pair that people aligned."""
    with (data / "parallel-docs.tsv").open(encoding="utf-8") as file:
        texts = [text for text in csv.DictReader(file, delimiter="\t") if text["file"] == "parallel"]
    documents = [text["doc"] for text in texts for _ in range(int(text["lines"]))]
    with gzip.open(data / "parallel.tsv.gz", "rt", encoding="utf-8", newline="\n") as lines:
        return [[*line.rstrip("\n").split("\t"), document] for line, document in zip(lines, documents, strict=True)]


def find_terms(corpus: Path, table: Path, lang: str, texts: list[str]) -> list[set[str]]:
    """Return the standard forms, in lower case, of the table's terms in each text."""
    command = [str(corpus), "apply", "terms", "--terms", str(table), "--lang", lang, "--action", "mark", "--marker", f"⟦{{{lang}}}⟧"]
    marked = subprocess.run(command, input="\n".join(texts) + "\n", capture_output=True, encoding="utf-8", check=True).stdout
    return [set(re.findall("⟦(.*?)⟧", line.lower())) for line in marked.split("\n")[:-1]]


def read_terms(data: Path) -> list[dict[str, str]]:
    with (data / "terms.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write_terms(path: Path, terms: list[dict[str, str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, ["bo", "en"], extrasaction="ignore")
        table.writeheader()
        table.writerows(terms)


def hold_out(corpus: Path, data: Path, out: Path) -> None:
    """Write held-out-terms.csv, and the pairs that hold one of them on either side as medical.tsv and the rest as general.tsv."""
    pairs = read_pairs(data)

    def sides(table: Path) -> list[tuple[set[str], set[str]]]:
        tibetan, english = (find_terms(corpus, table, lang, [pair[i] for pair in pairs]) for i, lang in enumerate(("bo", "en")))
        return list(zip(tibetan, english, strict=True))

    medical = [term for term in read_terms(data) if term["category"] in CATEGORIES]
    found = sides(data / "terms.csv")
    uses = Counter(term for tibetan, english in found for term in tibetan | english)
    translated = {(bo, en) for tibetan, english in found for bo in tibetan for en in english}
    rare = {(bo, en) for bo, en in translated if max(uses[bo], uses[en]) <= MOST_PAIRS}
    table = out / "held-out-terms.csv"
    write_terms(table, [term for term in medical if (term["bo"], term["en"].lower()) in rare])

    with (out / "medical.tsv").open("w", encoding="utf-8") as held, (out / "general.tsv").open("w", encoding="utf-8") as general:
        for pair, (tibetan, english) in zip(pairs, sides(table), strict=True):
            print(*pair, sep="\t", file=held if tibetan or english else general)
