# The induced frames, with particles drawn at random and no transformations.
vars:
  out:
workdir: $out/work/induced-no-grammar
read:
  - sspa: {frames: $out/induced.yaml, terms: $out/medical-terms.csv, rows: 12000, eot: [], without: mask}
write:
  - jsonl: {dir: $out/synthetic/induced-no-grammar}
