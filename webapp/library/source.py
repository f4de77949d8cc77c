"""What someone typed as a model's source: a path on this computer, or a Hugging Face name."""

import os
import re
from pathlib import Path

from model.loading import WEIGHT_SUFFIXES
from webapp.errors import AppRefusal
from webapp.library.delivery import Delivery, from_path

HUB_NAME = re.compile(r"(?:https?://[\w.-]+/)?(\w[\w.-]*/\w[\w.-]*)(?:/tree/main)?/?", re.ASCII)


def from_source(source: str) -> Delivery:
    if path := existing_path(source):
        return from_path(path)
    if name := hub_name(source):
        from webapp.library.hub import from_hub  # slow to import, and seldom needed

        return from_hub(name)
    raise AppRefusal("no_such_source", 404, source=source[:300])


def existing_path(source: str) -> Path | None:
    """Also as Windows Explorer copies a path: in quotation marks."""
    for text in (source, os.path.expanduser(source.strip().strip("\"'"))):  # noqa: PTH111
        if os.path.exists(text):  # noqa: PTH110 (Path's own methods raise for odd names)
            return Path(text)
    return None


def hub_name(source: str) -> str | None:
    found = HUB_NAME.fullmatch(source.strip())
    return found[1] if found and not found[1].endswith((*WEIGHT_SUFFIXES, ".zip")) else None
