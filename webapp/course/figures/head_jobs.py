"""Where every head of the last token looks, and what the model says without one of them."""

import numpy as np

from model import taps
from model.ops import softmax
from model.sampling import largest
from webapp.course import kit

BARS = 3  # favourites with the head, and as many without it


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

    before, after = (softmax(run["logits"][0, -1]) for run in (whole, seen))
    shown = dict.fromkeys([*largest(before, BARS).tolist(), *largest(after, BARS).tolist()])
    weights = np.array([seen[f"blocks.{i}.attention"][0, :, -1] for i in range(layers)])
    return {
        "prompt": prompt,
        "weights": weights[chosen],  # [T]
        "favourites": weights.argmax(axis=-1),  # [L, H]
        "largest": weights.max(axis=-1),
        "candidates": kit.each_token(model.tokenizer, shown, prompt.ids),
        "before": before[list(shown)],
        "after": after[list(shown)],
    }
