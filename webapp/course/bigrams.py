"""A bigram table in a bundled model's own tokens, counted from the Train page's sample text."""

import numpy as np

from model.loading import Model
from model.ops import Array
from model.training.bigram import pairs_in
from model.training.corpus import Corpus, encode
from model.training.prepare import sample_lines

SAMPLES = {"poet": "verse", "storyteller": "stories"}
COUNTED: dict[str, tuple[Array, Array]] = {}  # by the model's id


def pairs_for(model: Model) -> tuple[Array, Array]:
    """Every pair of neighbours in the sample, in this model's own tokens."""
    if model.id not in COUNTED:
        start, end = model.tokenizer.start or 0, model.tokenizer.ends[0]
        ids, lines = encode(model.tokenizer, sample_lines(SAMPLES[model.id]), end)
        COUNTED[model.id] = pairs_in(Corpus(ids, lines, start, end, 0, model.config.context))
    return COUNTED[model.id]


def counts_after(model: Model, id: int) -> Array:
    """One row of the table: [V]."""
    before, after = pairs_for(model)
    return np.bincount(after[before == id], minlength=model.config.vocabulary)
