"""The routes behind the observe panel."""

from flask import Blueprint, Response

from model import maps
from model.loading import Model
from model.observe import Observation, observe
from model.prompt import Prompt, cut_after, read_prompt
from model.trace import Trace
from webapp.context import language, services
from webapp.report import report
from webapp.routes.answers import as_bytes, as_json
from webapp.routes.queue import on_worker
from webapp.schemas import LayerRequest, ObserveRequest, PromptRequest

blueprint = Blueprint("observe", __name__, url_prefix="/api")


@blueprint.get("/models")
def list_models() -> Response:
    return as_json({"models": services().catalogue.listing(language())})


@blueprint.post("/observe")
@on_worker(ObserveRequest)
def observe_prompt(body: ObserveRequest) -> Response:
    model, prompt = prompt_of(body)
    seen = observe(
        model,
        prompt,
        top=body.top,
        position=body.position,
        scope=body.scope,
        off=body.off,
        tracer=services().tracer,
    )
    extras = {
        "better_reader": services().catalogue.better_reader(model, prompt),
        "branch": branch_at(seen, model, body),
    }
    return as_json(report(model, seen) | extras)


@blueprint.post("/attention/thumbnails")
@on_worker(PromptRequest)
def attention_thumbnails(body: PromptRequest) -> Response:
    return as_bytes(maps.thumbnails(trace_of(body)))


@blueprint.post("/attention/layer")
@on_worker(LayerRequest)
def attention_layer(body: LayerRequest) -> Response:
    return as_bytes(maps.triangle(trace_of(body), body.layer))


def prompt_of(body: PromptRequest) -> tuple[Model, Prompt]:
    model, limits = services().catalogue.get(body.model), services().limits
    limits.check_prompt(len(body.source) + len(body.add))
    return model, read_prompt(
        model,
        body.source,
        form=body.form,
        add=body.add,
        window=limits.observe_tokens,
    )


def branch_at(seen: Observation, model: Model, body: PromptRequest) -> dict[str, object] | None:
    """The request that ends at the observed token, if there are tokens after it."""
    if body.prompt is None or seen.position == len(seen.prompt.tokens) - 1:
        return None
    count = seen.position + 1 + (seen.prompt.dropped if seen.position else 0)
    text, add = cut_after(model, body.prompt, body.add, count)
    return {"prompt": text, "add": add}


def trace_of(body: PromptRequest) -> Trace:
    model, prompt = prompt_of(body)
    return services().tracer.trace(model, prompt.ids, body.off)
