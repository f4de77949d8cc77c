"""A pass over a whole prompt, with enough of it kept to look at any part again."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from model import gpt, taps
from model.cache import BlockCache
from model.generate import finite
from model.inside.edits import Edits
from model.loading import Model
from model.ops import Array
from model.trace import Ids

Values = dict[str, Array]
KEPT = {"tokens", "positions", "embedding", "attention", "heads", "after_attention", "output"}
UNEDITED = Edits()


@dataclass(frozen=True, eq=False)
class Run:
    model: Model
    ids: Ids
    edits: Edits
    donor: Mapping[str, Array]  # what the edits patch in
    values: Values  # by tap name, for the names in KEPT

    @cached_property
    def size(self) -> int:
        return sum(value.nbytes for value in self.values.values())

    def entering(self, layer: int) -> Array:
        """The residual stream before a block, or after the last: [1, T, C]."""
        return self.values[f"blocks.{layer - 1}.output" if layer else "embedding"]

    def of(self, layer: int, name: str) -> Array:
        """A kept value of one block, without the batch axis."""
        return self.values[f"blocks.{layer}.{name}"][0]

    def block(self, layer: int) -> Values:
        """Every value of one block, by its short name and with its batch axis. It is run again."""
        seen: Values = {}
        tap = taps.chain([self.edits.tap(self.donor), taps.record(seen)])
        through(self.model, self.entering(layer), range(layer, layer + 1), tap)
        return {name.split(".", 2)[2]: value for name, value in seen.items()}

    def logits(self, position: int) -> Array:
        model = self.model
        x = self.entering(model.config.layers)[0, position]
        return finite(gpt.unembed(x, model.weights, model.config))


def through(model: Model, x: Array, layers: range, tap: taps.Tap) -> Array:
    """A stretch of the forward pass: the stream `x`, after some of the blocks."""
    positions = np.arange(x.shape[1])
    for i in layers:
        w, block_tap = model.weights["blocks"][i], taps.within(tap, f"blocks.{i}")
        x = gpt.block(x, positions, w, model.config, block_tap, BlockCache())
    return x


def run(model: Model, ids: Ids) -> Run:
    return finish(Run(model, ids, UNEDITED, {}, {}), first_layer=0)


def edited(plain: Run, edits: Edits, donor: Run | None = None) -> Run:
    """The blocks before the first edit are not run again."""
    lent = {f"blocks.{layer}.heads" for layer, _ in edits.patch}
    values = {name: donor.values[name] for name in lent} if donor else {}
    return finish(Run(plain.model, plain.ids, edits, values, dict(plain.values)), edits.first_layer)


def finish(unfinished: Run, first_layer: int) -> Run:
    model, ids = unfinished.model, unfinished.ids

    def keep(name: str, value: Array) -> Array:
        if name.rpartition(".")[2] in KEPT:
            unfinished.values[name] = value
        return value

    tap = taps.chain([unfinished.edits.tap(unfinished.donor), keep])
    if first_layer == 0:
        gpt.embed(np.array([ids]), np.arange(len(ids)), model.weights, model.config, tap)
    layers = range(first_layer, model.config.layers)
    finite(through(model, unfinished.entering(first_layer), layers, tap))
    return unfinished


class Runs:
    """Remembers recent runs within a budget of bytes. The edits are part of a run's name."""

    FEWEST = 3  # a prompt, the same with edits, and a second prompt

    def __init__(self, budget: int = 0) -> None:
        self._budget = budget
        self._recent: dict[tuple[Model, Ids, Edits], Run] = {}  # oldest first
        self._lock = threading.Lock()

    def get(self, model: Model, ids: Ids, edits: Edits = UNEDITED) -> Run:
        key = (model, ids, edits)
        found = self._recent.get(key)
        if found is None and edits == UNEDITED:
            found = run(model, ids)
        elif found is None:
            edits.check(model)
            donor = self.get(model, edits.patch_from) if edits.patch else None
            found = edited(self.get(model, ids), edits, donor)
        with self._lock:
            self._recent.pop(key, None)
            self._recent[key] = found
            size = sum(kept.size for kept in self._recent.values())
            while size > self._budget and len(self._recent) > self.FEWEST:
                size -= self._recent.pop(next(iter(self._recent))).size
        return found

    def forget(self, model: Model) -> None:
        with self._lock:
            self._recent = {key: kept for key, kept in self._recent.items() if key[0] is not model}
