"""A learner's file as lines of text, the same however an editor or a spreadsheet saved it."""

import codecs
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import PurePath

from model.refusal import Refusal
from model.tokenizer import HAN
from model.training.table import SEPARATORS, table_text

FEWEST_CHARACTERS = 100
LONGEST_TITLE, MOST_TITLE_LINES = 80, 4
NOT_TEXT = {b"PK\x03\x04": ".docx, .xlsx, .zip", b"\xd0\xcf\x11\xe0": ".doc, .xls"}
NOT_TEXT |= {b"%PDF": "PDF", b"{\\rtf": "RTF"}
INVISIBLE = re.compile("[\ufeff\u200b\x1a]")  # byte order marks, zero-width spaces, DOS's end mark
CLOSED = re.compile(r"""[.,;:!?。，；：！？…]["'”’」』）)]*$""")
PAUSE = re.compile("[,，、;；:：.。?？!！]")


@dataclass(frozen=True)
class Text:
    lines: list[str]
    title: str | None = None  # first lines that were left out
    columns: Sequence[int] = ()  # a table's that were left out, from 1


def read_text(data: bytes, encoding: str = "utf-8", name: str = "") -> Text:
    """`name` is the file's, and says whether it is a table."""
    text = INVISIBLE.sub("", unicodedata.normalize("NFC", decode(data, encoding)))
    text = text.replace("\xa0", " ")  # web pages' no-break spaces
    columns: list[int] = []
    if (suffix := PurePath(name).suffix.lower()) in SEPARATORS:
        text, columns = table_text(text, suffix)
    lines = [line.rstrip() for line in text.splitlines()]
    found = without_title([line for line in lines if line])
    length = sum(map(len, found.lines))
    if not length:
        raise Refusal("empty_text")
    if length < FEWEST_CHARACTERS:
        raise Refusal("short_text", length=length, least=FEWEST_CHARACTERS)
    return replace(found, columns=columns)


def decode(data: bytes, encoding: str) -> str:
    for opening, kind in NOT_TEXT.items():
        if data.startswith(opening):
            raise Refusal("not_plain_text", kind=kind)
    try:
        text = data.decode(encoding)
        text.encode()  # some codecs can make half a character
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Refusal("wrong_encoding", encoding=encoding, line=line) from None
    except (LookupError, ValueError):
        raise Refusal("unknown_encoding", encoding=encoding[:40]) from None
    # Both of these would pass for text, and train on nonsense.
    if data.startswith(codecs.BOM_UTF8) and not codecs.lookup(encoding).name.startswith("utf-8"):
        raise Refusal("wrong_encoding", encoding=encoding, line=1)
    if "\0" in text:
        raise Refusal("nul_in_text", line=text.count("\n", 0, text.index("\0")) + 1)
    return text


def without_title(lines: list[str]) -> Text:
    """A title is a few short lines with no closing punctuation, above lines that have it."""
    if len(lines) > 2 and lines[0].startswith("```") and lines[-1] == "```":  # copied from a chat
        lines = lines[1:-1]
    title = list(takewhile(may_be_title, lines[: MOST_TITLE_LINES + 1]))
    below = lines[len(title) :][:200]
    closed = sum(bool(CLOSED.search(line)) for line in below)
    if 0 < len(title) <= MOST_TITLE_LINES and below and closed >= 0.8 * len(below):
        return Text(lines[len(title) :], " / ".join(map(str.strip, title)))
    return Text(lines)


def may_be_title(line: str) -> bool:
    return len(line) <= LONGEST_TITLE and not CLOSED.search(line)


def poems_in(lines: list[str]) -> list[str]:
    """For the poet: one poem to a line, however the verse was set out.

    Among punctuated lines, the others are titles and names. Short lines are gathered into fours.
    """
    verse = [line for line in lines if HAN.search(line)]
    punctuated = [line for line in verse if len(PAUSE.findall(line)) > 1 or CLOSED.search(line)]
    if 3 * len(punctuated) > len(verse):
        groups = [HAN.findall(line) for line in punctuated]
    else:
        groups = [[p for p in HAN.findall(line) if len(p) in (5, 7)] for line in verse]
    poems: list[list[str]] = [[]]
    for phrases in groups:
        if len(poems[-1]) >= 4 or len(phrases) >= 4:
            poems.append([])
        poems[-1] += phrases
    return ["".join(p + "，。"[i % 2] for i, p in enumerate(poem)) for poem in poems if poem]
