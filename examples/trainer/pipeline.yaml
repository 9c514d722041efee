# A small PyTorch trainer to start from, and shards for it to read. README.md has the commands.
# The sentences beside this file are model-written.
vars:
  out: out
  merges: 300
workdir: $out/work
read:
  - tsv: {file: pairs.tsv, columns: [zh, en]}
stages:
  - split: {valid: 2}
  - jieba: {columns: zh}
  - tokenize: {columns: [zh, en]}
  - truecase: {columns: en}
  - strokes: {columns: zh}
  - cipher: {columns: zh, keys: [1]}
  - bpe: {columns: [zh, zh1, en], merges: $merges}
write:
  - parquet: {dir: $out/parquet}
