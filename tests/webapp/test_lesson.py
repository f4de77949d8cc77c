"""Lesson 15: every figure in its prose comes from the model."""

import html
import inspect
import re
from dataclasses import replace

import numpy as np
import pytest

from model import gpt, taps
from model.config import PRESETS
from model.observe import observe
from model.ops import softmax
from model.sizes import stages
from model.weights import block_shapes, count_parameters, random_weights, shapes


@pytest.fixture(params=["en", "zh"])
def article(request, client):
    page = client.get(f"/lessons/15?lang={request.param}").text
    return page[page.index("<article") : page.index("</article>")]


def text_of(markup):
    return html.unescape(re.sub("<[^>]+>", "", markup))


def size(config):
    return count_parameters(shapes(config))


def test_figures_in_the_prose(article, poet):
    c, seen = poet.config, observe(poet, "春江")
    best, block = seen.candidates[0], count_parameters(block_shapes(c))
    figures = [
        str(list(seen.prompt.ids)),
        best.text,
        f"{best.logit:.2f}",
        f"{best.probability:.1%}",
        *(str(list(stage.shape)) for stage in stages(c, 3)),
        *(f"{count_parameters(part):,}" for part in shapes(c).values()),
        *(f"{n:,}" for n in (block, size(c), size(replace(c, tied=False)), size(PRESETS["gpt2"]))),
        f"{4 * size(c) / 2**20:.1f} MiB",
        f"{block / size(c):.0%}",
    ]
    assert [figure for figure in figures if figure not in text_of(article)] == []


@pytest.mark.parametrize("preset", ["poet-small", "poet", "gpt2"])
def test_the_formula_for_the_count(preset):
    c = PRESETS[preset]
    tables, block = (c.vocabulary + c.context) * c.width, 12 * c.width**2 + 13 * c.width
    assert size(c) == tables + c.layers * block + 2 * c.width


def test_the_stream_grows_and_an_untrained_model_is_even(poet):
    seen, small = {}, PRESETS["poet-small"]
    gpt.forward(np.array([[1, 27, 51]]), poet.weights, poet.config, taps.record(seen))
    assert np.linalg.norm(seen["blocks.3.output"]) > 2 * np.linalg.norm(seen["embedding"])
    chances = softmax(gpt.forward(np.array([[1, 2, 3]]), random_weights(small, 0), small))
    assert np.abs(chances - 0.01).max() < 0.007


def test_the_source_is_quoted_as_it_is(article):
    for function in (gpt.forward, gpt.embed, gpt.block, gpt.unembed):
        assert inspect.getsource(function) in text_of(article)


def test_no_markdown_is_left_over(article):
    prose = text_of(re.sub("<pre.*?</pre>", "", article, flags=re.DOTALL))
    assert not re.search(r"\*\*|\*\w|[$`|\\]", prose)
    assert article.count("<math") > 10
