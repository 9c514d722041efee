"""Models and reference scores for the tests of the libtorch back end.

fixtures.py DIR reads DIR/pairs.json and DIR/builtin.safetensors. For each kind of model it writes KIND.pt through
the export script and KIND.json, with what PyTorch makes of each pair. It also writes models that corpus must refuse.
fixtures.py DIR base writes only base.pt, which has the size of Transformer-base.
"""

import json
import sys
from pathlib import Path
from typing import Any

import builtin
import export
import huggingface
import sentencepiece
import torch
import transformers
from torch import Tensor, nn

Pairs = list[list[str]]


def train_pieces(folder: Path, name: str, texts: list[str], method: str) -> tuple[str, list[tuple[str, float]]]:
    """Train a small SentencePiece model, and return its path and its scored pieces."""
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts),
        model_prefix=folder / name,
        model_type=method,
        vocab_size=150 if method == "bpe" else 1000,
        hard_vocab_limit=False,
        minloglevel=2,
    )
    path = str(folder / f"{name}.model")
    model = sentencepiece.SentencePieceProcessor(model_file=path)
    return path, [(model.id_to_piece(i), model.get_score(i)) for i in range(3, len(model))]


def write_ids(folder: Path, specials: list[str], pieces: list[tuple[str, float]]) -> str:
    names = dict.fromkeys(specials + [piece for piece, _ in pieces])
    (folder / "ids.json").write_text(json.dumps({name: i for i, name in enumerate(names)}))
    return str(folder / "ids.json")


def sizes(layers: int, dim: int, heads: int) -> dict[str, Any]:
    each = {"layers": layers, "attention_heads": heads, "ffn_dim": 4 * dim}
    sides = {f"{side}_{key}": value for side in ("encoder", "decoder") for key, value in each.items()}
    return {"d_model": dim, "scale_embedding": True, "init_std": dim**-0.5, "activation_function": "gelu", **sides}


def random_model(kind: str, folder: Path, pairs: Pairs) -> tuple[Any, Any]:
    """Return a tokeniser trained on the pairs, and the configuration of a model for it."""
    library: Any = transformers
    sources, targets = [source for source, _ in pairs], [target for _, target in pairs]
    if kind in ("marian", "base"):
        source, source_pieces = train_pieces(folder, "source", sources, "unigram")
        target, target_pieces = train_pieces(folder, "target", targets, "unigram")
        ids = write_ids(folder, ["</s>", "<unk>", "<pad>"], source_pieces + target_pieces)
        tokenizer = library.MarianTokenizer(source, target, ids)
        shape = sizes(6, 512, 8) if kind == "base" else sizes(2, 32, 2)
        tokens = 25000 if kind == "base" else len(tokenizer)
        return tokenizer, library.MarianConfig(vocab_size=tokens, pad_token_id=2, decoder_start_token_id=2, **shape)
    if kind == "m2m":
        both, pieces = train_pieces(folder, "both", sources + targets, "bpe")
        ids = write_ids(folder, ["<s>", "<pad>", "</s>", "<unk>"], pieces)
        tokenizer = library.M2M100Tokenizer(ids, both, src_lang="zh", tgt_lang="en")
        return tokenizer, library.M2M100Config(vocab_size=400, **sizes(2, 32, 2))
    _, pieces = train_pieces(folder, "both", sources + targets, "unigram")
    tokenizer = library.T5Tokenizer(vocab=[("<pad>", 0.0), ("</s>", 0.0), ("<unk>", 0.0), *pieces], extra_ids=0)
    shape = {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 2, "num_heads": 2, "feed_forward_proj": "gated-gelu"}
    return tokenizer, library.T5Config(vocab_size=len(tokenizer), decoder_start_token_id=0, **shape)


def export_random_model(kind: str, folder: Path, pairs: Pairs) -> tuple[Any, Any]:
    """Write folder/KIND.pt, and return the tokeniser and the model that it came from."""
    home = folder / kind
    home.mkdir()
    torch.manual_seed(1)
    tokenizer, config = random_model(kind, home, pairs)
    model = transformers.AutoModelForSeq2SeqLM.from_config(config).eval()
    tokenizer.save_pretrained(home)
    model.save_pretrained(home)
    languages = ["--source-lang", "zh", "--target-lang", "en"] if kind == "m2m" else []
    export.main([str(home), str(folder / f"{kind}.pt"), *languages])
    return tokenizer, model


def verdict(source: Tensor, target: Tensor, embedded: Tensor, loss: Tensor) -> dict[str, Any]:
    (gradient,) = torch.autograd.grad(loss, embedded)
    return {
        "source": source[0].tolist(),
        "target": target[0].tolist(),
        "loss": loss.item(),
        "gradient": gradient.flatten().tolist(),
    }


def library_verdict(tokenizer: Any, model: Any, pair: list[str]) -> dict[str, Any]:
    """Score a pair with the library's own tokeniser, masks and loss."""
    ids = tokenizer(pair[0], text_target=pair[1], return_tensors="pt")
    embedded = huggingface.source_embeddings(model)[ids.input_ids].requires_grad_()
    return verdict(ids.input_ids, ids.labels, embedded, model(inputs_embeds=embedded, labels=ids.labels).loss)


def builtin_verdict(critic: builtin.Critic, ids: list[list[int]]) -> dict[str, Any]:
    source, target = torch.tensor([ids[0]]), torch.tensor([ids[1]])
    embedded = critic.embeddings[source].requires_grad_()
    return verdict(source, target, embedded, critic(embedded, torch.ones_like(source), target, torch.ones_like(target)))


def check_runs_elsewhere(path: Path) -> None:
    """Run an exported model on the meta device, where any tensor that is tied to the CPU is an error, as on a GPU."""
    module = torch.jit.load(path)
    for part in module.modules():
        for name, tensor in [*part.named_parameters(recurse=False), *part.named_buffers(recurse=False)]:
            setattr(part, name, tensor.to("meta"))
    ids = torch.ones(3, 5, dtype=torch.long, device="meta")
    with torch.jit.optimized_execution(False):
        losses = module(module.embeddings[ids], ids, ids, ids)
    if losses.device.type != "meta" or '"cpu"' in str(module.inlined_graph):
        raise ValueError(f"{path} is tied to the CPU")


class Faulty(nn.Module):
    def __init__(self, embeddings: Tensor, fault: str) -> None:
        super().__init__()
        self.embeddings = nn.Parameter(embeddings)
        self.fault = fault

    def forward(self, source: Tensor, source_mask: Tensor, target: Tensor, target_mask: Tensor) -> Tensor:
        losses = source.mean([1, 2])
        if self.fault == "one-loss":
            return losses.sum()
        if self.fault == "few-classes":
            return losses + self.embeddings[:2][target].sum()
        return losses / 0.0


def write_faulty_models(folder: Path) -> None:
    module, manifest = builtin.export(folder / "builtin.safetensors")
    table = module.embeddings
    models: dict[str, nn.Module] = {fault: Faulty(table, fault) for fault in ("one-loss", "few-classes", "infinite")}
    models |= {"few-embeddings": Faulty(table[:2], ""), "linear": nn.Linear(2, 2)}
    files = {"critic.json": json.dumps({"format": export.FORMAT, **manifest})}
    for name, model in models.items():
        torch.jit.save(torch.jit.script(model), folder / f"{name}.pt", _extra_files=files)
    torch.jit.save(module, folder / "bare.pt")


def main(folder: Path, base: bool) -> None:
    given = json.loads((folder / "pairs.json").read_text(encoding="utf-8"))
    if base:
        export_random_model("base", folder, given["texts"])
        return
    export.main([str(folder / "builtin.safetensors"), str(folder / "builtin.pt")])
    critic, _ = builtin.load(folder / "builtin.safetensors")
    verdicts = {"builtin": [builtin_verdict(critic, ids) for ids in given["ids"]]}
    for kind in ("marian", "m2m", "t5"):
        tokenizer, model = export_random_model(kind, folder, given["texts"])
        verdicts[kind] = [library_verdict(tokenizer, model, pair) for pair in given["texts"]]
    for kind, scores in verdicts.items():
        (folder / f"{kind}.json").write_text(json.dumps(scores))
        check_runs_elsewhere(folder / f"{kind}.pt")
    write_faulty_models(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] == ["base"])
