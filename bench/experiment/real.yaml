# Divides the real pairs by document, and keeps from training all that is close to a valid or test pair.
vars:
  out:
workdir: $out/work/real
seed: 1
read:
  - tsv: {file: $out/medical.tsv, columns: [bo, en, doc]}
stages:
  - dedup: {columns: bo}
  - split: {valid: 0.4, test: 0.6, by: doc}
write:
  - jsonl: {dir: $out/medical}
---
read:
  - tsv: {file: $out/general.tsv, columns: [bo, en, doc]}
stages:
  - dedup: {columns: [bo, en]}
  - split: {valid: 1000, test: 2000, by: doc}
write:
  - jsonl: {dir: $out/general}
---
read:
  - jsonl: {file: $out/general/train.jsonl, columns: [bo, en], origin: real}
stages:
  - length: {columns: [bo, en], unit: [syllables, words], max: 80}
  - decontaminate:
      columns: [bo, en]
      against: [$out/medical/valid.jsonl, $out/medical/test.jsonl, $out/general/valid.jsonl, $out/general/test.jsonl]
write:
  - parquet: {dir: $out/authentic}
---
# Frames are induced from short pairs, in which a term is much of what there is to learn.
read:
  - parquet: {dir: $out/authentic}
stages:
  - length: {columns: bo, unit: syllables, max: 16}
  - sample: {rows: 15000}
write:
  - tsv: {dir: $out/short, columns: [bo, en]}
---
# The style that SSPA aims at.
read:
  - parquet: {dir: $out/authentic}
stages:
  - pattern: {columns: bo, require: 'སྨན|ནད'}
  - pattern: {columns: en, require: '(?i)medicin|disease|illness|sick|physician'}
write:
  - jsonl: {dir: $out/reference}
