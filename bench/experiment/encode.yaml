# Cuts the real pairs into subwords. Synthetic and test text go through the same stages by `corpus encode`.
vars:
  out:
workdir: $out/work/encode
read:
  - parquet: {dir: $out/authentic, columns: [bo, en]}
  - jsonl: {file: $out/general/valid.jsonl, columns: [bo, en]}
stages:
  - normalize_tibetan: {columns: bo}
  - tibetan: {columns: bo, unit: syllables}
  - replace: {columns: bo, pattern: '་'}
  - tokenize: {columns: en, no_escape: true}
  - lowercase: {columns: en}
  - bpe: {columns: bo, merges: 3000, vocabulary_threshold: 10}
  - bpe: {columns: en, merges: 4000, vocabulary_threshold: 10}
write:
  - parquet: {dir: $out/encoded}
