"""The forms in which a piece of arithmetic is set out. The pages have a chart for each."""

from typing import Any

import numpy as np

from model.ops import Array
from model.sampling import largest

Step = dict[str, Any]
TERMS = 6  # of a long sum; the others are added up into one


def row(name: str, values: Array, sign: str = "", **about: Any) -> dict[str, Any]:
    """A vector. `sign` says how it joins the rows above it: +, -, ×, ÷ or =."""
    return {"name": name, "sign": sign, "values": values, **about}


def vectors(name: str, *rows: dict[str, Any], **facts: Any) -> Step:
    return {"kind": "vectors", "name": name, "rows": rows, "facts": facts}


def dot_product(name: str, a: Array, b: Array, *then: tuple[str, Any], **facts: Any) -> Step:
    """The largest products, the sum of the others, and `then`: named numbers that follow."""
    products = a * b
    shown = largest(np.abs(products), TERMS)
    return {
        "kind": "dot",
        "name": name,
        "terms": [{"index": i, "a": a[i], "b": b[i], "product": products[i]} for i in shown],
        "others": len(products) - len(shown),
        "rest": np.delete(products, shown).sum(),
        "sum": products.sum(),
        "then": [{"name": label, "value": value} for label, value in then],
        "facts": facts,
    }


def softmax_table(name: str, scores: Array, results: Array, shown: list[int]) -> Step:
    """Subtract the largest score, raise e to each, and divide by their total."""
    powers = np.exp(scores - scores.max())
    return {
        "kind": "softmax",
        "name": name,
        "rows": [
            {"index": i, "score": scores[i], "power": powers[i], "share": results[i]} for i in shown
        ],
        "others": len(scores) - len(shown),
        "rest": {"power": np.delete(powers, shown).sum(), "share": np.delete(results, shown).sum()},
        "facts": {"largest": scores.max(), "total": powers.sum()},
    }


def weighted_sum(name: str, factors: Array, table: Array, shown: list[int]) -> list[dict[str, Any]]:
    """Rows for factors [N] @ table [N, X]: the terms in `shown`, then all others as one."""
    rows = [row(name, factors[i] * table[i], "+", index=i, factor=factors[i]) for i in shown]
    if others := len(factors) - len(shown):
        rest = factors.copy()
        rest[shown] = 0
        rows.append(row("others", rest @ table, "+", count=others))
    rows[0]["sign"] = ""
    return rows
