"""Train a bundled model on one GPU and save it as a Hugging Face checkpoint.

Usage: python train.py {poet,storyteller} DATA_DIR OUT_DIR [--steps N] [--lr X] [--dropout X]
DATA_DIR holds tokenizer.json and rows.npz, as the two prepare scripts write them.
"""

import argparse
import copy
import json
import time
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch.nn import functional as F
from transformers import AutoModelForCausalLM, GPT2Config, Qwen3Config

BOS, EOS = 1, 2
TOKENS_PER_STEP = 32768
PROBES = {"poet": "春江", "storyteller": "Once upon a time there was a"}


def build(name: str, dropout: float) -> torch.nn.Module:
    ends = {"bos_token_id": BOS, "eos_token_id": EOS}
    if name == "poet":
        config = GPT2Config(
            vocab_size=6646, n_positions=64, n_embd=256, n_layer=4, n_head=4,
            resid_pdrop=dropout, embd_pdrop=dropout, attn_pdrop=0.0, **ends,
        )  # fmt: skip
    else:
        config = Qwen3Config(
            vocab_size=6400, max_position_embeddings=256, hidden_size=256, intermediate_size=832,
            num_hidden_layers=6, num_attention_heads=8, num_key_value_heads=4, head_dim=32,
            rms_norm_eps=1e-6, tie_word_embeddings=True, **ends,
        )  # fmt: skip
    model = AutoModelForCausalLM.from_config(config)
    if name == "storyteller":  # Qwen3 has no residual dropout of its own.
        for layer in model.model.layers:
            for projection in (layer.self_attn.o_proj, layer.mlp.down_proj):
                projection.register_forward_hook(
                    lambda module, _, out: F.dropout(out, dropout, module.training)
                )
    return model


def loss_of(model: torch.nn.Module, rows: torch.Tensor, reduction: str = "mean") -> torch.Tensor:
    logits = model(rows[:, :-1].clamp(min=0), use_cache=False).logits
    return F.cross_entropy(
        logits.float().flatten(0, 1), rows[:, 1:].flatten(), ignore_index=-1, reduction=reduction
    )


def hide_form(rows: torch.Tensor, share: float) -> torch.Tensor:
    """Start this share of the poet's rows with <bos> instead of their form token."""
    rows = rows.clone()
    rows[:, 0] = torch.where(torch.rand(len(rows), device=rows.device) < share, BOS, rows[:, 0])
    return rows


@torch.no_grad()
def evaluate(model: torch.nn.Module, rows: torch.Tensor) -> float:
    total = sum(loss_of(model, batch, "sum") for batch in rows.split(256))
    return round((total / (rows[:, 1:] >= 0).sum()).item(), 4)


@torch.no_grad()
def probe(
    model: torch.nn.Module, tokenizer: Tokenizer, prompt: str, device: str
) -> dict[str, object]:
    """The ten likeliest next tokens, and one continuation sampled at temperature 0.8."""
    ids = torch.tensor([tokenizer.encode(prompt).ids], device=device)
    top = model(ids).logits[0, -1].softmax(-1).topk(10)
    generator = torch.Generator(device).manual_seed(0)
    while ids.shape[1] < 49 and ids[0, -1] != EOS:
        chances = (model(ids).logits[0, -1] / 0.8).softmax(-1)
        ids = torch.cat([ids, torch.multinomial(chances, 1, generator=generator)[None]], 1)
    return {
        "top": [
            [token, round(p, 5)]
            for token, p in zip(top.indices.tolist(), top.values.tolist(), strict=True)
        ],
        "sample": tokenizer.decode(ids[0].tolist()),
    }


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("name", choices=PROBES)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--steps", type=int, default=2000)
    parser.add_argument("--lr", type=float, default=3e-3)
    parser.add_argument("--dropout", type=float, default=0.0)
    parser.add_argument("--decay", type=float, default=0.1)
    args = parser.parse_args()

    torch.manual_seed(26)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    tokenizer = Tokenizer.from_file(str(args.data / "tokenizer.json"))
    data = {
        name: torch.from_numpy(rows).long().to(device)
        for name, rows in np.load(args.data / "rows.npz").items()
    }
    is_poet = args.name == "poet"
    train = (
        torch.cat([data["train"], data["train"][data["repeat"]]])
        if "repeat" in data
        else data["train"]
    )
    checks = {"train": train[torch.randperm(len(train))[:1024]], "validation": data["validation"]}
    if is_poet:
        checks = {name: hide_form(rows, 1.0) for name, rows in checks.items()}
    batch_size = TOKENS_PER_STEP // (train.shape[1] - 1)

    model = build(args.name, args.dropout).to(device)
    embeddings = {
        module.weight for module in model.modules() if isinstance(module, torch.nn.Embedding)
    }
    matrices = [p for p in model.parameters() if p.ndim == 2 and p not in embeddings]
    vectors = [p for p in model.parameters() if p.ndim == 1]
    optimizers = [
        torch.optim.Muon(
            matrices, lr=args.lr, weight_decay=args.decay, adjust_lr_fn="match_rms_adamw"
        ),
        torch.optim.AdamW(
            [{"params": list(embeddings)}, {"params": vectors, "weight_decay": 0.0}],
            lr=args.lr, betas=(0.9, 0.95), weight_decay=args.decay, fused=True,
        ),
    ]  # fmt: skip
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / 200, 1 - step / args.steps)
        )
        for optimizer in optimizers
    ]
    step_loss = torch.compile(loss_of) if device == "cuda" else loss_of
    marks = {
        0,
        3,
        10,
        20,
        30,
        50,
        100,
        200,
        300,
        500,
        *(args.steps * i // 10 for i in range(1, 11)),
    }
    history, started = [], time.time()
    order: list[torch.Tensor] = []
    for step in range(args.steps + 1):
        if step in marks:
            model.eval()
            losses = {name: evaluate(model, rows) for name, rows in checks.items()}
            history.append(
                {"step": step, **losses, **probe(model, tokenizer, PROBES[args.name], device)}
            )
            print(args.out.name, step, losses, f"{time.time() - started:.0f} s", flush=True)
            model.train()
        if step == args.steps:
            break
        if not order:
            order = list(torch.randperm(len(train), device=device).split(batch_size))[:-1]
        rows = train[order.pop()]
        with torch.autocast(device, torch.bfloat16):
            loss = step_loss(model, hide_form(rows, 0.5) if is_poet else rows)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        for optimizer, schedule in zip(optimizers, schedules, strict=True):
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()

    copy.deepcopy(model).half().save_pretrained(args.out)
    settings = {key: value for key, value in vars(args).items() if not isinstance(value, Path)}
    record = {
        **settings,
        "tokens_per_step": TOKENS_PER_STEP,
        "probe": PROBES[args.name],
        "history": history,
    }
    (args.out / "training.json").write_text(
        json.dumps(record, ensure_ascii=False), encoding="utf-8"
    )
    print(history[-1]["sample"])


if __name__ == "__main__":
    main()
