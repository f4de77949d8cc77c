"""Where every head of the last token looks, and what the model says without one of them."""

import numpy as np

from model import taps
from webapp.course import kit
from webapp.course.edited_bars import edited_bars


class Request(kit.Schema):
    model: kit.Bundled
    prompt: kit.Text
    layer: kit.Count
    head: kit.Count
    off: bool


def compute(request: Request) -> kit.Answer:
    model, prompt = kit.model_named(request.model), kit.read_text(request.model, request.prompt, 33)
    chosen, layers = kit.head_at(model, request.layer, request.head), model.config.layers
    last = taps.last_token_only(layers)
    whole = seen = kit.record(model, prompt.ids, last)
    if request.off:
        seen = kit.record(model, prompt.ids, taps.chain([taps.switch_off(*chosen), last]))

    usual, logits = (run["logits"][0, -1] for run in (whole, seen))
    weights = np.array([seen[f"blocks.{i}.attention"][0, :, -1] for i in range(layers)])
    return {
        "prompt": prompt,
        "weights": weights[chosen],  # [T]
        "favourites": weights.argmax(axis=-1),  # [L, H]
        "largest": weights.max(axis=-1),
        "next": edited_bars(model, prompt.ids, usual, logits),
    }
