"""The favourites after each of two prompts, with what each gets after both."""

import numpy as np

from model.cache import empty_cache
from model.generate import next_logits
from model.ops import softmax
from model.sampling import largest
from webapp.course import kit

FAVOURITES = 5


class Request(kit.Schema):
    model: kit.Bundled
    first: kit.Text
    second: kit.Text


def compute(request: Request) -> kit.Answer:
    model = kit.model_named(request.model)
    prompts = [kit.read_text(request.model, text, 32) for text in (request.first, request.second)]
    logits = [next_logits(model, p.ids, empty_cache(model.config.layers)) for p in prompts]
    chances = softmax(np.array(logits))  # [2, V]
    ids = {id for row in chances for id in largest(row, FAVOURITES).tolist()}
    ranked = sorted(ids, key=lambda id: chances[1, id] - chances[0, id])
    rows = [
        {"token": token, "chances": chances[:, token.id]}
        for token in kit.each_token(model.tokenizer, ranked)
    ]
    return {"prompts": prompts, "rows": rows}
