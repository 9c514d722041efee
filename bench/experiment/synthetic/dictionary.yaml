# Each medical entry of the term table as a pair.
vars:
  out:
workdir: $out/work/dictionary
read:
  - csv: {file: $out/medical-terms.csv}
write:
  - jsonl: {dir: $out/synthetic/dictionary}
