"""A prediction after some edit, beside the usual one. Drawn by js/lesson/kit/edited-bars.js."""

from collections.abc import Sequence

from model import taps
from model.loading import Model
from model.ops import Array, softmax
from model.sampling import largest
from webapp.course import kit

BARS = 5


def last_logits(model: Model, ids: Sequence[int], edit: taps.Tap = taps.untouched) -> Array:
    shortcut = taps.last_token_only(model.config.layers)
    return kit.record(model, ids, taps.chain([edit, shortcut]))["logits"][0, -1]


def edited_bars(model: Model, ids: Sequence[int], usual: Array, edited: Array) -> kit.Answer:
    """The three usual favourites stay in place, and the new ones follow. Both are logits [V]."""
    before, now = softmax(usual), softmax(edited)
    shown = [*dict.fromkeys([*largest(usual, 3).tolist(), *largest(edited, BARS).tolist()])][:BARS]
    bars = [
        vars(token) | {"before": before[token.id], "now": now[token.id]}
        for token in kit.each_token(model.tokenizer, shown, ids)
    ]
    return {"bars": bars, "best": shown.index(int(largest(edited, 1)[0]))}
