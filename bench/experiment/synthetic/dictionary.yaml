# Each entry of the term table as a pair.
vars:
  out:
workdir: $out/work/dictionary
read:
  - csv: {file: ../../../../shared/data/bo/terms.csv, columns: [bo, en]}
write:
  - jsonl: {dir: $out/synthetic/dictionary}
