"""Answers a JSON list of cases with what subword-nmt gives for each."""

import io
import json
import random
import sys
from typing import Any

from subword_nmt import apply_bpe, get_vocab, learn_bpe  # type: ignore[import-untyped]


def lines(text: str) -> list[str]:
    """Cuts lines as the codecs reader does, with which the tool reads text."""
    return text.splitlines(keepends=True)


def answer(case: dict[str, Any]) -> dict[str, str]:
    codes = io.StringIO(case["Codes"], newline="\n")
    if not case["Codes"]:
        learn_bpe.learn_bpe(lines(case["Train"]), codes, case["Merges"], case["MinFrequency"], total_symbols=case["TotalSymbols"])
    result = {"Codes": codes.getvalue()}
    if result["Codes"].count("\n") < 2:
        return result  # the tool cannot apply empty codes

    plain = apply_bpe.BPE(codes)
    vocabulary = io.StringIO(newline="\n")
    get_vocab.get_vocab(map(plain.process_line, lines(case["Train"])), vocabulary)
    result["Vocabulary"] = vocabulary.getvalue()
    vocabulary.seek(0)
    known = apply_bpe.read_vocabulary(vocabulary, case["VocabularyThreshold"]) if case["VocabularyThreshold"] else None
    bpe = apply_bpe.BPE(codes, vocab=known, glossaries=case["Glossaries"])
    result["Output"] = "".join(bpe.process_line(line, case["Dropout"]) for line in lines(case["Text"]))
    return result


if __name__ == "__main__":
    random.seed(1)
    json.dump([answer(case) for case in json.load(sys.stdin)], sys.stdout)
