"""Translate the lines of standard input, as `corpus encode` writes them, for `corpus decode` to read."""

import argparse
import itertools
import sys
from collections.abc import Iterator
from pathlib import Path

import model as network
import torch
from data import END, PAD, START, UNKNOWN, pad
from model import Transformer
from torch import Tensor

BATCH = 64
WINDOW = 4096  # the lines that are sorted by length together


@torch.no_grad()
def greedy(model: Transformer, source: Tensor) -> list[list[int]]:
    """Take the likeliest token each time, until the end or twice the source's length and ten more."""
    mask = source != PAD
    memory, caches = model.encode(model.embed(source), mask), model.new_caches()
    written: list[list[int]] = [[] for _ in source]
    rows, last = torch.arange(len(source), device=source.device), torch.full_like(source[:, 0], START)
    length = 0
    while len(rows):
        logits = model.decode(last[:, None], length, memory, mask, caches)[:, 0]
        logits[:, [PAD, UNKNOWN, START]] = -torch.inf
        last, length = logits.argmax(-1), length + 1
        for row, token in zip(rows.tolist(), last.tolist(), strict=True):
            written[row].append(token)
        going = (last != END) & (length < 2 * mask.sum(1) + 10)
        if not going.all():
            rows, last, memory, mask = rows[going], last[going], memory[going], mask[going]
            caches = [{name: held[going] for name, held in cache.items()} for cache in caches]
    return written


def translate(model: Transformer, lines: list[str], device: torch.device) -> list[str]:
    source, target = network.vocabularies(model)
    sentences = {i: source.encode(line) for i, line in enumerate(lines) if line.strip()}
    by_length = sorted(sentences, key=lambda i: len(sentences[i]))
    translations = [""] * len(lines)
    for first in range(0, len(by_length), BATCH):
        places = by_length[first : first + BATCH]
        for place, ids in zip(places, greedy(model, pad((sentences[i] for i in places), device)), strict=True):
            translations[place] = target.decode(ids)
    return translations


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a model from train.py")
    parser.add_argument("--device", type=torch.device, default="cpu", help="cpu or cuda")
    args = parser.parse_args()
    model = network.load(args.model).to(args.device).eval()
    # Bytes, so that only a line feed ends a line and the locale has no say.
    lines: Iterator[str] = (line.decode() for line in sys.stdin.buffer)
    while window := list(itertools.islice(lines, WINDOW)):
        sys.stdout.buffer.writelines(f"{line}\n".encode() for line in translate(model, window, args.device))


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError) as error:
        sys.exit(f"translate.py: {error}")
