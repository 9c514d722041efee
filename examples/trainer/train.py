"""Train a translation model on Parquet shards from corpus, or continue one."""

import argparse
import itertools
import sys
from pathlib import Path

import model as network
import torch
from data import PAD, Row, Vocabulary, batches, pad, read_split, shuffled_batches
from model import Transformer
from muon import Muon
from torch import Tensor


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("shards", type=Path, help="a folder from the parquet writer, with tokens parted by spaces")
    parser.add_argument("output", type=Path, help="the model to write")
    parser.add_argument("--source", required=True, help="the source's column")
    parser.add_argument("--target", required=True, help="the target's column")
    parser.add_argument("--ciphers", nargs="+", default=[], help="the columns of the source's ciphertexts, for StrokeNet's loss")
    parser.add_argument("--agreement", type=float, default=1.0, help="the weight of the agreement with each ciphertext")
    parser.add_argument("--resume", type=Path, help="a model to continue, whose shape and vocabularies are kept")
    parser.add_argument("--steps", type=int, default=3600, help="the updates to make")
    parser.add_argument("--batch", type=int, default=32, help="the pairs in a batch")
    parser.add_argument("--accumulate", type=int, default=3, help="the batches in an update")
    parser.add_argument("--rate", type=float, default=0.004, help="the greatest learning rate")
    parser.add_argument("--dim", type=int, default=128, help="the model's width")
    parser.add_argument("--layers", type=int, default=2, help="the layers of each of the encoder and the decoder")
    parser.add_argument("--heads", type=int, default=4, help="the attention heads")
    parser.add_argument("--dropout", type=float, default=0.0, help="worth setting for more than a few epochs")
    parser.add_argument("--seed", type=int, default=1, help="decides the first weights and the order of the batches")
    parser.add_argument("--device", type=torch.device, default="cpu", help="cpu or cuda")
    return parser.parse_args()


def losses(model: Transformer, batch: list[Row], device: torch.device) -> tuple[Tensor, Tensor]:
    """Return two sums over the target's tokens: the losses from all sources, and the ciphertexts' disagreement with the first."""
    *sources, target = (pad(column, device) for column in zip(*batch, strict=True))
    predictions = [model(model.embed(source), source != PAD, target) for source in sources]
    loss = sum(torch.nn.functional.nll_loss(each.flatten(0, 1), target.flatten(), ignore_index=PAD, reduction="sum") for each in predictions)
    plain, *ciphered = predictions
    # The mean of the Kullback-Leibler divergences in the two directions.
    disagreement = sum(((plain.exp() - each.exp()) * (plain - each)).sum(-1)[target != PAD].sum() / 2 for each in ciphered)
    return torch.as_tensor(loss), torch.as_tensor(disagreement)


def target_tokens(rows: list[Row]) -> int:
    return sum(len(row[-1]) for row in rows)


@torch.no_grad()
def validate(model: Transformer, rows: list[Row], args: argparse.Namespace) -> float:
    model.eval()
    plain = [[row[0], row[-1]] for row in rows]
    loss = sum(losses(model, batch, args.device)[0].item() for batch in batches(plain, args.batch))
    model.train()
    return loss / target_tokens(rows)


def train(model: Transformer, rows: list[Row], valid: list[Row], args: argparse.Namespace) -> None:
    muon = Muon([*model.encoder.parameters(), *model.decoder.parameters()])
    others = [model.source_embeddings, model.target_embeddings, *model.encoder_norm.parameters(), *model.decoder_norm.parameters()]
    adam = torch.optim.Adam(others, betas=(0.9, 0.98))
    stream = shuffled_batches(rows, args.batch, args.seed)
    report_every = max(1, args.steps // 10)
    loss_sum = disagreement_sum = tokens_sum = 0.0
    for step in range(1, args.steps + 1):
        update = list(itertools.islice(stream, args.accumulate))
        tokens = sum(map(target_tokens, update))
        for batch in update:
            loss, disagreement = losses(model, batch, args.device)
            ((loss + args.agreement * disagreement) / tokens).backward()
            loss_sum, disagreement_sum = loss_sum + loss.item(), disagreement_sum + disagreement.item()
        tokens_sum += tokens
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        # The rate rises over the first twentieth of the steps, and falls to nothing over the last two thirds.
        rate = args.rate * min(20 * step / args.steps, 1.0, 1.5 * (args.steps + 1 - step) / args.steps)
        muon.step(rate)
        adam.param_groups[0]["lr"] = rate
        adam.step()
        model.zero_grad()

        if step % report_every == 0 or step == args.steps:
            figures = f"step {step}: loss {loss_sum / tokens_sum / (1 + len(args.ciphers)):.3f}"
            figures += f", disagreement {disagreement_sum / tokens_sum:.4f}" if args.ciphers else ""
            figures += f", valid loss {validate(model, valid, args):.3f}" if valid else ""
            print(figures, file=sys.stderr)
            loss_sum = disagreement_sum = tokens_sum = 0.0
            network.save(model, args.output)


def main(args: argparse.Namespace) -> None:
    torch.manual_seed(args.seed)
    columns = [args.source, *args.ciphers, args.target]
    texts = read_split(args.shards, "train", columns)
    if not texts:
        raise ValueError(f"{args.shards} has no train rows in files named train-*.parquet")
    args.output.parent.mkdir(parents=True, exist_ok=True)
    if args.resume:
        model = network.load(args.resume, args.dropout)
    else:
        source = Vocabulary.count(text for row in texts for text in row[:-1])
        target = Vocabulary.count(row[-1] for row in texts)
        model = Transformer(source.tokens, target.tokens, args.dim, args.layers, args.heads, args.dropout)
    source, target = network.vocabularies(model)

    def encode(rows: list[tuple[str, ...]]) -> list[Row]:
        return [[*map(source.encode, row[:-1]), target.encode(row[-1])] for row in rows]

    print(f"{len(texts):,} pairs, {sum(weights.numel() for weights in model.parameters()):,} parameters", file=sys.stderr)
    train(model.to(args.device), encode(texts), encode(read_split(args.shards, "valid", columns)), args)


if __name__ == "__main__":
    try:
        main(parse_arguments())
    except (OSError, ValueError) as error:
        sys.exit(f"train.py: {error}")
