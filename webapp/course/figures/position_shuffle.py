"""The same tokens in two orders, with the model's two clues to order on or off."""

from model.inside.edits import Edits
from webapp.course import kit


class Request(kit.Schema):
    model: kit.Bundled
    prompt: kit.Text
    other: kit.Text
    positions: bool
    mask: bool


def compute(request: Request) -> kit.Answer:
    model = kit.model_named(request.model)
    edit = Edits(positions=request.positions, mask=request.mask).tap({})
    a, b = (kit.read_text(request.model, text, most=24) for text in (request.prompt, request.other))
    logits = [kit.record(model, prompt.ids, edit)["logits"][0, -1] for prompt in (a, b)]
    return {
        "sides": [
            {"prompt": prompt, "next": kit.likeliest(model, last, prompt.ids, top=4)}
            for prompt, last in zip((a, b), logits, strict=True)
        ],
        "shuffled": sorted(a.ids) == sorted(b.ids) and a.ids[-1] == b.ids[-1],
        "disagreement": float(kit.disagreement(*logits)),
    }
