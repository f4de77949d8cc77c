"""A checkpoint's chat template is a stranger's text, so Jinja renders it in its sandbox."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import lru_cache
from itertools import count
from typing import Any, NoReturn

from jinja2 import Template, TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from model.refusal import Refusal
from model.tokenizer import ChatFormat

MOST_STEPS = 1_000_000  # lines of Python; a real template takes a few hundred for each message
LARGEST_FACTOR = 1000


class Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(["*", "**"])

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        numbers = [abs(side) for side in (left, right) if isinstance(side, int)]
        if operator == "**" or max(numbers, default=0) > LARGEST_FACTOR:
            complain(f"{operator} is too costly")
        return super().call_binop(context, operator, left, right)


def complain(message: str) -> NoReturn:
    raise TemplateError(message)


@lru_cache(maxsize=8)
def compiled(source: str) -> Template:
    """With the settings and helpers that transformers gives to templates."""
    sandbox = Sandbox(trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"])
    sandbox.filters["tojson"] = lambda x, **options: json.dumps(
        x, **{"ensure_ascii": False} | options
    )
    sandbox.globals["raise_exception"] = complain
    sandbox.globals["strftime_now"] = lambda pattern: datetime.now().strftime(pattern)
    return sandbox.from_string(source)


@contextmanager
def limited_steps() -> Iterator[None]:
    """The sandbox stops a template from reaching out, but not from looping for ever."""
    steps, before = count(), sys.gettrace()

    def on_step(*_: object) -> Any:
        return on_step if next(steps) < MOST_STEPS else complain("it does not finish")

    sys.settrace(on_step)
    try:
        yield
    finally:
        sys.settrace(before)


def render(chat: ChatFormat, messages: Sequence[Mapping[str, object]]) -> str:
    given = {"messages": messages, "add_generation_prompt": True, "tools": None, **chat.names}
    try:
        template = compiled(chat.template)
        with limited_steps():
            return template.render(given)
    except Exception as error:  # a template can raise whatever Python's operators can
        raise Refusal("bad_template", cause=str(error)[:200]) from None
