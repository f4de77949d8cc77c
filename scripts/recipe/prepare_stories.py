"""Turn plain-text chapters into the storyteller's tokenizer and training rows.

Usage: python prepare_stories.py STORIES_JSONL OUT_DIR
Each input line is {"book": name, "children": bool, "text": paragraphs joined by newlines}.
"""

import json
import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

VOCABULARY = 6400
CONTEXT = 256
SPECIAL = ["<pad>", "<bos>", "<eos>"]
BOS, EOS = 1, 2
# Authors whose books are still in copyright outside the United States.
PROTECTED = re.compile(
    "wodehouse|agatha-christie|forster|ransome|burgess|crofts|mirrlees|townsend-warner|"
    "g-d-h-cole|rinehart|dunsany|christopher-morley|margaret-wilson|canfield-fisher|dixon|keene"
)
NOT_FOR_CLASS = re.compile(
    r"\b(murder|damn|hell\b|ass\b|asses\b|ejaculat|bitch|bastard|whore|slut|suicid|corpse|rape|"
    r"pussy|cock\b|cocks\b|intercourse|naked|opium|cocaine)",
    re.IGNORECASE,
)


def make_tokenizer(texts: list[str]) -> Tokenizer:
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=VOCABULARY, special_tokens=SPECIAL, initial_alphabet=alphabet
    )
    tokenizer.train_from_iterator(texts, trainer)
    tokenizer.post_processor = processors.TemplateProcessing(
        "<bos> $A", special_tokens=[("<bos>", BOS)]
    )
    return tokenizer


def rows_of(text: str, tokenizer: Tokenizer) -> Iterator[list[int]]:
    """Rows of CONTEXT + 1 ids, padded with -1; each starts at a sentence, as prompts do."""
    while text:
        window = tokenizer.encode(text[: CONTEXT * 8])
        if len(window.ids) <= CONTEXT:
            yield (window.ids + [EOS] + [-1] * CONTEXT)[: CONTEXT + 1]
            return
        yield window.ids[: CONTEXT + 1]
        seen = window.offsets[CONTEXT][1]
        starts = [match.end() for match in re.finditer(r'\n|[a-z][.!?] (?=[A-Z"])', text[:seen])]
        text = text[starts[-1] if starts and starts[-1] > seen // 2 else seen :].lstrip()


def main(source: Path, out: Path) -> None:
    splits: dict[str, list[dict[str, Any]]] = {"train": [], "validation": [], "test": []}
    for chapter in map(json.loads, source.read_text(encoding="utf-8").splitlines()):
        if not PROTECTED.search(chapter["book"]):
            kept = [line for line in chapter["text"].split("\n") if not NOT_FOR_CLASS.search(line)]
            chapter["text"] = "\n".join(kept)
            bucket = zlib.crc32(chapter["text"].encode()) % 100
            splits[{0: "validation", 1: "test"}.get(bucket, "train")].append(chapter)
    tokenizer = make_tokenizer([chapter["text"] for chapter in splits["train"]])
    rows: dict[str, np.ndarray] = {}
    out.mkdir(parents=True, exist_ok=True)
    for name, chapters in splits.items():
        found = [(row, c["children"]) for c in chapters for row in rows_of(c["text"], tokenizer)]
        rows[name] = np.array([row for row, _ in found], np.int16)
        if name == "train":
            rows["repeat"] = np.flatnonzero(
                [children for _, children in found]
            )  # Seen twice an epoch.
        (out / f"{name}.txt").write_text("\n".join(c["text"] for c in chapters), encoding="utf-8")
        print(
            name,
            len({c["book"] for c in chapters}),
            "books",
            (rows[name][:, 1:] >= 0).sum(),
            "tokens",
        )
    (out / "books.txt").write_text("\n".join(sorted({c["book"] for c in splits["train"]})) + "\n")
    tokenizer.save(str(out / "tokenizer.json"))
    np.savez_compressed(out / "rows.npz", allow_pickle=False, **rows)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
