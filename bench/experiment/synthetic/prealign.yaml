# Real pairs whose terms are swapped by SSPA's Algorithm 1.
vars:
  out:
workdir: $out/work/prealign
read:
  - parquet: {dir: $out/authentic}
stages:
  - prealign: {terms: ../../../../shared/data/bo/terms.csv, reference: $out/reference/train.jsonl, critic: $out/critic.pt}
  - pattern: {columns: origin, require: prealign}
write:
  - jsonl: {dir: $out/synthetic/prealign}
