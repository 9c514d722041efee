workdir: work
read:
  - tsv: {file: train.tsv, columns: [de, en]}
  - tsv: {file: valid.tsv, columns: [de, en], split: valid}
stages:
  - empty: {columns: [de, en]}
  - decontaminate: {columns: de}
  - tokenize: {columns: [de, en]}
  - truecase: {columns: en}
  - cipher: {columns: de, keys: [1], alphabet: corpus}
  - bpe: {columns: [de, de1, en], merges: 40, vocabulary_threshold: 2}
  - vocab: {columns: [de, en], save: out/vocab.json}
write:
  - parquet: {dir: out/parquet}
  - arrow: {dir: out/arrow}
  - jsonl: {dir: out/jsonl}
  - batches: {dir: out/batches, sentences: 3}
