"""Learners' answers, results and drafts, as static/js/lib/progress.js keeps them in the browser.

Each has a name, and the newer of two wins. So sending one twice changes nothing.
"""

import re
from collections.abc import Iterator
from typing import Annotated, Any

import orjson
from pydantic import Field, JsonValue, ValidationError

from webapp.database import Database
from webapp.errors import AppRefusal
from webapp.schemas import Name, Schema

NAME = re.compile(r"([0-9]{1,3})/([\w-]{1,80})", re.ASCII)
MOST_RECORDS, MOST_CHARACTERS = 2_000, 3_000_000  # for one learner
Code = Annotated[str, Field(max_length=100_000)]


class Record(Schema):
    at: Annotated[float, Field(allow_inf_nan=False)]  # by the browser's clock


class Draft(Record):
    code: Code
    others: list[Code]


class Result(Record):
    checks: Annotated[dict[Name, bool], Field(max_length=50)]
    solved: Code | None
    runs: Annotated[int, Field(ge=0, le=2**31)]


class Answer(Record):
    choice: Annotated[int, Field(ge=1, le=100)]
    right: bool
    firstRight: bool


class Work(Schema):
    """By "lesson/id". Each record is checked on its own, so a bad one holds up no other."""

    learner: Name | None = None  # whose work the browser believes it is
    drafts: dict[Name, JsonValue] = Field({})
    results: dict[Name, JsonValue] = Field({})
    answers: dict[Name, JsonValue] = Field({})


KINDS: dict[str, type[Record]] = {"drafts": Draft, "results": Result, "answers": Answer}


def merged(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """The newer record, but a solved exercise stays solved and a first try stays first."""
    older, newer = sorted([old, new], key=lambda record: record["at"])
    if "solved" in newer:
        solved = older["solved"] if newer["solved"] is None else newer["solved"]
        return newer | {"solved": solved, "runs": max(old["runs"], new["runs"])}
    if "firstRight" in newer:
        return newer | {"firstRight": older["firstRight"]}
    return newer | {"others": list(dict.fromkeys([*older["others"], *newer["others"]]))}


def outcome_of(record: dict[str, Any]) -> dict[str, Any] | None:
    """The little that the teacher's grid needs."""
    if "checks" in record:
        failing = next((id for id, passed in record["checks"].items() if not passed), None)
        return {"solved": record["solved"] is not None, "runs": record["runs"], "failing": failing}
    if "choice" in record:
        return {"choice": record["choice"], "first_right": record["firstRight"]}
    return None


def checked(work: Work, refused: list[str]) -> Iterator[tuple[str, int, str, dict[str, Any]]]:
    for kind, schema in KINDS.items():
        for name, given in getattr(work, kind).items():
            try:
                record = schema.model_validate(given).model_dump()
            except ValidationError:
                record = None
            if record and (parts := NAME.fullmatch(name)):
                yield kind, int(parts[1]), parts[2], record
            else:
                refused.append(f"{kind}/{name}")


def save(records: Database, learner: str, work: Work) -> dict[str, Any]:
    """All of it is on the disk when this returns, or else none of it."""
    refused: list[str] = []
    arrived = list(checked(work, refused))
    kept = "SELECT record FROM work WHERE learner = ? AND kind = ? AND lesson = ? AND item = ?"
    with records.writing() as table:
        counted = "UPDATE learners SET revision = revision + 1 WHERE id = ? RETURNING revision"
        if not (revisions := table.execute(counted, [learner]).fetchall()):
            raise AppRefusal("not_joined", 401)
        for *name, record in arrived:
            if old := table.execute(kept, (learner, *name)).fetchone():
                record = merged(orjson.loads(old[0]), record)
            texts = (orjson.dumps(value).decode() for value in (outcome_of(record), record))
            table.execute("REPLACE INTO work VALUES (?, ?, ?, ?, ?, ?)", (learner, *name, *texts))
        held = "SELECT count(), total(length(record)) FROM work WHERE learner = ?"
        count, characters = table.execute(held, [learner]).fetchone()
        if count > MOST_RECORDS or characters > MOST_CHARACTERS:
            raise AppRefusal("too_much_work", 413)
    return {"revision": revisions[0][0], "refused": refused}


def of_learner(records: Database, learner: str) -> dict[str, dict[str, orjson.Fragment]]:
    found: dict[str, dict[str, orjson.Fragment]] = {kind: {} for kind in KINDS}
    for row in records.rows("SELECT * FROM work WHERE learner = ?", learner):
        found[row["kind"]][f"{row['lesson']}/{row['item']}"] = orjson.Fragment(row["record"])
    return found


Outcomes = dict[tuple[str, int, str], dict[str, Any] | None]  # by kind, lesson and id


def outcomes(records: Database, room: int) -> dict[str, Outcomes]:
    """For each learner of a class who has done anything."""
    found: dict[str, Outcomes] = {}
    for learner, *name, outcome in records.rows(
        "SELECT learner, kind, lesson, item, outcome FROM learners JOIN work ON learner = id"
        " WHERE class = ?",
        room,
    ):
        found.setdefault(learner, {})[name[0], name[1], name[2]] = orjson.loads(outcome)
    return found
