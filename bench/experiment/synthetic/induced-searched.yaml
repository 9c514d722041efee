# The induced frames, with grammar, the transformations and the guided search.
vars:
  out:
workdir: $out/work/induced-searched
read:
  - sspa:
      frames: $out/induced.yaml
      terms: $out/medical-terms.csv
      rows: 2600
      critic: $out/critic.pt
      reference: $out/reference/train.jsonl
write:
  - jsonl: {dir: $out/synthetic/induced-searched}
