# Frames induced from the real pairs, filled with grammar and no search.
vars:
  out:
workdir: $out/work/induced
read:
  - sspa: {frames: $out/induced.yaml, terms: $out/plain-terms.csv, rows: 8000}
write:
  - jsonl: {dir: $out/synthetic/induced}
