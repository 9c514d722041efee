# The five written frames, filled with grammar and no search.
vars:
  out:
workdir: $out/work/written
read:
  - sspa: {frames: ../../../../shared/pipelines/frames.yaml, terms: ../../../../shared/data/bo/terms.csv, rows: 5000}
write:
  - jsonl: {dir: $out/synthetic/written}
