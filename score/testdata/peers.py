"""Scores the cases on standard input with sacreBLEU, NLTK and SciPy, for the Go tests to compare."""

import json
import logging
import sys
from typing import Any

from sacrebleu.metrics import BLEU, CHRF, TER
from sacrebleu.significance import PairedTest


class NoSynonyms:
    def synsets(self, word: str) -> list[str]:
        return []


def meteor(case: dict[str, Any]) -> dict[str, Any]:
    from nltk.stem.snowball import EnglishStemmer
    from nltk.translate.meteor_score import meteor_score

    sentences = [
        100 * meteor_score([text.split() for text in references], hypothesis.split(), stemmer=EnglishStemmer(), wordnet=NoSynonyms())
        for hypothesis, *references in zip(case["Systems"][0], *case["References"], strict=True)
    ]
    return {"Score": sum(sentences) / len(sentences), "Sentences": sentences}


def answer(case: dict[str, Any]) -> dict[str, Any]:
    if case["Metric"] == "METEOR":
        return meteor(case)
    metric: Any = {"BLEU": BLEU, "CHRF": CHRF, "TER": TER}[case["Metric"]](**case["Options"])
    systems, references = case["Systems"], case["References"]
    result = {"Score": metric.corpus_score(systems[0], references).score, "Signature": str(metric.get_signature())}
    if len(systems) > 1:
        test = PairedTest([(str(i), system) for i, system in enumerate(systems)], {"": metric}, references, test_type="bs")
        signatures, table = test()
        ((name, signature),) = signatures.items()
        rows: list[Any] = table[name]
        result["Signature"] = str(signature)
        result["Estimates"] = [{"Mean": float(row.mean), "Radius": float(row.ci), "P": row.p_value} for row in rows]
    metric.effective_order = True
    sentences = [[metric.sentence_score(text, rest).score for text, *rest in zip(system, *references, strict=True)] for system in systems]
    result["Sentences"] = sentences[0]
    if len(systems) > 1:
        from scipy.stats import ttest_rel

        tests = [ttest_rel(other, sentences[0]) for other in sentences[1:]]
        result["Tests"] = [{"T": test.statistic, "P": test.pvalue} for test in tests]
    return result


logging.disable()
json.dump([answer(case) for case in json.load(sys.stdin)], sys.stdout)
