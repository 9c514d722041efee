"""Export a model as a TorchScript critic, for the sspa reader and the critic and prealign stages."""

import argparse
import json
import sys
import unicodedata
from pathlib import Path
from typing import Any

import model as network
import torch
from data import END, SPECIALS, UNKNOWN
from model import Transformer
from torch import Tensor, nn


class Critic(nn.Module):
    """Gives a model the members that corpus looks for."""

    def __init__(self, model: Transformer) -> None:
        super().__init__()
        self.model = model
        self.embeddings = nn.Parameter(model.source_embeddings.detach() * model.scale)

    def forward(self, source: Tensor, source_mask: Tensor, target: Tensor, target_mask: Tensor) -> Tensor:
        predictions: Tensor = self.model(source, source_mask != 0, target)
        return -(predictions.gather(2, target[:, :, None])[:, :, 0] * target_mask).sum(1) / target_mask.sum(1)


def vocabulary(tokens: list[str]) -> dict[str, Any]:
    """Describe subwords for the method "words", which folds case and marks the end of a word with a space."""
    pieces = [""] * len(tokens)
    taken = set()
    # Of tokens that fold to one piece, the commonest comes first and gets it.
    for i, token in enumerate(tokens[len(SPECIALS) :], len(SPECIALS)):
        folded = unicodedata.normalize("NFKC", token).lower()
        piece = folded.removesuffix("@@") if folded.endswith("@@") else folded.removesuffix("་") + " "
        if piece not in taken:
            pieces[i] = piece
            taken.add(piece)
    return {"method": "words", "pieces": pieces, "unknown": UNKNOWN, "after": [END]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a model from train.py")
    parser.add_argument("output", type=Path, help="the TorchScript file to write")
    args = parser.parse_args()
    if not hasattr(torch.jit, "save"):
        sys.exit(f"export.py: torch {torch.__version__} cannot write TorchScript; export with torch 2.15 or earlier")
    model = network.load(args.model)
    manifest = {
        "format": 1,
        "max_tokens": 1024,
        "gpu_precision": "bfloat16",
        "source": vocabulary(model.source_tokens),
        "target": vocabulary(model.target_tokens),
    }
    critic = torch.jit.script(Critic(model).eval().requires_grad_(False))
    torch.jit.save(critic, args.output, _extra_files={"critic.json": json.dumps(manifest)})


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError) as error:
        sys.exit(f"export.py: {error}")
