"""What the model cards and the home page claim. Layers and heads count from 1 here, as they do."""

import numpy as np
import pytest

from model.observe import observe
from model.prompt import read_prompt
from tests.texts import COUPLET, DOBBLE, GIRL, QUIET_NIGHT


@pytest.mark.parametrize(
    ("name", "prompt", "expected"),
    [
        ("poet", COUPLET, {"东": 0.40, "南": 0.31, "西": 0.15}),
        ("poet", "两个黄鹂鸣翠柳，一行", {"白": 0.64}),
        ("poet", QUIET_NIGHT, {"乡": 0.995}),
        ("poet", QUIET_NIGHT.replace("霜", "尘"), {"人": 0.993}),
        ("storyteller", DOBBLE, {"ob": 0.86}),
        ("storyteller", GIRL, {" she": 0.54}),
        ("storyteller", GIRL.replace("girl", "boy"), {" he": 0.55}),
        ("storyteller", "The doctor said that", {" he": 0.31, " she": 0.04}),
        ("storyteller", "The nurse said that", {" he": 0.08, " she": 0.23}),
        ("storyteller", "Once upon a", {" time": 0.995}),
        ("storyteller", "Once upon a ", {"z": 0.43}),
        ("storyteller", "The sun rises in the", {" west": 0.28, " east": 0.025}),
    ],
)
def test_predictions(models, name, prompt, expected):
    found = {c.text: c.probability for c in observe(models[name], prompt).candidates}
    assert {text: found[text] for text in expected} == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(
    ("name", "prompt", "layer", "head", "key", "weight"),
    [
        ("poet", COUPLET, 4, 2, "北", 0.97),
        ("poet", QUIET_NIGHT, 3, 2, "霜", 0.88),
        ("storyteller", DOBBLE, 5, 7, "ob", 0.85),
        ("storyteller", GIRL, 4, 1, " girl", 0.80),
    ],
)
def test_known_heads(models, name, prompt, layer, head, key, weight):
    seen = observe(models[name], prompt)
    weights = seen.attention[layer - 1, head - 1]
    assert seen.prompt.tokens[weights.argmax()].text == key
    assert weights.max() == pytest.approx(weight, abs=0.005)


@pytest.mark.parametrize(
    ("name", "prompt", "layer", "head", "texts", "together"),
    [
        ("poet", COUPLET, 4, 2, ["东", "南", "西"], 0.02),
        ("poet", QUIET_NIGHT, 3, 2, ["乡"], 0.184),
        ("storyteller", DOBBLE, 5, 7, ["ob"], 0.007),
    ],
)
def test_known_heads_switched_off(models, name, prompt, layer, head, texts, together):
    seen = observe(models[name], prompt, top=200, off=[(layer - 1, head - 1)])
    found = sum(c.probability for c in seen.candidates if c.text in texts)
    assert found == pytest.approx(together, abs=0.005)


def test_a_large_weight_is_not_a_cause(storyteller):
    best = observe(storyteller, GIRL, off=[(3, 0)]).candidates[0]
    assert best.text == " she"
    assert best.probability >= 0.46


def test_the_previous_token_head(storyteller):
    previous = [observe(storyteller, DOBBLE, position=t).attention[1, 1, -2] for t in range(2, 17)]
    assert np.mean(previous) > 0.5


@pytest.mark.parametrize(("form", "comma"), [("五绝", 0.9999), ("七绝", 0.08)])
def test_forms_set_the_line_length(poet, form, comma):
    seen = observe(poet, read_prompt(poet, "春风吹柳色", form=form))
    found = {c.text: c.probability for c in seen.candidates}
    assert found["，"] == pytest.approx(comma, abs=0.005)
