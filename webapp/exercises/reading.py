"""Read NAME.toml and NAME.py from a lesson's folder. Nothing in them is run here."""

import ast
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import Field, ValidationError

from model.sampling import Sampler
from webapp.exercises import source
from webapp.exercises.workbench.running import Exercise
from webapp.language import localise, words
from webapp.schemas import Schema

EXPERIMENT = "experiment"
NAME = re.compile(r"[a-z][a-z0-9_]*")
T = TypeVar("T")


class Malformed(ValueError):
    """Says which file is at fault, and why."""


class Both(Schema, Generic[T]):
    en: T
    zh: T


class Mistake(Schema):
    hint: Both[str]
    change: Annotated[list[str], Field(min_length=2)]  # old, new, old, new...


class Placement(Schema):
    """Where the exercise goes in the real model."""

    replaces: Annotated[dict[str, str], Field(min_length=1)]
    prompts: Annotated[dict[Literal["poet", "storyteller"], str], Field(min_length=1)]
    sampler: dict[Literal["temperature", "top_k", "top_p"], int | float] = Field({})
    stepwise: bool = False


class Description(Schema):
    title: Both[str]
    task: Both[str]
    hints: Both[list[str]]
    tolerance: float = 1e-5
    checks: Annotated[dict[str, Both[str]], Field(min_length=1)]
    mistakes: dict[str, Mistake] = Field({})
    model: Placement | None = None


@contextmanager
def blaming(file: Path) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise Malformed(f"{file.name}: {place}: {first['msg']}") from None
    except SyntaxError as error:
        raise Malformed(f"{file.name}, line {error.lineno}: {error.msg}") from None
    except OSError as error:
        raise Malformed(f"{file.name}: {error.strerror}") from None
    except ValueError as error:
        raise Malformed(f"{file.name}: {error}") from None


def read_python(file: Path) -> str:
    with blaming(file):
        text = file.read_text("utf-8-sig").rstrip() + "\n"
        ast.parse(text)
    return text


def read_experiment(folder: Path, language: str) -> str:
    return source.in_language(read_python(folder / f"{EXPERIMENT}.py"), language)


def read_exercise(folder: Path, name: str, number: int, language: str) -> Exercise:
    """Everything that the workbench needs, in one language. Its words are still Markdown."""
    if not NAME.fullmatch(name) or name == EXPERIMENT:
        raise Malformed(f"{name!r} cannot name an exercise: use small letters, digits and _")
    toml, python = folder / f"{name}.toml", folder / f"{name}.py"
    with blaming(toml):
        about = Description.model_validate(tomllib.loads(toml.read_text("utf-8-sig")))
    text, our_words = read_python(python), words("exercises", language)
    with blaming(python):
        code = split(source.in_language(text, language), our_words["page"]["your_code"])
    with blaming(toml):
        check_names(about, code)
        wrong = {id: changed(code["solution"], id, m.change) for id, m in about.mistakes.items()}

    exercise = localise(about.model_dump(), language) | code
    for id, mistake in exercise["mistakes"].items():
        exercise["mistakes"][id] = {"hint": mistake["hint"], "code": wrong[id]}
    place = {"id": f"{number}/{name}", "lesson": number, "name": name}
    return exercise | place | {"words": our_words["checks"]}


def split(text: str, invitation: str) -> dict[str, Any]:
    marked, *bench = source.BENCH.split(text)
    if len(bench) != 1:
        raise ValueError("needs one line '# checks', between the solution and its checks")
    marked = marked.rstrip() + "\n"
    if source.MARK.search(solution := source.solution_of(marked)):
        raise ValueError("each '# begin' needs an '# end' after it")
    starter = source.starter_of(marked, invitation)
    if f"{source.BLANK}\n" in starter:
        raise ValueError("'# blank' must end a plain assignment or a return")
    if not (asked := source.asked_for(starter, solution)):
        raise ValueError("nothing is left to the learner: use '# begin' and '# end', or '# blank'")
    return {"starter": starter, "solution": solution, "bench": bench[0], "asked": asked}


def check_names(about: Description, code: dict[str, Any]) -> None:
    on_bench = source.definitions(code["bench"]).keys()
    written = {name.removeprefix("check_") for name in on_bench if name.startswith("check_")}
    for id in sorted(written ^ about.checks.keys()):
        raise ValueError(f"checks.{id} and the function check_{id} must both exist")
    if about.model:
        Sampler(**about.model.model_dump()["sampler"])
        for name in sorted(set(about.model.replaces.values()) - on_bench - set(code["asked"])):
            raise ValueError(f"model.replaces: {name} is neither an answer nor an adapter")


def changed(solution: str, id: str, change: list[str]) -> str:
    """The solution, with one mistake made in it."""
    if len(change) % 2:
        raise ValueError(f"mistakes.{id}.change must hold pairs: old text, new text")
    for old, new in zip(change[::2], change[1::2], strict=True):
        if (count := solution.count(old)) != 1:
            raise ValueError(f"mistakes.{id}: {old!r} is in the solution {count} times, not once")
        solution = solution.replace(old, new)
    try:
        ast.parse(solution)
    except SyntaxError as error:
        raise ValueError(f"mistakes.{id}: the changed code is not Python: {error.msg}") from None
    return solution


def exercise_names(folder: Path) -> list[str]:
    """In the order in which the lesson sets them."""
    names = sorted(file.stem for file in folder.glob("*.toml") if is_exercise(file))
    prose = "".join(file.read_text("utf-8-sig") for file in sorted(folder.glob("*.md")))
    order = [*re.findall(r"```exercise\s+(\w+)", prose), *names]
    return sorted(names, key=order.index)


def is_exercise(toml: Path) -> bool:
    python = toml.with_suffix(".py")
    return python.is_file() and b"# checks" in python.read_bytes()
