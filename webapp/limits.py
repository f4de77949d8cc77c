"""Every limit, by name. The variable GLASSGPT_<NAME> changes one."""

import os
from dataclasses import dataclass, fields

from model.prompt import WINDOW
from webapp.errors import AppRefusal

MOST_CANDIDATES = 100


@dataclass(frozen=True)
class Limits:
    prompt_characters: int = 20_000
    observe_tokens: int = WINDOW
    body_bytes: int = 1_000_000
    cache_megabytes: int = 32
    model_threads: int = 2
    server_threads: int = 32

    def check_prompt(self, length: int) -> None:
        if length > self.prompt_characters:
            raise AppRefusal("prompt_too_long", 413, length=length, limit=self.prompt_characters)


def variable_for(limit: str) -> str:
    return f"GLASSGPT_{limit.upper()}"


def limits_from_environment() -> Limits:
    chosen = {}
    for limit in fields(Limits):
        name = variable_for(limit.name)
        value = os.environ.get(name, str(limit.default)).strip()
        if not (value.isdecimal() and int(value) >= 1):
            raise AppRefusal("bad_setting", name=name, value=value)
        chosen[limit.name] = int(value)
    return Limits(**chosen)
