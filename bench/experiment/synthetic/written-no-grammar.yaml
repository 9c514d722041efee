# The five written frames, with particles drawn at random and no transformations.
vars:
  out:
workdir: $out/work/written-no-grammar
read:
  - sspa: {frames: ../../../../shared/pipelines/frames.yaml, terms: ../../../../shared/data/bo/terms.csv, rows: 5000, eot: [], without: mask}
write:
  - jsonl: {dir: $out/synthetic/written-no-grammar}
