"""The text in a spreadsheet: its column of stories or poems, without the numbers and names."""

import csv
import io
import re
from collections import Counter
from itertools import zip_longest
from statistics import median

from model.refusal import Refusal

SEPARATORS = {".csv": "\t;,", ".tsv": "\t"}  # much of Europe saves a .csv with semicolons
NO_SEPARATOR = "\x1f"
FOR_EXCEL = re.compile(r"\Asep=.(?=[\r\n])")  # some programs begin with this line
SAMPLE_CHARACTERS, SAMPLE_ROWS = 100_000, 1000
NARROW = 0.4  # of the widest column's letters


def table_text(text: str, suffix: str) -> tuple[str, list[int]]:
    """A line for each row, from its wide columns; and the others that hold anything, from 1."""
    text = FOR_EXCEL.sub("", text)
    rows = read_rows(text, *shape_of(text[:SAMPLE_CHARACTERS], SEPARATORS[suffix]))
    wide = wide_columns(rows[:SAMPLE_ROWS])
    lines = (" ".join(c for at, c in enumerate(row) if c and at in wide) for row in rows)
    filled = {at for row in rows for at, cell in enumerate(row) if cell}
    return "\n".join(lines), sorted(at + 1 for at in filled - wide)


def shape_of(text: str, separators: str) -> tuple[str, int]:
    """The separator that gives most rows the same number of cells, and that number.

    If none does, there is one column, and its commas are the text's own.
    """
    shape, best = (NO_SEPARATOR, 1), 0.5
    for separator in separators:
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        widths = Counter(len(row) for row in rows if any(row))
        for width, count in widths.items():
            if width > 1 and count / widths.total() > best:
                shape, best = (separator, width), count / widths.total()
    return shape


def read_rows(text: str, separator: str, width: int) -> list[list[str]]:
    lines, rows = io.StringIO(text, newline=""), []
    table = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in table:
            if any(row[width:]):  # a text with the separator in it has lost its quotation marks
                raise Refusal("bad_table", line=table.line_num)
            rows.append([cell.strip() for cell in row])
    except csv.Error:
        raise Refusal("bad_table", line=table.line_num) from None
    return [row for row in rows if any(row)]


def wide_columns(rows: list[list[str]]) -> set[int]:
    """By the letters in a typical cell, so ids, dates and a few notes count for nothing."""
    columns = zip_longest(*rows, fillvalue="")
    letters = [median(sum(map(str.isalpha, cell)) for cell in column) for column in columns]
    return {at for at, count in enumerate(letters) if count >= NARROW * max(letters)}
