# The five written frames, with grammar, the three transformations and the guided search (SSPA's Algorithm 2).
vars:
  out:
workdir: $out/work/searched
read:
  - sspa:
      frames: ../../../../shared/pipelines/frames.yaml
      terms: ../../../../shared/data/bo/terms.csv
      rows: 5000
      critic: $out/critic.pt
      reference: $out/reference/train.jsonl
write:
  - jsonl: {dir: $out/synthetic/searched}
