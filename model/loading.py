"""A trained model, ready to run."""

from dataclasses import dataclass, field
from pathlib import Path

from model.config import Config
from model.formats.huggingface import read_checkpoint
from model.refusal import Refusal
from model.tokenizer import Tokenizer
from model.weights import Weights

PRETRAINED = Path(__file__).with_name("pretrained")
BUNDLED = ("poet", "storyteller")


@dataclass(frozen=True, eq=False)
class Model:
    id: str
    config: Config
    weights: Weights = field(repr=False)
    tokenizer: Tokenizer = field(repr=False)


def load_model(name: str) -> Model:
    """Load "poet" or "storyteller"."""
    if name not in BUNDLED:
        raise Refusal("unknown_model", name=name, known=", ".join(BUNDLED))
    config, weights = read_checkpoint(PRETRAINED / name)
    return Model(name, config, weights, Tokenizer(PRETRAINED / name))
