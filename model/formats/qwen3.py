"""Hugging Face's Qwen3 layout, which MiniMind shares. Matrices are stored [out, in]."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from model.config import Config, modern
from model.ops import Array

OUTER = {"tokens": "embed_tokens.weight", "final_norm.gain": "norm.weight"}
BLOCK = {
    "attention_norm": "input_layernorm",
    "query": "self_attn.q_proj",
    "key": "self_attn.k_proj",
    "value": "self_attn.v_proj",
    "mix": "self_attn.o_proj",
    "query_norm": "self_attn.q_norm",
    "key_norm": "self_attn.k_norm",
    "feed_forward_norm": "post_attention_layernorm",
    "gate": "mlp.gate_proj",
    "up": "mlp.up_proj",
    "down": "mlp.down_proj",
}


def read_config(stored: dict[str, Any]) -> Config:
    config = modern(
        vocabulary=stored["vocab_size"],
        context=stored["max_position_embeddings"],
        width=stored["hidden_size"],
        layers=stored["num_hidden_layers"],
        heads=stored["num_attention_heads"],
    )
    return replace(
        config,
        kv_heads=stored["num_key_value_heads"],
        hidden=stored["intermediate_size"],
        head_width=stored["head_dim"],
        norm_epsilon=stored["rms_norm_eps"],
        rotary_base=stored["rope_parameters"]["rope_theta"],
    )


def read_array(name: str, tensor: Callable[[str], Array]) -> Array:
    """The array that we call `name`, out of the file's tensors."""
    if name in OUTER:
        return tensor(f"model.{OUTER[name]}")
    _, layer, part, _ = name.split(".")
    return tensor(f"model.layers.{layer}.{BLOCK[part]}.weight").T
