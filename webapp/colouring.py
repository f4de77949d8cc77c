"""Code as HTML, in the colours of css/source.css."""

from functools import lru_cache

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name


@lru_cache(maxsize=512)
def coloured(code: str, kind: str = "python", marked: tuple[int, ...] = ()) -> Markup:
    """`marked` counts lines from 1."""
    html = highlight(code, get_lexer_by_name(kind), HtmlFormatter(nowrap=True))
    lines = enumerate(html.removesuffix("\n").split("\n"), 1)
    tags = (("mark" if n in marked else "span", line) for n, line in lines)
    return Markup("".join(f'<{tag} class="line">{line}\n</{tag}>' for tag, line in tags))
