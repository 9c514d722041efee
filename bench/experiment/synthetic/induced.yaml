# Frames induced from the real pairs, filled with grammar and no search.
vars:
  out:
workdir: $out/work/induced
read:
  - sspa: {frames: $out/induced.yaml, terms: $out/medical-terms.csv, rows: 12000}
write:
  - jsonl: {dir: $out/synthetic/induced}
