"""Against transformers' own outputs for the same checkpoints."""

import numpy as np
from numpy.testing import assert_allclose

from model.observe import observe


def test_ids_logits_and_attention_match(model, transformers_outputs):
    assert transformers_outputs[model.id]
    for case in transformers_outputs[model.id]:
        seen = observe(model, case["prompt"])
        assert list(seen.prompt.ids) == case["input_ids"]
        assert [c.id for c in seen.candidates] == case["top_ids"]
        assert_allclose([c.logit for c in seen.candidates], case["top_logits"], 0, 1e-3)
        assert_allclose(
            [c.probability for c in seen.candidates], case["top_probabilities"], 0, 1e-5
        )
        assert_allclose(
            seen.attention, np.array(list(case["last_row_attention"].values())), 0, 1e-4
        )


def test_a_head_switched_off_matches(model, transformers_outputs):
    for case in transformers_outputs[model.id]:
        expected = case["head_off"]
        seen = observe(model, case["prompt"], top=5, off=[tuple(h) for h in expected["off"]])
        assert [c.id for c in seen.candidates] == expected["top_ids"]
        assert_allclose([c.logit for c in seen.candidates], expected["top_logits"], 0, 1e-3)
