"""The lessons on disk: lessons/NN-slug/{en,zh}.md, each with a TOML header between +++ lines."""

import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from webapp.course.markdown import Page, render

FOLDER = Path(__file__).parent.parent / "lessons"


@dataclass(frozen=True)
class Lesson:
    number: int
    language: str
    markdown: str
    title: str
    summary: str
    minutes: int
    panel: dict[str, Any]  # the view that the panel opens on

    @cached_property
    def page(self) -> Page:
        return render(self.markdown, self.language)


def read_lesson(folder: Path, language: str) -> Lesson:
    text = (folder / f"{language}.md").read_text(encoding="utf-8")
    _, header, markdown = text.split("+++\n", 2)
    return Lesson(int(folder.name[:2]), language, markdown, **tomllib.loads(header))


@cache
def all_lessons(language: str) -> list[Lesson]:
    return [read_lesson(folder, language) for folder in sorted(FOLDER.glob("[0-9][0-9]-*"))]


def find_lesson(number: int, language: str) -> Lesson | None:
    return next((lesson for lesson in all_lessons(language) if lesson.number == number), None)
