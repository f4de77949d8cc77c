"""Text to token ids, and each id back to the bytes that it stands for."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import tokenizers

from model.ops import Array
from model.refusal import Refusal

HAN = re.compile("[\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]+")
SURROGATE = re.compile("[\ud800-\udfff]")
FORMS = ("五绝", "七绝", "五律", "七律")


@dataclass(frozen=True)
class Encoding:
    ids: list[int]
    spans: list[tuple[int, int]]  # where in the text each token came from


def byte_alphabet() -> dict[str, int]:
    """Byte-level vocabularies write each byte as one visible letter: letter -> byte."""
    visible = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
    hidden = [byte for byte in range(256) if byte not in visible]
    return {chr(b): b for b in visible} | {chr(256 + i): b for i, b in enumerate(hidden)}


class Tokenizer:
    """The tokenizer.json of a Hugging Face folder."""

    def __init__(self, folder: Path) -> None:
        self._library = tokenizers.Tokenizer.from_buffer((folder / "tokenizer.json").read_bytes())
        self._library.encode_special_tokens = True  # a typed "<eos>" is five ordinary characters
        added = self._library.get_added_tokens_decoder()
        self.specials: dict[str, int] = {t.content: id for id, t in added.items() if t.special}

        roles = json.loads((folder / "tokenizer_config.json").read_bytes())
        self.start = self.specials.get(roles.get("bos_token"))
        self.unknown = self.specials.get(roles.get("unk_token"))
        self.forms = {f: self.specials[f"<{f}>"] for f in FORMS if f"<{f}>" in self.specials}

    def encode(self, text: str) -> Encoding:
        """The start token, then the text's tokens."""
        if broken := SURROGATE.search(text):
            raise Refusal("broken_text", place=broken.start() + 1)
        encoding = self._library.encode(text)
        return Encoding(encoding.ids, encoding.offsets)

    def opens_text(self, id: int) -> bool:
        """Is this the start token, or a verse form that stands in its place?"""
        return id == self.start or id in self.forms.values()

    def name(self, id: int) -> str:
        """The token as the vocabulary file spells it."""
        return str(self._library.id_to_token(id))

    @cached_property
    def pieces(self) -> list[bytes]:
        """Each id's UTF-8 bytes, perhaps only part of a character. Special tokens have none."""
        names = map(self.name, range(self._library.get_vocab_size()))
        byte_level = isinstance(self._library.decoder, tokenizers.decoders.ByteLevel)
        alphabet = byte_alphabet()

        def piece(name: str) -> bytes:
            if name in self.specials:
                return b""
            return bytes(alphabet[letter] for letter in name) if byte_level else name.encode()

        return [piece(name) for name in names]

    @cached_property
    def han_ids(self) -> Array:
        """The tokens that are made of whole Chinese characters and nothing else."""
        texts = (piece.decode(errors="replace") for piece in self.pieces)
        return np.flatnonzero([HAN.fullmatch(text) is not None for text in texts])
