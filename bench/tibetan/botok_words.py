"""Segments lines with botok: `botok_words.py WORDLIST.tsv.gz FOLDER < text > words`.

botok would download its dictionary. This builds one in FOLDER instead, from botok-data's word list and botok's own particles.
"""

import gzip
import importlib
import shutil
import sys
from pathlib import Path


def build_pack(pack: Path, word_list: Path, particles: Path) -> None:
    for folder in ("dictionary/words", "dictionary/words_non_inflected", "adjustments"):
        (pack / folder).mkdir(parents=True, exist_ok=True)
    shutil.copy(particles, pack / "dictionary/words_non_inflected")
    with gzip.open(word_list, "rt", encoding="utf-8") as source, (pack / "dictionary/words/words.tsv").open("w", encoding="utf-8") as target:
        next(source)
        for line in source:
            form, pos, frequency = line.rstrip("\n").split("\t")
            print(form, pos, "", "", frequency, sep="\t", file=target)


def main() -> None:
    botok = importlib.import_module("botok")  # it has no type stubs
    word_list, pack = Path(sys.argv[1]), Path(sys.argv[2]) / "pack"
    build_pack(pack, word_list, Path(botok.__path__[0]) / "resources/particles.tsv")
    tokenizer = botok.WordTokenizer(config=botok.Config.from_path(pack))
    for line in sys.stdin:
        print(*(token.text for token in tokenizer.tokenize(line.rstrip("\n"))))


if __name__ == "__main__":
    main()
