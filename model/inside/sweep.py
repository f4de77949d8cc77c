"""Try every head: edit one at a time, and see what becomes of one candidate."""

from collections.abc import Iterator
from itertools import product

from model import gpt, taps
from model.inside.edits import patch_head
from model.inside.run import Run, through
from model.ops import softmax


def every_head(
    plain: Run, position: int, candidate: int, donor: Run | None = None
) -> Iterator[tuple[int, int, float]]:
    """(layer, head, the candidate's probability) with that head off, or patched from `donor`."""
    model, config = plain.model, plain.model.config
    for layer, head in product(reversed(range(config.layers)), range(config.heads)):
        edit = taps.switch_off(layer, head)
        if donor:
            edit = patch_head(layer, head, position, donor.values[f"blocks.{layer}.heads"])
        tap = taps.chain([edit, taps.last_token_only(config.layers)])
        x = plain.entering(layer)[:, : position + 1]  # later tokens are masked anyway
        x = through(model, x, range(layer, config.layers), tap)
        logits = gpt.unembed(x[0, -1], model.weights, config)
        yield layer, head, float(softmax(logits)[candidate])
