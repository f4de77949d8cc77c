"""A lesson's Markdown as HTML, with formulas, quoted source, figures and questions."""

import inspect
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from itertools import pairwise
from typing import Any
from urllib.parse import urlencode

from flask import get_template_attribute
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from math_core import LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from webapp.language import words

Env = dict[str, Any]


@dataclass(frozen=True)
class Page:
    html: Markup
    sections: list[tuple[str, str]]  # anchor, heading


def render(markdown: str, language: str) -> Page:
    env: Env = {"t": words("pages", language)["lesson"]}
    tokens = PARSER.parse(markdown, env)
    sections: list[tuple[str, str]] = []
    for token, heading in pairwise(tokens):
        if token.type == "heading_open" and token.tag == "h2":
            anchor = f"part-{len(sections) + 1}"  # the same in both languages
            token.attrSet("id", anchor)
            sections.append((anchor, heading.content))
    return Page(Markup(PARSER.renderer.render(tokens, PARSER.options, env)), sections)


def inline(text: str) -> Markup:
    return Markup(PARSER.renderInline(text))


def macro(name: str, **values: object) -> str:
    return str(get_template_attribute("lesson_blocks.html", name)(**values))


def python_block(code: str, env: Env, file: str | None = None) -> str:
    html = Markup(highlight(code, PythonLexer(), HtmlFormatter(nowrap=True)))
    return macro("code", html=html, file=file, t=env["t"])


def source_block(name: str, env: Env) -> str:
    """Quote a function of model/ by name, such as "gpt.forward"."""
    module, _, function = name.strip().rpartition(".")
    code = inspect.getsource(getattr(import_module(f"model.{module}"), function))
    return python_block(code, env, file=f"model/{module.replace('.', '/')}.py")


def figure_block(text: str, env: Env) -> str:
    figure = tomllib.loads(text)
    return macro("figure", element=figure["element"], caption=inline(figure["caption"]))


def question_block(text: str, env: Env) -> str:
    """With a `look`, the learner guesses first and the panel then shows the answer."""
    question = tomllib.loads(text)
    return macro(
        "question",
        ask=inline(question["ask"]),
        choices=[inline(choice) for choice in question["choices"]],
        answer=question["answer"],
        why=inline(question["why"]),
        look=urlencode(question.get("look", {})),
        t=env["t"],
    )


BLOCKS: dict[str, Callable[[str, Env], str]] = {
    "python": python_block,
    "source": source_block,
    "figure": figure_block,
    "question": question_block,
}


def fence(renderer: object, tokens: Sequence[Token], index: int, options: object, env: Env) -> str:
    return BLOCKS[tokens[index].info.strip()](tokens[index].content, env)


def formula(latex: str, options: dict[str, Any]) -> str:
    return LatexToMathML().convert_with_local_state(latex, displaystyle=options["display_mode"])


PARSER = MarkdownIt("commonmark", {"html": False, "typographer": True})
PARSER.enable(["table", "smartquotes"])
PARSER.use(dollarmath_plugin, renderer=formula)
PARSER.add_render_rule("fence", fence)
