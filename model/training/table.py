"""The text in a spreadsheet: its column of stories or poems, without the numbers and names."""

import csv
import io
import re
from collections import Counter
from itertools import zip_longest
from statistics import median

from model.refusal import Refusal

SEPARATORS = {".csv": "\t;,", ".tsv": "\t"}  # much of Europe saves a .csv with semicolons
FOR_EXCEL = re.compile(r"\Asep=.(?=[\r\n])")  # some programs begin with this line
NUMBER = re.compile(r"[\d\s.,:/-]*")  # or a date
SAMPLE_CHARACTERS, SAMPLE_ROWS = 100_000, 1000
NEARLY_ALL = 0.9  # of the rows
NARROW = 0.4  # of the widest column


def table_text(text: str, suffix: str) -> tuple[str, list[int]]:
    """A line for each row, from its wide columns; and the others that hold anything, from 1."""
    text = FOR_EXCEL.sub("", text)
    separator, width = shape_of(text[:SAMPLE_CHARACTERS], SEPARATORS[suffix])
    rows = read_rows(text, separator, width)
    regular = [row for row in rows if not any(row[width:])]
    wide = wide_columns(regular[:SAMPLE_ROWS])

    def line(row: list[str]) -> str:
        if any(row[width:]):  # the separator is the text's own, so nothing is cut
            return separator.join(row)
        return " ".join(cell.strip() for at, cell in enumerate(row) if cell.strip() and at in wide)

    filled = {at for row in regular for at, cell in enumerate(row) if cell.strip()}
    return "\n".join(map(line, rows)), sorted(at + 1 for at in filled - wide)


def shape_of(text: str, separators: str) -> tuple[str, int]:
    """The separator that gives nearly all rows the same number of cells, and that number.

    If none does, there is one column. One row may be a title.
    """
    for separator in separators:
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        widths = Counter(len(row) for row in rows if any(row))
        for width, count in widths.items():
            if width > 1 and count + min(widths[1], 1) >= NEARLY_ALL * widths.total():
                return separator, width
    return separators[-1], 1


def read_rows(text: str, separator: str, width: int) -> list[list[str]]:
    lines = io.StringIO(text, newline="")
    table = csv.reader(lines, delimiter=separator, skipinitialspace=width > 1, strict=True)
    try:
        return [row for row in table if any(row)]
    except csv.Error:
        raise Refusal("bad_table", line=table.line_num) from None


def wide_columns(rows: list[list[str]]) -> set[int]:
    """By the length of a typical cell. Ids and dates count for nothing, unless they are all."""
    columns = zip_longest(*rows, fillvalue="")
    sizes = [median(0 if NUMBER.fullmatch(c) else len(c) for c in column) for column in columns]
    return {at for at, size in enumerate(sizes) if size >= NARROW * max(sizes)}
