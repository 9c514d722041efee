workdir: work
slurm: {partition: cpu, time: 1h}
read: [text: {files: {en: in.en}}]
stages: [prefix: {columns: en, tag: "<en>"}]
write: [text: {dir: out}]
