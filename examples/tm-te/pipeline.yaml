# Synthesises Tibetan–English medical pairs.
# This is the data recipe of SSPA (semantic-syntax prealignment), at toy size. To teach a model your terms, start from the recipe adapt.
# The frames, terms and sentences beside this file are model-written and unchecked by a Tibetan speaker. They are not
# the paper's TM-TE data, the medical claims in the output are made up, and a critic this small only shows the mechanics.
vars:
  out: out
  general: general.tsv
  domain: domain.tsv
  terms: terms.csv
  frames: frames.yaml
  rows: 300
  critic_steps: 150
workdir: $out/work
seed: 12345

# Split the domain pairs before anything is learnt from them.
read:
  - tsv: {file: $domain, columns: [bo, en], origin: domain}
stages:
  - dedup: {columns: bo}
  - split: {train: 0.8, valid: 0.1, test: 0.1}
write:
  - jsonl: {dir: $out/data_splits}
---
# Train the critic on the authentic pairs, less anything close to valid or test.
read:
  - tsv: {file: $general, columns: [bo, en], origin: general}
  - jsonl: {file: $out/data_splits/train.jsonl}
stages:
  - decontaminate: {columns: [bo, en], against: [$out/data_splits/valid.jsonl, $out/data_splits/test.jsonl]}
write:
  - parquet: {dir: $out/authentic}
  # For real data, drop the last three options and train for 3,000 steps.
  - critic: {file: $out/critic.safetensors, steps: $critic_steps, layers: 1, dim: 64, batch_tokens: 1000}
---
# Add pairs whose terms are swapped towards the domain (Algorithm 1).
read:
  - parquet: {dir: $out/authentic}
stages:
  - prealign: {terms: $terms, reference: $out/data_splits/train.jsonl, critic: $out/critic.safetensors}
write:
  - parquet: {dir: $out/prealigned}
---
# Generate the pseudo-corpus (Algorithm 2), and save the frames and terms as they were understood.
read:
  - sspa:
      frames: $frames
      terms: $terms
      rows: $rows
      reference: $out/data_splits/train.jsonl
      critic: $out/critic.safetensors
      save: $out
write:
  - jsonl: {dir: $out/generated_corpus}
---
# Mix, shuffle and encode for a trainer.
read:
  - parquet: {dir: $out/prealigned}
  - jsonl: {file: $out/generated_corpus/train.jsonl}
  - jsonl: {file: $out/data_splits/valid.jsonl, split: valid}
  - jsonl: {file: $out/data_splits/test.jsonl, split: test}
stages:
  - shuffle: {}
  - tibetan: {columns: bo}
  - tokenize: {columns: en}
  - bpe: {columns: [bo, en], merges: 800, save: $out/joint.code}
write:
  - parquet: {dir: $out/mixture}
