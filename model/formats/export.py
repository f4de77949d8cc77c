"""A model in another program's format, as the files of a folder: name -> contents."""

import json

import numpy as np
from safetensors.numpy import save

from model.formats import gpt2, huggingface, huggingface_tokenizer, mllm, mllm_tokenizer
from model.loading import Model
from model.refusal import Refusal
from model.weights import flatten


def as_mllm(model: Model) -> dict[str, bytes]:
    data = b"".join(mllm.write(model.config, model.weights))
    usual = mllm_tokenizer.read(None, model.config.vocabulary)
    if model.tokenizer.kind != "ids" and model.tokenizer.pieces != usual.pieces:
        # model.bin would open, but read every prompt wrongly.
        raise Refusal("not_for_mllm", features="tokenizer.json")
    return {"model.bin": data}


def as_gpt2(model: Model) -> dict[str, bytes]:
    """A miniLLM model as a folder that transformers loads. It gains attention biases of 0."""
    tokenizer, arrays = model.tokenizer, flatten(model.weights)
    for layer in range(model.config.layers):
        for part in (*gpt2.FUSED, "mix"):
            arrays[f"blocks.{layer}.{part}.bias"] = np.zeros(model.config.width, np.float32)
    tensors = {huggingface.HEAD.tensor: np.ascontiguousarray(arrays.pop("head").T)}
    for name, array in arrays.items():  # query, key and value come in that order
        key = gpt2.PREFIX + gpt2.place_of(name).tensor
        tensors[key] = np.concatenate([tensors[key], array], axis=-1) if key in tensors else array

    ids = {"bos_token_id": tokenizer.start, "eos_token_id": tokenizer.ends[0]}
    files = {
        huggingface.CONFIG: as_json(gpt2.write_config(model.config) | ids),
        huggingface.WEIGHTS: save(tensors, metadata={"format": "pt"}),
    }
    if tokenizer.chat:
        roles = {f"{name[1:-1]}_token": name for name in tokenizer.specials}
        files[huggingface_tokenizer.WHOLE] = tokenizer.library.to_str().encode()
        files[huggingface_tokenizer.TEMPLATE] = tokenizer.chat.template.encode()

        files[huggingface_tokenizer.ROLES] = as_json(
            {"tokenizer_class": "PreTrainedTokenizerFast", **roles}
        )
    return files


def as_json(value: object) -> bytes:
    return json.dumps(value, indent=2).encode()
