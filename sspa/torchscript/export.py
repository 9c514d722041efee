"""Export a translation model as a TorchScript critic for corpus."""

import argparse
import json
import sys
from pathlib import Path

import torch

FORMAT = 1


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a Hugging Face encoder-decoder's name or folder, or a built-in critic's file")
    parser.add_argument("output", type=Path, help="the TorchScript file to write")
    parser.add_argument("--source-lang", help="a multilingual model's code for the source, such as bod_Tibt")
    parser.add_argument("--target-lang", help="its code for the target, such as eng_Latn")
    parser.add_argument(
        "--gpu-precision",
        choices=["float16", "bfloat16", "float32"],
        help="the precision on a GPU (default: float16, or bfloat16 for T5)",
    )
    args = parser.parse_args(argv)
    if not hasattr(torch.jit, "save"):
        sys.exit(f"export.py: torch {torch.__version__} cannot write TorchScript; export with torch 2.15 or earlier")

    try:
        # Each kind of model needs only its own packages.
        if Path(args.model).is_file():
            import builtin

            module, manifest = builtin.export(Path(args.model))
        else:
            import huggingface

            module, manifest = huggingface.export(args.model, args.source_lang, args.target_lang)
        manifest["format"] = FORMAT
        manifest["gpu_precision"] = args.gpu_precision or manifest["gpu_precision"]
        torch.jit.save(module, args.output, _extra_files={"critic.json": json.dumps(manifest)})
    except (OSError, ValueError) as error:
        sys.exit(f"export.py: {error}")


if __name__ == "__main__":
    main(sys.argv[1:])
