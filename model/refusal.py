"""Bad input is refused with a code, and a message in English or Chinese."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def read_toml(file: Path) -> dict[str, Any]:
    return tomllib.loads(file.read_text(encoding="utf-8"))


class Refusal(ValueError):
    catalogue = Path(__file__).with_name("refusals.toml")

    def __init__(self, code: str, **details: object) -> None:
        self.code, self.details = code, details
        super().__init__(self.message("en"))

    def message(self, language: str) -> str:
        """A file's name may hold bytes that are not text, and those cannot be sent."""
        text = read_toml(self.catalogue)[self.code][language].format(**self.details)
        return text.encode(errors="backslashreplace").decode()
