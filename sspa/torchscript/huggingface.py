"""A Hugging Face encoder-decoder model as a critic."""

import io
import json
import warnings
from typing import Any

import torch
import transformers
from torch import Tensor, nn
from torch.nn import functional

# corpus refuses the model unless it cuts these as the model's own tokeniser does.
PROBES = [
    "Saffron isn't  effective (in 3 cases), said Ānanda.",
    "གུར་གུམ་འདི་ནི་གྲུམ་བུ་དང་ཚད་པ་ལ་ཕན་ནོ། །ཞེས་གསུངས་སོ།",
    "这种药，对发烧有效。",
]


class Critic(nn.Module):
    """Gives a translation model the forward method that corpus calls."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model
        self.register_buffer("embeddings", source_embeddings(model))

    def forward(self, source: Tensor, source_mask: Tensor, target: Tensor, target_mask: Tensor) -> Tensor:
        start = torch.full_like(target[:, :1], self.model.config.decoder_start_token_id)
        # The library passes four-dimensional masks on as they are. Its own way of building them cannot be traced.
        padding = (source_mask[:, None, None, :] == 0).float() * -1e4
        position = torch.ones_like(target[0]).cumsum(0)
        future = (position[None, :] > position[:, None])[None, None].float() * -1e4
        memory = self.model.get_encoder()(inputs_embeds=source, attention_mask=padding)
        logits = self.model(
            encoder_outputs=memory,
            attention_mask=padding,
            decoder_input_ids=torch.cat([start, target[:, :-1]], dim=1),
            decoder_attention_mask=future,
            use_cache=False,
        ).logits
        losses = functional.cross_entropy(logits.flatten(0, 1).float(), target.flatten(), reduction="none")
        return (losses.view_as(target) * target_mask).sum(1) / target_mask.sum(1)


def source_embeddings(model: Any) -> Tensor:
    """Return the vectors that the encoder makes of token ids, which some models scale."""
    encoder = model.get_encoder()
    layer = encoder.get_input_embeddings()
    with torch.no_grad():
        table: Tensor = layer(torch.arange(layer.num_embeddings)) * getattr(encoder, "embed_scale", 1.0)
    return table


def vocabulary(tokenizer: Any, target: bool) -> dict[str, Any]:
    """Describe one side of a SentencePiece tokeniser as corpus reads it."""

    def encode(text: str) -> list[int]:
        return list(tokenizer(**{"text_target" if target else "text": text})["input_ids"])

    separate = target and getattr(tokenizer, "separate_vocabs", False)
    ids = tokenizer.target_encoder if separate else tokenizer.get_vocab()
    method, scores, byte_fallback = piece_scores(tokenizer, target)
    byte_ids = [ids[f"<0x{byte:02X}>"] for byte in range(256)] if byte_fallback else []
    reserved = {*tokenizer.all_special_ids, *byte_ids}
    marks, sample = encode(""), encode("a")
    pieces = [""] * (max(*ids.values(), *marks) + 1)
    for piece in scores.keys() & ids.keys():
        if ids[piece] not in reserved:
            pieces[ids[piece]] = piece

    before = next(i for i, (mark, token) in enumerate(zip([*marks, None], sample, strict=False)) if mark != token)
    return {
        "method": method,
        "verbatim": encode("\N{FULLWIDTH LATIN SMALL LETTER A}") != sample,
        "pieces": pieces,
        "scores": [scores.get(piece, 0.0) for piece in pieces],
        "unknown": tokenizer.unk_token_id,
        "bytes": byte_ids,
        "before": marks[:before],
        "after": marks[before:],
        "probes": [{"text": text, "ids": encode(text)} for text in PROBES],
    }


def piece_scores(tokenizer: Any, target: bool) -> tuple[str, dict[str, float], bool]:
    """Return a tokeniser's method, the score of each piece, and whether it spells unknown characters as bytes."""
    if hasattr(tokenizer, "backend_tokenizer"):
        model = json.loads(tokenizer.backend_tokenizer.to_str())["model"]
        fallback = bool(model.get("byte_fallback"))
        if model["type"] == "Unigram":
            return "unigram", dict(model["vocab"]), fallback
        if model["type"] == "BPE" and "▁" in model["vocab"]:
            scores = {piece: 0.0 for piece in model["vocab"] if len(piece) == 1}
            for rank, (left, right) in enumerate(model["merges"]):
                scores.setdefault(left + right, -1.0 - rank)
            return "bpe", scores, fallback
    for name in ("spm_target" if target else "spm_source", "sp_model"):
        if hasattr(tokenizer, name):
            from sentencepiece import sentencepiece_model_pb2

            proto = sentencepiece_model_pb2.ModelProto.FromString(getattr(tokenizer, name).serialized_model_proto())
            trainer = proto.trainer_spec
            method = "bpe" if trainer.model_type == trainer.BPE else "unigram"
            return method, {entry.piece: entry.score for entry in proto.pieces}, trainer.byte_fallback
    raise ValueError(f"{type(tokenizer).__name__} is not a SentencePiece tokeniser, and corpus reads no other kind")


def sample_batch(critic: Critic, lengths: list[tuple[int, int]]) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Return padded source ids, their mask, target ids and their mask, for pairs of the given lengths."""
    generator = torch.Generator().manual_seed(len(lengths))
    tokens = min(100, len(critic.get_buffer("embeddings")))
    batch: list[Tensor] = []
    for side in zip(*lengths, strict=True):
        mask = (torch.arange(max(side)) < torch.tensor(side)[:, None]).long()
        batch += [torch.randint(4, tokens, mask.shape, generator=generator) * mask, mask]
    return batch[0], batch[1], batch[2], batch[3]


def follow_input_device(traced: Any) -> None:
    """Replace the devices that tracing froze into the graph with that of the first argument."""
    graph = traced.graph
    torch._C._jit_pass_inline(graph)
    device = graph.create("prim::device", [list(graph.inputs())[1]])
    device.output().setType(torch._C.DeviceObjType.get())
    graph.prependNode(device)
    for constant in graph.findAllNodes("prim::Constant"):
        if constant.output().type().kind() == "DeviceObjType":
            constant.output().replaceAllUsesWith(device.output())
    torch._C._jit_pass_dce(graph)


def trace(critic: Critic) -> torch.jit.ScriptModule:
    """Trace the critic, and check the trace against the library's own loss on a batch of another shape."""
    table = critic.get_buffer("embeddings")
    source, *rest = sample_batch(critic, [(7, 5), (4, 3)])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", torch.jit.TracerWarning)
        traced: torch.jit.ScriptModule = torch.jit.trace(critic, (table[source], *rest), check_trace=False)
    follow_input_device(traced)
    # Saving can change the types of constants, so it is the saved form that must be checked.
    traced = torch.jit.load(io.BytesIO(traced.save_to_buffer()))

    lengths = [(3, 9), (12, 2), (6, 6)]
    source, source_mask, target, target_mask = sample_batch(critic, lengths)
    losses = traced(table[source], source_mask, target, target_mask)
    for row, (read, written) in enumerate(lengths):
        expected = critic.model(input_ids=source[row : row + 1, :read], labels=target[row : row + 1, :written]).loss
        if not torch.isclose(losses[row], expected, rtol=1e-4, atol=1e-4):
            raise ValueError(f"the traced model gives a loss of {losses[row]:.6f} where the original gives {expected:.6f}")
    return traced


def export(name: str, source_lang: str | None, target_lang: str | None) -> tuple[torch.jit.ScriptModule, dict[str, Any]]:
    """Return the TorchScript module and the manifest for a model's name or folder."""
    config = transformers.AutoConfig.from_pretrained(name)
    if not config.is_encoder_decoder:
        raise ValueError(f"{name} is a {config.model_type} model, not an encoder-decoder")
    languages = {key: lang for key, lang in (("src_lang", source_lang), ("tgt_lang", target_lang)) if lang}
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, **languages)
    if hasattr(tokenizer, "src_lang") and len(languages) < 2:
        raise ValueError(f"{name} is multilingual: give --source-lang and --target-lang")
    manifest: dict[str, Any] = {
        "max_tokens": getattr(config, "max_position_embeddings", 512),
        # T5's activations overflow float16.
        "gpu_precision": "bfloat16" if "t5" in config.model_type else "float16",
        "source": vocabulary(tokenizer, target=False),
        "target": vocabulary(tokenizer, target=True),
    }
    for side, lang in (("source", source_lang), ("target", target_lang)):
        if tokenizer.unk_token_id in manifest[side]["before"] + manifest[side]["after"]:
            raise ValueError(f"{name} has no language named {lang}")
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(name, attn_implementation="eager", dtype=torch.float32)
    return trace(Critic(model).eval().requires_grad_(False)), manifest
