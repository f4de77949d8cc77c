"""What each route accepts. Nothing is coerced: "3" and true are not numbers."""

from codecs import BOM_UTF8
from typing import Annotated, Self, TypeVar

from flask import request
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from model.observe import Scope
from webapp.context import services
from webapp.errors import AppRefusal
from webapp.limits import MOST_CANDIDATES

Name = Annotated[str, Field(max_length=200)]
Integer = Annotated[int, Field(ge=-(2**31), le=2**31)]
Size = Annotated[int, Field(ge=1, le=1_000_000)]


class Schema(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class PromptRequest(Schema):
    model: Name
    prompt: str | None = None
    ids: list[Integer] | None = None
    form: Name | None = None
    add: list[Integer] = []
    off: list[tuple[Integer, Integer]] = []

    @model_validator(mode="after")
    def has_one_source(self) -> Self:
        if (self.prompt is None) == (self.ids is None):
            raise PydanticCustomError("prompt_or_ids", "")
        return self

    @property
    def source(self) -> str | list[int]:
        return (self.ids or []) if self.prompt is None else self.prompt


class ObserveRequest(PromptRequest):
    top: Annotated[int, Field(ge=1, le=MOST_CANDIDATES)] = 10
    position: Integer | None = None
    scope: Scope = "all"


class LayerRequest(PromptRequest):
    layer: Integer


class SizeRequest(Schema):
    preset: Name
    tokens: Size = 3
    vocabulary: Size | None = None
    context: Size | None = None
    width: Annotated[int, Field(ge=1, le=32_768)] | None = None
    layers: Annotated[int, Field(ge=1, le=256)] | None = None
    heads: Size | None = None
    tied: bool | None = None


Body = TypeVar("Body", bound=Schema)

# Pydantic's error types that have a message of their own in text/refusals.toml.
EXPLAINED = {
    "json_invalid",
    "model_type",
    "missing",
    "extra_forbidden",
    "prompt_or_ids",
    "string_type",
    "int_type",
    "bool_type",
    "list_type",
    "greater_than_equal",
    "less_than_equal",
    "string_too_long",
}


def read_body(schema: type[Body]) -> Body:
    body, limit = request.get_data(cache=False), services().limits.body_bytes
    if len(body) > limit:
        raise AppRefusal("body_too_large", 413, limit=limit)
    try:
        return schema.model_validate_json(body.removeprefix(BOM_UTF8))
    except ValidationError as error:
        raise refusal_for(error.errors(include_input=False, include_url=False)[0]) from None


def refusal_for(error: ErrorDetails) -> AppRefusal:
    field = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in error["loc"])[1:100]
    context = error.get("ctx", {})
    if error["type"] == "literal_error":
        known = context["expected"].replace(" or ", ", ")
        return AppRefusal("not_a_choice", field=field, known=known)
    code = error["type"] if error["type"] in EXPLAINED else "wrong_shape"
    return AppRefusal(code, field=field, **context)
