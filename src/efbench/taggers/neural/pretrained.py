"""Loading a pretrained transformer from the hub or a folder. No code that comes with it is run."""

import importlib.util
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from efbench.errors import InputError, require
from efbench.runtime.digest import digest, file_checksum

_DOWNLOAD_ADVICE = (
    "A model from the hub is downloaded on first use. Without a connection, run `hf download {} --local-dir FOLDER` "
    "on another machine, and give the folder as taggers.encoder.model."
)
_ADVICE = "Choose a text encoder such as FacebookAI/xlm-roberta-base."
# Quantising looks at what each layer gets from this. Stored models depend on it.
_USUAL_TEXT = (
    "She said that the 3 old ferries wouldn't leave before Monday, and nobody (not even Anna) asked why. "
    "Il treno è arrivato tardi. Wir haben lange darauf gewartet! Мы читали эту книгу вчера. "
    "Watoto wanacheza nje ya nyumba. Tôi muốn uống nước. ذهب الولد إلى المدرسة. बच्चे बाहर खेल रहे हैं। 今天天气很好。"
)


class Checkpoint(NamedTuple):
    """A hub id and one of its commits, or a folder and None."""

    model: str
    commit: str | None


@cache
def locate(model: str, revision: str | None) -> Checkpoint:
    """A branch or tag is followed once, so that all files come from one commit."""
    installed = all(importlib.util.find_spec(package) for package in ("torch", "transformers"))
    require(installed, "The encoder needs the extra `neural`: pip install '.[neural]' in the checkout.")
    from transformers.utils import cached_file, logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    if Path(model).is_dir():
        return Checkpoint(model, None)
    try:
        config_file = cached_file(model, "config.json", revision=revision)
    except (OSError, ValueError) as error:
        raise _cannot_load(model, revision, error) from error
    require(config_file, f"{model} has no config.json. {_ADVICE}")
    # The hub's cache keeps a model's files in a folder named after their commit.
    return Checkpoint(model, Path(config_file).parent.name)


@cache
def version_of(checkpoint: Checkpoint) -> str:
    """Changes with the weights. Model files hold it, so it must stay as it is."""
    return checkpoint.commit or digest(list(_checksums(Path(checkpoint.model))))


def _checksums(folder: Path) -> Iterator[str]:
    for name in sorted(child.name for child in folder.iterdir() if not child.name.startswith(".")):
        if (folder / name).is_dir():
            yield from _checksums(folder / name)
        else:
            yield file_checksum(folder / name)


@cache
def config_of(checkpoint: Checkpoint) -> Any:
    """A checkpoint's configuration."""
    from transformers import AutoConfig

    return _from_pretrained(AutoConfig, checkpoint)


@cache
def tokenizer_of(checkpoint: Checkpoint) -> Any:
    """A checkpoint's tokeniser."""
    from transformers import AutoTokenizer

    return _from_pretrained(AutoTokenizer, checkpoint)


def check_suitable(checkpoint: Checkpoint, depth: int) -> None:
    """From the config and the tokenizer alone, so before any weights are downloaded."""
    config = config_of(checkpoint)
    unfit = f"{checkpoint.model} cannot serve as the encoder"
    require(not config.is_encoder_decoder, f"{unfit}: it has a decoder too. {_ADVICE}")
    reads_text = all(hasattr(config, name) for name in ("vocab_size", "hidden_size", "num_hidden_layers"))
    require(reads_text, f"{unfit}: it is not a stack of layers over word pieces. {_ADVICE}")
    tokenizer = tokenizer_of(checkpoint)
    frames_text = tokenizer.pad_token_id is not None and tokenizer("")["input_ids"]
    require(frames_text, f"{unfit}: its tokenizer has no pieces for padding and for the ends of a text. {_ADVICE}")
    n_layers = config.num_hidden_layers
    require(depth <= n_layers, f"{checkpoint.model} has only {n_layers} layers. Set the encoder's `layers` to fit.")


@cache
def network_of(checkpoint: Checkpoint, depth: int, quantised: bool = False) -> Any:
    """The first `depth` layers, only from safetensors, which cannot hold code.

    They are `quantised` only on a processor that gains from it.
    """
    check_suitable(checkpoint, depth)
    import torch
    from transformers import AutoModel

    from efbench.taggers.neural import int8

    device = "cuda" if torch.cuda.is_available() else "cpu"
    quantised = quantised and device == "cpu" and int8.is_available()
    # A processor with instructions for bfloat16 is several times faster with it, and any other far slower.
    halved = device == "cpu" and not quantised and torch.cpu.get_capabilities().get("avx512_bf16")
    dtype = torch.bfloat16 if halved else torch.float32
    network = _from_pretrained(AutoModel, checkpoint, use_safetensors=True, num_hidden_layers=depth, dtype=dtype)
    require(
        network.main_input_name == "input_ids",
        f"{checkpoint.model} cannot serve as the encoder: it does not read text. {_ADVICE}",
    )
    network = network.eval().to(device)
    if quantised:
        int8.quantise(network, tokenizer_of(checkpoint)(_USUAL_TEXT, truncation=True, return_tensors="pt"))
    return network


def _from_pretrained(kind: Any, checkpoint: Checkpoint, **options: Any) -> Any:
    try:
        return kind.from_pretrained(checkpoint.model, revision=checkpoint.commit, trust_remote_code=False, **options)
    except (ImportError, OSError, ValueError) as error:
        raise _cannot_load(checkpoint.model, checkpoint.commit, error) from error


def _cannot_load(model: str, revision: str | None, error: Exception) -> InputError:
    name = f"{model} at revision {revision}" if revision else model
    cause = str(error).strip().partition("\n")[0]
    return InputError(f"Cannot load the transformer {name}: {cause.rstrip('.')}. {_DOWNLOAD_ADVICE.format(model)}")
