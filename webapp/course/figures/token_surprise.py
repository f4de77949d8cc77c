"""The loss at every token of a text, for the GPT, a bigram table, and an even guess."""

from typing import Literal

import numpy as np

from model.loading import Model
from model.ops import Array
from model.training.losses import token_losses
from webapp.course import kit
from webapp.course.bigrams import counts_after

EXTRA = 0.01  # the bigram table's smoothing


class Request(kit.Schema):
    model: kit.Bundled
    prompt: kit.Text
    guesser: Literal["gpt", "bigram", "even"]
    position: kit.Index | None  # among the targets; None for the most surprising


def logits_of_each(model: Model, inputs: tuple[int, ...]) -> dict[str, Array]:
    """[T, V] for each guesser."""
    counts = np.array([counts_after(model, id) for id in inputs], np.float32)
    return {
        "gpt": kit.record(model, inputs)["logits"][0],
        "bigram": np.log(counts + EXTRA),
        "even": np.zeros_like(counts),
    }


def compute(request: Request) -> kit.Answer:
    model = kit.model_named(request.model)
    prompt = kit.read_text(request.model, request.prompt, most=36)
    inputs, targets = prompt.ids[:-1], np.array(prompt.ids[1:])
    if not inputs:
        return {"problem": "too_short"}

    logits = logits_of_each(model, inputs)
    losses = {name: token_losses(scores, targets) for name, scores in logits.items()}
    own = losses[request.guesser]
    at = int(own.argmax()) if request.position is None else min(request.position, len(own) - 1)
    return {
        "prompt": prompt,
        "losses": own,
        "chances": np.exp(-own),
        "means": {name: each.mean() for name, each in losses.items()},
        "position": at,
        "expected": kit.likeliest(model, logits[request.guesser][at], inputs[: at + 1], top=3),
    }
