"""The routes behind the observe panel."""

from flask import Blueprint, Response

from model import maps
from model.loading import Model
from model.observe import observe
from model.prompt import Prompt, read_prompt
from model.trace import Trace
from webapp.context import language, services
from webapp.report import report
from webapp.routes.answers import as_bytes, as_json
from webapp.schemas import LayerRequest, ObserveRequest, PromptRequest, read_body

blueprint = Blueprint("observe", __name__, url_prefix="/api")


@blueprint.get("/models")
def list_models() -> Response:
    return as_json({"models": services().catalogue.listing(language())})


@blueprint.post("/observe")
def observe_prompt() -> Response:
    app, body = services(), read_body(ObserveRequest)
    model, prompt = prompt_of(body)
    seen = app.workers.submit(
        observe,
        model,
        prompt,
        top=body.top,
        position=body.position,
        scope=body.scope,
        off=body.off,
        tracer=app.tracer,
    ).result()
    better_reader = app.catalogue.better_reader(model, prompt)
    return as_json(report(model, seen) | {"better_reader": better_reader})


@blueprint.post("/attention/thumbnails")
def attention_thumbnails() -> Response:
    return as_bytes(maps.thumbnails(trace_of(read_body(PromptRequest))))


@blueprint.post("/attention/layer")
def attention_layer() -> Response:
    body = read_body(LayerRequest)
    return as_bytes(maps.triangle(trace_of(body), body.layer))


def prompt_of(body: PromptRequest) -> tuple[Model, Prompt]:
    app = services()
    model = app.catalogue.get(body.model)
    app.limits.check_prompt(len(body.source) + len(body.add))
    window = app.limits.observe_tokens
    return model, read_prompt(
        model, body.source, form=body.form, keep=body.keep, add=body.add, window=window
    )


def trace_of(body: PromptRequest) -> Trace:
    app = services()
    model, prompt = prompt_of(body)
    return app.workers.submit(app.tracer.trace, model, prompt.ids, body.off).result()
