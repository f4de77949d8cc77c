"""Refusals that belong to the app rather than to the model."""

from pathlib import Path

from model.refusal import Refusal


class AppRefusal(Refusal):
    catalogue = Path(__file__).parent / "text" / "refusals.toml"

    def __init__(self, code: str, status: int = 400, **details: object) -> None:
        self.status = status
        super().__init__(code, **details)
