"""Training, beside PyTorch: python -m benchmarks.train (needs the `peers` extra)

The minillm preset, from the same weights and batches, on one thread each. The other side is the
same model written with torch's own fused layers, and its fused AdamW.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch.nn import functional as F

from benchmarks.timing import milliseconds
from model.config import PRESETS
from model.loading import PRETRAINED
from model.ops import Array
from model.training.optimizer import learning_rate
from model.training.trainer import Recipe, Trainer
from model.weights import Weights, fill, flatten, random_weights, shapes

CONFIG, STEPS = PRESETS["minillm"], 50
RECIPE = Recipe(STEPS, warm_up=10)


def torch_logits(ids: Any, w: Weights) -> Any:
    def norm(x: Any, n: Weights) -> Any:
        return F.layer_norm(x, x.shape[-1:], n["gain"], n["bias"], CONFIG.norm_epsilon)

    def linear(x: Any, layer: Weights) -> Any:
        return F.linear(x, layer["weight"].T, layer.get("bias"))

    x = F.embedding(ids, w["tokens"]) + w["positions"][: ids.shape[1]]
    for block in w["blocks"]:
        h = norm(x, block["attention_norm"])
        parts = (linear(h, block[name]) for name in ("query", "key", "value"))
        q, k, v = (part.unflatten(-1, (CONFIG.heads, -1)).transpose(1, 2) for part in parts)
        heads = F.scaled_dot_product_attention(q, k, v, is_causal=True)
        x = x + linear(heads.transpose(1, 2).flatten(2), block["mix"])
        h = linear(norm(x, block["feed_forward_norm"]), block["up"])
        x = x + linear(F.gelu(h, approximate="tanh"), block["down"])
    return norm(x, w["final_norm"]) @ w["head"]


def torch_trainer(weights: Weights) -> Callable[[Array, Array], float]:
    leaves = {name: torch.tensor(w, requires_grad=True) for name, w in flatten(weights).items()}
    tree = fill(shapes(CONFIG), lambda name, shape: leaves[name])
    groups = [
        {"params": [p for p in leaves.values() if p.ndim == ndim], "weight_decay": decay}
        for ndim, decay in ((2, RECIPE.weight_decay), (1, 0))
    ]
    optimizer, steps = torch.optim.AdamW(groups, fused=True), iter(range(STEPS))

    def step(inputs: Array, targets: Array) -> float:
        rate = learning_rate(next(steps), STEPS, RECIPE.peak_rate, RECIPE.warm_up)
        for group in optimizer.param_groups:
            group["lr"] = rate
        logits = torch_logits(torch.from_numpy(inputs), tree)
        loss = F.cross_entropy(logits.flatten(0, 1), torch.from_numpy(targets).flatten())
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(leaves.values(), RECIPE.clip)
        optimizer.step()
        return float(loss.item())

    return step


def compare(batch: int, tokens: int) -> None:
    text = np.frombuffer((PRETRAINED / "storyteller" / "books.txt").read_bytes(), np.uint8)
    starts = np.random.default_rng(0).integers(len(text) - tokens, size=(STEPS, batch, 1))
    weights = random_weights(CONFIG, seed=0)
    sides = [Trainer(CONFIG, weights, RECIPE).step, torch_trainer(weights)]
    losses: list[float] = []

    def take(side: Callable[[Array, Array], float], ids: Array) -> None:
        losses.append(side(ids[:, :-1], ids[:, 1:]))

    windows = text[starts + np.arange(tokens + 1)].astype(np.int64) + 4
    times = [[milliseconds(partial(take, side, ids)) for side in sides] for ids in windows]
    ours, theirs = 1000 * batch * tokens / np.median(times, axis=0)
    apart = np.abs(np.subtract(losses[::2], losses[1::2])).max()
    print(
        f"{batch} × {tokens}: loss {losses[0]:.3f} to {losses[-2]:.3f}, at most {apart:.1e} apart"
    )
    print(f"  {ours:,.0f} tokens a second, PyTorch {theirs:,.0f}, {ours / theirs:.2f}×")
    assert apart < 1e-3


if __name__ == "__main__":
    torch.set_num_threads(1)
    threadpool_limits(1, "blas")
    compare(4, 32)
    compare(16, 64)
