"""Parquet shards from corpus, as padded batches of token ids."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pyarrow.dataset
import torch
from torch import Tensor

SPECIALS = ["<pad>", "<unk>", "<s>", "</s>"]
PAD, UNKNOWN, START, END = range(len(SPECIALS))

# The ids of a source, of each of its ciphertexts, and last of the target.
Row = list[list[int]]


class Vocabulary:
    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens
        # Text that spells a special is unknown, and so cannot pad or end a sentence.
        self.ids = {token: i for i, token in enumerate(tokens) if i >= len(SPECIALS)}

    @classmethod
    def count(cls, sentences: Iterable[str]) -> "Vocabulary":
        counts = Counter(token for sentence in sentences for token in sentence.split())
        return cls(SPECIALS + [token for token, _ in counts.most_common() if token not in SPECIALS])

    def encode(self, sentence: str) -> list[int]:
        return [*(self.ids.get(token, UNKNOWN) for token in sentence.split()), END]

    def decode(self, ids: Iterable[int]) -> str:
        return " ".join(self.tokens[i] for i in ids if i >= len(SPECIALS))


def read_split(folder: Path, split: str, columns: Sequence[str]) -> list[tuple[str, ...]]:
    """Return the rows of a split, less any with a null cell."""
    shards = sorted(folder.glob(f"{split}-*.parquet"))
    if not shards:
        return []
    dataset = pyarrow.dataset.dataset(shards)
    for column in columns:
        if column not in dataset.schema.names:
            raise ValueError(f"{shards[0]} has no column {column}; it has {', '.join(dataset.schema.names)}")
    table = dataset.to_table(columns=list(columns)).drop_null()
    return list(zip(*(column.to_pylist() for column in table.columns), strict=True))


def pad(sentences: Iterable[list[int]], device: torch.device) -> Tensor:
    return torch.nn.utils.rnn.pad_sequence([torch.tensor(ids) for ids in sentences], batch_first=True, padding_value=PAD).to(device)


def batches(rows: list[Row], size: int) -> list[list[Row]]:
    """Group rows of like length, so that little is padding."""
    by_length = sorted(rows, key=lambda row: (len(row[-1]) // 4, len(row[0])))
    return [by_length[i : i + size] for i in range(0, len(rows), size)]


def shuffled_batches(rows: list[Row], size: int, seed: int) -> Iterator[list[Row]]:
    """Yield batches for ever, with each row once in each epoch."""
    generator = random.Random(seed)
    while True:
        epoch = batches(generator.sample(rows, len(rows)), size)
        yield from generator.sample(epoch, len(epoch))
