"""Loading a pretrained transformer from the hub or a folder. No code that comes with it is run."""

import importlib.util
from functools import cache
from pathlib import Path
from typing import Any

from efbench.errors import InputError, require
from efbench.formats.sources import sources
from efbench.runtime.digest import digest


def _from_pretrained(kind: Any, model: str, **options: Any) -> Any:
    try:
        return kind.from_pretrained(model, trust_remote_code=False, **options)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot load the transformer {model}: {str(error).splitlines()[0]}") from error


@cache
def config_of(model: str) -> Any:
    installed = all(importlib.util.find_spec(package) for package in ("torch", "transformers"))
    require(installed, "The encoder needs the extra `neural`: pip install '.[neural]' in the checkout.")
    from transformers import AutoConfig
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    return _from_pretrained(AutoConfig, model)


@cache
def version_of(model: str) -> str:
    config_of(model)
    if Path(model).is_dir():
        return digest([source.checksum() for source in sources(model)])
    from transformers.utils import cached_file

    # The hub's cache keeps a model's files in a folder named after their commit.
    return Path(cached_file(model, "config.json")).parent.name


@cache
def load(model: str, depth: int) -> tuple[Any, Any]:
    """The tokenizer and the first `depth` layers, only from safetensors, which cannot hold code."""
    layers = config_of(model).num_hidden_layers
    require(depth <= layers, f"{model} has only {layers} layers.")
    import torch
    from transformers import AutoModel, AutoTokenizer

    device = "cuda" if torch.cuda.is_available() else "cpu"
    # A processor with instructions for bfloat16 is several times faster with it, and any other far slower.
    halved = device == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16")
    options = {"num_hidden_layers": depth, "dtype": torch.bfloat16 if halved else torch.float32}
    network = _from_pretrained(AutoModel, model, use_safetensors=True, **options)
    return _from_pretrained(AutoTokenizer, model), network.eval().to(device)
