"""A Hugging Face checkpoint folder: config.json and model.safetensors."""

import json
from pathlib import Path

import numpy as np
from safetensors import safe_open

from model.config import Config
from model.formats import gpt2, qwen3
from model.ops import Array
from model.weights import Shape, Weights, fill, shapes

LAYOUTS = {"gpt2": gpt2, "qwen3": qwen3}


def read_checkpoint(folder: Path) -> tuple[Config, Weights]:
    stored = json.loads((folder / "config.json").read_bytes())
    layout = LAYOUTS[stored["model_type"]]
    config = layout.read_config(stored)
    with safe_open(folder / "model.safetensors", framework="numpy") as file:

        def read(name: str, shape: Shape) -> Array:
            return np.array(layout.read_array(name, file.get_tensor), np.float32, order="C")

        return config, fill(shapes(config), read)
