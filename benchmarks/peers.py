"""Observing, beside transformers on PyTorch: python -m benchmarks.peers (needs the `peers` extra)

Both get the same weights as float32 and one thread, and give the last position's ten likeliest
tokens and its attention in every head. Runs alternate, and neither side reuses earlier work.
"""

from functools import partial
from typing import Any

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from transformers import AutoModelForCausalLM, AutoTokenizer

from benchmarks.prompts import prompt_of
from benchmarks.timing import milliseconds
from model.loading import BUNDLED, PRETRAINED, load_model
from model.observe import observe

REPEATS = 40


def observe_with_transformers(model: Any, tokenizer: Any, prompt: str) -> tuple[list[int], Any]:
    with torch.inference_mode():
        ids = torch.tensor([tokenizer.encode(prompt)])
        output = model(ids, output_attentions=True, logits_to_keep=1, use_cache=False)
        best = output.logits[0, -1].softmax(-1).topk(10).indices.tolist()
        return best, torch.stack([layer[0, :, -1] for layer in output.attentions]).numpy()


def compare(name: str) -> None:
    ours, folder = load_model(name), PRETRAINED / name
    theirs = AutoModelForCausalLM.from_pretrained(
        folder, dtype=torch.float32, attn_implementation="eager"
    )
    peer = partial(observe_with_transformers, theirs, AutoTokenizer.from_pretrained(folder))
    for tokens in sorted({3, 12, 32, 64, ours.config.context}):
        prompt = prompt_of(ours, tokens)
        seen, (best, attention) = observe(ours, prompt), peer(prompt)
        assert [candidate.id for candidate in seen.candidates] == best
        np.testing.assert_allclose(seen.attention, attention, atol=1e-4)
        sides = partial(observe, ours, prompt), partial(peer, prompt)
        a, b = np.median([[milliseconds(side) for side in sides] for _ in range(REPEATS)], axis=0)
        print(f"{name}, {tokens:3} tokens: {a:5.1f} ms, transformers {b:5.1f} ms, {b / a:.1f}×")


if __name__ == "__main__":
    torch.set_num_threads(1)
    threadpool_limits(1, "blas")
    for name in BUNDLED:
        compare(name)
