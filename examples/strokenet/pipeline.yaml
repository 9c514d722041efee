# StrokeNet (Wang, Liu and Zhang, EMNLP 2022): Chinese as Latinised strokes, with two ciphertexts and one joint BPE.
# The sentences beside this file are model-written. For a real corpus the authors use
#   --set merges=30000 --set min_frequency=50
vars:
  out: out
  merges: 400
  min_frequency: 2
workdir: $out/work
read:
  - text: {files: {zh: train.zh, en: train.en}}
  - text: {files: {zh: valid.zh, en: valid.en}, split: valid}
stages:
  - jieba: {columns: zh}
  - punctuation: {columns: [zh, en]}
  - tokenize: {columns: [zh, en]}
  - truecase: {columns: en, save: $out/truecase-model.en}
  - strokes: {columns: zh}
  - cipher: {columns: zh, keys: [1, 2]}
  - bpe: {columns: [zh, zh1, zh2, en], merges: $merges, min_frequency: $min_frequency, save: $out/joint.code}
write:
  - parquet: {dir: $out/parquet}
  - text: {dir: $out/text}
  - fairseq: {dir: $out/bin, pairs: [zh-en, zh1-en, zh2-en], dictionary: strokenet}
